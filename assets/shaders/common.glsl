// Put before every shader. Positions are in metres from the eye, along the world's axes.
// Light is summed in linear colour, with a gamma of 2.

layout(std140) uniform Frame {
    mat4 projection;
    vec3 sun;         // toward it
    float sight;      // the distance at which the fog is complete
    vec2 eye_offset;  // the eye's x and y, less whole periods of the ground's patterns
    float wetness;    // of the road, from 0 to 1; the sky clouds over with it
    vec3 eye_whole;   // the eye in whole metres, and what is left
    vec3 eye_rest;
};

// The car that is being drawn.
layout(std140) uniform Car {
    mat4 parts[7];   // the body, the four wheels, the steering wheel and the needle
    mat4 to_sun;     // into its silhouette
    vec3 footprint;  // x of the tail and the nose, and half the width
    float braking;
};

#define SUNLIGHT mix(vec3(1.02, 0.94, 0.80), vec3(0.30), wetness)
#define SKYLIGHT mix(vec3(0.36, 0.43, 0.56), vec3(0.52, 0.56, 0.62), wetness)
#define HORIZON mix(vec3(0.60, 0.71, 0.83), vec3(0.50, 0.53, 0.57), wetness)
#define ZENITH mix(vec3(0.07, 0.22, 0.62), vec3(0.24, 0.27, 0.32), wetness)
const vec3 BOUNCED = vec3(0.20, 0.21, 0.16);
const vec3 PAINT = vec3(0.72, 0.72, 0.69);

// `base` is in whole metres, so that nothing is lost however far it is from the world's origin.
vec3 from_eye(vec3 base, vec3 offset) { return round(base - eye_whole) + (offset - eye_rest); }

vec3 linear(vec3 colour) { return colour * colour; }

vec3 sky_colour(float elevation) {
    float low = 1.0 - clamp(elevation, 0.0, 1.0);
    low *= low;
    return mix(ZENITH, HORIZON, low * low * low);
}

vec3 daylight(vec3 normal, float sunny) {
    return SUNLIGHT * sunny * max(dot(normal, sun), 0.0)
        + mix(BOUNCED, SKYLIGHT, 0.5 + 0.5 * normal.z);
}

// Return the colour for the screen.
vec3 through_fog(vec3 light, vec3 place) {
    float depth = min(length(place) / sight, 1.0);
    return sqrt(mix(light, HORIZON, depth * (0.55 + depth * (1.35 - 0.9 * depth))));
}

#ifdef FRAGMENT
// Return the share of the pixel that lies within `half_width` of zero.
float line(float offset, float half_width, float pixel_size) {
    float from = max(offset - 0.5 * pixel_size, -half_width);
    float to = min(offset + 0.5 * pixel_size, half_width);
    return max(to - from, 0.0) / pixel_size;
}

float line(float offset, float half_width) {
    return line(offset, half_width, fwidth(offset) + 1e-5);
}

// Return a square wave of period 1, from -1 to 1, that fades where it is finer than a pixel.
float stripes(float phase) {
    float blur = 2.0 * fwidth(phase) + 1e-5;
    return clamp((4.0 * abs(fract(phase) - 0.5) - 1.0) / blur, -1.0, 1.0) * max(1.0 - blur, 0.0);
}
#endif
