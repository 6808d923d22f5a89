// The light that reaches a point: from the sun, the sky and the lamps, past the solids and through the liquid.
// Reads the world and the sun's maps, and writes no buffer.

#include "picture/traced/sampling.cl"
#include "picture/traced/sunlight.cl"
#include "picture/world/lamps.cl"

#define AMBIENT_REACH 0.22f // the range of ambient occlusion, as a share of the tank's diagonal

// The sky's visibility past an occluder at a distance of `away` times AMBIENT_REACH.
INLINE float sky_behind(float away) { return 0.25f + 0.75f * away; }

// The sky's visibility, from the lattice of solids. That has no detail, but among terrain's many
// triangles it is much quicker than rays. Outside the tank it is judged by the slope alone.
INLINE float coarse_sky_visibility(const World* world, float3 p, float3 normal, Seed seed)
{
    if (any(p.xz < 0) || any(p.xz > world->params.stage.tank_size.xz)) return 0.68f + 0.3f * normal.y;
    Lattice bulk = world->params.bulk;
    float2 pair = sample_interleaved(seed.pixel, seed.sample, 3);
    float3 start = place_of(bulk, p) + 1.5f * normal;
    float visible = 0;
    for (int i = 0; i < 5; i++) {
        float3 ray = sample_cosine(normal, pair, i, 5) * (AMBIENT_REACH * world->params.scale / bulk.origin.w);
        float least = 1, away = 0.7f + 0.06f * i;
        for (int step = 0; step < 5; step++, away *= 0.45f) {
            int3 node = convert_int3(clamp_place(bulk.nodes, start + away * ray) + 0.5f);
            int solid = world->solid[index_of(bulk.nodes, node)];
            least = fmin(least, mix(1.0f, sky_behind(0.7f * away), saturated(solid / SUM_UNIT)));
        }
        visible += least / 5;
    }
    return visible;
}

// The visibility of the sun (soft shadows), and in y of the sky (ambient occlusion), from `rays` rays each.
INLINE float2 visibility(
    const World* world, float3 p, float3 face_normal, float3 normal, Seed seed, int rays, bool sees_sun, bool is_coarse)
{
    if (rays == 0) return (float2)(1, 0.8f);
    float2 visible = (float2)(0, is_coarse ? rays * coarse_sky_visibility(world, p, normal, seed) : 0);
    float reach = AMBIENT_REACH * world->params.scale;
    for (int i = sees_sun ? 0 : rays; i < (is_coarse ? rays : 2 * rays); i++) {
        bool to_sun = i < rays;
        float2 pair = sample_interleaved(seed.pixel, seed.sample, to_sun ? 2 : 3);
        float3 ray = sample_cosine(normal, pair, i % rays, rays);
        ray -= face_normal * fmin(dot(ray, face_normal) - 0.02f, 0.0f);
        if (to_sun) {
            float2 stratified = (float2)(pair.x + 0.382f * i, (pair.y + i) / rays);
            ray = sample_cone(world->params.sun.xyz, world->params.sun.w, stratified);
        }
        Hit hit = find_occluder(&world->bodies, p, ray, to_sun ? T_MAX : reach);
        if (to_sun) visible.x += hit.body < 0;
        else visible.y += hit.body < 0 ? 1 : sky_behind(hit.t / reach);
    }
    return visible / rays;
}

// The light of one lamp, less what solids hide and the liquid absorbs. The liquid does not focus it.
INLINE Incident lamp_reaching(const World* world, int lamp, float3 p, float2 on_lamp)
{
    Incident incident = lamp_light(world->lamps[lamp], p, on_lamp);
    if (largest(incident.light) <= 0) return incident;
    if (find_occluder(&world->bodies, p, incident.to_lamp, incident.distance).body >= 0) incident.light = 0;
    float2 span = box_span(world->params.box_min.xyz, world->params.box_max.xyz, p, reciprocal(incident.to_lamp));
    float from = fmax(span.x, 0.0f), stride = (fmin(span.y, incident.distance) - from) / 24;
    float4 depth = 0;
#pragma unroll 1
    for (int i = 0; i < 24 && stride > 0; i++) {
        float3 on_way = p + (from + (i + 0.5f + 0.5f * on_lamp.x) * stride) * incident.to_lamp;
        if (voxel_at(world, place_of(world->params.fine, on_way)).x < 0) depth += stride * optics_at(world, on_way);
    }
    incident.light *= diffuse_transmittance(depth);
    return incident;
}

