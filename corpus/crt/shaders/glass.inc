#pragma parameter CURVATURE "Curvature" 0.06 0.0 0.25 0.01

// Where a point of the screen lies on the curved tube.
vec2 on_tube(vec2 at, float curvature) {
    vec2 centred = 2.0 * at - 1.0;
    return 0.5 + 0.5 * centred * (1.0 + curvature * centred.yx * centred.yx);
}
