#version 450
#define AXIS vec2(1.0, 0.0)
#include "blur.inc"
