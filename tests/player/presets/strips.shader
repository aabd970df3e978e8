// Four copies of the texture across the quad, with the right half clipped away. COLOR.r is the q of its right edge.
program Strips;

void fixed_function(rdp) {
	pass band;
	band.texture_repeat = true;
	vec2 size = quad_axis_x() + quad_axis_y();
	strip_clip(vec4(quad_origin(), quad_origin() + size * vec2(0.5, 1.0)));
	for (int i = 0; i < 4; i++) {
		vec2 corner = vec2(i / 2, i % 2);
		strip_position(i, quad_origin() + corner * size);
		strip_uv(i, corner * vec2(4.0, 1.0) * quad_tex_rect().x);
		strip_q(i, mix(1.0, COLOR.r, corner.x));
	}
	submit_strip(band, 4);
}
