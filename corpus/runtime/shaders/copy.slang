#version 450
#include "../../include/vertex.inc"

void main() { FragColor = texture(Source, uv); }
