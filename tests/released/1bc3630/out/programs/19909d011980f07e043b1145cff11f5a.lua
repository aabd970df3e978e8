return {
schema=1,
uniforms={{name="KEEP",semantic="FloatParameter",vector="sfx_u0",offset=0,count=1}},
samplers={{name="PassFeedback0",uniform="sfx_t0",state=nil,atlas=false,texels=false},{name="Source",uniform="sfx_t1",state=nil,atlas=false,texels=false}},
switches={"SFX_OPAQUE","SFX_OUTPUT"},
needs={vertex_vectors=0,fragment_vectors=1,switch_vectors=0,varyings=1,samplers=2,vertex_samplers=0,derivatives=false,appendix_a=nil},
constants=5,
shortcuts={fills=true,copies=false,flips=true,own_pixel={PassFeedback0=1.0,Source=1.0}},
vertex="#pragma language glsl3\
#define main sfx_main\
\
out vec2 sfx_v0;\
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
vec4 position(mat4 clip_from_local, vec4 unused)\
{\
    sfx_corner = VertexTexCoord.xy;\
    sfx_main();\
    return vec4(sfx_clip.x, sfx_clip.y * sign(clip_from_local[1][1]), 0.0, sfx_clip.w);\
}\
",
fragment="#pragma language glsl3\
#define main sfx_main\
\
uniform sampler2D sfx_t1;\
uniform sampler2D sfx_t0;\
uniform vec4 sfx_u0;\
#ifndef SFX_U0\
#define SFX_U0 sfx_u0\
#endif\
\
in vec2 sfx_v0;\
vec2 uv_0;\
vec4 colour_0 = vec4(0.0);\
vec4 sfx_colour;\
\
void main_0()\
{\
    colour_0 = mix(texture(sfx_t1, uv_0), texture(sfx_t0, uv_0), vec4(SFX_U0.x));\
}\
\
void main()\
{\
    uv_0 = sfx_v0;\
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
#ifndef SFX_OPAQUE\
#define SFX_OPAQUE 0\
#endif\
    if (SFX_OPAQUE > 0) sfx_colour.a = 1.0;\
    love_PixelColor = sfx_colour;\
}\
"
}
