// A car's shadow, on a sheet that is draped over the ground.

#ifdef VERTEX
in vec3 position;
out vec2 from_sun;
out vec3 under_car;

void main() {
    from_sun = 0.5 + 0.5 * (to_sun * vec4(position, 1.0)).xy;
    under_car = (position - parts[0][3].xyz) * mat3(parts[0]);
    // Drawn nearer along the line of sight, so that kerbs and bumps do not cut through it.
    gl_Position = projection * vec4(0.88 * position, 1.0);
}
#else
uniform sampler2D silhouette;
in vec2 from_sun;
in vec3 under_car;
out vec4 pixel;

void main() {
    const vec2 SPREAD = vec2(0.005, 0.002);
    float hidden = 0.25 * (
        textureLod(silhouette, from_sun + SPREAD, 0.0).r
        + textureLod(silhouette, from_sun - SPREAD, 0.0).r
        + textureLod(silhouette, from_sun + vec2(-SPREAD.y, SPREAD.x), 0.0).r
        + textureLod(silhouette, from_sun + vec2(SPREAD.y, -SPREAD.x), 0.0).r
    );
    // Right under the car the sky is hidden too.
    vec3 outside = vec3(
        max(footprint.x - under_car.x, under_car.x - footprint.y) + 0.55,
        abs(under_car.y) - footprint.z + 0.4,
        abs(under_car.z)
    );
    float covered = 1.0 - smoothstep(0.1, 0.7, length(max(outside, 0.0)));
    pixel = vec4(0.0, 0.005, 0.02, 1.0 - (1.0 - 0.42 * hidden) * (1.0 - 0.62 * covered));
}
#endif
