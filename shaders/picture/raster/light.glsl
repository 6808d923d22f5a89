// Lighting functions for the other passes. They read the sky, the volume, and the shadow, photon and caustic maps.

uniform sampler3D volume;           // rgb: extinction, a: the share that fluid fills
uniform sampler2D sky_map;
uniform sampler2DShadow shadow_map; // the solids, from the sun
uniform sampler2D photon_light;     // rgb: what passes the fluid, a: the share that meets it
uniform sampler2D photon_path;      // xy: how far it is bent, z: the depth at which it enters
uniform sampler2D caustic_map;

const vec3 SUNLIGHT = vec3(1.0, 0.93, 0.82) * 2.1;
const vec3 SKYLIGHT = vec3(0.36, 0.45, 0.60);
const vec3 BOUNCED_LIGHT = vec3(0.18, 0.25, 0.32);
const vec3 WHITE = vec3(1);

vec4 fluid_at(vec3 p) { return textureLod(volume, p / tank_size, 0.0); }

// Schlick 1994.
float fresnel(float cosine, float head_on) {
    return head_on + (1.0 - head_on) * pow(1.0 - saturate(cosine), 5.0);
}

// The sun's mirror image on a rough surface: the GGX distribution (Walter et al. 2007).
float ggx_specular(vec3 normal, vec3 ray, float roughness, float head_on) {
    vec3 halfway = normalize(sun - ray);
    float r2 = roughness * roughness;
    float cosine = saturate(dot(normal, halfway));
    float spread = cosine * cosine * (r2 - 1.0) + 1.0;
    float facing = max(dot(sun, halfway), 0.2);
    return r2 / (4.0 * spread * spread * facing * facing) * fresnel(facing, head_on) * saturate(dot(normal, sun));
}

vec3 sky(vec3 ray) {
    if (has(HAS_WHITE_BACKDROP)) return WHITE;
    vec3 d = mat3(world_from_tank) * ray;
    return textureLod(sky_map, 0.5 + 0.495 * d.xz / (1.0 + abs(d.y)), 0.0).rgb;
}

vec3 ambient(vec3 normal) {
    return mix(BOUNCED_LIGHT, SKYLIGHT, 0.5 + 0.5 * (mat3(world_from_tank) * normal).y);
}

// The share of the sun that no solid hides.
float solid_shadow(vec3 p) {
    vec3 at = (light_from_tank * vec4(p, 1)).xyz;
    if (!has(HAS_SOLIDS) || any(greaterThan(abs(at.xy - 0.5), vec2(0.5)))) return 1.0;
    at.z = min(at.z - 0.003, 0.999);
    if (!has(HAS_FINE_DETAIL)) return textureLod(shadow_map, at, 0.0);
    float lit = 0.0, texel = 1.0 / float(textureSize(shadow_map, 0).x);
    for (int i = 0; i < 9; i++) {
        lit += textureLod(shadow_map, at + vec3(i % 3 - 1, i / 3 - 1, 0) * 1.2 * texel, 0.0);
    }
    return lit / 9.0;
}

// The share of the sun that passes the fluid: more than one where waves focus it.
vec3 fluid_shadow(vec3 p) {
    vec3 at = (light_from_tank * vec4(p, 1)).xyz;
    if (any(greaterThan(abs(at.xy - 0.5), vec2(0.5)))) return vec3(1);
    vec3 light = 1.0 - textureLod(photon_light, at.xy, 0.0).a + textureLod(caustic_map, at.xy, 0.0).rgb;
    float behind = (at.z - textureLod(photon_path, at.xy, 0.0).z) * light_depth;
    return p.y < 1e-3 * cell ? light : mix(vec3(1), light, smoothstep(0.0, 3.0 * cell, behind));
}

// The same for a point at the fluid's own surface, where the maps are too coarse.
float nearby_fluid_shadow(vec3 p) {
    float filled = 0.0;
    for (float reach = 1.5; reach < 14.0; reach *= 2.0) {
        vec3 q = p + sun * reach * cell;
        if (q == clamp(q, box_min, box_max)) filled += fluid_at(q).a;
    }
    return exp(-0.7 * filled);
}
