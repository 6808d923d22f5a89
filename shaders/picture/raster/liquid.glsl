// The pixels that show the liquid: what it refracts, scatters and reflects, and its bubbles and foam.
// Reads the earlier passes' textures, and writes the tone-mapped colour.

#include "picture/world/coat.cl"

#ifdef FRAGMENT
#ifdef HAS_LAYERS
uniform sampler3D coats;

// See `coat_rays` in the tracer. There is no velocity here, so the speed alone shifts the grains.
Finish finish_at(vec3 p, vec3 normal, float footprint) {
    if (liquids.has_coats == 0) return Finish(normal, vec3(0), 1.0, 1.0);
    vec4 coat = textureLod(coats, (p - 0.3 * spacing * normal) / tank_size, 0.0);
    return finish_of(coat, p, normal, footprint, liquids, spacing, vec3(0, -0.02 * fluid_at(p).b, 0));
}
#else
Finish finish_at(vec3 p, vec3 normal, float footprint) { return Finish(normal, vec3(0), 1.0, 1.0); }
#endif

// The light that the liquid scatters back along a path, which came in at `p`. See `scattered_light` in the tracer.
vec3 scattered(Path path, vec3 p, vec3 bent, vec3 normal, float unshaded, float sunlit) {
    vec2 means = path.attenuation.moments.yz / (path.attenuation.moments.x + 1e-9);
    vec3 inner = p + means.x * bent;
    float under = has_open_water(water) ? (p.y - inner.y) / max(sun.y, 0.2) : depth_from_sun(inner);
    vec3 dimmed = diffuse_transmittance(0.6 * max(under, 0.0) * optics_at(inner));
    vec3 haze = (0.2 + 0.8 * dimmed) * (0.85 * SKYLIGHT + mix(0.05, 0.66, unshaded) * SUNLIGHT);

    float translucent = translucency(means.y, spacing);
    vec3 direct = mix(0.4 * dimmed, vec3(cloud_cosine(normal, sun, translucent)), max(sunlit, translucent));
    vec3 cloud = ambient(normalize(mix(normal, vec3(0, 1, 0), 0.7 * translucent)))
        * mix(vec3(1), dimmed, 0.5 * translucent)
        + SUNLIGHT * direct * mix(vec3(1), dimmed, translucent) * mix(0.3 * translucent + 0.05, 1.0, unshaded);
    for (int i = 0; i < lamp_count; i++) {
        Incident incident = lamp_light(lamps[i], p, vec2(0));
        haze += 0.66 * dimmed * incident.light;
        cloud += incident.light * cloud_cosine(normal, incident.to_lamp, translucent);
    }
    return path.attenuation.by_haze * haze + path.attenuation.by_cloud * cloud;
}

vec3 reflected(vec3 p, vec3 ray, float blur) {
    vec4 solid;
    if (solids_span(p, ray).y > 0.0) {
        vec3 from = p + ray * spacing;
        for (float stride = 0.15 * tile; stride < 2.0 * tile; stride *= has(HAS_FINE_DETAIL) ? 1.4 : 2.4) {
            if (hits_solid(from, from + ray * stride, solid)) return solid.rgb;
            from += ray * stride;
        }
    }
    vec3 light = sky(ray, blur);
    for (int i = 0; i < lamp_count; i++) light += min(lamp_radiance(lamps[i], p, ray, blur, far), 60.0);
    return light;
}

// Past the critical angle a bubble is a mirror, which gives it its silver rim. Its middle is a diverging lens.
// Returns its radiance, and in alpha how much it hides.
vec4 bubble(vec3 from, vec3 ray, float index, inout Path path) {
    vec3 p = clamp(from, box_min, box_max);
    vec4 solid;
    if (!hits_bubble(p, ray) || (has(HAS_SOLIDS) && hits_solid(from, p, solid))) return vec4(0);
    vec3 normal = -normalize(fill_slope(p) + 1e-6 * ray), mirrored = reflect(ray, normal);
    path.heading = refraction(path.heading, normal, index).xyz;
    float mirror = mix(0.12, 0.9, smoothstep(CRITICAL_COSINE + 0.2, CRITICAL_COSINE - 0.1, -dot(ray, normal)));
    vec3 color = ambient(mirrored) * (1.0 + saturated(mirrored.y))
        + SUNLIGHT * min(0.3 * ggx_specular(normal, ray, sun, 0.05), 2.0);
    vec4 depth = liquids.optics * distance(from, p);
    return vec4(color * exp(-depth.rgb), mirror * exp(-depth.a));
}

