// The ground. GRID is open asphalt, GRASS is a circuit's land, and RIBBON adds its road and kerbs.

#ifdef VERTEX
uniform vec3 origin;
in vec3 position;
in vec2 slope;
out vec3 place;
out float sunny;
#ifdef RIBBON
in vec4 lane;
out vec4 on_road;
#endif

void main() {
    place = origin + position;
    // Slopes are shaded as steeper than they are, so that gentle waves can be seen.
    sunny = max(dot(normalize(vec3(-1.8 * slope, 1.0)), sun), 0.0);
#ifdef RIBBON
    on_road = lane;
#endif
    gl_Position = projection * vec4(place, 1.0);
}
#else
uniform sampler2D noise;
uniform vec4 patch_box;  // from x, y, to x, y
uniform float patch_edge = 1.0;
uniform float patch_grip = 1.0;  // against the road's
in vec3 place;
in float sunny;
out vec4 pixel;

const vec3 PAINT = vec3(0.72, 0.72, 0.69);

// Return the share of the pixel that lies within `half_width` of zero.
float line(float offset, float half_width, float pixel_size) {
    float from = max(offset - 0.5 * pixel_size, -half_width);
    float to = min(offset + 0.5 * pixel_size, half_width);
    return max(to - from, 0.0) / pixel_size;
}

float line(float offset, float half_width) {
    return line(offset, half_width, fwidth(offset) + 1e-5);
}

// Return a square wave of period 1, from -1 to 1, that fades where it is finer than a pixel.
float stripes(float phase) {
    float blur = 2.0 * fwidth(phase) + 1e-5;
    return clamp((4.0 * abs(fract(phase) - 0.5) - 1.0) / blur, -1.0, 1.0) * max(1.0 - blur, 0.0);
}

vec3 asphalt(vec4 fine, vec4 broad) {
    return vec3(0.088, 0.090, 0.098) * (0.5 + 0.55 * fine.r + 0.15 * fine.g + 0.3 * broad.b);
}

#ifdef GRID
float grid(vec2 world, float period, float half_width) {
    vec2 offset = (fract(world / period + 0.5) - 0.5) * period, size = fwidth(world) + 1e-5;
    vec2 cover = vec2(line(offset.x, half_width, size.x), line(offset.y, half_width, size.y));
    cover = mix(cover, vec2(2.0 * half_width / period), smoothstep(0.3, 0.9, size / period));
    return max(cover.x, cover.y);
}
#endif

#ifdef GRASS
uniform sampler2D shade;
uniform vec3 shade_area;  // its corner, and one over its side

vec3 grass(vec4 fine, vec4 broad) {
    float dry = smoothstep(0.25, 0.85, 0.7 * broad.a + 0.3 * broad.g);
    return mix(vec3(0.075, 0.175, 0.035), vec3(0.175, 0.235, 0.055), dry)
        * (0.5 + 0.45 * fine.r + 0.55 * fine.g);
}
#endif

#ifdef RIBBON
uniform float lap_length;
uniform float kerb_stripes;  // their period
in vec4 on_road;  // along the lap, left of the centre, beyond the edge, kerb

vec3 circuit(vec3 verge, vec4 fine, vec4 broad) {
    float along = on_road.x, left = on_road.y, beyond = on_road.z;
    float blur = fwidth(beyond) + 1e-5;
    float wear = 0.8 + 0.4 * fine.g;

    float rubber = 1.0 - smoothstep(0.0, 3.2, abs(left + 3.0 * (broad.a - 0.5)));
    vec3 road = asphalt(fine, broad) * (1.08 - 0.24 * rubber);
    road = mix(road, PAINT * wear, line(beyond + 0.22, 0.08, blur));
    float dashes = 0.5 + 0.5 * stripes(along / (3.0 * kerb_stripes));
    road = mix(road, PAINT * wear, 0.55 * dashes * line(left, 0.06));
    float past_line = along - lap_length * step(0.5 * lap_length, along);
    vec3 chequer = mix(vec3(0.02), PAINT, 0.5 + 0.5 * stripes(along + 0.25) * stripes(left));
    road = mix(road, chequer, line(past_line - 1.0, 1.0, fwidth(along) + 1e-5));

    verge *= 1.0 + 0.07 * stripes(along / (6.0 * kerb_stripes)) * smoothstep(9.0, 5.0, beyond);
    float bare = smoothstep(0.75, 0.1, beyond - on_road.w + 1.2 * (fine.b - 0.5));
    verge = mix(verge, vec3(0.19, 0.155, 0.09) * (0.5 + fine.r), 0.8 * bare);
    vec3 kerb = mix(vec3(0.55, 0.035, 0.03), PAINT, 0.5 + 0.5 * stripes(along / kerb_stripes));
    float on_kerb = step(0.02, on_road.w) * clamp((on_road.w - beyond) / blur + 0.5, 0.0, 1.0);
    verge = mix(verge, kerb * wear, on_kerb);
    return mix(road, verge, clamp(beyond / blur + 0.5, 0.0, 1.0));
}
#endif

// Ice where the patch has less grip than the road, and a red coating where it has more.
vec3 with_patch(vec3 colour, vec4 broad) {
    vec2 depth = min(place.xy - patch_box.xy, patch_box.zw - place.xy);
    vec2 inside = smoothstep(-1.5, 1.5, depth / patch_edge);
    vec3 coating = patch_grip < 1.0 ? vec3(0.30, 0.47, 0.66) : vec3(0.26, 0.07, 0.05);
    float strength = min(sqrt(abs(1.0 - patch_grip)), 0.9);
    return mix(colour, coating * (0.75 + 0.5 * broad.g), strength * inside.x * inside.y);
}

void main() {
    vec2 world = place.xy + eye_offset;
    vec4 fine = texture(noise, world / 4.0), broad = texture(noise, world / 160.0);
    float unshaded = 1.0;
#ifdef GRID
    vec3 colour = with_patch(1.25 * asphalt(fine, broad), broad);
    colour = mix(colour, PAINT, 0.75 * grid(world, 10.0, 0.06));
    colour = mix(colour, vec3(0.75, 0.55, 0.08), grid(world, 100.0, 0.16));
#else
    vec3 colour = grass(fine, broad);
#ifdef RIBBON
    colour = circuit(colour, fine, broad);
#endif
    colour = with_patch(colour, broad);
    unshaded -= 0.85 * textureLod(shade, (place.xy - shade_area.xy) * shade_area.z, 0.0).r;
#endif
    pixel = vec4(through_fog(colour * (SUNLIGHT * sunny * unshaded + SKYLIGHT), place), 1.0);
}
#endif
