// Puts the preview together: the backdrop and the solids, behind liquid that tints them but bends nothing.
// Reads the textures of preview_fluid.glsl and solid.glsl, and writes the tone-mapped colour.

#ifdef FRAGMENT
uniform sampler2D liquid_thickness;     // as shares of `far`; rgb: times the extinction
uniform sampler2D picture;              // the liquid's normal
uniform sampler2D solid_color;
uniform sampler2D solid_depth;
out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 ray = normalize(mat3(tank_from_view) * view_ray(gl_FragCoord.xy));
    vec3 color = backdrop(eye_of(gl_FragCoord.xy), ray, 0.0, true);
    if (texelFetch(solid_depth, pixel, 0).r < EMPTY_DEPTH) color = texelFetch(solid_color, pixel, 0).rgb;

    vec4 integral = far * texelFetch(liquid_thickness, pixel, 0);
    if (integral.a > 1e-3 * length(tank_size)) {
        // The constants are chosen to look like compose.glsl's liquid.
        vec3 hue = integral.rgb / integral.a, normal = texelFetch(picture, pixel, 0).xyz;
        float thickness = extinction * integral.a, scattered = 0.03 * (thickness + 3.0);
        vec3 glow = (0.6 + 0.3 * saturate(dot(normal, sun))) * exp(-hue * mix(7.5, 3.5, exp(-0.25 * thickness)));
        color = color * exp(-hue * (thickness + 0.7) - scattered) + glow * (1.0 - exp(-scattered));
        color = mix(color, sky(reflect(ray, normal)), fresnel(abs(dot(ray, normal)), 0.045));
    }
    vec2 from_middle = gl_FragCoord.xy / resolution - 0.5;
    if (!has(HAS_WHITE_BACKDROP)) color *= 1.0 - 0.5 * dot(from_middle, from_middle);
    result = vec4(has(HAS_WHITE_BACKDROP) && color == WHITE ? WHITE : tone_map(color), 1);
}
#endif
