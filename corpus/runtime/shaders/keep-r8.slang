#version 450
#pragma format R8_UNORM
#include "overdrive.inc"
