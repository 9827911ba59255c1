// A part of a multibody model, lit from both sides. SHADOW lays it on level ground instead.

#ifdef VERTEX
uniform mat4 placing;  // from the eye
uniform float ground;  // its height, likewise
in vec3 position, normal, colour;
out vec3 place, facing, albedo;

void main() {
    place = (placing * vec4(position, 1.0)).xyz;
    facing = transpose(inverse(mat3(placing))) * normal;
    albedo = linear(colour);
#ifdef SHADOW
    place -= sun * (place.z - ground) / sun.z;
#endif
    gl_Position = projection * vec4(place, 1.0);
}
#else
uniform float opacity;
in vec3 place, facing, albedo;
out vec4 pixel;

void main() {
#ifdef SHADOW
    pixel = vec4(0.2, 0.21, 0.24, 1.0);
#else
    vec3 view = normalize(place), normal = normalize(faceforward(facing, view, facing));
    float glint = pow(max(dot(reflect(view, normal), sun), 0.0), 40.0);
    // With a lamp at the eye, the shaded side still shows its form.
    vec3 light = 0.75 * daylight(normal, 1.0) - 0.35 * dot(normal, view);
    pixel = vec4(through_fog(albedo * light + 0.25 * glint, place), opacity);
#endif
}
#endif
