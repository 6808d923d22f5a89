// The picture: a tree of rays for each pixel (Whitted 1980). The first
// sample makes no random choice that would show as noise. Later ones do, and are averaged.
// Loops stay rolled in all that it includes: the kernel is then quicker to build, and to run.

#include "trace/shading.cl"

#define WAITING_RAYS 4
#define BRIGHTEST 24.0f     // of one sample, or a glint would take thousands to average out

// The sun's disc, spread over the ray's cone.
INLINE float3 sun_disc(const World* world, float3 heading, float spread)
{
    float3 apart = heading - world->is.sun.xyz;
    float square = world->is.sun.w * world->is.sun.w + spread * spread;
    return world->sunlight * native_exp(-dot(apart, apart) / square) / square;
}

// The light along a ray. `front` gets the normal of what it meets first, if that is liquid, and in w how far off it is.
INLINE float3 trace(const World* world, SUNLIGHT, Ray ray, Dice dice, int most_rays, int shadow_rays, float4* front)
{
    Ray waiting[WAITING_RAYS];
    int count = 0;
    float3 light = 0;
    float start = dot(ray.origin, ray.heading), jitter = dice.sample > 0 ? even_pair(dice.pixel, dice.sample, 5).x : 0.5f;

    for (int traced = 0;; traced++) {
        Hit hit = meet_solids(world, ray.origin, ray.heading, 0);
        Crossing crossing = {NOWHERE, false, 0, 0};
        if (ray.medium != GLASS) crossing = meet_liquid(world, ray.origin, ray.heading, ray.medium == LIQUID, hit.t, 1 + 0.3f * ray.depth);
        float3 smooth = world_up(world), flat = hit.body >= 0 ? normal_at(&world->bodies, hit, ray.origin, ray.heading, &smooth) : smooth;
        if (dot(flat, ray.heading) > 0) flat = -flat, smooth = -smooth;
        int flags = hit.body >= 0 ? world->bodies.list[hit.body].flags : 0;
        bool crosses = crossing.t < hit.t;
        if (crosses) {
            float3 normal = liquid_normal(world, ray.origin + crossing.t * ray.heading, crossing.on_box);
            crosses = ray.medium != LIQUID || (flags & THIN) || !touches(world, hit.t - crossing.t, ray.heading, normal, flat);
            if (crosses) flat = smooth = ray.medium == LIQUID ? -normal : normal;
        }
        float t = crosses ? crossing.t : hit.t;
        float3 p = ray.origin + t * ray.heading;
        if (ray.depth == 0) *front = (float4)(crosses ? flat : (float3)(0), t < NOWHERE ? dot(p, ray.heading) - start : NOWHERE);
        if (ray.medium == AIR && ray.depth < (dice.sample > 0 ? 4 : 1) && world->is.panes) light += pass_panes(world, &ray, t);

        // What the way there scatters and absorbs, and the foam at its end.
        float4 depth = ray.medium == LIQUID && t < NOWHERE ? optical_depth(world, ray.origin, ray.heading, t, jitter) : 0;
        float3 glowing = ray.weight * (1 - passed(depth.xyz + depth.w)) * depth.w / (depth.xyz + depth.w + 1e-6f);
        float3 foaming = crossing.foam > 0 ? ray.weight * crossing.foam * passed(depth.xyz * crossing.foam_t / t) : 0;
        float3 scattered = foaming + (1 - crossing.foam) * glowing;
        float3 where = largest(foaming) * (ray.origin + crossing.foam_t * ray.heading);
        float total = largest(foaming);
        if (depth.w > 0) {
            where += largest(glowing) * (ray.origin + t * jitter / (1 + 0.4f * depth.w) * ray.heading);
            total += largest(glowing);
        }
        ray.weight *= (1 - crossing.foam) * passed(depth.xyz + depth.w);
        if (t < NOWHERE) ray.width += t * ray.spread;
        if (crosses && !crossing.on_box) {
            float foam = voxel_at(world, place_of(world->is.fine, p)).y * world->is.spacing / world->is.fine.origin.w;
            float holes = 0.45f;
            if (ray.depth == 0 || (ray.depth == 1 && largest(ray.weight) > 0.3f)) {
                float3 velocity = flow_at(world->is.grid, world->flow, p).xyz;
                smooth = rippled(world, p, smooth, velocity, ray.width);
                if (foam > 0.02f) holes = 0;
#pragma unroll 1
                for (int layer = 0; layer < 2 && foam > 0.02f; layer++) {
                    float4 at = carried(world, p, velocity, layer);
                    holes += at.w * at.w * lace(at.xyz, ray.width * DETAIL / world->is.scale);
                }
            }
            float cover = ease(-0.1f, 0.5f, 1.6f * foam - holes) * (1 - native_exp(-2.2f * foam)) * ease(0.02f, 0.1f, foam);
            scattered += cover * ray.weight * (1.05f - 0.25f * holes);
            where += cover * largest(ray.weight) * p;
            total += cover * largest(ray.weight);
            ray.weight *= 1 - cover;
        }
        if (total > 0.025f) light += scattered * scattered_light(world, shade_depths, caustics, where / total);
        else light += scattered * (0.7f * world->skylight + 0.5f * world->sunlight);

        // It goes on as up to two rays.
        Ray through = ray, mirror = ray;
        through.weight = mirror.weight = 0;
        float glass = crosses ? 1 : hit.body >= 0 ? world->bodies.list[hit.body].glass : 0;
        if (t >= NOWHERE) {
            float3 beyond = sky_light(world->sky, to_world(world, ray.heading), ray.spread) + sun_disc(world, ray.heading, ray.spread);
            light += ray.weight * (world->is.environment == WHITE ? (float3)(ray.depth == 0 ? 1.0f : 0.85f) : beyond);
        } else if (glass < 1) {
            int rays = ray.depth == 0 && largest(ray.weight) > 0.25f ? shadow_rays : largest(ray.weight) > 0.06f;
            light += ray.weight * (1 - glass) * shade_solid(world, shade_depths, caustics, &ray, hit.body, p, flat, smooth, dice, rays, &mirror);
        }
        if (glass > 0) {
            smooth = facing(smooth, ray.heading);
            float ratio = ray.medium == LIQUID ? WATER_INDEX : 1 / WATER_INDEX;
            float3 tint = 1;
            through.medium = ray.medium == LIQUID ? AIR : LIQUID;
            if (!crosses) {
                through.medium = ray.medium != GLASS ? GLASS : is_in_liquid(world, p) ? LIQUID : AIR;
                float outside = ray.medium == LIQUID || through.medium == LIQUID ? WATER_INDEX : 1;
                ratio = ray.medium == GLASS ? GLASS_INDEX / outside : outside / GLASS_INDEX;
                tint = glass * native_sqrt(world->bodies.list[hit.body].color.xyz);
            }
            float reflected = refraction(ray.heading, smooth, ratio, &through.heading);
            float gap = crosses && !crossing.on_box ? 0.03f * world->is.fine.origin.w : lift(world);
            through.origin = p - gap * flat;
            mirror.origin = p + gap * flat;
            mirror.heading = mirrored(ray.heading, smooth);
            if (!crosses && (flags & THIN)) {
                // A shell has two faces that mirror, and bends nothing. A marker shows by its rim.
                float rim = pown(1 - fabs(dot(ray.heading, smooth)), 3);
                reflected = flags & NO_OBSTACLE ? 0 : 2 * reflected / (1 + reflected);
                float veil = flags & NO_OBSTACLE ? 0.04f + 0.4f * rim : flags & SELECTED ? 0.1f + rim : 0;
                light += ray.weight * veil * (flags & SELECTED ? (float3)(1.0f, 0.5f, 0.1f) : world->bodies.list[hit.body].color.xyz);
                tint = flags & NO_OBSTACLE ? (float3)(1 - veil) : mix((float3)(glass), tint, 0.25f + 0.75f * rim);
                through.heading = ray.heading;
                through.medium = ray.medium;
                through.depth--;
            } else if (!crossing.on_box || !crosses) {
                // A curved surface spreads the cone.
                through.spread += 0.012f * ray.width / world->is.spacing;
                mirror.spread += 0.02f * ray.width / world->is.spacing;
            }
            through.weight = ray.weight * tint * (1 - reflected);
            // A screen has less range than the sky, whose reflection would otherwise be lost against the floor.
            mirror.weight = ray.weight * glass * (ray.medium == AIR ? reflected * (1 + 0.8f * (1 - reflected)) : reflected);
        }
        through.depth++;
        mirror.depth++;

        // The stronger goes first. One that is too faint, or comes too late, sees only the surroundings.
        bool mirror_first = largest(mirror.weight) > largest(through.weight);
#pragma unroll 1
        for (int i = 0; i < 2; i++) {
            Ray next = (i == 0) == mirror_first ? through : mirror;
            float strength = largest(next.weight);
            if (!(strength > 0)) continue;
            bool is_worth = strength > (next.depth < 2 ? 0.004f : 0.5f / most_rays);
            if (is_worth && count < WAITING_RAYS - 1 + i && traced + count + 2 - i < most_rays) {
                waiting[count++] = next;
            } else {
                float3 dimmed = next.medium == LIQUID ? 0.7f * passed(optical_depth(world, p, 0, 0.1f * world->is.scale, 0).xyz) : 1;
                light += next.weight * dimmed * sky_light(world->sky, to_world(world, next.heading), next.spread + 0.05f);
            }
        }
        if (count == 0) break;
        ray = waiting[--count];
    }
    return light;
}

