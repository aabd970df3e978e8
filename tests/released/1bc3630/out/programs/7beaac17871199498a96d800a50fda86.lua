return {
schema=1,
uniforms={{name="sfx_settings[0]",semantic="Input",vector="sfx_u0",offset=0,count=4},{name="dimensions[0]",semantic="Input",vector="sfx_u1",offset=0,count=4},{name="sfx_tint[0]",semantic="Input",vector="sfx_u2",offset=0,count=4}},
samplers={{name="artwork",uniform="sfx_t0",state="sfx_s0",atlas=false,texels=false},{name="tint",uniform="sfx_t1",state="sfx_s1",atlas=false,texels=false}},
switches={"SFX_BORDER","SFX_DECODE_SRGB","SFX_OPAQUE","SFX_OUTPUT","SFX_ROUND"},
needs={vertex_vectors=98,fragment_vectors=2,switch_vectors=2,varyings=3,samplers=2,vertex_samplers=0,derivatives=false,appendix_a=true},
constants=34,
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
struct _43\
{\
    vec4 _m0;\
    vec2 _m1;\
    vec4 _m2;\
    vec4 _m3;\
    vec4 _m4;\
};\
\
struct _83\
{\
    vec4 _m0;\
    vec4 _m1;\
    vec4 _m2;\
    vec4 _m3;\
};\
\
uniform vec4 sfx_u1;\
#ifndef SFX_U1\
#define SFX_U1 sfx_u1\
#endif\
uniform vec4 sfx_u0;\
#ifndef SFX_U0\
#define SFX_U0 sfx_u0\
#endif\
\
varying vec2 sfx_v0;\
varying vec4 sfx_v1;\
varying vec4 sfx_v2;\
vec4 sfx_settings_0;\
vec4 dimensions_0;\
vec4 sfx_in_field1_0;\
vec4 sfx_in_field2_0;\
vec4 sfx_in_field3_0;\
vec4 sfx_in_field0_0;\
vec2 sfx_out_uv_0;\
vec4 sfx_out_region_0;\
vec4 sfx_out_timing_0;\
vec4 my_gl_position_0;\
vec4 sfx_f1;\
vec4 sfx_f2;\
vec4 sfx_f3;\
vec4 sfx_f0;\
vec4 sfx_clip;\
\
int sfx_id_of_0(float number_0)\
{\
    return int(clamp(min(number_0, sfx_settings_0.x), 0.0, 65535.0));\
}\
\
int signed_modulo_0(int a_0, int b_0)\
{\
    int rest_0 = a_0 - (b_0 * (a_0 / b_0));\
    return rest_0 + (b_0 * int(step(sign(float(rest_0)) * sign(float(b_0)), -0.5)));\
}\
\
_43 sfx_blank_0()\
{\
    _43 blank_0;\
    blank_0._m0 = vec4(0.0, 0.0, 0.0, 1.0);\
    blank_0._m1 = vec2(0.0);\
    blank_0._m2 = vec4(0.0);\
    blank_0._m3 = vec4(0.0);\
    blank_0._m4 = vec4(0.0);\
    return blank_0;\
}\
\
vec4 sfx_clip_of_0(vec2 pixels_0)\
{\
    return vec4(((pixels_0 / dimensions_0.xy) * vec2(2.0, -2.0)) + vec2(-1.0, 1.0), 0.0, 1.0);\
}\
\
_43 sfx_corner_of_0(_83 instance_0, int vertex_id_0, vec4 part_0)\
{\
    int corner_0 = signed_modulo_0(vertex_id_0, 6);\
    _43 result_0 = sfx_blank_0();\
    result_0._m1.x = float((corner_0 == 1) || (corner_0 >= 4));\
    result_0._m1.y = float((corner_0 >= 2) && (corner_0 != 4));\
    result_0._m0 = sfx_clip_of_0(instance_0._m0.xy + (part_0.xy + (result_0._m1 * part_0.zw)));\
    result_0._m2 = instance_0._m1;\
    result_0._m3 = instance_0._m2;\
    result_0._m4 = instance_0._m3;\
    return result_0;\
}\
\
_43 default_vertex_0(_83 instance_1, int vertex_id_1)\
{\
    return sfx_corner_of_0(instance_1, vertex_id_1, vec4(0.0, 0.0, instance_1._m0.zw));\
}\
\
vec4 sfx_local_of_0(vec4 place_0)\
{\
    return vec4(((place_0.xy * vec2(0.5, -0.5)) + vec2(0.5 * place_0.w)) * dimensions_0.xy, place_0.zw);\
}\
\
void main_0()\
{\
    dimensions_0 = vec4(SFX_U1.x, SFX_U1.y, SFX_U1.z, SFX_U1.w);\
    sfx_settings_0 = vec4(SFX_U0.x, SFX_U0.y, SFX_U0.z, SFX_U0.w);\
    _83 sfx_instance_0;\
    sfx_instance_0._m3 = vec4(8.0, 3.0, 6.0, 30.0);\
    sfx_instance_0._m0 = sfx_in_field1_0;\
    sfx_instance_0._m1 = sfx_in_field2_0;\
    sfx_instance_0._m2 = sfx_in_field3_0;\
    _43 sfx_own_0 = default_vertex_0(sfx_instance_0, sfx_id_of_0(sfx_in_field0_0.x));\
    _43 sfx_first_0 = sfx_own_0;\
    vec4 sfx_local_0 = sfx_local_of_0(sfx_own_0._m0);\
    sfx_out_uv_0 = sfx_own_0._m1;\
    sfx_out_region_0 = sfx_first_0._m2;\
    sfx_out_timing_0 = sfx_first_0._m3;\
    my_gl_position_0 = sfx_local_0;\
}\
\
void main()\
{\
    sfx_in_field1_0 = sfx_f1;\
    sfx_in_field2_0 = sfx_f2;\
    sfx_in_field3_0 = sfx_f3;\
    sfx_in_field0_0 = sfx_f0;\
    main_0();\
    sfx_v0 = sfx_out_uv_0;\
    sfx_v1 = sfx_out_region_0;\
    sfx_v2 = sfx_out_timing_0;\
    sfx_clip = my_gl_position_0;\
}\
\
#undef highp\
precision highp float;\
uniform vec4 sfx_sprites[96];\
vec4 position(mat4 clip_from_local, vec4 local)\
{\
    sfx_f1 = sfx_sprites[int(VertexTexCoord.y) * 3 + 0];\
    sfx_f2 = sfx_sprites[int(VertexTexCoord.y) * 3 + 1];\
    sfx_f3 = sfx_sprites[int(VertexTexCoord.y) * 3 + 2];\
    sfx_f0 = vec4(local.xy, VertexTexCoord.xy);\
    sfx_main();\
    vec4 sfx_placed = clip_from_local * vec4(sfx_clip.xy, 0.0, sfx_clip.w);\
    return vec4(sfx_placed.xy, sfx_clip.z, sfx_placed.w);\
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
struct _5\
{\
    vec4 _m0;\
    vec2 _m1;\
    vec4 _m2;\
    vec4 _m3;\
    vec4 _m4;\
};\
\
#ifndef SPIRV_CROSS_CONSTANT_ID_7001\
#define SPIRV_CROSS_CONSTANT_ID_7001 false\
#endif\
const bool _144 = SPIRV_CROSS_CONSTANT_ID_7001;\
#ifndef SPIRV_CROSS_CONSTANT_ID_7000\
#define SPIRV_CROSS_CONSTANT_ID_7000 false\
#endif\
const bool _209 = SPIRV_CROSS_CONSTANT_ID_7000;\
\
uniform highp sampler2D sfx_t0;\
uniform vec4 sfx_s0;\
#ifndef SFX_S0\
#define SFX_S0 sfx_s0\
#endif\
uniform highp sampler2D sfx_t1;\
uniform vec4 sfx_s1;\
#ifndef SFX_S1\
#define SFX_S1 sfx_s1\
#endif\
uniform vec4 sfx_u2;\
#ifndef SFX_U2\
#define SFX_U2 sfx_u2\
#endif\
uniform vec4 sfx_u1;\
#ifndef SFX_U1\
#define SFX_U1 sfx_u1\
#endif\
\
varying vec2 sfx_v0;\
varying vec4 sfx_v1;\
varying vec4 sfx_v2;\
vec4 dimensions_0;\
vec4 sfx_tint_0;\
vec2 sfx_in_uv_0;\
vec4 sfx_in_region_0;\
vec4 sfx_in_timing_0;\
vec4 sfx_result_0 = vec4(0.0);\
vec4 sfx_colour;\
\
_5 sfx_blank_0()\
{\
    _5 blank_0;\
    blank_0._m0 = vec4(0.0, 0.0, 0.0, 1.0);\
    blank_0._m1 = vec2(0.0);\
    blank_0._m2 = vec4(0.0);\
    blank_0._m3 = vec4(0.0);\
    blank_0._m4 = vec4(0.0);\
    return blank_0;\
}\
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
    if (_144)\
    {\
        if (has_flag_0(state_2, 8.0))\
        {\
            vec4 _155;\
            if (has_flag_0(state_2, 1.0))\
            {\
                _155 = decoded_sample_0(image_2, uv_2, state_2);\
            }\
            else\
            {\
                _155 = decoded_texel_0(image_2, uv_2);\
            }\
            decoded_0 = _155;\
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
    bvec2 _188 = bvec2(has_flag_0(state_3, 1.0));\
    vec2 inside_0 = vec2(_188.x ? filtered_0.x : unfiltered_0.x, _188.y ? filtered_0.y : unfiltered_0.y);\
    float share_0 = inside_0.x * inside_0.y;\
    return has_flag_0(state_3, 4.0) ? share_0 : 1.0;\
}\
\
vec4 with_border_0(vec4 texel_2, vec2 uv_4, vec4 state_4)\
{\
    vec4 faded_0 = texel_2;\
    if (_209)\
    {\
        faded_0 *= coverage_0(uv_4, state_4.xy, state_4);\
    }\
    return faded_0;\
}\
\
vec4 sfx_sample_within_0(vec2 pixels_0, vec4 region_0)\
{\
    vec2 held_0 = min(max(pixels_0, vec2(0.5)), region_0.zw - vec2(0.5));\
    vec2 _234 = (region_0.xy + held_0) / dimensions_0.zw;\
    return with_border_0(with_decoding_0(texture2D(sfx_t0, _234), sfx_t0, _234, SFX_S0), _234, SFX_S0);\
}\
\
vec4 sample_icon_0(vec2 uv_5, _5 here_0)\
{\
    bool _251 = min(uv_5.x, uv_5.y) >= 0.0;\
    bool _258;\
    if (_251)\
    {\
        _258 = max(uv_5.x, uv_5.y) <= 1.0;\
    }\
    else\
    {\
        _258 = _251;\
    }\
    bool is_inside_0 = _258;\
    return sfx_sample_within_0(uv_5 * here_0._m2.zw, here_0._m2) * float(is_inside_0);\
}\
\
vec4 default_pixel_0(_5 here_1)\
{\
    return sample_icon_0(here_1._m1, here_1);\
}\
\
vec4 pixel_0()\
{\
    return with_border_0(with_decoding_0(texture2D(sfx_t1, vec2(0.5)), sfx_t1, vec2(0.5), SFX_S1), vec2(0.5), SFX_S1);\
}\
\
vec4 sfx_premultiplied_0(vec4 colour_0)\
{\
    vec4 held_1 = clamp(colour_0, vec4(0.0), vec4(1.0));\
    return min(held_1, held_1.wwww);\
}\
\
void main_0()\
{\
    sfx_tint_0 = vec4(SFX_U2.x, SFX_U2.y, SFX_U2.z, SFX_U2.w);\
    dimensions_0 = vec4(SFX_U1.x, SFX_U1.y, SFX_U1.z, SFX_U1.w);\
    _5 sfx_point_0 = sfx_blank_0();\
    sfx_point_0._m1 = sfx_in_uv_0;\
    sfx_point_0._m2 = sfx_in_region_0;\
    sfx_point_0._m3 = sfx_in_timing_0;\
    float _334 = sfx_point_0._m0.w;\
    vec4 _336 = sfx_point_0._m0;\
    vec3 _339 = _336.xyz / vec3(_334);\
    sfx_point_0._m0.x = _339.x;\
    sfx_point_0._m0.y = _339.y;\
    sfx_point_0._m0.z = _339.z;\
    vec4 sfx_colour_0 = default_pixel_0(sfx_point_0);\
    if (sfx_point_0._m3.z > 0.0)\
    {\
        sfx_colour_0 = mix(sfx_colour_0, sfx_premultiplied_0(pixel_0()), vec4(min(sfx_point_0._m3.z, 1.0)));\
    }\
    sfx_result_0 = sfx_colour_0 * sfx_tint_0;\
}\
\
void main()\
{\
    sfx_in_uv_0 = sfx_v0;\
    sfx_in_region_0 = sfx_v1;\
    sfx_in_timing_0 = sfx_v2;\
    main_0();\
    sfx_colour = sfx_result_0;\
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
