// A line around a sprite: its silhouette at each side, and then the sprite itself.
// The caller gives a texel's size, as a share of the texture, in COLOR.xy.
program Outline;
variant THICK;

void fixed_function() {
#ifdef THICK
#define REACH 2.0
#else
#define REACH 1.0
#endif
	if (has_texel_size()) {
		pass rim;
		rim.color = vec4(0.0, 0.0, 0.0, COLOR.a);
		rim.offset_color = vec3(1.0, 0.8, 0.2);
		for (int side = 0; side < 4; side++) {
			float away = side % 2 == 0 ? REACH : -REACH;
			rim.screen_offset = texel_size() * (side < 2 ? vec2(away, 0.0) : vec2(0.0, away));
			submit_quad(rim);
		}
	}
	pass sprite;
	sprite.color = vec4(1.0, 1.0, 1.0, COLOR.a);
	submit_quad(sprite);
}
