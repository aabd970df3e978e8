#version 450
#pragma format R16G16_SFLOAT
#include "overdrive.inc"
