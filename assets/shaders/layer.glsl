// Flat pictures on rectangles of the screen, pixel for pixel. WHOLE is one over all of it.

#ifdef VERTEX
#ifdef WHOLE
uniform vec4 source;
const vec4 area = vec4(-1.0, -1.0, 2.0, 2.0);
const float opaque = 1.0;
#else
in vec4 area;    // the picture's first corner and its size, in clip coordinates
in vec4 source;  // likewise in the texture, in pixels
in float opaque;
#endif
out vec2 texel;
flat out float least_alpha;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    texel = source.xy + corner * source.zw;
    least_alpha = opaque;
    gl_Position = vec4(area.xy + corner * area.zw, 0.0, 1.0);
}
#else
uniform sampler2D picture;
in vec2 texel;
flat in float least_alpha;
out vec4 pixel;

void main() {
    pixel = texelFetch(picture, ivec2(texel), 0);
    pixel.a = max(pixel.a, least_alpha);
}
#endif
