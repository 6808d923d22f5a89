// Shades an opaque solid. Reads the lighting of light.glsl, and writes a linear colour and a depth.

#ifdef FRAGMENT
uniform float model_roughness;
out vec4 result;

void main() {
    vec3 ray = normalize(position - eye_of(gl_FragCoord.xy)), normal = facing_normal();
    if ((world_from_tank * vec4(position, 1)).y < ground) discard;
    vec3 lifted = position + normal * 0.004 * light_depth;
    vec3 albedo = parameters.rgb;
    float mirroring = 0.5;
#ifdef IS_GROUND
    albedo = ground_albedo(albedo, position, pixel_size(far * screen_from_tank(position).z), normal);
    mirroring = 0.0;
#endif
    vec3 sunlight = SUNLIGHT * solid_shadow(lifted) * fluid_shadow(lifted);
    // The floor hides part of the sky from whatever is close to it.
    float clearance = abs(position.y) / tile + max(normal.y, 0.0);
    float open = has(HAS_FLOOR) ? mix(0.6, 1.0, smoothstep(0.0, 1.5, clearance)) : 1.0;
    // A soft light beside the camera keeps the side that faces it from going flat.
    float fill = 0.5 * saturate(dot(normal, mat3(tank_from_view) * vec3(-0.6, 0.4, 0.69)));
    vec3 light = open * (1.1 * ambient(normal) + fill * SUNLIGHT) + sunlight * saturate(dot(normal, sun));
    vec3 mirrored = reflect(ray, normal);
    vec3 surroundings = mix(BOUNCED_LIGHT, sky(mirrored), smoothstep(-0.1, 0.1, mirrored.y));
    vec3 color = mix(0.6 * albedo * light, surroundings, mirroring * fresnel(-dot(ray, normal), SOLID_REFLECTANCE));
    color += sunlight * ggx_specular(normal, ray, model_roughness * model_roughness, SOLID_REFLECTANCE);
    color += parameters.a * vec3(1.0, 0.6, 0.15) * (0.12 + pow(saturate(1.0 - abs(dot(ray, normal))), 2.0));
    result = vec4(color, 1);
    gl_FragDepth = screen_from_tank(position).z;
}
#endif
