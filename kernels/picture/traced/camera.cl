// Traces a tree of rays for each pixel (Whitted 1980). Reads the world and the sun's maps, and writes each pixel's
// accumulated radiance and its first hit. The first sample makes no random choice that would show as noise; later ones
// do, and are averaged. Loops stay rolled here and in the included files, which is quicker both to build and to run.

#include "picture/traced/shading.cl"

#define RAY_STACK_SIZE 4
#define FIREFLY_CLAMP 24.0f     // the most radiance in one sample, or a glint would take thousands to average out

// The sun's disc, spread over the ray's cone.
INLINE float3 sun_disc(const World* world, float3 dir, float spread)
{
    float3 apart = dir - world->params.sun.xyz;
    float square = world->params.sun.w * world->params.sun.w + spread * spread;
    return world->sunlight * native_exp(-dot(apart, apart) / square) / square;
}

// The radiance along a ray. `front` gets the first hit's normal if it is on the liquid, and in w its distance.
INLINE float3 trace(const World* world, SUNLIGHT, Ray ray, Seed seed, int max_rays, int shadow_rays, float4* front)
{
    Ray stack[RAY_STACK_SIZE];
    int count = 0;
    float3 light = 0;
    float start = dot(ray.origin, ray.dir);
    float jitter = seed.sample > 0 ? sample_square(seed.pixel, seed.sample, 5).x : 0.5f;

    for (int traced = 0;; traced++) {
        Hit hit = intersect_solids(world, ray.origin, ray.dir, 0);
        Crossing crossing = {T_MAX, false, 0, 0};
        if (ray.medium != GLASS) {
            crossing = intersect_liquid(world, ray.origin, ray.dir, ray.medium == LIQUID, hit.t, 1 + 0.3f * ray.depth);
        }
        float3 shading_normal = world_up(world);
        float3 face_normal =
            hit.body >= 0 ? normal_at(&world->bodies, hit, ray.origin, ray.dir, &shading_normal) : shading_normal;
        if (dot(face_normal, ray.dir) > 0) {
            face_normal = -face_normal;
            shading_normal = -shading_normal;
        }
        int flags = hit.body >= 0 ? world->bodies.list[hit.body].flags : 0;
        bool crosses = crossing.t < hit.t;
        if (crosses) {
            float3 normal = liquid_normal(world, ray.origin + crossing.t * ray.dir, crossing.on_box);
            crosses = ray.medium != LIQUID || (flags & THIN)
                || !is_contact_gap(world, hit.t - crossing.t, ray.dir, normal, face_normal);
            if (crosses) face_normal = shading_normal = ray.medium == LIQUID ? -normal : normal;
        }
        float t = crosses ? crossing.t : hit.t;
        float3 p = ray.origin + t * ray.dir;
        if (ray.depth == 0) {
            float3 front_normal = crosses ? face_normal : (float3)(0);
            *front = (float4)(front_normal, t < T_MAX ? dot(p, ray.dir) - start : T_MAX);
        }
        if (ray.medium == AIR && ray.depth < (seed.sample > 0 ? 4 : 1) && world->params.panes) {
            light += pass_panes(world, &ray, t);
        }

        // Scattering and absorption along the segment, and the foam at its end. All the scattering is lit at one
        // point, which is the weighted mean of where it happens.
        float4 depth = ray.medium == LIQUID && t < T_MAX ? optical_depth(world, ray.origin, ray.dir, t, jitter) : 0;
        float3 attenuated = ray.weight * (1 - transmittance(depth.xyz + depth.w));
        float3 by_liquid = attenuated * depth.w / (depth.xyz + depth.w + 1e-6f);
        float3 by_foam =
            crossing.foam > 0 ? ray.weight * crossing.foam * transmittance(depth.xyz * crossing.foam_t / t) : 0;
        float3 scattered = by_foam + (1 - crossing.foam) * by_liquid;
        float3 weighted_position = largest(by_foam) * (ray.origin + crossing.foam_t * ray.dir);
        float total_weight = largest(by_foam);
        if (depth.w > 0) {
            weighted_position += largest(by_liquid) * (ray.origin + t * jitter / (1 + 0.4f * depth.w) * ray.dir);
            total_weight += largest(by_liquid);
        }
        ray.weight *= (1 - crossing.foam) * transmittance(depth.xyz + depth.w);
        if (t < T_MAX) ray.width += t * ray.spread;
        if (crosses && !crossing.on_box) {
            float foam_per_voxel = voxel_at(world, place_of(world->params.fine, p)).y;
            float foam = foam_per_voxel * world->params.spacing / world->params.fine.origin.w;
            float holes = 0.45f;
            if (ray.depth == 0 || (ray.depth == 1 && largest(ray.weight) > 0.3f)) {
                float3 velocity = flow_at(world->params.grid, world->flow, p).xyz;
                shading_normal = ripple_normal(world, p, shading_normal, velocity, ray.width);
                if (foam > 0.02f) holes = 0;
#pragma unroll 1
                for (int layer = 0; layer < 2 && foam > 0.02f; layer++) {
                    float4 at = advected_layer(world, p, velocity, layer);
                    holes += at.w * at.w * foam_pattern(at.xyz, ray.width * DETAIL / world->params.scale);
                }
            }
            float between_holes = ease(-0.1f, 0.5f, 1.6f * foam - holes);
            float cover = between_holes * (1 - native_exp(-2.2f * foam)) * ease(0.02f, 0.1f, foam);
            scattered += cover * ray.weight * (1.05f - 0.25f * holes);
            weighted_position += cover * largest(ray.weight) * p;
            total_weight += cover * largest(ray.weight);
            ray.weight *= 1 - cover;
        }
        if (total_weight > 0.025f) {
            light += scattered * scattered_light(world, shadow_depths, caustics, weighted_position / total_weight);
        } else {
            light += scattered * (0.7f * world->skylight + 0.5f * world->sunlight);
        }

        // The ray splits into a transmitted and a reflected one, either of which may have no weight.
        Ray through = ray, mirror = ray;
        through.weight = mirror.weight = 0;
        float glass = crosses ? 1 : hit.body >= 0 ? world->bodies.list[hit.body].glass : 0;
        if (t >= T_MAX) {
            float3 sky = sky_radiance(world->sky, to_world(world, ray.dir), ray.spread);
            float3 beyond = sky + sun_disc(world, ray.dir, ray.spread);
            bool is_white = world->params.environment == WHITE;
            light += ray.weight * (is_white ? (float3)(ray.depth == 0 ? 1.0f : 0.85f) : beyond);
        } else if (glass < 1) {
            int rays = ray.depth == 0 && largest(ray.weight) > 0.25f ? shadow_rays : largest(ray.weight) > 0.06f;
            light += ray.weight * (1 - glass) * shade_solid(
                world, shadow_depths, caustics, &ray, hit.body, p, face_normal, shading_normal, seed, rays, &mirror);
        }
        if (glass > 0) {
            shading_normal = face_forward(shading_normal, ray.dir);
            float ratio = ray.medium == LIQUID ? WATER_INDEX : 1 / WATER_INDEX;
            float3 tint = 1;
            through.medium = ray.medium == LIQUID ? AIR : LIQUID;
            if (!crosses) {
                through.medium = ray.medium != GLASS ? GLASS : is_in_liquid(world, p) ? LIQUID : AIR;
                float outside = ray.medium == LIQUID || through.medium == LIQUID ? WATER_INDEX : 1;
                ratio = ray.medium == GLASS ? GLASS_INDEX / outside : outside / GLASS_INDEX;
                tint = glass * native_sqrt(world->bodies.list[hit.body].color.xyz);
            }
            float reflected = fresnel_refract(ray.dir, shading_normal, ratio, &through.dir);
            float gap = crosses && !crossing.on_box ? 0.03f * world->params.fine.origin.w : ray_offset(world);
            through.origin = p - gap * face_normal;
            mirror.origin = p + gap * face_normal;
            mirror.dir = reflection(ray.dir, shading_normal);
            if (!crosses && (flags & THIN)) {
                // Both faces of a thin shell reflect, and it does not refract. A marker is visible by its rim.
                float rim = pown(1 - fabs(dot(ray.dir, shading_normal)), 3);
                reflected = flags & NO_OBSTACLE ? 0 : 2 * reflected / (1 + reflected);
                float veil = flags & NO_OBSTACLE ? 0.04f + 0.4f * rim : flags & SELECTED ? 0.1f + rim : 0;
                light += ray.weight * veil
                    * (flags & SELECTED ? SELECTION_COLOR : world->bodies.list[hit.body].color.xyz);
                tint = flags & NO_OBSTACLE ? (float3)(1 - veil) : mix((float3)(glass), tint, 0.25f + 0.75f * rim);
                through.dir = ray.dir;
                through.medium = ray.medium;
                through.depth--;
            } else if (!crossing.on_box || !crosses) {
                // A curved surface spreads the cone.
                through.spread += 0.012f * ray.width / world->params.spacing;
                mirror.spread += 0.02f * ray.width / world->params.spacing;
            }
            through.weight = ray.weight * tint * (1 - reflected);
            // Reflections in air are boosted: a display has less range than the sky, so they would be lost otherwise.
            float boosted = ray.medium == AIR ? reflected * (1 + 0.8f * (1 - reflected)) : reflected;
            mirror.weight = ray.weight * glass * boosted;
        }
        through.depth++;
        mirror.depth++;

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
            } else {
                float path_length = 0.1f * world->params.scale;
                float3 dimmed =
                    next.medium == LIQUID ? 0.7f * transmittance(optical_depth(world, p, 0, path_length, 0).xyz) : 1;
                float3 sky = sky_radiance(world->sky, to_world(world, next.dir), next.spread + 0.05f);
                light += next.weight * dimmed * sky;
            }
        }
        if (count == 0) break;
        ray = stack[--count];
    }
    return light;
}

