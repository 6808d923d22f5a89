// The liquid's normal, for liquid.glsl. Reads its smoothed depth, the volume and the open water's grid.

#ifdef FRAGMENT
vec3 view_point(ivec2 offset) {
    vec2 pixel = gl_FragCoord.xy + vec2(offset);
    ivec2 texel = ivec2(clamp(pixel, vec2(0), resolution - 1.0));
    return view_origin(pixel) + view_ray(pixel) * far * texelFetch(liquid_depth, texel, 0).r;
}

// A central difference, except at an edge, where only the side on this surface counts.
vec3 tangent(vec3 middle, ivec2 offset) {
    vec3 ahead = view_point(offset) - middle, behind = middle - view_point(-offset);
    float a = abs(ahead.z), b = abs(behind.z), jump = 2.0 * pixel_size(-middle.z);
    if (min(a, b) > 4.0 * spacing + 4.0 * jump) return vec3(offset, 0);
    return a > 2.0 * b + jump ? behind : b > 2.0 * a + jump ? ahead : ahead + behind;
}

// The negative gradient of the volume's fill, as a difference over two cells.
vec3 fill_slope(vec3 p) {
    vec3 slope = vec3(0);
    for (int axis = 0; axis < 3; axis++) {
        vec3 offset = cell * vec3(equal(ivec3(axis), ivec3(0, 1, 2)));
        slope[axis] = fluid_at(p - offset).a - fluid_at(p + offset).a;
    }
    return slope;
}

vec3 particle_normal(vec3 p, vec3 ray) {
    // Against the glass the liquid is exactly flat.
    vec3 start = eye_of(gl_FragCoord.xy);
    vec3 on_glass = start + box_span(start, ray).x * ray;
    vec3 face = entry_face(on_glass, ray);
    float flatness = 1.0 - smoothstep(0.12 * spacing, 0.35 * spacing, abs(dot(on_glass - p, face)));
    if (flatness == 1.0) return face;

    vec3 middle = view_point(ivec2(0));
    vec3 view_normal = normalize(cross(tangent(middle, ivec2(1, 0)), tangent(middle, ivec2(0, 1))));
    vec3 normal = mat3(tank_from_view) * view_normal;
    // Rows of particles leave ridges in the depth, but not in the volume, whose cells hold whole rows.
    vec3 slope = fill_slope(p);
    float agreement = dot(normal, slope) / max(length(slope), 1e-6);
    // On an opaque liquid every step in the depth would show as a dark line.
    if (optics_at(p).a * spacing > 1.0) agreement = 1.0;
    float trust = smoothstep(0.4, 0.6, length(slope)) * smoothstep(0.85, 0.95, agreement);
    normal = normalize(mix(normal, slope / max(length(slope), 1e-6), trust));
    return normalize(mix(normal, face, flatness));
}

// With the painted waves. `agitation` runs from 0 to 1, and `footprint` is the width of a pixel there.
vec3 liquid_normal(vec3 p, vec3 ray, float agitation, float footprint) {
    vec3 normal = particle_normal(p, ray), slope = vec3(0);
    float scale = DETAIL / stage.tank_size.w, width = footprint / sqrt(max(abs(ray.y), 0.02));
    float rippled = ease(0.03, 0.5, agitation) * float(abs(normal.y) > 0.02);
    if (has_open_water(water)) {
        vec4 open = open_water_at(p);
        float share = openness(water, open, p, spacing);
        normal = normalize(mix(normal, normalize(vec3(-open.z, 1, -open.w)), share));
        rippled *= 1.0 - share;
        slope = wind_slope(p.xz, time, liquids.longest_wave, width, has(HAS_FINE_DETAIL) ? 16 : 12);
    }
    // The volume has no velocity to carry them, so they move on the spot.
    if (has(HAS_FINE_DETAIL) && rippled > 0.0) {
        slope += rippled * ripple_slope(scale * p, 12.0 * time / sqrt(stage.tank_size.w), scale * width, 6);
    }
    return face_forward(tilted(normal, liquids.ripples * slope), ray);
}
#endif
