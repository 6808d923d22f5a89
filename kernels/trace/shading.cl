// The light that solids, the ground and the tank's panes send along a ray.

#include "trace/sunlight.cl"
#include "trace/textures.cl"

#define AMBIENT_REACH 0.22f // of the tank's diagonal

typedef struct {
    float3 origin, heading, weight;
    float width, spread;    // of its cone, at the origin and a metre
    int medium, depth;
} Ray;

typedef struct {
    int2 pixel;
    uint sample;
} Dice;

// The GGX lobe (Walter et al. 2007), times π and the cosine, without Fresnel's factor.
INLINE float highlight(float3 normal, float3 heading, float3 sun, float alpha)
{
    float3 halfway = direction(sun - heading);
    float cosine = saturated(dot(normal, halfway)), across = fmax(dot(sun, halfway), 0.3f);
    float lobe = cosine * cosine * (alpha * alpha - 1) + 1;
    return alpha * alpha / (4 * lobe * lobe * across * across) * saturated(dot(normal, sun));
}

// One of `count` directions from a surface, which lie as its matt light comes in.
INLINE float3 matt_ray(float3 normal, float2 pair, int index, int count)
{
    float3 u, v;
    basis(normal, &u, &v);
    pair = (float2)(pair.x + 0.382f * index, (pair.y + index) / count);
    float2 disc = on_disc(pair);
    return disc.x * u + disc.y * v + native_sqrt(1 - pair.y) * normal;
}

// What a solid leaves of the sky behind it, this share of AMBIENT_REACH away.
INLINE float sky_behind(float away) { return 0.25f + 0.75f * away; }

// The share of the sky from the lattice of solids. That has no detail, but among terrain's many
// triangles it is much quicker than rays.
INLINE float rough_sky(const World* world, float3 p, float3 normal, Dice dice)
{
    Lattice bulk = world->is.bulk;
    float2 pair = even_pair(dice.pixel, dice.sample, 3);
    float3 start = place_of(bulk, p) + 1.5f * normal;
    float open = 0;
    for (int i = 0; i < 5; i++) {
        float3 ray = matt_ray(normal, pair, i, 5) * (AMBIENT_REACH * world->is.scale / bulk.origin.w);
        float least = 1, away = 0.7f + 0.06f * i;
        for (int step = 0; step < 5; step++, away *= 0.45f) {
            int solid = world->solid[index_of(bulk.nodes, convert_int3(within(bulk.nodes, start + away * ray) + 0.5f))];
            least = fmin(least, mix(1.0f, sky_behind(0.7f * away), saturated(solid / SUM_UNIT)));
        }
        open += least / 5;
    }
    return open;
}

// The shares of the sun and of the sky that solids leave, from `rays` rays each.
INLINE float2 openness(const World* world, float3 p, float3 flat, float3 normal, Dice dice, int rays, bool sees_sun, bool is_rough)
{
    if (rays == 0) return (float2)(1, 0.8f);
    float2 open = (float2)(0, is_rough ? rays * rough_sky(world, p, normal, dice) : 0);
    float reach = AMBIENT_REACH * world->is.scale;
    for (int i = sees_sun ? 0 : rays; i < (is_rough ? rays : 2 * rays); i++) {
        bool to_sun = i < rays;
        float2 pair = even_pair(dice.pixel, dice.sample, to_sun ? 2 : 3);
        float3 ray = matt_ray(normal, pair, i % rays, rays);
        ray -= flat * fmin(dot(ray, flat) - 0.02f, 0.0f);
        if (to_sun) ray = strayed(world->is.sun.xyz, world->is.sun.w, (float2)(pair.x + 0.382f * i, (pair.y + i) / rays));
        Hit hit = meet_shade(&world->bodies, p, ray, to_sun ? NOWHERE : reach);
        if (to_sun) open.x += hit.body < 0;
        else open.y += hit.body < 0 ? 1 : sky_behind(hit.t / reach);
    }
    return open / rays;
}

// Still water far off, which only mirrors the surroundings.
INLINE float3 lake(const World* world, const Ray* ray, float3 p, float blur)
{
    float swell = fractal(0.3f * p, 3, 0.7f, 0.7f * blur), chop = fractal(0.3f * p.zyx + 9, 1, 0.7f, 0.7f * blur);
    float3 heading = to_world(world, ray->heading), normal = direction((float3)(0.07f * chop, 1, 0.05f * swell)), bent;
    float3 image = mirrored(heading, normal);
    image.y = fabs(image.y);
    // Dimmed, so that a splash stands out against it.
    return 0.3f * refraction(heading, normal, 1 / WATER_INDEX, &bent) * sky_light(world->sky, image, ray->spread + 0.04f)
        + (float3)(0.012f, 0.025f, 0.028f) * world->skylight;
}

