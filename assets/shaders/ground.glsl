// The ground. Its mesh is LAND, a circuit's RIBBON or a FEATURE. The road is ON_ASPHALT or
// ON_GRAVEL, and lies IN_GRASS, IN_APRON or, where there is no circuit, IN_ASPHALT.

#ifdef VERTEX
in vec3 base, position;
in vec2 slope;
out vec3 place;
out float sunny, steepness;
#ifndef LAND
in vec4 lane;
out vec4 on_mesh;
#endif

void main() {
    place = from_eye(base, position);
    // Slopes are shaded as steeper than they are, so that gentle waves can be seen.
    sunny = max(dot(normalize(vec3(-1.8 * slope, 1.0)), sun), 0.0);
    steepness = length(slope);
    // Moving a point along the line of sight changes only which of two level surfaces shows.
    float nearer = 1.0;
#ifndef LAND
    on_mesh = lane;
#endif
#ifdef FEATURE
    nearer = lane.w == 1.0 ? 0.997 : 0.995;
#elif defined(RIBBON)
    nearer = lane.z > 0.001 ? 1.0 : 0.9998 - 0.0000005 * mod(lane.x, 4000.0);  // at a crossing
#endif
    gl_Position = projection * vec4(nearer * place, 1.0);
}
#else
uniform sampler2D noise;
in vec3 place;
in float sunny, steepness;
out vec4 pixel;

const vec3 YELLOW = vec3(0.75, 0.55, 0.08);

vec3 asphalt(vec4 fine, vec4 broad) {
    return vec3(0.088, 0.090, 0.098) * (0.5 + 0.55 * fine.r + 0.15 * fine.g + 0.3 * broad.b);
}

// Ice where there is less grip than on the road, and a red coating where there is more.
vec3 coated(vec3 colour, float grip, float share, vec4 broad) {
    vec3 coating = grip < 1.0 ? vec3(0.30, 0.47, 0.66) : vec3(0.26, 0.07, 0.05);
    float strength = min(sqrt(max(abs(1.0 - grip) - 0.001, 0.0)), 0.9);
    return mix(colour, coating * (0.75 + 0.5 * broad.g), strength * share);
}

float grid(vec2 world, float period, float half_width) {
    vec2 offset = (fract(world / period + 0.5) - 0.5) * period, size = fwidth(world) + 1e-5;
    vec2 cover = vec2(line(offset.x, half_width, size.x), line(offset.y, half_width, size.y));
    cover = mix(cover, vec2(2.0 * half_width / period), smoothstep(0.3, 0.9, size / period));
    return max(cover.x, cover.y);
}

vec3 land(vec2 world, vec4 fine, vec4 broad) {
#ifdef IN_GRASS
    float dry = smoothstep(0.25, 0.85, 0.7 * broad.a + 0.3 * broad.g);
    return mix(vec3(0.075, 0.175, 0.035), vec3(0.175, 0.235, 0.055), dry)
        * (0.5 + 0.45 * fine.r + 0.55 * fine.g);
#elif defined(IN_APRON)
    vec3 concrete = vec3(0.19, 0.185, 0.17) * (0.6 + 0.3 * fine.r + 0.15 * fine.g + 0.35 * broad.b);
    return concrete * (1.0 - 0.5 * grid(world, 5.0, 0.02));
#else
    vec3 colour = mix(1.25 * asphalt(fine, broad), PAINT, 0.75 * grid(world, 10.0, 0.06));
    return mix(colour, YELLOW, grid(world, 100.0, 0.16));
#endif
}

#ifdef RIBBON
uniform float lap_length;
uniform float kerb_stripes;  // their period
uniform vec2 ribs;  // their pitch, and how strongly they are shaded
in vec4 on_mesh;  // past the start, left of the centre, beyond the edge; kerb, or a measured grip

