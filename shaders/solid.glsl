// A lit and shadowed solid.

#ifdef FRAGMENT
out vec4 result;

void main() {
    vec3 ray = normalize(place - eye), normal = facing_normal();
    vec3 lifted = place + normal * 0.004 * light_depth;
    vec3 sunlight = SUNLIGHT * past_solids(lifted) * past_fluid(lifted);
    // The floor hides part of the sky from whatever is close to it.
    float open = has(HAS_FLOOR) ? mix(0.6, 1.0, smoothstep(0.0, 1.5 * tile, abs(place.y) + tile * max(normal.y, 0.0))) : 1.0;
    vec3 color = 0.62 * parameters.rgb * (1.25 * open * ambient(normal) + sunlight * saturate(dot(normal, sun)));
    color = mix(color, sky(reflect(ray, normal)), 0.35 * fresnel(-dot(ray, normal), 0.04));
    color += sunlight * glint(normal, ray, 0.16, 0.04);
    color += parameters.a * vec3(1.0, 0.6, 0.15) * (0.12 + pow(1.0 - abs(dot(ray, normal)), 2.0));
    result = vec4(color, 1);
    gl_FragDepth = screen_from_tank(place).z;
}
#endif
