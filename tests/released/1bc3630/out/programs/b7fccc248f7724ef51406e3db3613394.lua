return {
schema=1,
uniforms={{name="sfx_settings[0]",semantic="Input",vector="sfx_u0",offset=0,count=4},{name="dimensions[0]",semantic="Input",vector="sfx_u1",offset=0,count=4},{name="sfx_tint[0]",semantic="Input",vector="sfx_u2",offset=0,count=4}},
samplers={{name="artwork",uniform="sfx_t0",state=nil,atlas=false,texels=false},{name="tint",uniform="sfx_t1",state=nil,atlas=false,texels=false}},
switches={"SFX_OPAQUE","SFX_OUTPUT"},
needs={vertex_vectors=98,fragment_vectors=2,switch_vectors=0,varyings=3,samplers=2,vertex_samplers=0,derivatives=false,appendix_a=nil},
constants=29,
shortcuts={fills=false,copies=false,flips=true,own_pixel={}},
vertex="#pragma language glsl3\
#define main sfx_main\
\
struct _22\
{\
    vec4 _m0;\
    vec2 _m1;\
    vec4 _m2;\
    vec4 _m3;\
    vec4 _m4;\
};\
\
struct _62\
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
out vec2 sfx_v0;\
flat out vec4 sfx_v1;\
flat out vec4 sfx_v2;\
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
uint sfx_id_of_0(float number_0)\
{\
    return uint(clamp(min(number_0, sfx_settings_0.x), 0.0, 65535.0));\
}\
\
_22 sfx_blank_0()\
{\
    _22 blank_0;\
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
_22 sfx_corner_of_0(_62 instance_0, uint vertex_id_0, vec4 part_0)\
{\
    uint corner_0 = vertex_id_0 % 6u;\
    _22 result_0 = sfx_blank_0();\
    result_0._m1.x = float((corner_0 == 1u) || (corner_0 >= 4u));\
    result_0._m1.y = float((corner_0 >= 2u) && (corner_0 != 4u));\
    result_0._m0 = sfx_clip_of_0(instance_0._m0.xy + (part_0.xy + (result_0._m1 * part_0.zw)));\
    result_0._m2 = instance_0._m1;\
    result_0._m3 = instance_0._m2;\
    result_0._m4 = instance_0._m3;\
    return result_0;\
}\
\
_22 default_vertex_0(_62 instance_1, uint vertex_id_1)\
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
    _62 sfx_instance_0;\
    sfx_instance_0._m3 = vec4(8.0, 3.0, 6.0, 30.0);\
    sfx_instance_0._m0 = sfx_in_field1_0;\
    sfx_instance_0._m1 = sfx_in_field2_0;\
    sfx_instance_0._m2 = sfx_in_field3_0;\
    _22 sfx_own_0 = default_vertex_0(sfx_instance_0, sfx_id_of_0(sfx_in_field0_0.x));\
    _22 sfx_first_0 = sfx_own_0;\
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
fragment="#pragma language glsl3\
#define main sfx_main\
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
uniform sampler2D sfx_t0;\
uniform sampler2D sfx_t1;\
uniform vec4 sfx_u2;\
#ifndef SFX_U2\
#define SFX_U2 sfx_u2\
#endif\
uniform vec4 sfx_u1;\
#ifndef SFX_U1\
#define SFX_U1 sfx_u1\
#endif\
\
in vec2 sfx_v0;\
flat in vec4 sfx_v1;\
flat in vec4 sfx_v2;\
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
vec4 sfx_sample_within_0(vec2 pixels_0, vec4 region_0)\
{\
    vec2 held_0 = min(max(pixels_0, vec2(0.5)), region_0.zw - vec2(0.5));\
    return textureLod(sfx_t0, (region_0.xy + held_0) / dimensions_0.zw, 0.0);\
}\
\
vec4 sample_icon_0(vec2 uv_0, _5 here_0)\
{\
    bool _65 = min(uv_0.x, uv_0.y) >= 0.0;\
    bool _72;\
    if (_65)\
    {\
        _72 = max(uv_0.x, uv_0.y) <= 1.0;\
    }\
    else\
    {\
        _72 = _65;\
    }\
    bool is_inside_0 = _72;\
    return sfx_sample_within_0(uv_0 * here_0._m2.zw, here_0._m2) * float(is_inside_0);\
}\
\
vec4 default_pixel_0(_5 here_1)\
{\
    return sample_icon_0(here_1._m1, here_1);\
}\
\
vec4 pixel_0()\
{\
    return texture(sfx_t1, vec2(0.5));\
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
    float _146 = sfx_point_0._m0.w;\
    vec4 _148 = sfx_point_0._m0;\
    vec3 _152 = _148.xyz / vec3(_146);\
    sfx_point_0._m0.x = _152.x;\
    sfx_point_0._m0.y = _152.y;\
    sfx_point_0._m0.z = _152.z;\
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
#ifndef SFX_OPAQUE\
#define SFX_OPAQUE 0\
#endif\
    if (SFX_OPAQUE > 0) sfx_colour.a = 1.0;\
    love_PixelColor = sfx_colour;\
}\
"
}
