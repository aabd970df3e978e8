#version 450
// Shows what the pass is told, in eight columns of three values. One unit is one 8-bit step.

#pragma parameter FIRST "First" 10.0 0.0 255.0 1.0
#pragma parameter SECOND "Second" 20.0 0.0 100.0 5.0

layout(push_constant) uniform Push {
    vec4 FinalViewportSize;
    vec3 Accelerometer;
    uint FrameCount;
    vec3 AccelerometerRest;
    int FrameDirection;
    vec3 Gyroscope;
    uint FrameTimeDelta;
    float OriginalFPS, OriginalAspect, OriginalAspectRotated;
    uint Rotation, TotalSubFrames, CurrentSubFrame;
    float FIRST, SECOND;
} push;

#include "../../include/vertex.inc"

void main() {
    vec3 columns[8] = vec3[](
        vec3(float(push.FrameCount) * 20.0, 100 + 50 * push.FrameDirection, float(push.FrameTimeDelta) / 200.0),
        vec3(push.OriginalFPS, push.OriginalAspect * 90.0, push.OriginalAspectRotated * 90.0),
        vec3(push.Rotation, push.TotalSubFrames, push.CurrentSubFrame) * 50.0,
        vec3(push.FinalViewportSize.xy / 4.0, 0.0),
        vec3(push.FIRST, push.SECOND, 0.0),
        push.Accelerometer,
        push.AccelerometerRest,
        push.Gyroscope);
    FragColor = vec4(columns[int(uv.x * 8.0)] / 255.0, 1.0);
}
