// One text may serve both stages. This has no body, so the vertex stage fails only if it reaches a call.
float sfx_only_in_pixel();
#undef dFdy
#define dFdx(value) ((value) * sfx_only_in_pixel())
#define dFdy(value) dFdx(value)
#define fwidth(value) dFdx(value)
#define discard sfx_only_in_pixel()
