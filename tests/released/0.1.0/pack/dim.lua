return {error=nil,parameter_overrides={},pass_count=1,passes={{alias=nil,filter="nearest",float_framebuffer=false,fragment="#version 120\
\
uniform sampler2D LIBRA_TEXTURE_Source;\
\
varying vec2 sfx_v0;\
vec2 uv_0;\
float gain_0;\
vec4 colour_0 = vec4(0.0);\
vec4 sfx_colour;\
\
void main_0()\
{\
    colour_0 = (texture2D(LIBRA_TEXTURE_Source, uv_0) * gain_0) * 0.75;\
}\
\
void _28()\
{\
    uv_0 = sfx_v0;\
    main_0();\
    sfx_colour = colour_0;\
}\
\
void sfx_main(float _36)\
{\
    gain_0 = _36;\
    _28();\
}\
\
struct LIBRA_UBO_FRAGMENT\
{\
    mat4 MVP;\
};\
\
uniform LIBRA_UBO_FRAGMENT LIBRA_UBO_FRAGMENT_INSTANCE;\
\
struct LIBRA_PUSH_FRAGMENT\
{\
    float GAIN;\
};\
\
uniform LIBRA_PUSH_FRAGMENT LIBRA_PUSH_FRAGMENT_INSTANCE;\
\
void main()\
{\
    sfx_main(LIBRA_PUSH_FRAGMENT_INSTANCE.GAIN);\
    gl_FragData[0] = sfx_colour;\
}\
",frame_count_mod=0,id="0",mipmap_input=false,parameters={{description="Gain",id="GAIN",initial=1.0,maximum=2.0,minimum=0.0,step=0.25}},samplers={{index=0,name="Source",semantic="Source",user_name=nil}},scale_x={factor=1.0,factor_kind="float",scale_type="viewport"},scale_y={factor=1.0,factor_kind="float",scale_type="viewport"},size_uniforms={{index=0,kind="unique",name="MVP",semantic="MVP"},{index=0,kind="unique",name="GAIN",semantic="FloatParameter"}},srgb_framebuffer=false,vertex="#version 120\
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
void _31()\
{\
    position_0 = vec4(sfx_corner, 0.0, 1.0);\
    texcoord_0 = sfx_corner;\
    main_0();\
    sfx_v0 = uv_0;\
    sfx_clip = my_gl_position_0;\
}\
\
void sfx_main(float _42)\
{\
    _31();\
}\
\
struct LIBRA_UBO_VERTEX\
{\
    mat4 MVP;\
};\
\
uniform LIBRA_UBO_VERTEX LIBRA_UBO_VERTEX_INSTANCE;\
\
struct LIBRA_PUSH_VERTEX\
{\
    float GAIN;\
};\
\
uniform LIBRA_PUSH_VERTEX LIBRA_PUSH_VERTEX_INSTANCE;\
\
attribute vec4 Position;\
attribute vec2 TexCoord;\
\
void main()\
{\
    sfx_corner = TexCoord;\
    sfx_main(LIBRA_PUSH_VERTEX_INSTANCE.GAIN);\
    sfx_clip.y *= sign((LIBRA_UBO_VERTEX_INSTANCE.MVP * Position).y * (sfx_corner.y - 0.5));\
    gl_Position = vec4(sfx_clip.xy, 0.0, sfx_clip.w);\
}\
",wrap_mode="clamp_to_border"}},textures={}}
