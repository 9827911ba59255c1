// The sky, clouds and far hills, wherever nothing else was drawn.

#ifdef VERTEX
out vec3 ray;

void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    mat4 rows = transpose(projection);
    ray = vec3(corner, 1.0) * inverse(mat3(rows[0].xyz, rows[1].xyz, rows[3].xyz));
    gl_Position = vec4(corner, 0.9999995, 1.0);
}
#else
uniform sampler2D noise;
in vec3 ray;
out vec4 pixel;

void main() {
    vec3 direction = normalize(ray);
    float up = direction.z;
    vec3 light = sky_colour(up);

    vec4 vapour = textureLod(noise, 0.11 * direction.xy / (max(up, 0.0) + 0.16), 0.0);
    float cover = 0.75 * vapour.a + 0.25 * vapour.b;
    vec3 cloud = mix(vec3(0.98), vec3(0.70, 0.74, 0.82), smoothstep(0.62, 0.85, cover));
    cloud *= 1.0 - 0.6 * wetness;
    light = mix(light, cloud, smoothstep(0.52, 0.68, cover) * smoothstep(0.02, 0.16, up));

    float glare = max(dot(direction, sun), 0.0);
    light += (1.0 - wetness) * SUNLIGHT * (0.25 * pow(glare, 24.0) + smoothstep(0.9992, 0.9996, glare));

    float ridge = 0.085 * textureLod(noise, 0.17 * normalize(direction.xy), 0.0).a - 0.008;
    vec3 hills = mix(HORIZON, mix(vec3(0.36, 0.48, 0.62), vec3(0.36, 0.39, 0.43), wetness), smoothstep(0.0, 0.045, up));
    pixel = vec4(sqrt(mix(hills, light, smoothstep(-0.001, 0.001, up - ridge))), 1.0);
}
#endif
