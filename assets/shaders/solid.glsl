// Meshes with a colour and finish at each vertex. INSTANCED is for scenery, which is matt.

#if defined(INSTANCED) && defined(VERTEX)
in vec3 position, normal, colour;
in vec3 base, offset;
in float range;
in vec4 variation;  // scale, yaw, tint, pitch
out vec3 shaded;

void main() {
    float c = cos(variation.y), s = sin(variation.y), tint = variation.z;
    float level = cos(variation.w), dip = sin(variation.w);
    mat3 turn = mat3(c * level, s * level, -dip, -s, c, 0.0, c * dip, s * dip, level);
    vec3 place = from_eye(base, offset);
    // Props grow in over the last tenth of their range, where they would otherwise pop up.
    float grown = clamp(10.0 * (1.0 - length(place) / range), 0.0, 1.0);
    vec3 point = place + grown * variation.x * (turn * position);
    vec3 albedo = linear(colour) * vec3(tint * tint, tint, 1.0);
    shaded = through_fog(albedo * daylight(turn * normal, 1.0), point);
    gl_Position = projection * vec4(point, 1.0);
}
#elif defined(INSTANCED)
in vec3 shaded;
out vec4 pixel;

void main() { pixel = vec4(shaded, 1.0); }
#elif defined(VERTEX)
uniform bool aboard;  // the eye is in this car
in vec3 position, normal, colour;
in vec2 finish;  // gloss, brake light
in float part;
out vec3 place, facing, albedo;
out vec2 surface;

void main() {
    mat4 model = parts[int(part)];
    place = (model * vec4(position, 1.0)).xyz;
    facing = mat3(model) * normal;
    albedo = linear(colour);
    surface = finish;
    gl_Position = projection * vec4(place, 1.0);
    // It then gets the depths of the world's first half metre, and a near plane of 4 cm.
    if (aboard) gl_Position.z = -0.2 * gl_Position.w - 0.8 * 0.04;
}
#else
uniform float opacity;
in vec3 place, facing, albedo;
in vec2 surface;
out vec4 pixel;

void main() {
    vec3 view = normalize(place), normal = normalize(gl_FrontFacing ? facing : -facing);
    vec3 mirrored = reflect(view, normal);
    vec3 surroundings = mix(
        vec3(0.05, 0.06, 0.05), 1.25 * sky_colour(mirrored.z), smoothstep(-0.04, 0.06, mirrored.z)
    );
    float grazing = pow(1.0 - clamp(-dot(view, normal), 0.0, 1.0), 4.0);
    float mirror = surface.x * (0.025 + 0.3 * grazing);
    vec3 light = mix(albedo * daylight(normal, 1.0), surroundings, mirror);
    float glint = max(dot(mirrored, sun), 0.0);
    light += surface.x * SUNLIGHT * (pow(glint, 220.0) + 0.07 * pow(glint, 10.0));
    light += surface.y * (vec3(0.12, 0.0, 0.0) + braking * vec3(1.0, 0.2, 0.1));
    // The inside of a shell, seen in the arches and the cockpit, is bare and dark.
    if (!gl_FrontFacing && opacity == 1.0) light = vec3(0.008);
    pixel = vec4(through_fog(light, place), opacity);
}
#endif
