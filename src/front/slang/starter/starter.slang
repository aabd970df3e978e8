#version 450

// SPDX-License-Identifier: 0BSD
// Darkens the edges of each of the game's lines, as scanlines.

// A parameter is a slider: its name, label, default, least value, greatest value and step.
#pragma parameter DARKNESS "Scanline darkness" 0.5 0.0 1.0 0.05

// Uniforms are filled in by their names. A size is (width, height, 1 / width, 1 / height).
// There are also `vec4 OriginalSize`, `vec4 OutputSize` and `uint FrameCount`. This block may hold 128 bytes.
layout(push_constant) uniform Push {
    vec4 SourceSize;
    float DARKNESS;
} params;

layout(std140, set = 0, binding = 0) uniform UBO {
    mat4 MVP;
} global;

// The code above is in both stages. The vertex stage places the four corners, and seldom needs a change.
#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;

void main() {
    gl_Position = global.MVP * Position;
    uv = TexCoord;
}

// The fragment stage runs for each pixel of the output. `uv` goes from (0, 0) at the top left to (1, 1).
#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 FragColor;
// `Source` is the pass before, and `Original` is the game's picture. Give each its own binding, from 1 to 15.
layout(set = 0, binding = 1) uniform sampler2D Source;

void main() {
    vec3 colour = texture(Source, uv).rgb;
    // 0 in the middle of a line, and 1 at its edges.
    float edge = abs(2.0 * fract(uv.y * params.SourceSize.y) - 1.0);
    FragColor = vec4(colour * (1.0 - params.DARKNESS * edge), 1.0);
}
