// Lays the spray over the traced picture, and maps its light to a screen's range as a film would.

#ifdef FRAGMENT
uniform sampler2D traced;
uniform sampler2D foam_cover;
uniform vec4 parameters;    // x: brightness, y: there is spray, z: white stays white, w: the light stays linear
out vec4 result;

vec3 film(vec3 light) {
    // A bright colour spills into the others, and so bleaches as it nears white.
    light = mix(light, vec3(dot(light, vec3(0.3, 0.55, 0.15))), 0.07);
    vec3 raised = pow(light, vec3(1.5));
    return 1.015 * raised / (raised + 0.36);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 light = max(texelFetch(traced, pixel, 0).rgb, 0.0);
    vec4 spray = parameters.y > 0.0 ? texelFetch(foam_cover, pixel, 0) : vec4(0);
    if (spray.a > 0.0) light = mix(spray.rgb / spray.a, light, exp(-spray.a));
    light *= parameters.x;
    result = vec4(light, 1);
    if (parameters.w > 0.0) return;

    vec2 from_middle = gl_FragCoord.xy / resolution - 0.5;
    vec3 shown = parameters.z > 0.0 ? light : film(light * (1.0 - 0.55 * dot(from_middle, from_middle)));
    // Half a level of noise hides bands.
    result.rgb = srgb(min(shown, 1.0)) + 0.98 * (hash(gl_FragCoord.xy) - 0.5) / 255.0;
}
#endif
