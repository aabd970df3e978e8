// What LÖVE 11 puts before a stage, as far as it bears on generated code: its macros, the names that it takes,
// the default precision, and the prototype of the entry point.
#if __VERSION__ == 120
#define lowp
#define mediump
#define highp
#endif
#if __VERSION__ == 100
#extension GL_OES_standard_derivatives : enable
#endif
#define number float
#define Image sampler2D
#define extern uniform
#if defined(GLSL1) && __VERSION__ >= 130
#define texture2D Texel
#endif
#ifdef GLSL1
#define texture love_texture
#endif
#if defined(GL_ES) && defined(PIXEL)
precision mediump float;
#endif
uniform highp mat4 ClipSpaceFromLocal;
#ifdef VERTEX
#if __VERSION__ >= 130
#define attribute in
#define varying out
#endif
#define gammaCorrectColor
attribute vec4 VertexPosition, VertexTexCoord, VertexColor;
vec4 position(mat4 matrix, vec4 local);
void main() { gl_Position = position(ClipSpaceFromLocal, VertexPosition); }
#else
#if __VERSION__ >= 130
#define varying in
layout(location = 0) out vec4 love_Canvases[4];
#define love_PixelColor love_Canvases[0]
#else
#define love_PixelColor gl_FragColor
#endif
void effect();
void main() { effect(); }
#endif