vec3 road(vec4 fine, vec4 broad) {
    float along = on_mesh.x, left = on_mesh.y;
    float wander = left + 3.0 * (broad.a - 0.5);
#ifdef ON_GRAVEL
    // Wheels have swept two tracks clear, and left loose stones between and beside them.
    float swept = 1.0 - smoothstep(0.1, 0.6, abs(abs(0.75 * left + 0.25 * wander) - 0.8));
    float streaks = texture(noise, vec2(along / 90.0, left / 5.0)).g;
    vec3 stones = vec3(0.30, 0.235, 0.155) * (0.2 + 1.25 * fine.r + 0.35 * fine.g);
    vec3 packed_earth = vec3(0.235, 0.175, 0.115) * (0.65 + 0.4 * fine.r + 0.3 * fine.b);
    return mix(stones, packed_earth, 0.85 * swept) * (0.7 + 0.6 * streaks);
#else
    vec3 colour = asphalt(fine, broad), paint = PAINT * (0.8 + 0.4 * fine.g);
#ifdef MEASURED
    colour = coated(2.1 * colour, on_mesh.w, 1.0, broad);
    colour *= 1.0 - 0.7 * smoothstep(0.15, 0.9, steepness);  // little light gets between cobbles
#else
    colour *= 0.84 + 0.24 * smoothstep(0.0, 3.2, abs(wander));  // rubber
#ifndef IN_APRON
    float dashes = 0.5 + 0.5 * stripes(along / (3.0 * kerb_stripes));
    colour = mix(colour, paint, 0.55 * dashes * line(left, 0.06));
#endif
#endif
    return mix(colour, paint, line(on_mesh.z + 0.22, 0.08));
#endif
}

vec3 circuit(vec3 verge, vec4 fine, vec4 broad) {
    float along = on_mesh.x, left = on_mesh.y, beyond = on_mesh.z, kerb = on_mesh.w;
    float blur = fwidth(beyond) + 1e-5, lengthwise = fwidth(along) + 1e-5;

    // The lines lie outside the timed length, so that they hide nothing of a short road.
    float from_line = along - lap_length * step(0.5 * lap_length, along);
#ifdef STAGE
    from_line *= 1.0 - 2.0 * step(0.5 * lap_length, along);
#endif
    float squares = stripes(from_line + 0.25) * stripes(left);
    vec3 chequer = mix(vec3(0.02), PAINT, 0.5 + 0.5 * squares);
    vec3 colour = mix(road(fine, broad), chequer, line(from_line + 0.75, 0.75, lengthwise));

#ifdef MEASURED
    kerb = 0.0;
#endif
#ifdef IN_GRASS
#ifndef ON_GRAVEL
    verge *= 1.0 + 0.07 * stripes(along / (6.0 * kerb_stripes)) * (1.0 - smoothstep(5.0, 9.0, beyond));
#endif
    float bare = 1.0 - smoothstep(0.1, 0.75, beyond - kerb + 1.2 * (fine.b - 0.5));
    verge = mix(verge, vec3(0.19, 0.155, 0.09) * (0.5 + fine.r), 0.8 * bare);
#endif
    vec3 stripe = mix(vec3(0.55, 0.035, 0.03), PAINT, 0.5 + 0.5 * stripes(along / kerb_stripes));
    float on_kerb = step(0.02, kerb) * clamp((kerb - beyond) / blur + 0.5, 0.0, 1.0);
    stripe *= 1.0 + ribs.y * stripes(along / ribs.x) * step(abs(beyond - 0.5), 0.42);
    verge = mix(verge, stripe * (0.8 + 0.4 * fine.g), on_kerb);
#ifdef ON_GRAVEL
    beyond += 0.5 * (fine.b - 0.5) - 0.1;
    blur += 0.15;
#endif
    return mix(colour, verge, clamp(beyond / blur + 0.5, 0.0, 1.0));
}
#endif

#ifdef FEATURE
in vec4 on_mesh;  // along, share of the height (negative for paint), beyond its side; grip, or less a puddle's length

