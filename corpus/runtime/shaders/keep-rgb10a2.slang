#version 450
#pragma format A2B10G10R10_UNORM_PACK32
#include "overdrive.inc"
