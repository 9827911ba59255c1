// A car as the sun sees it, for its shadow.

#ifdef VERTEX
in vec3 position;
in float part;

void main() {
    gl_Position = vec4((to_sun * (parts[int(part)] * vec4(position, 1.0))).xy, 0.0, 1.0);
}
#else
out vec4 pixel;

void main() { pixel = vec4(1.0); }
#endif
