return {
schema=1,
uniforms={},
samplers={},
switches={"SFX_OPAQUE","SFX_OUTPUT","SFX_ROUND"},
needs={vertex_vectors=0,fragment_vectors=0,switch_vectors=0,varyings=0,samplers=0,vertex_samplers=0,derivatives=false,appendix_a=true},
constants=8,
shortcuts={fills=false,copies=false,flips=true,own_pixel={}},
vertex="#define main sfx_main\
#if __VERSION__ >= 130\
#undef texture\
#undef texture2D\
#define texture2D texture\
#endif\
#if __VERSION__ == 100 && !defined(GL_FRAGMENT_PRECISION_HIGH)\
#define highp mediump\
#endif\
precision highp float;\
precision highp sampler2D;\
\
vec2 corner_0;\
vec4 my_gl_position_0;\
vec2 sfx_corner;\
vec4 sfx_clip;\
\
void main_0()\
{\
    my_gl_position_0 = vec4((corner_0 * 2.0) - vec2(1.0), 0.0, 1.0);\
}\
\
void main()\
{\
    corner_0 = sfx_corner;\
    main_0();\
    sfx_clip = my_gl_position_0;\
}\
\
#undef highp\
precision highp float;\
vec4 position(mat4 clip_from_local, vec4 unused)\
{\
    sfx_corner = VertexTexCoord.xy;\
    sfx_main();\
    return vec4(sfx_clip.x, sfx_clip.y * sign(clip_from_local[1][1]), 0.0, sfx_clip.w);\
}\
",
fragment="#define main sfx_main\
#if __VERSION__ >= 130\
#undef texture\
#undef texture2D\
#define texture2D texture\
#endif\
#if __VERSION__ == 100 && !defined(GL_FRAGMENT_PRECISION_HIGH)\
#define highp mediump\
#endif\
precision highp sampler2D;\
precision highp float;\
precision highp int;\
\
vec4 fragment_0 = vec4(0.0);\
vec4 sfx_colour;\
\
void main_0()\
{\
    fragment_0 = vec4(0.20000000298023223876953125, 0.4000000059604644775390625, 0.60000002384185791015625, 1.0);\
}\
\
void main()\
{\
    main_0();\
    sfx_colour = fragment_0;\
}\
\
#ifndef SFX_OUTPUT\
#define SFX_OUTPUT 0\
#endif\
void effect()\
{\
    sfx_main();\
    if (SFX_OUTPUT > 0)\
    {\
        sfx_colour = clamp(sfx_colour, 0.0, 1.0);\
        vec3 c = sfx_colour.rgb;\
        if (SFX_OUTPUT > 1) c = mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c));\
        sfx_colour.rgb = c;\
        if (SFX_OUTPUT == 2)\
        {\
            sfx_colour = floor(sfx_colour * 255.0 + 0.5) / 255.0;\
            c = sfx_colour.rgb;\
            sfx_colour.rgb = mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c));\
        }\
    }\
#ifndef SFX_ROUND\
#define SFX_ROUND 0\
#endif\
    if (SFX_ROUND > 0) sfx_colour = floor(clamp(sfx_colour, 0.0, 1.0) * 255.0 + 0.5) / 255.0;\
#ifndef SFX_OPAQUE\
#define SFX_OPAQUE 0\
#endif\
    if (SFX_OPAQUE > 0) sfx_colour.a = 1.0;\
    love_PixelColor = sfx_colour;\
}\
"
}
