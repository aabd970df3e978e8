#version 450
#define AXIS vec2(0.0, 1.0)
#include "blur.inc"
