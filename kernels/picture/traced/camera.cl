// Traces a tree of rays for each pixel (Whitted 1980). Reads the world and the sun's maps, and writes each pixel's
// accumulated radiance, its first hit and its occlusion. The first sample makes no random choice that would show as
// noise; later ones do, and are averaged. Loops stay rolled here and in the included files, which is quicker both to
// build and to run.

#include "picture/traced/lens.cl"
#include "picture/traced/occlusion.cl"
#include "picture/traced/panes.cl"
#include "picture/traced/shading.cl"
#include "picture/world/coat.cl"
#include "picture/world/tone.cl"

#define RAY_STACK_SIZE 4
#define FIREFLY_CLAMP 24.0f     // the most exposed light in one sample, or a glint would take thousands to average out

// Where a segment of a ray ends.
typedef struct {
    float t;
    float3 p, face_normal, shading_normal;  // the normals face the ray
    int body, triangle, flags;
    bool is_liquid, is_interface;           // at the liquid's surface, or between two liquids
    Crossing crossing;
} Boundary;

INLINE Boundary find_boundary(const World* world, const Ray* ray)
{
    Hit hit = intersect_solids(world, ray->origin, ray->dir, 0);
    Boundary end =
        {hit.t, 0, world_up(world), world_up(world), hit.body, hit.triangle, 0, false, false, {T_MAX, false, 0, 0}};
    if (ray->medium != GLASS) {
        end.crossing =
            intersect_liquid(world, ray->origin, ray->dir, ray->medium == LIQUID, hit.t, 1 + 0.3f * ray->depth);
    }
    if (hit.body >= 0) {
        end.face_normal = normal_at(&world->bodies, hit, ray->origin, ray->dir, &end.shading_normal);
        end.flags = world->bodies.list[hit.body].flags;
    }
    if (dot(end.face_normal, ray->dir) > 0) {
        end.face_normal = -end.face_normal;
        end.shading_normal = -end.shading_normal;
    }
    if (end.crossing.t < hit.t) {
        float3 normal = liquid_normal(world, ray->origin + end.crossing.t * ray->dir, end.crossing.on_box);
        end.is_liquid = ray->medium != LIQUID || (end.flags & THIN)
            || !is_contact_gap(world, hit.t - end.crossing.t, ray->dir, normal, end.face_normal);
        if (end.is_liquid) {
            end.face_normal = end.shading_normal = ray->medium == LIQUID ? -normal : normal;
            end.t = end.crossing.t;
        }
    }
    // An emulsion has more interfaces than there are rays for, so only the first ones count.
    if (has_interfaces(world) && ray->medium == LIQUID && ray->depth < 4 && end.t < T_MAX) {
        float t = intersect_interface(world, ray, end.t);
        if (t < end.t - world->params.spacing) {
            float3 normal = interface_normal(world, ray->origin + t * ray->dir);
            end.face_normal = end.shading_normal = dot(normal, ray->dir) > 0 ? -normal : normal;
            end.t = t;
            end.is_liquid = end.is_interface = true;
            if (end.crossing.foam_t > t) end.crossing.foam = 0;
        }
    }
    end.p = ray->origin + end.t * ray->dir;
    return end;
}

// Paints ripples on the liquid's normal. Returns how much of the surface foam covers, and in y its brightness.
INLINE float2 dress_surface(const World* world, const Ray* ray, Boundary* end)
{
    float foam = voxel_at(world, place_of(world->params.fine, end->p)).y * simulated_share(world, end->p);
    foam *= world->params.spacing / world->params.fine.origin.w;
    float holes = 0.45f;
    if (ray->depth == 0 || (ray->depth == 1 && largest(ray->weight) > 0.3f)) {
        float3 velocity = flow_at(world->params.grid, world->flow, end->p).xyz;
        float width = ray->width / native_sqrt(fmax(-dot(ray->dir, end->face_normal), 0.02f));
        end->shading_normal = ripple_normal(world, end->p, end->shading_normal, velocity, width);
        if (foam > 0.02f) holes = 0;
#pragma unroll 1
        for (int layer = 0; layer < 2 && foam > 0.02f; layer++) {
            float4 at = advected_layer(world, end->p, velocity, layer);
            holes += at.w * at.w * foam_pattern(at.xyz, ray->width * DETAIL / world->params.scale);
        }
    }
    float between_holes = ease(-0.1f, 0.5f, 1.6f * foam - holes);
    return (float2)(between_holes * (1 - native_exp(-2.2f * foam)) * ease(0.02f, 0.1f, foam), 1.05f - 0.25f * holes);
}

