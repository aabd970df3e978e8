return {
schema=1,
uniforms={{name="GAIN",semantic="FloatParameter",vector="sfx_u0",offset=0,count=1}},
samplers={{name="Source",uniform="sfx_t0",state="sfx_s0",atlas=false,texels=false}},
switches={"SFX_BORDER","SFX_DECODE_SRGB","SFX_OPAQUE","SFX_OUTPUT","SFX_ROUND"},
needs={vertex_vectors=0,fragment_vectors=1,switch_vectors=1,varyings=1,samplers=1,vertex_samplers=0,derivatives=false,appendix_a=true},
constants=19,
shortcuts={fills=true,copies=false,flips=true,own_pixel={Source=1.0}},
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
varying vec2 sfx_v0;\
mat4 mvp_0 = mat4(vec4(2.0, 0.0, 0.0, 0.0), vec4(0.0, 2.0, 0.0, 0.0), vec4(0.0, 0.0, 2.0, 0.0), vec4(-1.0, -1.0, 0.0, 1.0));\
vec4 position_0;\
vec4 my_gl_position_0;\
vec2 texcoord_0;\
vec2 uv_0;\
vec2 sfx_corner;\
vec4 sfx_clip;\
\
void main_0()\
{\
    my_gl_position_0 = mvp_0 * position_0;\
    uv_0 = texcoord_0;\
}\
\
void main()\
{\
    position_0 = vec4(sfx_corner, 0.0, 1.0);\
    texcoord_0 = sfx_corner;\
    main_0();\
    sfx_v0 = uv_0;\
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
#ifdef SFX_BORDER\
#define SPIRV_CROSS_CONSTANT_ID_7000 (SFX_BORDER != 0)\
#endif\
#ifdef SFX_DECODE_SRGB\
#define SPIRV_CROSS_CONSTANT_ID_7001 (SFX_DECODE_SRGB != 0)\
#endif\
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
#ifndef SPIRV_CROSS_CONSTANT_ID_7001\
#define SPIRV_CROSS_CONSTANT_ID_7001 false\
#endif\
const bool _125 = SPIRV_CROSS_CONSTANT_ID_7001;\
#ifndef SPIRV_CROSS_CONSTANT_ID_7000\
#define SPIRV_CROSS_CONSTANT_ID_7000 false\
#endif\
const bool _192 = SPIRV_CROSS_CONSTANT_ID_7000;\
\
uniform highp sampler2D sfx_t0;\
uniform vec4 sfx_s0;\
#ifndef SFX_S0\
#define SFX_S0 sfx_s0\
#endif\
uniform vec4 sfx_u0;\
#ifndef SFX_U0\
#define SFX_U0 sfx_u0\
#endif\
\
varying vec2 sfx_v0;\
vec2 uv_5;\
vec4 colour_0 = vec4(0.0);\
vec4 sfx_colour;\
\
bool has_flag_0(vec4 state_0, float flag_0)\
{\
    return fract((state_0.w / flag_0) * 0.5) >= 0.5;\
}\
\
vec4 decoded_texel_0(highp sampler2D image_0, vec2 uv_0)\
{\
    vec4 texel_0 = texture2D(image_0, uv_0);\
    vec3 curve_0 = pow((texel_0.xyz + vec3(0.054999999701976776123046875)) / vec3(1.05499994754791259765625), vec3(2.400000095367431640625));\
    return vec4(mix(texel_0.xyz / vec3(12.9200000762939453125), curve_0, step(vec3(0.040449999272823333740234375), texel_0.xyz)), texel_0.w);\
}\
\
vec4 decoded_sample_0(highp sampler2D image_1, vec2 uv_1, vec4 state_1)\
{\
    vec2 at_0 = (uv_1 * state_1.xy) - vec2(0.5);\
    vec2 weight_0 = fract(at_0);\
    vec4 box_0 = (floor(at_0).xyxy + vec4(0.5, 0.5, 1.5, 1.5)) / state_1.xyxy;\
    vec4 top_0 = mix(decoded_texel_0(image_1, box_0.xy), decoded_texel_0(image_1, box_0.zy), vec4(weight_0.x));\
    return mix(top_0, mix(decoded_texel_0(image_1, box_0.xw), decoded_texel_0(image_1, box_0.zw), vec4(weight_0.x)), vec4(weight_0.y));\
}\
\
vec4 with_decoding_0(vec4 texel_1, highp sampler2D image_2, vec2 uv_2, vec4 state_2)\
{\
    vec4 decoded_0 = texel_1;\
    if (_125)\
    {\
        if (has_flag_0(state_2, 8.0))\
        {\
            vec4 _137;\
            if (has_flag_0(state_2, 1.0))\
            {\
                _137 = decoded_sample_0(image_2, uv_2, state_2);\
            }\
            else\
            {\
                _137 = decoded_texel_0(image_2, uv_2);\
            }\
            decoded_0 = _137;\
        }\
    }\
    return decoded_0;\
}\
\
float coverage_0(vec2 uv_3, vec2 size_0, vec4 state_3)\
{\
    vec2 at_1 = uv_3 * size_0;\
    vec2 filtered_0 = clamp(min(at_1, size_0 - at_1) + vec2(0.5), vec2(0.0), vec2(1.0));\
    vec2 unfiltered_0 = step(vec2(0.0), at_1) - step(size_0, at_1);\
    bvec2 _171 = bvec2(has_flag_0(state_3, 1.0));\
    vec2 inside_0 = vec2(_171.x ? filtered_0.x : unfiltered_0.x, _171.y ? filtered_0.y : unfiltered_0.y);\
    float share_0 = inside_0.x * inside_0.y;\
    return has_flag_0(state_3, 4.0) ? share_0 : 1.0;\
}\
\
vec4 with_border_0(vec4 texel_2, vec2 uv_4, vec4 state_4)\
{\
    vec4 faded_0 = texel_2;\
    if (_192)\
    {\
        faded_0 *= coverage_0(uv_4, state_4.xy, state_4);\
    }\
    return faded_0;\
}\
\
void main_0()\
{\
    colour_0 = (with_border_0(with_decoding_0(texture2D(sfx_t0, uv_5), sfx_t0, uv_5, SFX_S0), uv_5, SFX_S0) * SFX_U0.x) * 0.75;\
}\
\
void main()\
{\
    uv_5 = sfx_v0;\
    main_0();\
    sfx_colour = colour_0;\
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