// The radiance that a white medium scatters at a point.
typedef struct {
    float3 foam;        // also spray, and the haze of a clear liquid
    float3 cloud;       // of a cloudy liquid
} Scattered;

// Foam is dimmed by the foam towards the sun and the sky, which is what gives a heap of it its shape. A cloudy liquid
// is lit through the surface that `ray` came in by, and less like a solid the more `translucent` it is.
INLINE Scattered scattered_light(
    const World* world, SUNLIGHT, float3 p, const Ray* ray, float translucent, float2 on_lamp)
{
    float3 up = world_up(world), sun = world->params.sun.xyz;
    float3 normal = translucent < 1 ? direction(unpack_normal(ray->entry)) : up;
    // Lifting the point out of an opaque liquid keeps it from shadowing itself.
    p += (1 - translucent) * world->params.spacing * normal;
    float3 place = place_of(world->params.fine, p);
    float to_sun = 0, to_sky = 0, enclosed = 0;
    float stride = 0.6f * world->params.spacing / world->params.fine.origin.w;
    float reach = 0;
#pragma unroll 1
    for (int i = 0; i < 3; i++) {
        reach += 1.4f * stride;
        to_sun += stride * voxel_at(world, place + reach * sun).y;
        to_sky += stride * voxel_at(world, place + reach * up).y;
        float3 ahead = p + 2 * reach * world->params.fine.origin.w * direction(normal + 0.5f * up);
        bool is_in_box = all(ahead > world->params.box_min.xyz) && all(ahead < world->params.box_max.xyz);
        if (translucent < 1 && !ray->is_behind_glass && is_in_box) {
            enclosed += ease(2.0f, -2.0f, voxel_at(world, place_of(world->params.fine, ahead)).x);
        }
        stride *= 2;
    }
    float own = simulated_share(world, p);
    Sunlit lit = sunlit_at(world, shadow_depths, caustics, p, -1, 0);
    // The sun's maps take glass for liquid.
    if (translucent < 1 && ray->is_behind_glass) lit.depth *= translucent * translucent;
    float3 dimmed = diffuse_transmittance(optical_depth(world, p, sun, 0.6f * lit.depth));
    bool shaded = find_occluder(&world->bodies, p + 0.5f * world->params.spacing * sun, sun, T_MAX).body >= 0;

    Scattered light;
    float sky_share = 0.25f + 0.6f / (1 + 0.6f * own * to_sky);
    light.foam = (0.2f + 0.8f * dimmed)
        * (world->skylight * sky_share + (shaded ? 0.05f : 0.66f) * world->sunlight / (1 + 0.9f * own * to_sun));
    light.cloud = 0;
    if (translucent < 1) {
        float3 ambient = sky_irradiance(world->sky, to_world(world, direction(mix(normal, up, 0.7f * translucent))));
        ambient += bounced_light(world->params.stage, dot(normal, up));
        // What shades it in front lets light through from behind.
        float3 sunlit =
            mix(0.4f * dimmed, (float3)(cloud_cosine(normal, sun, translucent)), fmax(lit.visible, translucent));
        if (ray->is_behind_glass) sunlit = cloud_cosine(normal, sun, translucent);
        ambient *= (1 - 0.12f * enclosed * (1 - translucent)) * mix((float3)(1), dimmed, 0.5f * translucent);
        sunlit *= mix((float3)(1), dimmed, translucent) * (shaded ? 0.3f * translucent + 0.05f : 1);
        light.cloud = ambient + world->sunlight * sunlit;
    }
#pragma unroll 1
    for (int lamp = 0; lamp < world->params.lamp_count; lamp++) {
        Incident incident = lamp_reaching(world, lamp, p, on_lamp);
        light.foam += 0.66f * incident.light;
        light.cloud += incident.light * cloud_cosine(normal, incident.to_lamp, translucent);
    }
    return light;
}

// The same for spray and bubbles.
INLINE float3 foam_light(const World* world, SUNLIGHT, float3 p)
{
    Ray none = {0};
    return scattered_light(world, shadow_depths, caustics, p, &none, 1, 0).foam;
}
