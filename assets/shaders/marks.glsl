// Skid marks: a quad on the ground for each piece of a slide.

#ifdef VERTEX
uniform vec3 origin;
uniform float growth;  // the time by which the newest pieces are drawn on, to reach their tires
uniform vec3 colours[8];  // by surface
in vec3 start, end;
in vec3 start_edge, end_edge;  // the way to the left edge, and the darkness
in float time, surface;
in vec2 velocity;
out vec4 tint;
out float across;

void main() {
    bool first = gl_VertexID < 2;
    vec3 edge = first ? start_edge : end_edge;
    across = 1.0 - 2.0 * float(gl_VertexID & 1);
    vec3 place = origin + (first ? start : end) + vec3(across * edge.xy, 0.015);
    if (!first && time == 0.0) place.xy += growth * velocity;
    tint = vec4(through_fog(linear(colours[int(surface)]), place), 0.75 * sqrt(edge.z));
    // Drawn nearer along the line of sight, so that the ground's flat facets do not cut through it.
    gl_Position = projection * vec4(0.985 * place, 1.0);
}
#else
in vec4 tint;
in float across;
out vec4 pixel;

void main() {
    float grooves = 0.86 + 0.14 * cos(11.0 * across) * max(1.0 - 4.0 * fwidth(across), 0.0);
    pixel = vec4(tint.rgb, tint.a * grooves * (1.0 - smoothstep(0.75, 1.0, abs(across))));
}
#endif
