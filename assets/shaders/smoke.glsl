// Smoke and dust: a puff for each piece of a slide. Its place and size follow from its age alone.

#ifdef VERTEX
uniform vec3 origin;
uniform vec3 colours[8];  // by surface
uniform float now, epoch;  // since the origin of the puffs' times, and that origin
uniform float life, interval;
in vec3 start, end;
in vec3 puff;  // time, density, surface
in vec2 velocity;
out vec2 within, grain;
out vec4 tint;
out float height;

void main() {
    float age = now - puff.x, spent = clamp(age / life, 0.0, 1.0);
    // Each puff's own chances, which stay the same when the origin moves.
    float beat = mod(floor((puff.x + epoch) / interval + 0.1), 250.0);
    vec3 chance = fract((beat + 37.0 * puff.y) * vec3(0.7549, 0.5698, 0.382)) - 0.5;
    float carried = 0.22 * (1.0 - exp(-3.0 * age)), spread = sqrt(max(age, 0.0));
    float radius = 0.3 + 0.25 * length(end - start) + (0.75 + 0.6 * puff.y) * spread;
    vec3 centre = origin + mix(start, end, 0.5) + vec3(carried * velocity, 0.15 + 0.5 * age);
    centre += chance * spread * vec3(1.3, 1.3, 0.5);

    vec3 ray = normalize(centre), right = normalize(cross(ray, vec3(0.001, 0.0, 1.0)));
    within = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0;
    grain = chance.xy + 0.075 * within + 0.02 * age;
    vec3 place = centre + radius * (within.x * right + within.y * cross(right, ray));
    height = place.z - origin.z - end.z;
    // It thins out near the eye, so that the driver of the chase view can still see.
    float opacity = 0.5 * sqrt(puff.y) * (1.0 - spent) * (1.0 - spent) * step(0.0, age)
        * smoothstep(1.5, 6.5, length(centre) - 0.5 * radius) * (0.35 + 0.65 * exp(-2.0 * age));
    tint = vec4(through_fog(linear(colours[int(puff.z)]), centre), opacity);
    gl_Position = opacity > 0.004 ? projection * vec4(place, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
#else
uniform sampler2D noise;
in vec2 within, grain;
in vec4 tint;
in float height;
out vec4 pixel;

void main() {
    float billow = textureLod(noise, grain, 0.0).a;
    float body = smoothstep(0.0, 0.9, (1.0 - dot(within, within)) * (2.0 * billow - 0.15));
    float lit = 0.9 + 0.1 * within.y;
    pixel = vec4(lit * tint.rgb, tint.a * body * smoothstep(0.0, 0.25, height));
}
#endif
