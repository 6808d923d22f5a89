// Paints the sky once, as a stereographic map of the upper hemisphere.

#ifdef FRAGMENT
uniform vec4 parameters;    // x: the size of the map
out vec4 result;

const vec3 ZENITH = vec3(0.05, 0.22, 0.62), HORIZON = vec3(0.62, 0.82, 1.0), CLOUD = vec3(2.3, 2.9, 3.2);

float noise(vec2 p) {
    vec2 f = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(hash(p), hash(p + vec2(1, 0)), f.x), mix(hash(p + vec2(0, 1)), hash(p + 1.0), f.x), f.y);
}

void main() {
    vec2 at = (gl_FragCoord.xy / parameters.x - 0.5) / 0.495;
    float height = max((1.0 - dot(at, at)) / (1.0 + dot(at, at)), 0.0);
    vec2 overhead = 1.7 * at * (1.0 + height) / (height + 0.22) + vec2(7.3, 2.1);
    float cloud = 0.0;
    for (float share = 0.5; share > 0.02; share *= 0.5) {
        cloud += share * noise(overhead);
        overhead = mat2(1.6, 1.2, -1.2, 1.6) * overhead;
    }
    vec3 clear = mix(HORIZON, ZENITH, 1.0 - pow(1.0 - height, 3.5));
    result = vec4(mix(clear, CLOUD, smoothstep(0.52, 0.78, cloud) * smoothstep(0.02, 0.35, height)), 1);
}
#endif
