// Lighting functions for the other passes. They read the sky, the volume, and the shadow, photon and caustic maps.

#include "picture/world/lamps.cl"
#include "picture/world/liquid.cl"
#include "picture/world/reflectance.cl"
#include "picture/world/waves.cl"

uniform sampler3D volume;           // a: the share that fluid fills; see `pack_texels` in handover.cl
uniform sampler2D sky_map, water_grid;
uniform sampler2DShadow shadow_map; // the solids, from the sun
uniform sampler2D photon_light;     // rgb: what passes the fluid, a: the share that meets it
uniform sampler2D photon_path;      // xy: how far it is bent, z: the depth at which it enters
uniform sampler2D caustic_map;      // a: the optical depth of glass

#define SUNLIGHT stage.sunlight.rgb
#define SKYLIGHT ambient_cube[3].rgb

// What a pixel of `solid_color` shows, in its alpha.
const float IS_SOLID = 1.0, IS_HELD_OUT = 2.0, IS_FALSE_COLOR = 3.0;

vec4 fluid_at(vec3 p) { return textureLod(volume, p / tank_size, 0.0); }

// Its height and wetness, and then its slopes.
vec4 open_water_at(vec3 p) { return textureLod(water_grid, (water_node(water, p.xz) + 0.5) / float(WATER_NODES), 0.0); }

#ifdef IS_MIXTURE
uniform sampler3D mixture;          // the optics, for a length of one spacing
vec4 optics_at(vec3 p) { return textureLod(mixture, p / tank_size, 0.0) / spacing; }
float index_of(vec4 texel) { return nearest_index(liquids.indices, MAX_INDEX * texel.r); }
#else
vec4 optics_at(vec3 p) { return liquids.optics; }
float index_of(vec4 texel) { return liquids.indices.x; }
#endif

// The radiance along a ray, blurred over an angle.
vec3 sky(vec3 ray, float blur) {
    float level = log2(max(blur * float(textureSize(sky_map, 0).x) / (2.0 * M_PI_F), 1.0));
    return textureLod(sky_map, panorama_uv(mat3(world_from_tank) * ray) * vec2(1, 2), level).rgb;
}

vec3 ambient(vec3 normal) {
    vec3 n = mat3(world_from_tank) * normal, high = max(n, 0.0), low = min(n, 0.0);
    return mat3(ambient_cube[0].rgb, ambient_cube[2].rgb, ambient_cube[4].rgb) * (low * low)
        + mat3(ambient_cube[1].rgb, ambient_cube[3].rgb, ambient_cube[5].rgb) * (high * high)
        + bounced_light(stage, n.y);
}

// The lamps' light that a surface sends back along a ray. They cast no shadows here.
vec3 lamplight(Reflectance reflectance, vec3 p, vec3 normal, vec3 ray, float alpha) {
    vec3 light = vec3(0);
    for (int i = 0; i < lamp_count; i++) {
        Incident incident = lamp_light(lamps[i], p, vec2(0));
        light += incident.light
            * reflected_share(reflectance, normal, ray, incident.to_lamp, alpha + 0.5 * incident.spread);
    }
    return light;
}

// The share of the sun that no solid hides.
float solid_shadow(vec3 p) {
    vec3 at = (light_from_tank * vec4(p, 1)).xyz;
    if (!has(HAS_SOLIDS) || any(greaterThan(abs(at.xy - 0.5), vec2(0.5)))) return 1.0;
    at.z = min(at.z - 0.003, 0.999);
    // The taps lie on a spiral, as wide as the penumbra of a solid a tenth of the tank away.
    int taps = has(HAS_FINE_DETAIL) ? 9 : 1;
    float lit = 0.0, width = stage.environment == STUDIO || stage.environment == ROOM ? 0.005 : 0.002;
    vec2 along = vec2(1, 0);
    for (int i = 0; i < taps; i++) {
        lit += textureLod(shadow_map, at + vec3(width * sqrt(float(i) / 8.0) * along, 0), 0.0);
        along = mat2(-0.737, 0.676, -0.676, -0.737) * along;
    }
    return lit / float(taps);
}

// How far a point lies behind the fluid's sunny side.
float depth_from_sun(vec3 p) {
    vec3 at = (light_from_tank * vec4(p, 1)).xyz;
    return max(at.z - textureLod(photon_path, at.xy, 0.0).z, 0.0) * light_depth;
}

// The share of the sun that passes the fluid to a point behind all of it: more than one where waves focus it.
// `kept` is the share of that light which gets out of the fluid.
vec3 fluid_shadow(vec3 p, float kept) {
    vec3 at = (light_from_tank * vec4(p, 1)).xyz;
    if (any(greaterThan(abs(at.xy - 0.5), vec2(0.5)))) return vec3(1);
    vec4 caustic = textureLod(caustic_map, at.xy, 0.0);
    return (1.0 - textureLod(photon_light, at.xy, 0.0).a + kept * caustic.rgb) * exp(-caustic.a);
}

// The share of the sun that reaches the fluid's own surface, where the maps are too coarse.
float nearby_fluid_shadow(vec3 p) {
    float filled = 0.0;
    for (float reach = 1.5; reach < 14.0; reach *= 2.0) {
        vec3 q = p + sun * reach * cell;
        if (q == clamp(q, box_min, box_max)) filled += fluid_at(q).a;
    }
    return exp(-0.7 * filled);
}
