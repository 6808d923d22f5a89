// Follows one ray of sunlight per texel through the volume: how much of it is absorbed, and where
// the surface sends it.
// It writes the textures that light.glsl reads as `photon_light` and `photon_path`.

#ifdef FRAGMENT
uniform vec4 parameters;    // x: the size of the map
layout(location = 0) out vec4 light;
layout(location = 1) out vec4 path;

const float SURFACE_FILL = 0.4;
const float TRANSMITTED = 0.95;     // the rest is reflected

vec3 surface_normal(vec3 p) {
    vec3 gradient = vec3(0);
    for (int i = 0; i < 8; i++) {
        vec3 corner = vec3(i & 1, (i >> 1) & 1, i >> 2) - 0.5;
        gradient += corner * fluid_at(p + 1.5 * cell * corner).a;
    }
    return normalize(1e-3 * sun - gradient);
}

void main() {
    vec2 texel = gl_FragCoord.xy / parameters.x;
    vec3 origin = (tank_from_light * vec4(texel, 0, 1)).xyz, ray = -sun;
    vec2 span = box_span(origin, ray);
    light = vec4(0);
    path = vec4(0, 0, 1, 0);
    if (span.x >= span.y) return;

    float stride = max(0.8 * cell, (span.y - span.x) / float(light_steps));
    vec4 depth = vec4(0);
    float filled = 0.0;
    float before = fluid_at(origin + span.x * ray).a;
    bool through_wall = before >= SURFACE_FILL;
    float entry = through_wall ? span.x : -1.0;
    for (float t = span.x; t < span.y; t += stride) {
        float h = min(stride, span.y - t);
        vec4 here = fluid_at(origin + (t + h) * ray);
        depth += here.a * h * optics_at(origin + (t + h) * ray);
        filled += here.a * h;
        if (entry < 0.0 && here.a >= SURFACE_FILL) entry = t + h * (SURFACE_FILL - before) / (here.a - before);
        before = here.a;
    }
    float coverage = 1.0 - exp(-2.0 * filled / spacing);
    light = vec4(0, 0, 0, coverage);
    if (entry >= 0.0) path.z = entry / light_depth;
    if (!has(HAS_SURFACE)) return;

    // Spray and sheets too thin to have a surface in the volume scatter their light widely.
    light.rgb = coverage * TRANSMITTED * diffuse_transmittance(0.85 * depth);
    light.rgb *= mix(0.45, 1.0, smoothstep(0.0, 1.5 * cell, filled));
    if (entry < 0.0) return;
    vec3 p = origin + entry * ray;
    vec3 normal = through_wall ? entry_face(p, ray) : surface_normal(p);
    vec3 bent = refract(ray, faceforward(normal, ray, normal), 1.0 / liquids.indices.x);
    float fall = p.y / max(-bent.y, 0.2);
    vec3 landing = p + bent * mix(min(filled, fall), fall, 0.25);
    path.xy = (light_from_tank * vec4(landing, 1)).xy - texel;
    // Scattered light has no focus.
    path.xy *= exp(-depth.a);
}
#endif