// Through a point of the picture, in pixels from its bottom left, and a point of the lens.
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
    return (Ray){origin, direction(focus - origin), (float3)(1), width, spread, is_in_liquid(world, origin) ? LIQUID : AIR, 0};
}

// Adds `samples` to the `first` that `sums` holds. The first of all clears the specks.
kernel void trace_picture(
    WORLD, SUNLIGHT, Lens lens, uint first, uint samples, int most_rays, int shadow_rays, float aperture,
    global float4* sums, global float4* fronts, global int4* specks)
{
    World whole = GATHER_WORLD, *world = &whole;
    int2 pixel = tiled(lens.size.x);
    if (any(pixel >= lens.size.xy)) return;
    int i = pixel.x + lens.size.x * pixel.y;
    float4 sum = first > 0 ? sums[i] : 0;
    for (uint sample = first; sample < first + samples; sample++) {
        // The same for every pixel, so that edges are even. Later ones reach a little into the neighbours.
        float2 offset = even_pair(0, sample, 1) + 0.5f;
        offset = (offset - floor(offset) - 0.5f) * 1.15f;
        Ray ray = camera_ray(world, lens, convert_float2(pixel) + 0.5f + offset, aperture * on_disc(even_pair(pixel, sample, 6)));
        float4 front;
        float3 light = fmax(trace(world, shade_depths, caustics, ray, (Dice){pixel, sample}, most_rays, shadow_rays, &front), 0.0f);
        sum.xyz += light * fmin(BRIGHTEST / fmax(largest(light), 1e-6f), 1.0f);
        front.w *= -dot(ray.heading, lens.back.xyz);
        fronts[i] = front;
        if (sample == 0) sum.w = front.w;
    }
    sums[i] = sum;
    if (first == 0) specks[i] = 0;
}

// For each pixel: where its ray meets the liquid, the normal there, and where it meets an opaque
// solid, with that solid's index in w. A w of −1 is a miss.
kernel void probe_pixels(WORLD, Lens lens, uint count, global const float2* pixels, global float4* found)
{
    World whole = GATHER_WORLD, *world = &whole;
    uint i = get_global_id(0);
    if (i >= count) return;
    Ray ray = camera_ray(world, lens, pixels[i], 0);
    Hit hit = meet_bodies(&world->bodies, ray.origin, ray.heading, NOWHERE, THIN | SCENERY);
    Crossing crossing = meet_liquid(world, ray.origin, ray.heading, ray.medium == LIQUID, hit.t, 1);
    float3 p = ray.origin + fmin(crossing.t, 1e3f * setting.scale) * ray.heading;
    found[3 * i] = (float4)(p, crossing.t < hit.t ? 0 : -1);
    found[3 * i + 1] = (float4)(liquid_normal(world, p, crossing.on_box), 0);
    found[3 * i + 2] = (float4)(ray.origin + hit.t * ray.heading, hit.body);
}
