// Shades the solids, the ground and the tank's panes. Reads the world and the sun's maps, and writes no buffer.

#include "picture/traced/sunlight.cl"
#include "picture/traced/textures.cl"

#define AMBIENT_REACH 0.22f // the range of ambient occlusion, as a share of the tank's diagonal
#define SELECTION_COLOR ((float3)(1.0f, 0.5f, 0.1f))

typedef struct {
    float3 origin, dir, weight;
    float width, spread;    // its cone's width at the origin, and how much that grows in a metre
    int medium, depth;
} Ray;

typedef struct {
    int2 pixel;
    uint sample;
} Seed;

// The GGX lobe (Walter et al. 2007), times π and the cosine, without Fresnel's factor.
INLINE float ggx_specular(float3 normal, float3 dir, float3 sun, float alpha)
{
    float3 halfway = direction(sun - dir);
    float cosine = saturated(dot(normal, halfway)), across = fmax(dot(sun, halfway), 0.3f);
    float lobe = cosine * cosine * (alpha * alpha - 1) + 1;
    return alpha * alpha / (4 * lobe * lobe * across * across) * saturated(dot(normal, sun));
}

// One of `count` stratified directions in the cosine-weighted hemisphere about a normal.
INLINE float3 sample_cosine(float3 normal, float2 pair, int index, int count)
{
    float3 u, v;
    tangent_basis(normal, &u, &v);
    pair = (float2)(pair.x + 0.382f * index, (pair.y + index) / count);
    float2 disc = sample_disc(pair);
    return disc.x * u + disc.y * v + native_sqrt(1 - pair.y) * normal;
}

// The sky's visibility past an occluder at a distance of `away` times AMBIENT_REACH.
INLINE float sky_behind(float away) { return 0.25f + 0.75f * away; }

