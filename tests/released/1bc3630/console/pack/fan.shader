program Fan;
void fixed_function(gx) {
    pass p;
    for (int i = 0; i < 3; i++) { strip_position(i, quad_origin() + quad_axis_x() * float(i)); strip_uv(i, vec2(0.0, 0.0)); }
    submit_strip(p, 3);
}
