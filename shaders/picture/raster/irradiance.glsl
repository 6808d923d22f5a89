// The sky's light on each face of a cube (McTaggart 2004), one to a pixel. Reads the sky's map.

#ifdef FRAGMENT
uniform sampler2D sky_map;
out vec4 result;

void main() {
    int face = int(gl_FragCoord.x);
    float level = log2(float(textureSize(sky_map, 0).x) / 32.0);
    vec4 sum = vec4(0);
    for (int i = 0; i < 32 * 16; i++) {
        vec2 uv = (vec2(i % 32, i / 32) + 0.5) / 32.0;
        vec3 d = panorama_direction(uv);
        float cosine = max(float(2 * (face % 2) - 1) * d[face / 2], 0.0);
        sum += vec4(textureLod(sky_map, uv * vec2(1, 2), level).rgb, 1) * cosine * length(d.xz);
    }
    result = sum / sum.w;
}
#endif
