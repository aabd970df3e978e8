// The left half shows a colour texture, and the right half the same file as data.
vec4 pixel(VertexOutput here) {
    return here.uv.x < 0.5 ? texture(paint, vec2(0.5)) : texture(data, vec2(0.5));
}
