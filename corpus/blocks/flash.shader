// A sprite that lights up when it is hit. COLOR.rgb is the light, and COLOR.a how much of it there is.
program Flash;

void fixed_function() {
	pass lit;
	lit.offset_color = COLOR.rgb * COLOR.a;
	submit_quad(lit);
}

// With an offset colour, this console draws nothing else. Its ramp keeps the sprite's shading instead.
void fixed_function(gx) {
	pass sprite, light;
	submit_quad(sprite);
	light.tev = LUMA_RAMP;
	light.luma_gain = 2.0;
	light.color = vec4(0.5 * COLOR.rgb, COLOR.a);
	light.offset_color = COLOR.rgb;
	submit_quad(light);
}
