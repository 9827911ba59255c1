// An arrow that faces the eye, with a dark outline.

const float HEAD = 3.0, HEAD_LENGTH = 5.5, OUTLINE = 0.45;  // in half widths of the shaft

#ifdef VERTEX
uniform float thickness;  // the shaft's half width
uniform mat4 body;
in vec3 start, vector, colour;
out vec2 within;  // back from the tip and across, in half widths
flat out float span;
flat out vec3 paint;

void main() {
    vec3 along = mat3(body) * vector + 1e-6, tail = (body * vec4(start, 1.0)).xyz;
    vec3 tip = tail + along;
    // A short arrow shrinks as a whole, and one that is near the eye keeps to a modest width.
    float unit = min(min(thickness, length(along) / 8.0), 0.007 * length(tail));
    span = length(along) / unit;
    within = vec2(gl_VertexID < 2 ? -1.0 : span + 1.0, (HEAD + 1.0) * (1 - 2 * (gl_VertexID & 1)));
    vec3 across = normalize(cross(along, tail));
    vec3 place = tip + unit * (within.y * across - within.x * normalize(along));
    paint = colour / 255.0;
    gl_Position = projection * vec4(place, 1.0);
}
#else
in vec2 within;
flat in float span;
flat in vec3 paint;
out vec4 pixel;

void main() {
    float back = within.x, across = abs(within.y);
    float head = max((across - back * HEAD / HEAD_LENGTH) * 0.88, back - HEAD_LENGTH);
    float shaft = max(across - 1.0, max(back - span, 0.6 * HEAD_LENGTH - back));
    float outside = min(head, shaft), blur = 0.6 * fwidth(within.y) + 1e-4;
    vec3 colour = mix(paint, vec3(0.04), smoothstep(-blur, blur, outside));
    pixel = vec4(colour, 1.0 - smoothstep(-blur, blur, outside - OUTLINE));
}
#endif
