// The procedural texture of terrain: rock and turf, much as in kernels/picture/traced/textures.cl. It reads the
// volume, to tell what is wet, and comes before solid.glsl, which calls it.

#define IS_GROUND

#ifdef FRAGMENT
// Value noise: its gradient, and in w its value from -1 to 1.
vec4 value_noise(vec3 p) {
    vec3 t = fract(p), rate = 6.0 * t * (1.0 - t);
    t = t * t * (3.0 - 2.0 * t);
    const uvec3 STRIDES = uvec3(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du);
    uvec3 corner = uvec3(ivec3(floor(p)) + 32768) * STRIDES;
    uvec4 near = corner.x + corner.y + corner.z + uvec4(0u, STRIDES.xy, STRIDES.x + STRIDES.y);
    uvec4 far = near + STRIDES.z;
    vec4 front = vec4((near ^ (near >> 15)) * 0x2C1B3C6Du >> 8);
    vec4 back = vec4((far ^ (far >> 15)) * 0x2C1B3C6Du >> 8);
    // Interpolates along z, y and x in turn. The differences along each axis give the gradient.
    vec4 along_z = back - front;
    vec4 square = front + t.z * along_z;
    vec2 along_y = square.zw - square.xy;
    vec2 line = square.xy + t.y * along_y;
    vec2 line_along_z = mix(along_z.xy, along_z.zw, t.y);
    vec3 slopes = vec3(line.y - line.x, mix(along_y.x, along_y.y, t.x), mix(line_along_z.x, line_along_z.y, t.x));
    vec3 gradient = rate * slopes;
    return vec4(gradient, mix(line.x, line.y, t.x)) / 8388608.0 - vec4(0, 0, 0, 1);
}

// Returns the colour, and roughens the normal. `blur` is the width of a pixel there.
vec3 ground_albedo(vec3 color, vec3 p, float blur, inout vec3 normal) {
    // A rotation keeps the octaves' lattices from lining up.
    const mat3 OCTAVE_ROTATION = mat3(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);
    mat3 rotation = OCTAVE_ROTATION;
    float scale = 0.55 / tile, amplitude = 0.5, patches = 0.0;
    vec4 humps = vec4(0);
    for (int octave = 0; octave < (has(HAS_FINE_DETAIL) ? 6 : 2); octave++) {
        vec4 layer = value_noise(scale * (rotation * p)) * saturate(2.0 - 3.0 * blur * scale);
        if (octave == 0) patches = 0.5 * layer.w;
        humps += amplitude * vec4(layer.xyz * rotation, layer.w);
        rotation = OCTAVE_ROTATION * rotation;
        scale *= 2.3;
        amplitude *= 0.72;
    }
    // Turf holds where it is level, and not under water.
    float wet = smoothstep(0.02, 0.3, p == clamp(p, box_min, box_max) ? fluid_at(p + cell * normal).a : 0.0);
    float steep = 1.0 - abs(normal.y) + 0.25 * humps.w + wet;
    float bare = smoothstep(ROCK_FROM, ROCK_TO, steep);
    vec3 turf = mix(vec3(0.045, 0.085, 0.022), vec3(0.15, 0.16, 0.05), saturate(0.45 + 1.1 * humps.w - 1.2 * patches));
    vec3 rock = color * mix(0.62, 0.45, wet) * (1.0 + vec3(0.3, 0.1, -0.15) * patches) * (1.0 + 0.7 * humps.w);
    normal = normalize(normal - mix(0.15, 0.3, bare) * humps.xyz);
    vec3 soil = mix(turf, color * vec3(0.42, 0.34, 0.22), smoothstep(EARTH_FROM, EARTH_TO, steep));
    return max(mix(soil, rock, bare), 0.0);
}
#endif
