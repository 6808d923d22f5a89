// Draws hollow solids, drains and the hand as transparent, so that they do not hide the liquid. Reads the solids'
// depth, and writes a premultiplied colour over the picture.

#ifdef FRAGMENT
uniform sampler2D solid_depth;
out vec4 result;

void main() {
    vec3 ray = normalize(position - eye_of(gl_FragCoord.xy)), normal = facing_normal();
    if (has(HAS_SOLIDS) || !has(HAS_SURFACE)) {
        if (texelFetch(solid_depth, ivec2(gl_FragCoord.xy), 0).r < screen_from_tank(position).z) discard;
    }
    float rim = pow(saturate(1.0 - abs(dot(ray, normal))), 3.0);
    float shine = saturate(ggx_specular(normal, ray, 0.06, SOLID_REFLECTANCE));
    vec3 color = mix(parameters.rgb * (ambient(normal) + 0.4), sky(reflect(ray, normal)), 0.5 * rim);
    color += 2.0 * shine + parameters.a * vec3(0.6, 0.35, 0.1);
    float opacity = saturate(0.08 + 0.5 * rim + shine);
    result = vec4(tone_map(color), 1) * opacity;
}
#endif