// The light that is scattered along a segment, and by the foam at its end. The ray's weight loses what they stop.
// All of it is lit at one point, which is the weighted mean of where it happens.
INLINE float3 scatter_along(const World* world, SUNLIGHT, Ray* ray, Boundary* end, Seed seed)
{
    float jitter = seed.sample > 0 ? sample_square(seed.pixel, seed.sample, 5).x : 0.5f;
    // The open sea has no bottom.
    float length = end->t < T_MAX ? end->t : has_open_water(world->params.water) ? 100 * world->params.scale : 0;
    Attenuation liquid = unattenuated();
    if (ray->medium == LIQUID) liquid = attenuation_along(world, ray, length, jitter);
    if (IS_PLAIN) liquid.by_cloud = 0;
    float foam = end->crossing.foam, scattered = liquid.moments.x + 1e-9f;

    float3 by_foam = 0;
    if (foam > 0) {
        by_foam = ray->weight * foam;
        if (ray->medium == LIQUID) {
            by_foam *= native_powr(liquid.transmitted + 1e-9f, end->crossing.foam_t / fmax(length, 1e-9f));
        }
    }
    float3 by_haze = ray->weight * (1 - foam) * liquid.by_haze, by_cloud = ray->weight * (1 - foam) * liquid.by_cloud;
    // Foam in a cloudy liquid has its colour.
    by_cloud += foam * ray->weight * liquid.by_cloud * (1 - by_foam / fmax(ray->weight * foam, 1e-9f));
    float2 moments = largest(by_foam) * (float2)(end->crossing.foam_t, 1)
        + largest(by_haze + by_cloud) * (float2)(2 * jitter * liquid.moments.y / scattered, 1);
    ray->weight *= (1 - foam) * liquid.transmitted;
    if (end->t < T_MAX) ray->width += end->t * ray->spread;
    if (end->is_liquid && !end->is_interface && !end->crossing.on_box) {
        float2 cover = dress_surface(world, ray, end);
        by_foam += cover.x * cover.y * ray->weight;
        moments += cover.x * largest(ray->weight) * (float2)(end->t, 1);
        ray->weight *= 1 - cover.x;
    }

    if (moments.y < 0.025f) return (by_foam + by_haze + by_cloud) * (0.7f * world->skylight + 0.5f * world->sunlight);
    float translucent = 1;
    if (!IS_PLAIN && largest(by_cloud) > 0) {
        translucent = fmin(translucency(liquid.moments.z / scattered, world->params.spacing), 0.999f);
    }
    float2 on_lamp = seed.sample > 0 ? 2 * sample_square(seed.pixel, seed.sample, 7) - 1 : 0;
    float3 p = ray->origin + moments.x / moments.y * ray->dir;
    Scattered light = scattered_light(world, shadow_depths, caustics, p, ray, translucent, on_lamp);
    return (by_foam + by_haze) * light.foam + by_cloud * light.cloud;
}

// What a pixel gets from an opaque surface, and in w what it leaves transparent. If `occlusion` is given, it is set.
INLINE float4 see_solid(
    const World* world, const Ray* ray, const Boundary* end, Shading shading, float3 weight,
    global Occlusion* occlusion)
{
    bool is_cut_out = ray->is_direct && (end->body == GROUND ? world->params.is_transparent : end->flags & HOLDOUT);
    float4 light, by_sun, by_sky;
    if (end->body == GROUND && world->params.stage.surroundings == CATCHER) {
        float3 behind = background(world, ray);
        light = over_background(weight * fmin(shading.light, 1.0f), behind, is_cut_out);
        float3 plate = is_cut_out
            ? CATCHER_ALBEDO * (world->skylight + world->sunlight * world->params.stage.sunlight.w) : behind;
        light.xyz += weight * fmax(shading.light - 1, 0.0f) * plate;
        by_sun = over_background(weight * shading.by_sun, behind, is_cut_out);
        by_sky = over_background(weight * shading.by_sky, behind, is_cut_out);
    } else {
        light = over_background(weight, shading.light, is_cut_out);
        by_sun = (float4)((weight - light.w) * shading.by_sun, 0);
        by_sky = (float4)((weight - light.w) * shading.by_sky, 0);
    }
    if (occlusion) *occlusion = occlusion_of(end->p, end->shading_normal, shading.visible, by_sun, by_sky);
    return light;
}

