// Puts the picture together: the backdrop, the solids, the liquid that bends and tints them, and foam.
// Reads the earlier passes' textures, and writes the tone-mapped colour.

#ifdef FRAGMENT
uniform sampler2D liquid_depth;
uniform sampler2D solid_color;
uniform sampler2D solid_depth;
uniform sampler2D solid_back;   // the depth of the solids' far side
uniform sampler2D foam_cover;
out vec4 result;

const float WATER_REFLECTANCE = 0.045;
const float TURBIDITY = 0.028;      // scattering, as a share of full extinction
const float THIN_TINT = 0.7;
const vec3 FOAM_SHADE = vec3(0.50, 0.68, 0.80);
const float CRITICAL_COSINE = 0.661;
const float BUBBLE_FILL = 0.6;      // over a half, since the volume blurs a small bubble
const float BEND_KEPT = 0.45;       // the share of the refraction that a ray keeps after it leaves the liquid

// What a pixel shows: some light of its own, and a share of the backdrop along a ray.
struct Radiance {
    vec3 own;
    vec3 share;
    vec3 origin;
    vec3 ray;
    float footprint;
};

void blend_over(inout Radiance radiance, vec3 color, float amount) {
    radiance.own = mix(radiance.own, color, amount);
    radiance.share *= 1.0 - amount;
}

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

vec3 liquid_normal(vec3 p, vec3 ray) {
    vec3 middle = view_point(ivec2(0));
    vec3 view_normal = normalize(cross(tangent(middle, ivec2(1, 0)), tangent(middle, ivec2(0, 1))));
    vec3 normal = mat3(tank_from_view) * view_normal;
    // Rows of particles leave ridges in the depth, but not in the volume, whose cells hold whole rows.
    vec3 slope = fill_slope(p);
    float agreement = dot(normal, slope) / max(length(slope), 1e-6);
    float trust = smoothstep(0.4, 0.6, length(slope)) * smoothstep(0.85, 0.95, agreement);
    normal = normalize(mix(normal, slope / max(length(slope), 1e-6), trust));
    // Against the glass the liquid is exactly flat.
    vec3 start = eye_of(gl_FragCoord.xy);
    vec3 on_glass = start + box_span(start, ray).x * ray;
    vec3 face = entry_face(on_glass, ray);
    float flatness = 1.0 - smoothstep(0.12 * spacing, 0.35 * spacing, abs(dot(on_glass - p, face)));
    return normalize(mix(normal, face, flatness));
}

// How far a point lies behind the solid that the picture shows in its place.
float behind_solid(vec3 at) { return at.z - textureLod(solid_depth, at.xy, 0.0).r; }

// Whether a stretch of a ray ends in a solid. If so, its colour.
bool hits_solid(vec3 from, vec3 to, out vec3 color) {
    vec3 b = screen_from_tank(to);
    color = vec3(0);
    if (behind_solid(b) < 0.0) return false;
    vec3 a = screen_from_tank(from);
    if (a.z > textureLod(solid_back, b.xy, 0.0).r + spacing / far) return false;
    // Far behind a solid's face, the far side may be that of another, which it hides.
    if (a.z > textureLod(solid_depth, b.xy, 0.0).r + 2.5 * tile / far) return false;
    for (int i = 0; i < 4; i++) {
        vec3 middle = 0.5 * (a + b);
        if (behind_solid(middle) < 0.0) a = middle; else b = middle;
    }
    color = texelFetch(solid_color, ivec2(clamp(b.xy * resolution, vec2(0), resolution - 1.0)), 0).rgb;
    return true;
}