// The light from an opaque surface. If it is polished, what it mirrors is left to the ray in `mirror`.
INLINE float3 shade_solid(
    const World* world, SUNLIGHT, const Ray* ray, int index, float3 p, float3 flat, float3 normal, Dice dice,
    int rays, Ray* mirror)
{
    float tile = world->is.scale / 24, metal = 0, blur = ray->width / (tile * native_sqrt(fmax(-dot(flat, ray->heading), 0.02f)));
    // In the first sample, what is seen faintly or through much water goes without its grain and its gloss.
    bool is_sketchy = dice.sample == 0 && (ray->depth > 2 || largest(ray->weight) < 0.12f);
    if (is_sketchy) blur = fmax(blur, 2.5f), rays = 0;
    float4 rotation, color;
    float3 own;
    int texture;
    if (index == GROUND) {
        int environment = world->is.environment;
        rotation = (float4)(-world->is.tank_rotation.xyz, world->is.tank_rotation.w);
        own = to_world(world, p) + world->is.tank_position.xyz;
        own.y = 0;
        // Out of doors the tank stands on a terrace in a meadow, or on a jetty in a lake.
        float2 beyond = fabs(own.xz - 0.5f * world->is.tank_size.xz) - 0.5f * world->is.tank_size.xz;
        bool is_beyond = fmax(beyond.x, beyond.y) > world->is.terrace;
        if (environment == SUNSET && is_beyond) return lake(world, ray, own / tile, blur);
        bool is_grass = environment == DAY && is_beyond;
        texture = environment == STUDIO || is_grass ? PLAIN : environment == SUNSET ? PLANKS : PAVING;
        color = environment == STUDIO ? (float4)(0.03f, 0.037f, 0.048f, 0.7f)
            : environment == SUNSET ? (float4)(0.095f, 0.073f, 0.06f, 0.62f) : (float4)(0.1f, 0.092f, 0.08f, 0.8f);
        if (is_grass) color = (float4)(meadow(own / tile, 0.8f * blur, 1 + dot(flat, ray->heading)), 1);
    } else {
        global const Body* body = world->bodies.list + index;
        rotation = body->rotation;
        own = turned_back(rotation, p - body->position.xyz);
        texture = body->texture;
        color = body->color;
        metal = body->metal;
        // Only the floor's top is laid.
        if ((body->flags & FLOOR) && flat.y < 0.5f) texture = STONE, color = (float4)(0.07f, 0.07f, 0.075f, 0.5f);
    }
    Paint paint = painted(texture, color.xyz, color.w, own / tile, turned_back(rotation, flat), blur);
    float3 tilt = turned(rotation, paint.tilt), sun = world->is.sun.xyz;

    // A film of water darkens what is rough, and polishes it.
    bool submerged = ray->medium == LIQUID, in_tank = all(p > -lift(world)) && all(p < world->is.tank_size.xyz + lift(world));
    float wet = submerged;
    if (!submerged && in_tank && index != GROUND && !is_sketchy) {
        float patches = 0.15f * fractal(own * (2.5f / tile), 2, 0.6f, 2.5f * blur);
        wet = ease(0.2f, 0.55f, wetness_at(world->is.grid, world->wetness, p + 0.5f * world->is.spacing * flat) + patches);
    }
    paint.color *= mix((float3)(1), 0.45f + 0.45f * paint.color, wet * (1 - metal) * saturated(0.3f + paint.roughness));
    float roughness = clamp(submerged ? paint.roughness : mix(paint.roughness, 0.09f, wet * (1 - metal)), 0.02f, 1.0f);
    normal = facing(direction(normal + tilt - normal * dot(tilt, normal)), ray->heading);

    float3 above = p + 4 * lift(world) * flat;
    int layer = layer_of(world, index);
    Sunlit lit = sunlit_at(world, shade_depths, caustics, p, layer, submerged ? -2 / world->is.map_across.w : 0.0f);
    // The photons that reach the ground or the floor have the solids' shadows in them.
    bool sees_sun = dot(normal, sun) > 0 && (lit.open > 0 || layer == 2);
    bool is_rough = index != GROUND && (world->bodies.list[index].flags & TERRAIN) && in_tank && dice.sample == 0;
    float2 open = openness(world, above, flat, normal, dice, rays, sees_sun, is_rough);
    float3 direct = world->sunlight * open.x * lit.open, caustic = world->sunlight * lit.caustic * (layer == 2 ? open.x : 1);
    float3 ambient = matt_light(world->sky, to_world(world, normal));
    // The sunlit floor lights what faces it.
    ambient += world->sunlight * 0.1f * (1 - dot(normal, world_up(world))) * saturated(world->is.sun_color.w);
    ambient *= open.y;
    if (submerged) ambient *= 0.25f + 0.75f * passed(optical_depth(world, above, sun, 0.7f * lit.depth, 0.3f).xyz);

    float grazing = pown(1 - saturated(-dot(ray->heading, normal)), 5), alpha = roughness * roughness;
    float3 head_on = mix((float3)(submerged ? 0.005f : 0.04f), paint.color, metal);
    float3 reflectance = head_on + (fmax(head_on, (1 - roughness) * (1 - roughness) * (submerged ? 0.2f : 1)) - head_on) * grazing;
    float3 light = paint.color * (1 - metal) * (1 - reflectance) * (ambient + (direct + caustic) * saturated(dot(normal, sun)));

    *mirror = *ray;
    mirror->origin = above;
    mirror->heading = mirrored(ray->heading, normal);
    mirror->heading = direction(mirror->heading - flat * fmin(dot(mirror->heading, flat) - 0.01f, 0.0f));
    // Other things show in it only as far as it is polished.
    float sharp = ease(0.45f, 0.25f, roughness - 0.2f * metal) * (ray->depth < 2 || metal > 0);
    if (metal == 0 && (is_sketchy || submerged)) sharp = 0;
    float3 gloss = metal > 0 || !(is_sketchy || submerged || roughness > 0.7f) ? sky_light(world->sky, to_world(world, mirror->heading), 2 * alpha + ray->spread) : ambient;
    light += reflectance * (1 - sharp) * open.y * gloss;
    light += head_on * (1 - sharp) * (direct + caustic) * highlight(normal, ray->heading, sun, alpha + 0.5f * world->is.sun.w);
    mirror->weight *= reflectance * sharp;
    mirror->spread += alpha;
    if (dice.sample > 0) mirror->heading = strayed(mirror->heading, alpha, even_pair(dice.pixel, dice.sample, 4));

    if (index == GROUND) {
        // It fades into the surroundings' own ground, or in the studio into the dark.
        float away = length(own.xz - 0.5f * world->is.tank_size.xz) / world->is.scale;
        float near = world->is.environment == STUDIO ? native_exp(-0.75f * away * away)
            : world->is.environment == PANORAMA ? ease(2.2f, 1.0f, away) : native_exp(-0.01f * away);
        light = mix(sky_light(world->sky, to_world(world, ray->heading), ray->spread), light, near);
        mirror->weight *= near;
    } else if (world->bodies.list[index].flags & SELECTED) {
        light += (float3)(1.0f, 0.5f, 0.1f) * (0.12f + pown(1 - fabs(dot(ray->heading, normal)), 2));
    }
    return light;
}

