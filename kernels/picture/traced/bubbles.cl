// Splats single bubbles after tracing. Reads the diffuse particles and each pixel's first hit, and writes
// `bubble_sums`, which resolve.cl composites.

#include "picture/traced/lens.cl"
#include "picture/traced/lighting.cl"

// Bubbles and flecks of foam are finer than a voxel. Each is added where it is seen through the
// surface in front of it, taken as flat. `first_hits` has that surface's normal and depth for each pixel.
kernel void add_bubbles(
    WORLD, SUNLIGHT, Lens lens, float shift, float size, uint samples, global const uint* alive,
    global const float4* diffuse_positions, global const float4* diffuse_velocities, global const float4* first_hits,
    global int4* bubble_sums)
{
    World whole = GATHER_WORLD, *world = &whole;
    uint i = get_global_id(0);
    if (i >= *alive) return;
    float4 bubble = diffuse_positions[i];
    float3 p = bubble.xyz + shift * diffuse_velocities[i].xyz, at = projected(lens, p);
    int pixel = pixel_under(lens, at);
    float opacity = any(p > params.box_max.xyz) ? 0 : 1 - airborne(world, p);
    if (pixel < 0 || opacity == 0) return;

    float4 front = first_hits[pixel];
    float3 ray = lens.size.z ? -lens.back.xyz : direction(p - lens.eye.xyz);
    float3 light = foam_light(world, shadow_depths, caustics, p);
    float under = (at.z - front.w) / -dot(ray, lens.back.xyz);
    float cos_in = -dot(ray, front.xyz);
    if (under > 0.5f * params.spacing) {
        if (cos_in <= 0) return;
        // Refraction makes the bubble appear nearer to the surface.
        float cos_out = native_sqrt(1 - (1 - cos_in * cos_in) / (WATER_INDEX * WATER_INDEX));
        at = projected(lens, p + front.xyz * under * cos_in * (1 - cos_in / (WATER_INDEX * cos_out)));
        pixel = pixel_under(lens, at);
        if (pixel < 0 || all(first_hits[pixel].xyz == 0)) return;
        float foam = 0;
        for (int step = 0; step < 4; step++) {
            float3 on_path = p - (step + 0.5f) / 4 * under * ray;
            foam += voxel_at(world, place_of(params.fine, on_path)).y;
        }
        float4 depth = optical_depth(world, p, -ray, under);
        light *= native_exp(-depth.xyz);
        float log_transmittance = -depth.w - 0.25f * foam * under / params.fine.origin.w - 9 * under / params.scale;
        opacity *= 0.8f * native_exp(log_transmittance);
    }

    float world_radius = size * bubble.w * bubble.w * bubble.w;
    float pixels = world_radius * lens.size.y / (2 * lens.up.w * (lens.size.z ? lens.eye.w : at.z));
    float radius = clamp(pixels, 0.6f, 7.0f);
    opacity *= 0.6f * BUBBLE_UNIT * samples * fmin(pixels * pixels / (radius * radius), 1.0f);
    int2 low = max(convert_int2(at.xy - radius), 0), high = min(convert_int2(at.xy + radius), lens.size.xy - 1);
    for (int y = low.y; y <= high.y; y++) {
        for (int x = low.x; x <= high.x; x++) {
            float2 d = (float2)(x, y) + 0.5f - at.xy;
            float away = native_sqrt(dot(d, d));
            // A bubble is clear in the middle, and brightest at the top of its rim.
            float disc = opacity * saturated(radius + 0.5f - away);
            float cover = disc * mix(1.0f, 0.15f + away * away / (radius * radius), ease(1.0f, 2.5f, radius));
            int4 amount = convert_int4(cover * (float4)(light * (1.25f + 0.6f * d.y / radius), 1) + 0.5f);
            if (amount.w == 0) continue;
            global int* bubble_sum = (global int*)(bubble_sums + x + lens.size.x * y);
            atomic_add(bubble_sum, amount.x);
            atomic_add(bubble_sum + 1, amount.y);
            atomic_add(bubble_sum + 2, amount.z);
            atomic_add(bubble_sum + 3, amount.w);
        }
    }
}
