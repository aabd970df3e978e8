#version 450
layout(set = 0, binding = 0) uniform Block { mat4 MVP; vec4 OutputSize; } block;
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec4 varyings;
#define REPEAT(statement) statement statement statement statement statement
void main() {
    gl_Position = block.MVP * Position;
    varyings = vec4(TexCoord, block.OutputSize.zw);
    REPEAT(REPEAT(REPEAT(varyings = atan(varyings.yzwx + 0.001);)))
}
#pragma stage fragment
layout(location = 0) in vec4 varyings;
layout(location = 0) out vec4 color;
void main() { color = varyings * 4.0; }
