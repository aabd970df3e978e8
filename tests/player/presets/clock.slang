#version 450
// The left half shows the frame and its sub-frame, and the right half the rotation and the sensors' tilt.
layout(set = 0, binding = 0) uniform Block {
    mat4 MVP;
    vec3 Accelerometer;
    uint FrameCount, CurrentSubFrame, TotalSubFrames, Rotation;
} block;

#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 uv;
void main() { gl_Position = block.MVP * Position; uv = TexCoord; }

#pragma stage fragment
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
    vec3 time = vec3(block.FrameCount, block.CurrentSubFrame, block.TotalSubFrames);
    colour = vec4((uv.x < 0.5 ? time : vec3(block.Rotation, block.Accelerometer.xy * 98.0665 + 100.0)) / 255.0, 1.0);
}
