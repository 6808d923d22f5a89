// Puts the preview together: the backdrop and the solids, behind liquid that tints them but bends nothing.
// Reads the textures of preview_fluid.glsl and solid.glsl, and writes the tone-mapped colour.

#ifdef FRAGMENT
uniform sampler2D liquid_thickness;     // as shares of the tank's diagonal; rgb: the absorption along it
uniform sampler2D picture;              // the liquid's normal, and its scattering in a spacing
uniform sampler2D solid_color;
uniform sampler2D solid_depth;
out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 ray = normalize(mat3(tank_from_view) * view_ray(gl_FragCoord.xy));
    vec3 color = backdrop(eye_of(gl_FragCoord.xy), ray, 0.0, vec3(1), false).rgb;
    if (texelFetch(solid_depth, pixel, 0).r < EMPTY_DEPTH) color = texelFetch(solid_color, pixel, 0).rgb;

    vec4 integral = texelFetch(liquid_thickness, pixel, 0), front = texelFetch(picture, pixel, 0);
    if (integral.a > 1e-3) {
        float thickness = integral.a * stage.tank_size.w;
        vec4 optics = vec4(max(integral.rgb, 0.0) / thickness, front.a / spacing);
        Attenuation liquid = attenuated(unattenuated(), optics, liquids.haze, 0.0, thickness);
        // The light that falls on what is behind has come through the liquid too.
        color *= liquid.transmitted * sqrt(liquid.transmitted);
        color += (0.5 * liquid.by_haze + liquid.by_cloud) * (ambient(front.xyz) + SUNLIGHT * cloud_cosine(front.xyz, sun, 0.5));
        color = mix(color, sky(reflect(ray, front.xyz), 0.02), refraction(ray, front.xyz, 1.0 / WATER_INDEX).w);
    }
    result = vec4(tone_map(film, color * vignette(film, gl_FragCoord.xy / resolution)), 1);
}
#endif
