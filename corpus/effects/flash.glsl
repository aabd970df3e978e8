vec4 pixel(VertexOutput here) {
    return vec4(param_red, param_green, param_blue, 1.0) * default_pixel(here).a;
}