// Concrete that gets lighter toward its top, between yellow lines.
vec3 feature(vec3 beside, vec4 fine, vec4 broad) {
    float high = on_mesh.y, beyond = on_mesh.z;
    vec3 concrete = asphalt(fine, broad) * vec3(1.0, 0.97, 0.88) * (1.7 + 2.2 * max(high, 0.0));
    concrete = mix(concrete, YELLOW, smoothstep(0.35, 0.55, -high));
    concrete *= 1.0 - 0.35 * line(2.0 * fract(0.5 * on_mesh.x) - 1.0, 0.03, fwidth(on_mesh.x) + 1e-5);
    vec3 colour = coated(concrete, on_mesh.w, 1.0, broad);
    colour = mix(colour, mix(beside, concrete, 0.35), step(0.0, beyond));
    return mix(colour, YELLOW, line(beyond + 0.1, 0.08));
}
#endif

#ifdef PATCH
uniform vec4 patch_box;  // from x, y, to x, y
uniform float patch_edge, patch_grip;  // its grip is against the road's
#endif
#ifdef RINGS
uniform vec3 rings[RINGS];  // x, y, radius
#endif
#ifdef DIPS
uniform vec4 dips[2 * DIPS];  // for each: its near end and heading; its length and half width
#endif
#ifdef SHADED
uniform sampler2D shade;
uniform vec3 shade_area;  // its corner, and one over its side
#endif

// Return the way from a place in the world to this pixel.
vec2 from(vec2 there) { return place.xy - (there - eye_whole.xy) + eye_rest.xy; }

void main() {
    vec2 world = place.xy + eye_offset;
    vec4 fine = texture(noise, world / 4.0), broad = texture(noise, world / 160.0);
    vec3 colour = land(world, fine, broad);
#ifdef RIBBON
    colour = circuit(colour, fine, broad);
#elif defined(FEATURE)
    colour = feature(colour, fine, broad);
#endif
#ifdef PATCH
    vec2 inside = smoothstep(-1.5, 1.5, min(from(patch_box.xy), -from(patch_box.zw)) / patch_edge);
    colour = coated(colour, patch_grip, inside.x * inside.y, broad);
#endif
#ifdef RINGS
    for (int n = 0; n < RINGS; n++)
        colour = mix(colour, vec3(0.85, 0.36, 0.04), line(length(from(rings[n].xy)) - rings[n].z, 0.15));
#endif
#ifdef DIPS
    for (int n = 0; n < 2 * DIPS; n += 2) {  // they have meshes of their own, under this one
        vec2 way = from(dips[n].xy), heading = dips[n].zw, size = dips[n + 1].xy;
        float along = dot(way, heading), left = way.y * heading.x - way.x * heading.y;
        if (along > 0.02 && along < size.x - 0.02 && abs(left) < size.y - 0.02) discard;
    }
#endif
    float unshaded = 1.0;
#ifdef SHADED
    unshaded -= 0.85 * textureLod(shade, from(shade_area.xy) * shade_area.z, 0.0).r;
#endif
    float film = wetness * (0.25 + 0.4 * smoothstep(0.35, 0.7, 0.6 * broad.b + 0.4 * fine.g));
#ifdef IN_GRASS
#ifdef RIBBON
    film *= step(on_mesh.z, on_mesh.w);
#elif defined(LAND)
    film = 0.0;
#endif
#endif
#ifdef FEATURE
    if (on_mesh.w < 0.0) {  // a puddle, with a ragged shore
        float inset = min(-on_mesh.z, min(on_mesh.x, -on_mesh.w - on_mesh.x));
        if (inset < 0.6 * fine.b - 0.1) discard;
        colour = asphalt(fine, broad);
        film = 0.7 + 0.3 * smoothstep(0.2, 0.9, inset);
    }
#endif
    vec3 light = colour * (SUNLIGHT * sunny * unshaded + SKYLIGHT);
    if (film > 0.0) {  // water darkens the ground, and mirrors the sky, most at a low angle
        float steep = abs(normalize(place).z), glancing = pow(1.0 - steep, 4.0);
        light = mix(light * (1.0 - 0.7 * film), sky_colour(steep), film * (0.04 + 0.7 * glancing));
    }
    pixel = vec4(through_fog(light, place), 1.0);
}
#endif
