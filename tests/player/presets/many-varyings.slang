#version 450
layout(set = 0, binding = 0) uniform Block { mat4 MVP; } block;
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec4 steps[14];
void main() {
    gl_Position = block.MVP * Position;
    for (int i = 0; i < 14; i++) steps[i] = vec4(TexCoord, TexCoord.yx * TexCoord) * float(i);
}
#pragma stage fragment
layout(location = 0) in vec4 steps[14];
layout(location = 0) out vec4 color;
void main() {
    color = vec4(0.0);
    for (int i = 0; i < 14; i++) color += steps[i].wxyz * steps[13 - i].z / 400.0;
}
