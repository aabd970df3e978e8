#version 450
// Shows what the game sets: each quarter of the picture has one kind of input.
#pragma shaderfx input TINT
#pragma shaderfx input TURN
#pragma shaderfx input LIGHTS
#pragma shaderfx input CHOSEN
#pragma shaderfx texture Map nearest repeat
#pragma parameter TITLE "--- Lights ---" 0 0 0 1
#pragma parameter HELP "Turn this on if the picture is too dark" 0 0 0 1
#pragma parameter BRIGHT "Bright" 0 0 1 1
#pragma parameter SPARE "Spare" 0.5 0 1 0.1
layout(set = 0, binding = 0) uniform Block {
    mat4 MVP;
    mat4 TURN;
    vec3 LIGHTS[3];
    vec3 TINT;
    vec4 MapSize;
    int CHOSEN;
    float BRIGHT;
} block;

#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = block.MVP * Position; uv = TexCoord; }

#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(set = 0, binding = 1) uniform sampler2D Map;
void main() {
    vec3 top = uv.x < 0.5 ? block.TINT : (block.TURN * vec4(1.0, 0.0, 0.0, 1.0)).xyz;
    vec3 map = vec3(texture(Map, uv + 1.0).rg, block.MapSize.x / 255.0);
    colour = vec4((uv.y < 0.5 ? top : uv.x < 0.5 ? block.LIGHTS[block.CHOSEN] : map) + block.BRIGHT, 1.0);
}
