// The vertex stage of solids, nozzles and markers. It passes on positions and normals in the tank's frame.

uniform mat4 tank_from_model;
uniform vec4 parameters;    // rgb: colour, a: how strongly its outline glows

#ifdef VERTEX
layout(location = 0) in vec4 corner;
layout(location = 1) in vec4 corner_normal;
out vec3 position;
out vec3 outward;
#ifdef PAINTED
layout(location = 2) in vec4 corner_color;
layout(location = 3) in vec4 corner_texel;
out vec3 paint_color;
out vec3 paint_texel;   // z is the texture's index, or negative
#endif

void main() {
#ifdef PAINTED
    paint_color = corner_color.rgb;
    paint_texel = corner_texel.xyz;
#endif
    position = (tank_from_model * vec4(corner.xyz, 1)).xyz;
    outward = transpose(inverse(mat3(tank_from_model))) * corner_normal.xyz;
#ifdef FROM_THE_SUN
    gl_Position = vec4(2.0 * (light_from_tank * vec4(position, 1)).xyz - 1.0, 1);
#else
    gl_Position = clip_from_view((view_from_tank * vec4(position, 1)).xyz);
#endif
}
#elif !defined(FROM_THE_SUN)
in vec3 position;
in vec3 outward;

#ifdef PAINTED
uniform sampler2DArray paint_textures;
in vec3 paint_color;
in vec3 paint_texel;

vec3 base_color() {
    return paint_color * mix(vec3(1), texture(paint_textures, paint_texel).rgb, step(-0.5, paint_texel.z));
}
#else
vec3 base_color() { return parameters.rgb; }
#endif

// Meshes may have flipped faces, so both sides are lit as the outside. A face seen nearly edge-on is not flipped.
vec3 facing_normal() {
    vec3 normal = normalize(outward), towards_eye = cross(dFdx(position), dFdy(position));
    return dot(normal, towards_eye) < -0.6 * length(towards_eye) ? -normal : normal;
}
#endif
