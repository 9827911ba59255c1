// A flat picture on a rectangle of the screen.

#ifdef VERTEX
uniform vec4 area;  // the picture's first corner and its size, in clip coordinates
out vec2 within;

void main() {
    within = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(area.xy + within * area.zw, 0.0, 1.0);
}
#else
uniform sampler2D picture;
in vec2 within;
out vec4 pixel;

void main() { pixel = texture(picture, within); }
#endif
