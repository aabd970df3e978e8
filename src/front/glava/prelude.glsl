// All streams of sound lie in one texture, as two bytes a number.
uniform sampler2D sfx_audio;
uniform vec2 sfx_target;
struct SfxStream { float number; };

vec4 sfx_number_at(SfxStream stream, float index) {
    float row = floor(index / SFX_WIDTH);
    vec2 texel = vec2(index - row * SFX_WIDTH, stream.number * SFX_ROWS + row) + 0.5;
    vec2 bytes = floor(textureLod(sfx_audio, texel / vec2(SFX_WIDTH, SFX_HEIGHT), 0.0).rg * 255.0 + 0.5);
    return vec4((bytes.x * 256.0 + bytes.y) / 65535.0, 0.0, 0.0, 1.0);
}

// Outside a texture a fetch is undefined, and modules count on the 0 that desktop drivers give.
vec4 sfx_fetch(SfxStream stream, int index, int level) {
    float at = float(index);
    return sfx_number_at(stream, at) * (at >= 0.0 && at < SFX_SIZE ? 1.0 : 0.0);
}
vec4 sfx_fetch(sampler2D picture, ivec2 texel, int level) {
    vec2 at = vec2(texel) + 0.5, size = vec2(textureSize(picture, 0));
    return textureLod(picture, at / size, 0.0) * (at == clamp(at, vec2(0.0), size) ? 1.0 : 0.0);
}

vec4 sfx_sample(SfxStream stream, float at) {
    return sfx_number_at(stream, min(floor(fract(at) * SFX_SIZE), SFX_SIZE - 1.0));
}
vec4 sfx_sample(sampler2D picture, vec2 at) {
    return textureLod(picture, SFX_REPEATS == 1 ? fract(at) : at, 0.0);
}
// No texture has mip levels.
vec4 sfx_sample(SfxStream stream, float at, float level) { return sfx_sample(stream, at); }
vec4 sfx_sample(sampler2D picture, vec2 at, float level) { return sfx_sample(picture, at); }

int sfx_size(SfxStream stream, int level) { return SFX_SIZE; }
ivec2 sfx_size(sampler2D picture, int level) { return textureSize(picture, 0); }

// A binding has the type of its default. A colour replaces a share of it, and a number replaces it.
vec4 sfx_bind(vec4 fallback, vec4 colour, float share) { return mix(fallback, colour, share); }
vec3 sfx_bind(vec3 fallback, vec4 colour, float share) { return mix(fallback, colour.rgb, share); }
vec2 sfx_bind(vec2 fallback, vec4 colour, float share) { return mix(fallback, colour.rg, share); }
float sfx_bind(float fallback, vec4 colour, float share) { return mix(fallback, colour.r, share); }
int sfx_bind(int fallback, vec4 colour, float share) { return int(mix(float(fallback), colour.r, share)); }
bool sfx_bind(bool fallback, vec4 colour, float share) { return mix(float(fallback), colour.r, share) != 0.0; }
float sfx_bind(float fallback, float number) { return number; }
int sfx_bind(int fallback, float number) { return int(number); }
uint sfx_bind(uint fallback, float number) { return uint(max(number, 0.0)); }

#define sampler1D SfxStream
#define texelFetch sfx_fetch
#define textureSize sfx_size
#define texture sfx_sample
#define textureLod sfx_sample
#define texture1D sfx_sample
#define texture2D sfx_sample
