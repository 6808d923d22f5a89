// Puts the preview together: the backdrop and the solids, behind liquid that tints them. Over the floor it refracts
// too. Reads the textures of preview_fluid.glsl and solid.glsl, and writes the tone-mapped colour.

#ifdef FRAGMENT
uniform sampler2D liquid_thickness;     // as shares of the tank's diagonal; rgb: the absorption along it
uniform sampler2D picture;              // the liquid's normal, and its scattering in a spacing
uniform sampler2D liquid_depth;
uniform sampler2D solid_color;
uniform sampler2D solid_depth;
out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 reach = mat3(tank_from_view) * view_ray(gl_FragCoord.xy), ray = normalize(reach);
    vec3 eye = eye_of(gl_FragCoord.xy);
    vec4 integral = texelFetch(liquid_thickness, pixel, 0), front = texelFetch(picture, pixel, 0);
    float thickness = integral.a * stage.tank_size.w;
    // The walls are mirrors from inside, so a ray that enters a pool ends on its floor.
    vec3 p = eye + far * texelFetch(liquid_depth, pixel, 0).r * reach;
    vec3 bent = refraction(ray, front.xyz, 1.0 / WATER_INDEX).xyz;
    float to_floor = p.y / max(-bent.y, 1e-3);
    bool is_pool = integral.a > 1e-3 && has(HAS_FLOOR) && to_floor < stage.tank_size.w
        && to_floor < 6.0 * thickness + 0.25 * stage.tank_size.w * float(front.y > 0.99);
    vec3 landing = tank_size - abs(tank_size - abs(p + to_floor * bent));
    vec3 color = backdrop(is_pool ? vec3(landing.x, 0, landing.z) : eye, is_pool ? bent : ray,
        is_pool ? pixel_size(focus) : 0.0, vec3(1), is_pool).rgb;
    bool has_solid = texelFetch(solid_depth, pixel, 0).r < EMPTY_DEPTH;
    if (has_solid) color = texelFetch(solid_color, pixel, 0).rgb;

    if (integral.a > 1e-3) {
        vec4 optics = vec4(max(integral.rgb, 0.0) / thickness, front.a / spacing);
        Attenuation liquid =
            attenuated(unattenuated(), optics, liquids.haze, 0.0, is_pool && !has_solid ? to_floor : thickness);
        // The light that falls on what is behind has come through the liquid too.
        color *= liquid.transmitted * diffuse_transmittance(optics * (is_pool ? p.y : 0.5 * thickness));
        color += (0.5 * liquid.by_haze + liquid.by_cloud)
            * (ambient(front.xyz) + SUNLIGHT * cloud_cosine(front.xyz, sun, 0.5));
        color = mix(color, sky(reflect(ray, front.xyz), 0.02), refraction(ray, front.xyz, 1.0 / WATER_INDEX).w);
    }
    result = vec4(tone_map(film, color * vignette(film, gl_FragCoord.xy / resolution)), 1);
}
#endif
