/* Rows that the picture rises in a frame */
#define SPEED 4
/* How high the sound reaches */
#define GAIN 2.5
#define COLOUR @fg:mix(#5030c0, #ffd060, level)
