#version 450
// Splits the picture into brightness and two colour signals, as a composite cable carries it.

#include "../../include/vertex.inc"
#include "signal.inc"

void main() { FragColor = vec4(to_ycc(texture(Source, uv).rgb), 1.0); }