// The light that comes out of the liquid at `p`. The ray is marched through the volume in growing
// strides, and straightens as it leaves the first body of liquid. `hue` is extinction per length.
Radiance refracted(vec3 p, vec3 ray, vec3 normal, float footprint, out vec3 hue) {
    vec3 bent = refract(ray, normal, 1.0 / WATER_INDEX), straightened = mix(ray, bent, BEND_KEPT);
    vec3 heading = bent;
    vec3 behind = vec3(0);      // the colour of the solid that the ray ends in
    vec3 start = p;
    float steps = float(march_steps);
    float stride = 0.6 * cell;
    float inside = 1.0;
    float growth = max(2.0 * (0.8 * length(tank_size) / steps - stride) / steps, 0.0);
    vec4 integral = 0.5 * spacing * fluid_at(p);
    bool blocked = false;
    p = clamp(p, box_min, box_max);
    for (int i = 0; i < march_steps && !blocked; i++) {
        float h = clamp(box_span(p, heading).y, 0.0, stride);
        vec4 here = fluid_at(p + 0.5 * h * heading);
        blocked = has(HAS_SOLIDS) && hits_solid(p, p + h * heading, behind);
        integral += here * h;
        p += h * heading;
        inside = min(inside, smoothstep(0.05, 0.4, here.a));
        if (h < stride) {
            // At a shallow angle the glass is a perfect mirror from inside, as in an aquarium.
            vec3 wall = entry_face(p, -heading);
            if (wall.y != 0.0 || inside < 0.5 || dot(heading, wall) > CRITICAL_COSINE) break;
            bent = reflect(bent, wall);
            straightened = reflect(straightened, wall);
        }
        heading = normalize(mix(straightened, bent, inside));
        stride += growth;
    }
    // The normal of a thin sheet or a ripple changes quickly, which blurs what is seen through it.
    footprint *= 1.0 + distance(p, start) / (8.0 * spacing);

    hue = integral.rgb / max(integral.a, 1e-4 * spacing);
    // A sheet or a drop is too thin to have a colour of its own, so its first part counts extra.
    float thickness = extinction * integral.a;
    float thin = 1.0 - exp(-4.0 * thickness - 0.3);
    vec3 absorbed = hue * (thickness + THIN_TINT * thin);
    // A solid's light has come through the liquid once already.
    if (blocked) absorbed *= 0.7;
    float scattered = TURBIDITY * (thickness + 3.0 * thin);
    float lit = 0.55 + 0.95 * solid_shadow(start) * mix(0.4, 1.0, nearby_fluid_shadow(start));
    vec3 glow = 0.6 * lit * exp(-hue * mix(3.5, 7.5, 1.0 - exp(-0.25 * thickness)));
    vec3 through = exp(-absorbed - scattered);
    vec3 own = behind * through + glow * (1.0 - exp(-scattered - 0.08 * absorbed));
    Radiance radiance = Radiance(own, blocked ? vec3(0) : through, p, heading, footprint);
    // Its far side mirrors the sky as well.
    float thinness = exp(-integral.a / (1.5 * spacing + 0.1 / extinction));
    float back_reflection = 0.3 * thinness * (1.0 + dot(ray, normal) * 0.7);
    blend_over(radiance, sky(reflect(bent, normal)) * exp(-2.0 * absorbed), back_reflection);
    return radiance;
}

vec3 reflected(vec3 p, vec3 ray, float footprint) {
    vec3 color;
    if (has(HAS_SOLIDS) && has(HAS_FINE_DETAIL)) {
        vec3 from = p + ray * spacing;
        for (float stride = 0.15 * tile; stride < 2.0 * tile; stride *= 1.4) {
            if (hits_solid(from, from + ray * stride, color)) return 2.0 * color;
            from += ray * stride;
        }
    }
    return backdrop(p, ray, 12.0 * footprint, false);
}

// Where a ray in the liquid meets a bubble: air with more liquid both behind it and above it.
bool hits_bubble(inout vec3 p, vec3 ray) {
    float reach = box_span(p, ray).y, stride = max(cell, reach / float(2 * march_steps));
    float before = 0.0, entry = -1.0;
    for (float t = 0.5 * cell; t < reach; t += stride) {
        float fill = fluid_at(p + t * ray).a;
        bool enters_air = entry < 0.0 && before > BUBBLE_FILL && fill <= BUBBLE_FILL;
        if (enters_air) entry = t - stride * (BUBBLE_FILL - fill) / (before - fill);
        if (entry >= 0.0 && fill > BUBBLE_FILL) {
            vec3 middle = p + 0.5 * (entry + t) * ray;
            vec3 up = transpose(mat3(world_from_tank))[1];
            p += entry * ray;
            for (float height = cell; height < 0.25 * tank_size.y; height *= 1.5) {
                if (fluid_at(middle + height * up).a > BUBBLE_FILL) return true;
            }
            return false;
        }
        before = fill;
    }
    return false;
}