// Gives the two rays that leave the liquid's surface its coat, and returns the glow.
INLINE float3 coat_rays(const World* world, const Ray* ray, const Boundary* end, Ray* through, Ray* mirror)
{
    Grid grid = world->params.grid;
    float spacing = world->params.spacing;
    float3 under = end->p - (end->is_interface ? 1.2f : 0.3f) * spacing * end->face_normal;
    float4 coat = half_cells_at(grid.cells, world->coats, under * grid.scale.xyz - 0.5f);
    // Grains that move show as a blur, in which no pattern lasts from one frame to the next.
    float3 shift = flow_at(grid, world->flow, end->p).xyz * 0.02f;
    Finish finish = finish_of(coat, end->p, end->face_normal, ray->width, world->params.liquids, spacing, shift);
    if (!end->is_interface || coat.x > 0.5f) through->entry = pack_normal(finish.normal);
    if (end->is_liquid) {
        through->weight += (1 - finish.gloss) * mirror->weight;
        mirror->weight *= finish.gloss;
        mirror->spread += 0.2f * (1 - finish.gloss);
    }
    float3 glow = through->weight * finish.glow;
    through->weight *= finish.shade;
    return glow;
}

// Splits a ray at the liquid or at glass. Returns the light of a marker's or a selection's veil, and of a glow.
INLINE float3 split_ray(const World* world, const Ray* ray, const Boundary* end, float glass, Ray* through, Ray* mirror)
{
    float3 normal = face_forward(end->shading_normal, ray->dir), tint = 1, light = 0;
    float gap = end->is_liquid && !end->crossing.on_box ? 0.03f * world->params.fine.origin.w : ray_offset(world);
    through->origin = end->p - gap * end->face_normal;
    mirror->origin = end->p + gap * end->face_normal;
    mirror->dir = reflection(ray->dir, normal);
    if (end->is_liquid) {
        through->medium = ray->medium == LIQUID && !end->is_interface ? AIR : LIQUID;
    } else {
        through->medium = ray->medium != GLASS ? GLASS : is_in_liquid(world, end->p) ? LIQUID : AIR;
        tint = glass * native_sqrt(world->bodies.list[end->body].color.xyz);
    }
    float3 beyond = end->p - (end->is_interface ? 0.5f * world->params.spacing : 0) * end->face_normal;
    through->index = through->medium == LIQUID ? index_at(world, beyond) : through->medium == GLASS ? GLASS_INDEX : 1;
    if (!end->is_interface) through->entry = pack_normal(end->face_normal);
    through->is_behind_glass = ray->medium == GLASS;
    float4 bent = refraction(ray->dir, normal, ray->index / through->index);
    float reflected = bent.w;
    through->dir = bent.xyz;
    if (!end->is_liquid && (end->flags & THIN)) {
        // Both faces of a thin shell reflect, and it does not refract. A marker is visible by its rim.
        float cosine = dot(ray->dir, normal), rim = pown(1 - fabs(cosine), 3);
        bool is_marker = end->flags & MARKER;
        float veil = is_marker ? 0.04f + 0.4f * rim : 0;
        reflected = is_marker ? 0 : 2 * reflected / (1 + reflected);
        light = veil * world->bodies.list[end->body].color.xyz + (end->flags & SELECTED ? selection_glow(cosine) : 0);
        tint = is_marker ? (float3)(1 - veil) : mix((float3)(glass), tint, 0.25f + 0.75f * rim);
        float3 origin = through->origin;
        *through = *ray;
        through->origin = origin;
        through->depth--;
    } else if (!end->crossing.on_box || !end->is_liquid) {
        // A curved surface spreads the cone.
        float curvature = fmin(ray->width / world->params.spacing, 8.0f);
        through->spread += 0.012f * curvature;
        mirror->spread += 0.02f * curvature;
    }
    through->weight = ray->weight * tint * (1 - reflected);
    mirror->weight = ray->weight * glass
        * (ray->medium == AIR ? sky_reflectance(world->params.stage, reflected) : reflected);
    light *= ray->weight;
    bool enters_liquid = through->medium == LIQUID && (end->is_liquid || ray->medium == GLASS);
    if (world->params.liquids.has_coats && enters_liquid) light += coat_rays(world, ray, end, through, mirror);
    return light;
}

