// Barriers: steel rails, with red and white blocks in the bends.

#ifdef VERTEX
in vec3 base, position, normal;
in vec3 run;  // along, up, in a bend
out vec3 place, light, on_wall;

void main() {
    place = from_eye(base, position);
    light = daylight(normalize(normal + vec3(0.0, 0.0, 0.25)), 1.0);
    on_wall = run;
    gl_Position = projection * vec4(place, 1.0);
}
#else
in vec3 place, light, on_wall;
out vec4 pixel;

void main() {
    float along = on_wall.x, up = on_wall.y;
    float ribs = sin(19.8 * up) * max(1.0 - 8.0 * fwidth(up), 0.0);
    vec3 steel = vec3(0.46, 0.47, 0.48) * (1.0 + 0.3 * ribs);
    float joint = (fract(along / 4.0) - 0.5) * 4.0, blur = fwidth(along) + 1e-5;
    steel *= 1.0 - 0.6 * line(joint, 0.06, blur);
    vec3 blocks = mix(vec3(0.55, 0.035, 0.03), PAINT, 0.5 + 0.5 * stripes(along / 6.0));
    vec3 colour = mix(steel, blocks * (1.0 + 0.1 * ribs), step(0.5, on_wall.z));
    pixel = vec4(through_fog(colour * light * mix(0.3, 1.0, smoothstep(0.0, 0.25, up)), place), 1.0);
}
#endif
