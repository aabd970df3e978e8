/* Number of columns */
#define COLUMNS 28
/* Height of a lamp, in pixels */
#define LAMP 8
/* How high the sound reaches */
#define GAIN 2.2
/* Of the lamps. `height` runs from 0 to 1. */
#define COLOUR @fg:mix(#30d5a0, #ff5080, smoothstep(0.15, 0.8, height))
/* Of the lamps that are off */
#define UNLIT @bg:#ffffff14