// Past the critical angle a bubble is a mirror, which gives it its silver rim. Its middle is a diverging lens.
void add_bubble(inout Radiance radiance, vec3 from, vec3 ray, vec3 hue) {
    vec3 p = clamp(from, box_min, box_max);
    vec3 color;
    if (!hits_bubble(p, ray) || (has(HAS_SOLIDS) && hits_solid(from, p, color))) return;
    vec3 normal = -normalize(fill_slope(p) + 1e-6 * ray), mirrored = reflect(ray, normal);
    vec3 through = refract(ray, normal, WATER_INDEX);
    if (through != vec3(0)) radiance.ray = through;
    float mirror = mix(0.12, 0.9, smoothstep(CRITICAL_COSINE + 0.2, CRITICAL_COSINE - 0.1, -dot(ray, normal)));
    float highlight = min(ggx_specular(normal, ray, 0.05, 0.3), 2.0);
    color = sky(mirrored) + SKYLIGHT * saturate(0.5 + mirrored.y) + SUNLIGHT * highlight;
    blend_over(radiance, color * exp(-hue * (extinction * distance(from, p) + 0.3)), mirror);
}

Radiance shade_liquid(vec3 p, vec3 ray, float footprint, vec4 foam) {
    vec3 normal = liquid_normal(p, ray);
    vec3 hue;
    Radiance radiance = refracted(p, ray, normal, footprint, hue);
    if (has(HAS_POCKETS)) add_bubble(radiance, p, refract(ray, normal, 1.0 / WATER_INDEX), hue);
    if (foam.z > 0.0) {
        vec3 bubbles = (SKYLIGHT + 0.3 * SUNLIGHT) * exp(-hue * (1.2 + foam.w / foam.z));
        blend_over(radiance, bubbles, 1.0 - exp(-0.45 * foam.z));
    }
    blend_over(radiance, reflected(p, reflect(ray, normal), footprint), fresnel(-dot(ray, normal), WATER_REFLECTANCE));
    float sunlit = solid_shadow(p + normal * spacing) * nearby_fluid_shadow(p);
    radiance.own += SUNLIGHT * sunlit * min(ggx_specular(normal, ray, 0.022, WATER_REFLECTANCE), 4.0);
    return radiance;
}

// Diffuse particles only sample the foam: where they are dense they merge, and stray ones fade.
vec4 foam_at(ivec2 pixel) {
    float level = clamp(log2(1.6 * foam_radius / pixel_size(distance(eye, 0.5 * tank_size))), 0.5, 4.0);
    vec4 around = vec4(0);
    for (int i = 0; i < 4; i++) {
        vec2 offset = (vec2(i & 1, i >> 1) - 0.5) * exp2(level);
        around += 0.25 * textureLod(foam_cover, (gl_FragCoord.xy + offset) / resolution, level);
    }
    vec4 coverage = 0.8 * texelFetch(foam_cover, pixel, 0) + 0.3 * around;
    return coverage * vec2(mix(0.7, 1.5, smoothstep(0.1, 0.7, around.x)), 1).xxyy;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 reach = mat3(tank_from_view) * view_ray(gl_FragCoord.xy), ray = normalize(reach);
    float solid = has(HAS_SOLIDS) || !has(HAS_SURFACE) ? texelFetch(solid_depth, pixel, 0).r : 1.0;
    float wet = has(HAS_SURFACE) ? texelFetch(liquid_depth, pixel, 0).r : 1.0;
    vec4 foam = has(HAS_FOAM) ? foam_at(pixel) : vec4(0);

    Radiance radiance = Radiance(vec3(0), vec3(1), eye_of(gl_FragCoord.xy), ray, 0.0);
    if (wet < min(solid, EMPTY_DEPTH)) {
        radiance = shade_liquid(radiance.origin + wet * far * reach, ray, pixel_size(wet * far), foam);
    } else if (solid < EMPTY_DEPTH) {
        blend_over(radiance, texelFetch(solid_color, pixel, 0).rgb, 1.0);
    }
    vec3 color = radiance.own + radiance.share * backdrop(radiance.origin, radiance.ray, radiance.footprint, true);

    if (foam.x > 0.0) color = mix(FOAM_SHADE + vec3(0.72, 0.60, 0.50) * foam.y / foam.x, color, exp(-0.8 * foam.x));
    vec2 from_middle = gl_FragCoord.xy / resolution - 0.5;
    if (!has(HAS_WHITE_BACKDROP)) color *= 1.0 - 0.5 * dot(from_middle, from_middle);
    // Dithering by half a level hides banding in the sky.
    result = vec4(tone_map(color) + (hash(gl_FragCoord.xy) - 0.5) / 255.0, 1);
    // The bare white backdrop skips tone mapping, which would turn it grey.
    if (has(HAS_WHITE_BACKDROP) && color == WHITE) result = vec4(1);
}
#endif
