// Upright boards, whose pictures lie under each other in one texture. Both sides can be read.

#ifdef VERTEX
uniform float count;
in vec3 base, offset;
in vec2 heading;
in float number;  // of its picture
out vec2 within;
out vec3 place;

void main() {
    const vec2 SIZE = vec2(3.84, 2.24);
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec3 foot = from_eye(base, offset);
    vec2 right = vec2(heading.y, -heading.x) * sign(dot(heading, foot.xy));
    place = foot + vec3(SIZE.x * (corner.x - 0.5) * right, SIZE.y * corner.y - 0.05);
    within = vec2(corner.x, (number + 0.99 - 0.98 * corner.y) / count);
    gl_Position = projection * vec4(place, 1.0);
}
#else
uniform sampler2D picture;
in vec2 within;
in vec3 place;
out vec4 pixel;

void main() {
    vec4 paint = texture(picture, within);
    if (paint.a < 0.4) discard;
    pixel = vec4(through_fog(0.9 * linear(paint.rgb), place), 1.0);
}
#endif