void main() {
    vec2 depths = depths();
    vec3 reach = mat3(tank_from_view) * view_ray(gl_FragCoord.xy), ray = normalize(reach);
    vec3 p = eye_of(gl_FragCoord.xy) + depths.x * far * reach;
    float footprint = pixel_size(depths.x * far);
    vec4 here = fluid_at(p), foam = foam_at();
    vec3 normal = liquid_normal(p, ray, here.b, footprint);
    float index = index_of(here);
    vec4 bent = refraction(ray, normal, 1.0 / index);
    Path path = refracted(p, ray, bent.xyz, index, abs(normal.y) < 0.02);
    vec4 in_bubble = has(HAS_POCKETS) ? bubble(p, bent.xyz, index, path) : vec4(0);

    // The normal of a thin sheet or a ripple changes quickly, which blurs what is seen through it.
    float blurred = footprint * (1.0 + distance(p, path.end) / (8.0 * spacing));
    vec3 through = path.attenuation.transmitted;
    vec4 light = path.solid.a > 0.0 ? over_background(through, path.solid.rgb, path.solid.a == IS_HELD_OUT)
        : backdrop(path.end, path.heading, blurred, through, path.is_submerged);
    float unshaded = solid_shadow(p + normal * spacing);
    float sunlit = inset_in(water, p.xz) < 0.0 && has_open_water(water) ? 1.0 : nearby_fluid_shadow(p);
    Finish finish = finish_at(p, normal, footprint);
    bent.w *= finish.gloss;
#ifdef HAS_LAYERS
    if (liquids.has_coats != 0 && finish.gloss > 0.5 && finish.glow.r == 0.0) {
        // Under a clear liquid, grains have a surface of their own.
        vec3 bed = p + path.attenuation.moments.y / (path.attenuation.moments.x + 1e-9) * bent.xyz;
        finish.shade = finish_at(bed + 1.5 * spacing * bent.xyz, normal, footprint).shade;
    }
#endif
    light.rgb += finish.shade * scattered(path, p, bent.xyz, finish.normal, unshaded, sunlit) + finish.glow;
    // The far side of a sheet or a drop mirrors the sky as well, and so does that of any rim.
    float rim = pown(1.0 + dot(ray, normal), 2), thinness = exp(-path.thickness / (2.0 * spacing));
    float from_behind = float(!path.is_submerged && abs(normal.y) > 0.02) * smallest(through)
        * (0.15 * thinness + 0.6 * rim);
    if (from_behind > 0.0) light = mix(light, vec4(through * sky(reflect(bent.xyz, normal), 0.1), 0), from_behind);
    light = mix(light, vec4(in_bubble.rgb, 0), in_bubble.a);
    if (foam.z > 0.0) {
        vec4 depth = liquids.optics * foam.w / foam.z;
        light = mix(light, vec4((0.8 * SKYLIGHT + 0.5 * SUNLIGHT) * exp(-1.5 * depth.rgb), 0),
            (1.0 - exp(-0.45 * foam.z)) * exp(-depth.a));
    }

    float blur = 0.02 * min(1.0 + footprint / spacing, 8.0);
    vec3 mirrored = reflect(ray, normal);
    if (has_open_water(water)) mirrored.y = abs(mirrored.y);
    light *= 1.0 - bent.w;
    light.rgb += sky_reflectance(stage, bent.w) * reflected(p, mirrored, blur);
    light.rgb += SUNLIGHT * unshaded * sunlit
        * min(sky_reflectance(stage, bent.w) * ggx_specular(normal, ray, sun, blur), 4.0);
    result = developed(light, foam, film);
}
#endif
