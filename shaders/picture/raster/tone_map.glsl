// The raster renderer's tone curve, for compose.glsl and glass.glsl. The tracer has its own, in traced/resolve.cl.

vec3 srgb(vec3 light) {
    return mix(1.055 * pow(max(light, 0.0), vec3(1.0 / 2.4)) - 0.055, 12.92 * light, step(light, vec3(0.0031308)));
}

// Leaves the mid-tones as they are, so that a colour map matches its legend, and rolls the
// highlights off towards white. The result is sRGB.
vec3 tone_map(vec3 light) {
    const float KNEE = 0.7;
    light = clamp(light, 0.0, 1e4);
    float peak = largest(light);
    if (peak > KNEE) {
        float rolled = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
        light = mix(vec3(rolled), light * rolled / peak, 1.0 / (1.0 + 0.5 * (peak - rolled)));
    }
    return srgb(light);
}
