#request uniform "screen" screen
uniform ivec2 screen;

#request uniform "audio_sz" sound_size
uniform int sound_size;

out vec4 fragment;

/* The value at a place from 0 to 1, between the two nearest numbers. */
float level_at(sampler1D sound, float place) {
    float index = clamp(place, 0.0, 1.0) * float(sound_size - 2);
    return mix(texelFetch(sound, int(index), 0).r, texelFetch(sound, int(index) + 1, 0).r, fract(index));
}

vec4 premultiplied(vec4 colour, float cover) {
    return vec4(colour.rgb, 1.0) * colour.a * clamp(cover, 0.0, 1.0);
}
