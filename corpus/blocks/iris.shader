// A black ring that closes over a sprite. COLOR.a is how far it is open.
program Iris;

void fixed_function(pvr, gx, gu, gs, rdp, pica, legacygl) {
#define SEGMENTS 24
	pass sprite;
	submit_quad(sprite);

	pass ring;
	ring.blend = ALPHA;
	vec2 across = 0.5 * quad_axis_x(), down = 0.5 * quad_axis_y();
	vec2 centre = quad_origin() + across + down;
	for (int segment = 0; segment < SEGMENTS; segment++) {
		for (int side = 0; side < 2; side++) {
			float angle = 6.2831853 * float(segment + side) / float(SEGMENTS);
			vec2 ray = vec2(cos(angle), sin(angle));
			// The ring ends at the sprite's edge.
			float edge = 1.0 / max(abs(ray.x), abs(ray.y));
			float open = 1.45 * COLOR.a;
			vec2 towards = across * ray.x + down * ray.y;
			strip_position(side, centre + towards * clamp(open - 0.1, 0.0, edge));
			strip_position(side + 2, centre + towards * min(open, edge));
			strip_position(side + 4, centre + towards * edge);
			strip_color(side, vec4(0.0));
			strip_color(side + 2, vec4(0.0, 0.0, 0.0, open < edge ? 1.0 : 0.0));
			strip_color(side + 4, vec4(0.0, 0.0, 0.0, 1.0));
		}
		submit_strip_shaded(ring, 6);
	}
}