// The tank's panes, as far as a ray passes them before `limit`. They are too thin to bend it. Light
// that is caught in a pane comes out green at its edges.
INLINE float3 pass_panes(const World* world, Ray* ray, float limit)
{
    float3 size = world->is.tank_size.xyz, light = 0;
    float thickness = 0.0022f * world->is.scale;
    float2 span = box_span((float3)(-lift(world)), size + lift(world), ray->origin, reciprocal(ray->heading));
#pragma unroll 1
    for (int i = 0; i < 2 && span.x < span.y; i++) {
        float t = i == 0 ? span.x : span.y;
        if (t <= 0 || t > limit) continue;
        float3 p = ray->origin + t * ray->heading, gaps = fmin(p, size - p);
        int axis = gaps.y <= smallest(gaps) ? 1 : gaps.x < gaps.z ? 0 : 2;
        float3 normal = (float3)(axis == 0, axis == 1, axis == 2);
        if (!((world->is.panes >> (2 * axis + (dot(normal, p - 0.5f * size) > 0))) & 1)) continue;

        float cosine = fabs(dot(ray->heading, normal)), width = (ray->width + t * ray->spread) / fmax(cosine, 0.3f);
        float reflected = 0.02f + 0.5f * pown(1 - cosine, 5);
        float edge = saturated(0.5f + (thickness - fmin(size.y - p.y, axis == 0 ? gaps.z : gaps.x)) / width) * fmin(2 * thickness / width, 1.0f);
        float3 glow = (float3)(0.07f, 0.15f, 0.14f) * (world->skylight + 0.4f * world->sunlight);
        float3 image = sky_light(world->sky, to_world(world, mirrored(ray->heading, normal)), ray->spread);
        light += ray->weight * mix(reflected * fmin(image, 1.5f), glow, 0.7f * edge);

        // Each drop is a lens, which shows the surroundings upside down.
        float wet = ray->depth == 0 && t < limit - lift(world) * 50 ? wetness_at(world->is.grid, world->wetness, p) : 0;
        float density = 0.9f * DETAIL / world->is.scale;
        float3 drop = wet > 0 ? clinging_drop(density * on_face(p, normal), wet, density * width) : 0;
        if (drop.z > 0) {
            float3 bent = direction(ray->heading - 0.9f * (float3)(normal.z * drop.x, drop.y, normal.x * drop.x));
            light += ray->weight * 0.8f * drop.z * fmin(sky_light(world->sky, to_world(world, bent), 0.2f), 0.9f);
            ray->weight *= 1 - 0.8f * drop.z;
        }
        ray->weight *= (1 - reflected) * (1 - 0.7f * edge) * (float3)(0.975f, 0.995f, 0.988f);
    }
    return light;
}