// The sky's visibility, from the lattice of solids. That has no detail, but among terrain's many
// triangles it is much quicker than rays.
INLINE float coarse_sky_visibility(const World* world, float3 p, float3 normal, Seed seed)
{
    Lattice bulk = world->params.bulk;
    float2 pair = sample_square(seed.pixel, seed.sample, 3);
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
        float2 pair = sample_square(seed.pixel, seed.sample, to_sun ? 2 : 3);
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

// Still water far off, which only mirrors the surroundings.
INLINE float3 lake(const World* world, const Ray* ray, float3 p, float blur)
{
    float swell = fbm(0.3f * p, 3, 0.7f, 0.7f * blur);
    float chop = fbm(0.3f * p.zyx + 9, 1, 0.7f, 0.7f * blur);
    float3 dir = to_world(world, ray->dir);
    float3 normal = direction((float3)(0.07f * chop, 1, 0.05f * swell));
    float3 image = reflection(dir, normal);
    image.y = fabs(image.y);
    // The reflection is dimmed, so that a splash stands out against it.
    float3 bent;
    float reflectance = 0.3f * fresnel_refract(dir, normal, 1 / WATER_INDEX, &bent);
    return reflectance * sky_radiance(world->sky, image, ray->spread + 0.04f)
        + (float3)(0.012f, 0.025f, 0.028f) * world->skylight;
}

// The radiance that leaves an opaque surface. Its sharp reflection is left to the ray that is put in `mirror`.
INLINE float3 shade_solid(
    const World* world, SUNLIGHT, const Ray* ray, int index, float3 p, float3 face_normal, float3 normal, Seed seed,
    int rays, Ray* mirror)
{
    float tile = world->params.scale / TILES_PER_DIAGONAL;
    float metal = 0;
    float blur = ray->width / (tile * native_sqrt(fmax(-dot(face_normal, ray->dir), 0.02f)));
    // To save time, the first sample leaves out fine texture and gloss where the ray is faint or has bounced often.
    bool is_simplified = seed.sample == 0 && (ray->depth > 2 || largest(ray->weight) < 0.12f);
    if (is_simplified) {
        blur = fmax(blur, 2.5f);
        rays = 0;
    }
    float4 rotation, color;
    float3 local_p;
    int texture;
    if (index == GROUND) {
        int environment = world->params.environment;
        rotation = (float4)(-world->params.tank_rotation.xyz, world->params.tank_rotation.w);
        local_p = to_world(world, p) + world->params.tank_position.xyz;
        local_p.y = 0;
        // Out of doors the tank stands on a terrace in a meadow, or on a jetty in a lake.
        float2 beyond = fabs(local_p.xz - 0.5f * world->params.tank_size.xz) - 0.5f * world->params.tank_size.xz;
        bool is_beyond = fmax(beyond.x, beyond.y) > world->params.terrace;
        if (environment == SUNSET && is_beyond) return lake(world, ray, local_p / tile, blur);
        bool is_grass = environment == DAY && is_beyond;
        texture = environment == STUDIO || is_grass ? PLAIN : environment == SUNSET ? PLANKS : PAVING;
        color = environment == STUDIO ? (float4)(0.03f, 0.037f, 0.048f, 0.7f)
            : environment == SUNSET ? (float4)(0.095f, 0.073f, 0.06f, 0.62f) : (float4)(0.1f, 0.092f, 0.08f, 0.8f);
        if (is_grass) color = (float4)(meadow(local_p / tile, 0.8f * blur, 1 + dot(face_normal, ray->dir)), 1);
    } else {
        global const Body* body = world->bodies.list + index;
        rotation = body->rotation;
        local_p = unrotated(rotation, p - body->position.xyz);
        texture = body->texture;
        color = body->color;
        metal = body->metal;
        // Only the floor's top has its pattern. Its sides are dark stone.
        if ((body->flags & FLOOR) && face_normal.y < 0.5f) {
            texture = STONE;
            color = (float4)(0.07f, 0.07f, 0.075f, 0.5f);
        }
    }
    float3 in_tiles = local_p / tile;
    float3 local_normal = unrotated(rotation, face_normal);
    Material material = apply_texture(texture, color.xyz, color.w, in_tiles, local_normal, blur);
    float3 tilt = rotated(rotation, material.tilt);
    float3 sun = world->params.sun.xyz;

    // A film of water darkens what is rough, and polishes it.
    bool submerged = ray->medium == LIQUID;
    bool in_tank = all(p > -ray_offset(world)) && all(p < world->params.tank_size.xyz + ray_offset(world));
    float wet = submerged;
    if (!submerged && in_tank && index != GROUND && !is_simplified) {
        float patches = 0.15f * fbm(local_p * (2.5f / tile), 2, 0.6f, 2.5f * blur);
        float3 off_surface = p + 0.5f * world->params.spacing * face_normal;
        wet = ease(0.2f, 0.55f, wetness_at(world->params.grid, world->wetness, off_surface) + patches);
    }
    float3 wet_tint = 0.45f + 0.45f * material.color;
    material.color *= mix((float3)(1), wet_tint, wet * (1 - metal) * saturated(0.3f + material.roughness));
    float roughness = submerged ? material.roughness : mix(material.roughness, 0.09f, wet * (1 - metal));
    roughness = clamp(roughness, 0.02f, 1.0f);
    normal = face_forward(direction(normal + tilt - normal * dot(tilt, normal)), ray->dir);

    float3 above = p + 4 * ray_offset(world) * face_normal;
    int layer = layer_of(world, index);
    float shadow_bias = submerged ? -2 / world->params.map_across.w : 0.0f;
    Sunlit lit = sunlit_at(world, shadow_depths, caustics, p, layer, shadow_bias);
    // The photons that reach the ground or the floor have the solids' shadows in them.
    bool sees_sun = dot(normal, sun) > 0 && (lit.visible > 0 || layer == 2);
    bool is_coarse = index != GROUND && (world->bodies.list[index].flags & TERRAIN) && in_tank && seed.sample == 0;
    float2 visible = visibility(world, above, face_normal, normal, seed, rays, sees_sun, is_coarse);
    float3 direct = world->sunlight * visible.x * lit.visible;
    float3 caustic = world->sunlight * lit.caustic * (layer == 2 ? visible.x : 1);
    float3 ambient = sky_irradiance(world->sky, to_world(world, normal));
    // The sunlit floor lights what faces it.
    ambient += world->sunlight * 0.1f * (1 - dot(normal, world_up(world))) * saturated(world->params.sun_color.w);
    ambient *= visible.y;
    if (submerged) {
        float3 absorption = optical_depth(world, above, sun, 0.7f * lit.depth, 0.3f).xyz;
        ambient *= 0.25f + 0.75f * transmittance(absorption);
    }

    // Schlick's approximation of the Fresnel reflectance, which roughness limits at grazing angles.
    float grazing = pown(1 - saturated(-dot(ray->dir, normal)), 5);
    float alpha = roughness * roughness;
    float3 head_on = mix((float3)(submerged ? 0.005f : SOLID_REFLECTANCE), material.color, metal);
    float3 at_grazing = fmax(head_on, (1 - roughness) * (1 - roughness) * (submerged ? 0.2f : 1));
    float3 reflectance = head_on + (at_grazing - head_on) * grazing;
    float3 albedo = material.color * (1 - metal) * (1 - reflectance);
    float3 light = albedo * (ambient + (direct + caustic) * saturated(dot(normal, sun)));

    *mirror = *ray;
    mirror->origin = above;
    mirror->dir = reflection(ray->dir, normal);
    mirror->dir = direction(mirror->dir - face_normal * fmin(dot(mirror->dir, face_normal) - 0.01f, 0.0f));
    // The share `sharp` of the reflection is traced. The rest reflects only the blurred sky and the sun.
    float sharp = ease(0.45f, 0.25f, roughness - 0.2f * metal) * (ray->depth < 2 || metal > 0);
    if (metal == 0 && (is_simplified || submerged)) sharp = 0;
    float3 gloss = metal > 0 || !(is_simplified || submerged || roughness > 0.7f)
        ? sky_radiance(world->sky, to_world(world, mirror->dir), 2 * alpha + ray->spread)
        : ambient;
    light += reflectance * (1 - sharp) * visible.y * gloss;
    float3 specular = head_on * (1 - sharp) * (direct + caustic);
    light += specular * ggx_specular(normal, ray->dir, sun, alpha + 0.5f * world->params.sun.w);
    mirror->weight *= reflectance * sharp;
    mirror->spread += alpha;
    if (seed.sample > 0) mirror->dir = sample_cone(mirror->dir, alpha, sample_square(seed.pixel, seed.sample, 4));

    if (index == GROUND) {
        // It fades into the surroundings' own ground, or in the studio into the dark.
        float away = length(local_p.xz - 0.5f * world->params.tank_size.xz) / world->params.scale;
        float near = world->params.environment == STUDIO ? native_exp(-0.75f * away * away)
            : world->params.environment == PANORAMA ? ease(2.2f, 1.0f, away) : native_exp(-0.01f * away);
        light = mix(sky_radiance(world->sky, to_world(world, ray->dir), ray->spread), light, near);
        mirror->weight *= near;
    } else if (world->bodies.list[index].flags & SELECTED) {
        light += SELECTION_COLOR * (0.12f + pown(1 - fabs(dot(ray->dir, normal)), 2));
    }
    return light;
}

// The radiance from the tank's panes that a ray passes before `limit`, which also lower its weight. They are too
// thin to refract it. Their edges glow green, as those of real glass do.
INLINE float3 pass_panes(const World* world, Ray* ray, float limit)
{
    float3 size = world->params.tank_size.xyz, light = 0;
    float thickness = 0.0022f * world->params.scale;
    float2 span = box_span((float3)(-ray_offset(world)), size + ray_offset(world), ray->origin, reciprocal(ray->dir));
#pragma unroll 1
    for (int i = 0; i < 2 && span.x < span.y; i++) {
        float t = i == 0 ? span.x : span.y;
        if (t <= 0 || t > limit) continue;
        float3 p = ray->origin + t * ray->dir, gaps = fmin(p, size - p);
        int axis = gaps.y <= smallest(gaps) ? 1 : gaps.x < gaps.z ? 0 : 2;
        float3 normal = (float3)(axis == 0, axis == 1, axis == 2);
        if (!((world->params.panes >> (2 * axis + (dot(normal, p - 0.5f * size) > 0))) & 1)) continue;

        float cosine = fabs(dot(ray->dir, normal));
        float width = (ray->width + t * ray->spread) / fmax(cosine, 0.3f);
        float reflected = 0.02f + 0.5f * pown(1 - cosine, 5);
        float to_edge = fmin(size.y - p.y, axis == 0 ? gaps.z : gaps.x);
        float edge = saturated(0.5f + (thickness - to_edge) / width) * fmin(2 * thickness / width, 1.0f);
        float3 glow = (float3)(0.07f, 0.15f, 0.14f) * (world->skylight + 0.4f * world->sunlight);
        float3 image = sky_radiance(world->sky, to_world(world, reflection(ray->dir, normal)), ray->spread);
        light += ray->weight * mix(reflected * fmin(image, 1.5f), glow, 0.7f * edge);

        // Each drop is a lens, which shows the surroundings upside down.
        bool shows_drops = ray->depth == 0 && t < limit - ray_offset(world) * 50;
        float wet = shows_drops ? wetness_at(world->params.grid, world->wetness, p) : 0;
        float density = 0.9f * DETAIL / world->params.scale;
        float3 drop = wet > 0 ? clinging_drop(density * on_face(p, normal), wet, density * width) : 0;
        if (drop.z > 0) {
            float3 bent = direction(ray->dir - 0.9f * (float3)(normal.z * drop.x, drop.y, normal.x * drop.x));
            light += ray->weight * 0.8f * drop.z * fmin(sky_radiance(world->sky, to_world(world, bent), 0.2f), 0.9f);
            ray->weight *= 1 - 0.8f * drop.z;
        }
        ray->weight *= (1 - reflected) * (1 - 0.7f * edge) * (float3)(0.975f, 0.995f, 0.988f);
    }
    return light;
}
