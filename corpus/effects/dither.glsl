const int GREY = 0, RGB = 1;
const int MOST_COLOURS = 16;
const vec3 LUMINANCE = vec3(0.299, 0.587, 0.114);
// The pattern has a tile for each number of dots from 16 to 64. A tile has a border of one texel, as if it repeated.
const float FEWEST_DOTS = 16.0, MOST_DOTS = 64.0, TILE = 128.0, TILES_A_SIDE = 7.0;
const float RAMP_LENGTH = 128.0;
// Nearer than this to black or white, no dot is left.
const float PURE = 0.002;

// A place on the surface, and how fast that changes on screen in the quickest and the slowest direction.
struct Footprint { vec2 uv; float fastest; float slowest; };

float tile_at(vec2 uv, float dots) {
    float number = dots - FEWEST_DOTS;
    float row = floor((number + 0.5) / TILES_A_SIDE);
    vec2 texel = vec2(number - row * TILES_A_SIDE, row) * (TILE + 2.0) + 1.0 + fract(uv) * TILE;
    return textureLod(pattern, texel / (TILES_A_SIDE * (TILE + 2.0)), 0.0).r;
}

float pattern_at(vec2 uv, float dots) {
    float fewer = min(floor(dots), MOST_DOTS - 1.0);
    return mix(tile_at(uv, fewer), tile_at(uv, fewer + 1.0), dots - fewer);
}

// 0 or 1, but for the dots' edges. The share of 1 is the brightness.
float dither(Footprint at, float brightness) {
    brightness = param_invert ? 1.0 - brightness : brightness;
    float level = textureLod(ramp, vec2((0.5 + brightness * (RAMP_LENGTH - 1.0)) / RAMP_LENGTH, 0.5), 0.0).r;
    float spacing = exp2(param_scale) * pow(2.0 * level + 0.001, param_variability - 1.0);

    // The pattern halves at each whole number of this, and gains dots in between.
    float octave = log2(at.slowest * spacing);
    float dots = mix(MOST_DOTS, FEWEST_DOTS, fract(octave));
    if (param_whole_dots) {
        float whole = floor(dots + 0.5);
        level *= sqrt(whole / dots);
        dots = whole;
    }
    float nearness = pattern_at(at.uv / exp2(floor(octave)), dots);

    float sharpness = 0.1 * param_contrast * spacing * pow(at.slowest / at.fastest, param_smoothness);
    float middle = mix(0.5, brightness, min(1.05 / (1.0 + sharpness), 1.0));
    float lit = clamp((nearness - 1.0 + level) * sharpness + middle, 0.0, 1.0);
    lit = brightness < PURE ? 0.0 : brightness > 1.0 - PURE ? 1.0 : lit;
    return param_invert ? 1.0 - lit : lit;
}

Footprint footprint_of(VertexOutput here) {
    // Drivers take differences between different pixels of a 2x2 block. Values over w are linear on screen, so their
    // derivatives are the same on all, and the quotient rule gives those of the UVs at this pixel.
    vec4 uvs = vec4(here.uv, here.uv2);
    float w = here.position.w;
    vec4 by_x = (dFdx(uvs / w) - uvs * dFdx(1.0 / w)) * w, by_y = (dFdy(uvs / w) - uvs * dFdy(1.0 / w)) * w;
    vec2 across = by_x.xy, down = by_y.xy, second_across = by_x.zw, second_down = by_y.zw;
    // A seam makes one set jump, and then the other tells.
    if (param_second_uv) {
        across = length(second_across) < length(across) ? second_across : across;
        down = length(second_down) < length(down) ? second_down : down;
    }
    vec2 ray = (2.0 * here.position.xy - dimensions.xy) / dimensions.y * tan(radians(param_field_of_view) / 2.0);
    float radial = 1.0 + dot(ray, ray);

    float squares = dot(across, across) + dot(down, down);
    float area = abs(across.x * down.y - across.y * down.x);
    float fastest = sqrt((squares + sqrt(max(squares * squares - 4.0 * area * area, 0.0))) / 2.0);
    // A UV that stands still has no size, which would make a NaN. The two rates multiply to the area.
    fastest = max(fastest, 1e-9);
    return Footprint(here.uv, fastest * radial, max(area / fastest, 1e-9) * radial);
}

