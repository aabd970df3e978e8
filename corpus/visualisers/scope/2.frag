/* A glow around the line. */
#include ":scope.glsl"
#if GLOW == 0
#error __disablestage
#endif

#request uniform "prev" line
uniform sampler2D line;
out vec4 fragment;

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec4 around = vec4(0.0);
    for (int y = -2; y <= 2; y++) {
        for (int x = -2; x <= 2; x++) {
            around += texelFetch(line, here + 2 * ivec2(x, y), 0) / 25.0;
        }
    }
    vec4 own = texelFetch(line, here, 0);
    fragment = own + around * (1.0 - own.a);
}
