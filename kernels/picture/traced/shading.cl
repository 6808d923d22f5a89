// Shades the solids and the ground. Reads the world and the sun's maps, and writes no buffer.

#include "picture/traced/lighting.cl"
#include "picture/traced/paint.cl"
#include "picture/world/distance.cl"
#include "picture/world/ground.cl"

// The radiance that leaves a surface, and what occlusion.cl needs to take the noise out of its shadows.
typedef struct {
    float3 light;
    float2 visible;             // how much of the sun and of the sky its rays found
    float3 by_sun, by_sky;      // how the light grows with each of those
} Shading;

// The environment along a ray that meets nothing.
INLINE float3 background(const World* world, const Ray* ray)
{
    if (world->params.stage.environment == WHITE) return ray->depth == 0 ? 1.0f : 0.85f;
    float3 apart = ray->dir - world->params.sun.xyz;
    float square = world->params.sun.w * world->params.sun.w + ray->spread * ray->spread;
    float3 sun_disc = world->sunlight * native_exp(-dot(apart, apart) / square) / square;
    return sky_radiance(world->sky, to_world(world, ray->dir), ray->spread) + sun_disc;
}

INLINE float3 lake(const World* world, const Ray* ray, float3 p, float blur)
{
    float2 slopes = lake_slopes(p, blur);
    float3 dir = to_world(world, ray->dir), normal = direction((float3)(slopes.x, 1, slopes.y));
    float3 image = reflection(dir, normal);
    image.y = fabs(image.y);
    return lake_radiance(dir, normal, sky_radiance(world->sky, image, ray->spread + 0.04f), world->skylight);
}