Footprint turned(Footprint at, float degrees) {
    float angle = radians(degrees);
    at.uv = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * at.uv;
    return at;
}

vec3 in_inks(Footprint at, vec3 colour) {
    float light = max(colour.r, max(colour.g, colour.b));
    vec3 ink = (light - colour) / max(light, 1e-6);
    vec3 printed = vec3(dither(turned(at, 15.0), ink.r), dither(turned(at, 75.0), ink.g), dither(at, ink.b));
    return (1.0 - printed) * (1.0 - dither(turned(at, 45.0), 1.0 - light));
}

// Past the end of the palette, it is the first colour again.
vec3 palette_colour(int index) {
    vec2 size = vec2(textureSize(palettes, 0));
    float row = (min(float(param_palette), size.y) - 0.5) / size.y;
    vec4 own = textureLod(palettes, vec2((float(index) + 0.5) / size.x, row), 0.0);
    return own.a > 0.5 ? own.rgb : textureLod(palettes, vec2(0.5 / size.x, row), 0.0).rgb;
}

// The two colours that are next darker and next lighter.
vec3 by_luminance(Footprint at, vec3 colours[MOST_COLOURS], vec3 darkest, vec3 lightest, float brightness) {
    float wanted = mix(dot(darkest, LUMINANCE), dot(lightest, LUMINANCE), brightness);
    vec3 below = darkest, above = lightest;
    for (int index = 0; index < MOST_COLOURS; index++) {
        float own = dot(colours[index], LUMINANCE);
        below = own <= wanted && own > dot(below, LUMINANCE) ? colours[index] : below;
        above = own > wanted && own < dot(above, LUMINANCE) ? colours[index] : above;
    }
    float share = (wanted - dot(below, LUMINANCE)) / max(dot(above - below, LUMINANCE), 1e-6);
    return mix(below, above, dither(at, clamp(share, 0.0, 1.0)));
}

// The nearest colour, and the one that mixes with it to come nearest.
vec3 by_colour(Footprint at, vec3 colours[MOST_COLOURS], vec3 wanted) {
    vec3 nearest = colours[0];
    for (int index = 1; index < MOST_COLOURS; index++) {
        nearest = distance(colours[index], wanted) < distance(nearest, wanted) ? colours[index] : nearest;
    }
    vec3 partner = nearest;
    float share = 0.0;
    for (int index = 0; index < MOST_COLOURS; index++) {
        vec3 way = colours[index] - nearest;
        float own = clamp(dot(wanted - nearest, way) / max(dot(way, way), 1e-6), 0.0, 1.0);
        if (distance(nearest + own * way, wanted) < distance(mix(nearest, partner, share), wanted)) {
            partner = colours[index];
            share = own;
        }
    }
    return mix(nearest, partner, dither(at, share));
}

vec3 in_palette(Footprint at, vec3 colour) {
    vec3 colours[MOST_COLOURS];
    vec3 darkest = palette_colour(0), lightest = darkest;
    for (int index = 0; index < MOST_COLOURS; index++) {
        colours[index] = palette_colour(index);
        darkest = dot(colours[index] - darkest, LUMINANCE) < 0.0 ? colours[index] : darkest;
        lightest = dot(colours[index] - lightest, LUMINANCE) > 0.0 ? colours[index] : lightest;
    }
    float brightness = dot(colour, LUMINANCE);
    if (param_by_colour && brightness <= 1.0 - PURE) {
        return by_colour(at, colours, colour);
    }
    return by_luminance(at, colours, darkest, lightest, brightness);
}

vec4 pixel(VertexOutput here) {
    Footprint at = footprint_of(here);
    vec4 surface = default_pixel(here);
    vec3 colour = clamp(surface.rgb / max(surface.a, 1e-6) * param_exposure + param_offset, 0.0, 1.0);
    if (param_palette > 0) {
        colour = in_palette(at, colour);
    } else if (param_mode == GREY) {
        colour = vec3(dither(at, dot(colour, LUMINANCE)));
    } else if (param_mode == RGB) {
        colour = vec3(dither(at, colour.r), dither(at, colour.g), dither(at, colour.b));
    } else {
        colour = in_inks(at, colour);
    }
    return vec4(colour, 1.0) * surface.a;
}
