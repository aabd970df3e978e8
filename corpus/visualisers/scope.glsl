/* Height of the wave, in heights of the picture */
#define GAIN 3.0
/* Width of the line, in pixels */
#define WIDTH 2.0
/* With 0, the second pass is left out. */
#define GLOW 1
#define COLOUR @fg:#70e0ff
