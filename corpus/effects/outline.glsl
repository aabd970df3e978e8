const int DIRECTIONS = 12;

vec4 pixel(VertexOutput here) {
    float cover = 0.0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        float angle = radians(360.0) * float(direction) / float(DIRECTIONS);
        vec2 reach = param_width * vec2(cos(angle), sin(angle)) / here.region.zw;
        // The inner ring finds lines that are thinner than the outline.
        cover = max(cover, max(sample_icon(here.uv + reach, here).a, sample_icon(here.uv + 0.45 * reach, here).a));
    }
    vec4 sprite = default_pixel(here);
    return sprite + vec4(param_red, param_green, param_blue, 1.0) * cover * (1.0 - sprite.a);
}
