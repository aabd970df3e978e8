#version 450
// Varyings that GLSL 1 lacks: flat, noperspective, integers, arrays, matrices and structs.

layout(set = 0, binding = 0) uniform Block { mat4 MVP; vec4 SourceSize; } block;
struct Pair { vec2 first; float second; };

#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) noperspective out vec2 uv;
layout(location = 1) flat out ivec2 counts;
layout(location = 2) flat out uint seed;
layout(location = 3) out float steps[2];
layout(location = 5) out mat2x3 colours;
layout(location = 7) flat out Pair pair;

void main() {
    // A w that varies tells noperspective from the default.
    gl_Position = block.MVP * Position * (1.0 + TexCoord.x);
    uv = TexCoord;
    counts = ivec2(block.SourceSize.xy) - 150;
    seed = uint(block.SourceSize.x) * 0x9e3779b9u;
    for (int i = 0; i < 2; i++) steps[i] = 0.25 + 0.5 * i;
    colours = mat2x3(0.2, 0.4, 0.6, 0.9, 0.7, 0.1);
    pair = Pair(vec2(0.3, 0.6), 0.9);
}

#pragma stage fragment
layout(location = 0) noperspective in vec2 place;
layout(location = 1) flat in ivec2 counts;
layout(location = 2) flat in uint seed;
layout(location = 3) in float steps[2];
layout(location = 5) in mat2x3 colours;
layout(location = 7) flat in Pair pair;
layout(location = 0) out vec4 FragColor;

void main() {
    int side = int(place.x * 2.0);
    if (place.y < 0.25) FragColor = vec4(counts[side] / 40.0 + 0.5, steps[side], 0.0, 1.0);
    else if (place.y < 0.5) FragColor = vec4(seed & 255u, seed >> 8 & 255u, seed >> 24, 255.0) / 255.0;
    else if (place.y < 0.75) FragColor = vec4(colours[side], 1.0);
    else FragColor = vec4(pair.first, pair.second, 1.0);
}