// The radiance along a ray, and in w the share of it that is transparent. `front` gets the first hit's normal if that
// refracts, and in w its distance. `occlusion` gets that of the surface which counts most.
INLINE float4 trace(
    const World* world, SUNLIGHT, Ray ray, Seed seed, int max_rays, int shadow_rays, float4* front,
    global Occlusion* occlusion)
{
    Ray stack[RAY_STACK_SIZE];
    int count = 0;
    float4 light = 0;
    float start = dot(ray.origin, ray.dir), strongest = 0;

    for (int traced = 0;; traced++) {
        Boundary end = find_boundary(world, &ray);
        float glass = end.body >= 0 && !(end.flags & HOLDOUT) ? world->bodies.list[end.body].glass : 0;
        if (end.is_liquid) glass = 1;
        if (ray.depth == 0) {
            *front = (float4)(glass > 0 ? end.face_normal : 0, end.t < T_MAX ? dot(end.p, ray.dir) - start : T_MAX);
        }
        if (ray.medium == AIR && ray.depth < (seed.sample > 0 ? 4 : 1) && world->params.panes) {
            light.xyz += pass_panes(world, &ray, end.t);
        }
#pragma unroll 1
        for (int lamp = 0; lamp < world->params.lamp_count && ray.depth > 0 && ray.medium == AIR; lamp++) {
            light.xyz += ray.weight * lamp_radiance(world->lamps[lamp], ray.origin, ray.dir, ray.spread, end.t);
        }
        light.xyz += scatter_along(world, shadow_depths, caustics, &ray, &end, seed);

        // The ray splits into a transmitted and a reflected one, either of which may have no weight.
        Ray through = ray, mirror = ray;
        through.weight = mirror.weight = 0;
        float strength = largest(ray.weight);
        if (end.t >= T_MAX) {
            bool is_cut_out = ray.is_direct && world->params.is_transparent;
            light += over_background(ray.weight, background(world, &ray), is_cut_out);
        } else if (glass < 1 && strength > 0.002f) {
            int rays = ray.depth == 0 && strength > 0.25f ? shadow_rays : strength > 0.06f;
            Shading shading = shade_solid(
                world, shadow_depths, caustics, &ray, end.body, end.triangle, end.p, end.face_normal,
                end.shading_normal, seed, rays, &mirror);
            float4 seen =
                see_solid(world, &ray, &end, shading, ray.weight * (1 - glass), strength > strongest ? occlusion : 0);
            strongest = fmax(strongest, strength);
            mirror.weight *= 1 - seen.w / strength;
            light += seen;
        }
        if (glass > 0) light.xyz += split_ray(world, &ray, &end, glass, &through, &mirror);
        through.depth++;
        mirror.depth++;
        mirror.is_direct = false;

        // The stronger ray is traced first. One that is too faint, or over the budget, only samples the sky.
        bool mirror_first = largest(mirror.weight) > largest(through.weight);
#pragma unroll 1
        for (int i = 0; i < 2; i++) {
            Ray next = (i == 0) == mirror_first ? through : mirror;
            float strength = largest(next.weight);
            if (!(strength > 0)) continue;
            bool is_significant = strength > (next.depth < 2 ? 0.004f : 0.5f / max_rays);
            if (is_significant && count < RAY_STACK_SIZE - 1 + i && traced + count + 2 - i < max_rays) {
                stack[count++] = next;
                continue;
            }
            if (next.medium == LIQUID) {
                Attenuation rest =
                    attenuated(unattenuated(), optics_at(world, end.p), 0, 0, 0.1f * world->params.scale);
                light.xyz += next.weight * rest.by_cloud * (0.7f * world->skylight + 0.5f * world->sunlight);
                next.weight *= 0.7f * rest.transmitted;
            }
            float3 sky = sky_radiance(world->sky, to_world(world, next.dir), next.spread + 0.05f);
            light += over_background(next.weight, sky, next.is_direct && world->params.is_transparent);
        }
        if (count == 0) break;
        ray = stack[--count];
    }
    if (strongest == 0) occlusion->visible = -1;
    return light;
}

// Adds one more sample to `sums`. The first also clears `bubble_sums`.
kernel void trace_picture(
    WORLD, SUNLIGHT, Lens lens, int4 band, uint sample, int max_rays, int shadow_rays, float aperture, float gain,
    global float4* sums, global float4* first_hits, global Occlusion* occlusions, global int4* bubble_sums)
{
    World whole = GATHER_WORLD, *world = &whole;
    int2 pixel = tiled_pixel(lens.size.x, band);
    if (any(pixel >= lens.size.xy)) return;
    int i = pixel.x + lens.size.x * pixel.y;
    float2 on_lens = aperture * sample_disc(sample_square(pixel, sample, 6));
    Ray ray = camera_ray(world, lens, convert_float2(pixel) + pixel_jitter(sample), on_lens);
    float4 front;
    Seed seed = {pixel, sample};
    float4 light =
        fmax(trace(world, shadow_depths, caustics, ray, seed, max_rays, shadow_rays, &front, occlusions + i), 0.0f);
    light.xyz *= fmin(FIREFLY_CLAMP / fmax(gain * largest(light.xyz), 1e-6f), 1.0f);
    front.w *= -dot(ray.dir, lens.back.xyz);
    first_hits[i] = front;
    sums[i] = sample > 0 ? sums[i] + light : light;
    if (sample == 0) bubble_sums[i] = 0;
}