// Shades an opaque surface. Its sharp reflection is left to the ray that is put in `mirror`.
// On a shadow catcher, the light is the share of what it would get with nothing in the way.
INLINE Shading shade_solid(
    const World* world, SUNLIGHT, const Ray* ray, int index, int triangle, float3 p, float3 face_normal, float3 normal,
    Seed seed, int rays, Ray* mirror)
{
    Stage stage = world->params.stage;
    Shading shading = {0};
    float tile = world->params.scale / TILES_PER_DIAGONAL;
    float blur = ray->width / (tile * native_sqrt(fmax(-dot(face_normal, ray->dir), 0.02f)));
    // To save time, the first sample leaves out fine texture and gloss where the ray is faint or has bounced often.
    bool is_simplified = seed.sample == 0 && (ray->depth > 2 || largest(ray->weight) < 0.12f);
    if (is_simplified) {
        blur = fmax(blur, 2.5f);
        rays = 0;
    }
    bool is_catcher = index == GROUND && stage.surroundings == CATCHER;
    int flags = index == GROUND ? 0 : world->bodies.list[index].flags;
    Material material;
    float4 rotation;
    float3 local_p;
    int texture;
    if (index == GROUND) {
        rotation = (float4)(-world->params.tank_rotation.xyz, world->params.tank_rotation.w);
        local_p = to_world(world, p) + world->params.tank_position.xyz;
        local_p.y = 0;
        bool is_beyond = !is_catcher && is_beyond_terrace(stage, local_p.xz);
        if (is_beyond && stage.environment == SUNSET) {
            shading.light = lake(world, ray, local_p / tile, blur);
            return shading;
        }
        material = plain_material(ground_color(stage), 0);
        texture = is_catcher ? PLAIN : ground_texture(stage);
        if (is_beyond && stage.environment == DAY) {
            float3 grass = meadow(local_p / tile, 0.8f * blur) * grass_sheen(-dot(face_normal, ray->dir));
            material = plain_material((float4)(grass, 1), 0);
            texture = PLAIN;
        }
    } else {
        global const Body* body = world->bodies.list + index;
        rotation = body->rotation;
        local_p = unrotated(rotation, p - body->position.xyz);
        texture = body->texture;
        float3 color = color_at(&world->bodies, index, triangle, local_p);
        material = plain_material((float4)(color, body->color.w), body->metal);
        // Only the floor's top has its pattern.
        if ((flags & FLOOR) && face_normal.y < 0.5f) {
            texture = STONE;
            material = plain_material((float4)(FLOOR_EDGE_ALBEDO, FLOOR_EDGE_ALBEDO, FLOOR_EDGE_ALBEDO, 0.5f), 0);
        }
    }

    bool submerged = ray->medium == LIQUID;
    bool in_tank = all(p > -ray_offset(world)) && all(p < stage.tank_size.xyz + ray_offset(world));
    float wet = submerged;
    if (!submerged && in_tank && index != GROUND && !is_simplified) {
        float patches = 0.15f * fbm(local_p * (2.5f / tile), 2, 0.6f, 2.5f * blur);
        float3 off_surface = p + 0.5f * world->params.spacing * face_normal;
        wet = ease(0.2f, 0.55f, scalar_at(world->params.grid, world->wetness, off_surface) + patches);
    } else if (!submerged && (flags & DISTANT)) {
        wet = ease(-2 * world->params.spacing, 0.0f, open_water_depth(world, p));
    }
    material = apply_texture(texture, material, local_p / tile, unrotated(rotation, face_normal), blur, wet, 4);
    material = wetted(material, wet, submerged);
    if (!is_catcher) normal = face_forward(tilted(normal, rotated(rotation, material.tilt)), ray->dir);

    float3 above = p + 4 * ray_offset(world) * face_normal, sun = world->params.sun.xyz;
    int layer = layer_of(world, index);
    float shadow_bias = submerged ? -2 / world->params.map_across.w : 0.0f;
    Sunlit lit = sunlit_at(world, shadow_depths, caustics, p, layer, shadow_bias);
    // The photons that reach the ground or the floor have the solids' shadows in them.
    bool sees_sun = dot(normal, sun) > 0 && (lit.visible > 0 || layer == 2);
    bool is_coarse = (flags & (TERRAIN | DISTANT)) && seed.sample == 0;
    if (is_coarse) rays = min(rays, 1);
    shading.visible = visibility(world, above, face_normal, normal, seed, rays, sees_sun, is_coarse);
    float3 ambient = sky_irradiance(world->sky, to_world(world, normal))
        + bounced_light(stage, dot(normal, world_up(world)));
    float3 unshadowed = ambient + world->sunlight * saturated(dot(normal, sun));
    if (submerged) ambient *= 0.25f + 0.75f * diffuse_transmittance(optical_depth(world, above, sun, 0.7f * lit.depth));

    Reflectance reflectance = reflectance_of(material, -dot(ray->dir, normal), submerged);
    float alpha = material.roughness * material.roughness;
    *mirror = *ray;
    mirror->origin = above;
    mirror->dir = reflection(ray->dir, normal);
    mirror->dir = direction(mirror->dir - face_normal * fmin(dot(mirror->dir, face_normal) - 0.01f, 0.0f));
    // The share `sharp` of the reflection is traced. The rest reflects only the blurred sky and the lights.
    float sharp = ease(0.45f, 0.25f, material.roughness - 0.2f * material.metal)
        * (ray->depth < 2 || material.metal > 0);
    if (material.metal == 0 && (is_simplified || submerged)) sharp = 0;
    float3 gloss = material.metal > 0 || !(is_simplified || submerged || material.roughness > 0.7f)
        ? sky_radiance(world->sky, to_world(world, mirror->dir), 2 * alpha + ray->spread)
        : ambient;
    if (is_catcher) reflectance = (Reflectance){(float3)(1), (float3)(0), (float3)(0)};
    mirror->weight *= reflectance.specular * sharp;
    mirror->spread += alpha;
    if (seed.sample > 0) mirror->dir = sample_cone(mirror->dir, alpha, sample_square(seed.pixel, seed.sample, 4));

    reflectance.head_on *= 1 - sharp;
    float3 of_sun = world->sunlight
        * reflected_share(reflectance, normal, ray->dir, sun, alpha + 0.5f * world->params.sun.w);
    shading.by_sun = sees_sun ? of_sun * (lit.visible + (layer == 2 ? lit.caustic : 0)) : 0;
    shading.by_sky = reflectance.diffuse * ambient + reflectance.specular * (1 - sharp) * gloss;
    shading.light = shading.by_sun * shading.visible.x + shading.by_sky * shading.visible.y;
    if (layer != 2) shading.light += of_sun * lit.caustic;
    float2 on_lamp = seed.sample > 0 ? 2 * sample_square(seed.pixel, seed.sample, 7) - 1 : 0;
#pragma unroll 1
    for (int lamp = 0; lamp < world->params.lamp_count; lamp++) {
        Incident incident = lamp_reaching(world, lamp, above, on_lamp);
        float3 share = reflected_share(reflectance, normal, ray->dir, incident.to_lamp, alpha + 0.5f * incident.spread);
        shading.light += incident.light * share;
        if (is_catcher) unshadowed += lamp_light(world->lamps[lamp], above, on_lamp).light * share;
    }

    float3 kept = 1, veil = 0;
    if (is_catcher) {
        kept = 1 / (unshadowed + 1e-9f);
    } else if (index == GROUND || (flags & DISTANT)) {
        float3 dir = to_world(world, ray->dir);
        kept = ground_presence(stage, index == GROUND ? local_p.xz : p.xz);
        bool is_hazy = index != GROUND;
        veil = (1 - kept) * sky_radiance(world->sky, is_hazy ? haze_direction(dir) : dir, is_hazy ? 0.2f : ray->spread);
    } else if (flags & SELECTED) {
        veil = selection_glow(dot(ray->dir, normal));
    }
    shading.light = kept * shading.light + veil;
    shading.by_sun *= kept;
    shading.by_sky *= kept;
    mirror->weight *= kept;
    return shading;
}