// The ray through a point of the picture, in pixels from its bottom left, and through a point of the lens.
INLINE Ray camera_ray(const World* world, Lens lens, float2 pixel, float2 on_lens)
{
    float2 at = 2 * pixel / convert_float2(lens.size.xy) - 1 - (float2)(lens.back.w, 0);
    float3 across = at.x * lens.right.w * lens.right.xyz + at.y * lens.up.w * lens.up.xyz;
    float3 focus = lens.eye.xyz + lens.eye.w * (across - lens.back.xyz);
    float3 origin = lens.eye.xyz + on_lens.x * lens.right.xyz + on_lens.y * lens.up.xyz;
    float spread = 2 * lens.up.w / lens.size.y, width = 0;
    if (lens.size.z) {
        origin = lens.eye.xyz + lens.eye.w * across;
        width = spread * lens.eye.w;
        spread = 0;
    }
    float3 dir = direction(focus - origin);
    int medium = is_in_liquid(world, origin) ? LIQUID : AIR;
    return (Ray){origin, dir, (float3)(1), width, spread, medium, 0};
}

// Accumulates `samples` more samples in `sums`, which holds `first` already. The first call also clears `bubble_sums`.
kernel void trace_picture(
    WORLD, SUNLIGHT, Lens lens, int4 band, uint first, uint samples, int max_rays, int shadow_rays, float aperture,
    global float4* sums, global float4* first_hits, global int4* bubble_sums)
{
    World whole = GATHER_WORLD, *world = &whole;
    int2 pixel = tiled_pixel(lens.size.x, band);
    if (any(pixel >= lens.size.xy)) return;
    int i = pixel.x + lens.size.x * pixel.y;
    float4 sum = first > 0 ? sums[i] : 0;
    for (uint sample = first; sample < first + samples; sample++) {
        // Every pixel has the same jitter, so that edges are even. The filter is a little wider than a pixel.
        float2 offset = sample_square(0, sample, 1) + 0.5f;
        offset = (offset - floor(offset) - 0.5f) * 1.15f;
        float2 in_picture = convert_float2(pixel) + 0.5f + offset;
        float2 on_lens = aperture * sample_disc(sample_square(pixel, sample, 6));
        Ray ray = camera_ray(world, lens, in_picture, on_lens);
        float4 front;
        float3 light = trace(world, shadow_depths, caustics, ray, (Seed){pixel, sample}, max_rays, shadow_rays, &front);
        light = fmax(light, 0.0f);
        sum.xyz += light * fmin(FIREFLY_CLAMP / fmax(largest(light), 1e-6f), 1.0f);
        front.w *= -dot(ray.dir, lens.back.xyz);
        first_hits[i] = front;
        if (sample == 0) sum.w = front.w;
    }
    sums[i] = sum;
    if (first == 0) bubble_sums[i] = 0;
}

// For each pixel: where its ray meets the liquid, the normal there, and where it meets an opaque
// solid, with that solid's index in w. A w of −1 is a miss.
kernel void probe_pixels(WORLD, Lens lens, uint count, global const float2* pixels, global float4* found)
{
    World whole = GATHER_WORLD, *world = &whole;
    uint i = get_global_id(0);
    if (i >= count) return;
    Ray ray = camera_ray(world, lens, pixels[i], 0);
    Hit hit = intersect_bodies(&world->bodies, ray.origin, ray.dir, T_MAX, THIN | SCENERY);
    Crossing crossing = intersect_liquid(world, ray.origin, ray.dir, ray.medium == LIQUID, hit.t, 1);
    float3 p = ray.origin + fmin(crossing.t, 1e3f * params.scale) * ray.dir;
    found[3 * i] = (float4)(p, crossing.t < hit.t ? 0 : -1);
    found[3 * i + 1] = (float4)(liquid_normal(world, p, crossing.on_box), 0);
    found[3 * i + 2] = (float4)(ray.origin + hit.t * ray.dir, hit.body);
}
