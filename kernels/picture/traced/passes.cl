// What a pixel's ray meets first, with no shading: for the pointer, and for the passes of an EXR file.
// Reads the world, and writes the kernels' last arguments.

#include "picture/traced/lens.cl"
#include "picture/traced/liquid.cl"
#include "picture/traced/sampling.cl"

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

// The nearest surface, and the object that each of MASK_SAMPLES rays within the pixel meets.
kernel void trace_passes(WORLD, Lens lens, int4 band, global FirstSurface* surfaces)
{
    World whole = GATHER_WORLD, *world = &whole;
    int2 pixel = tiled_pixel(lens.size.x, band);
    if (any(pixel >= lens.size.xy)) return;
    global FirstSurface* surface = surfaces + pixel.x + lens.size.x * pixel.y;
    for (int sample = 0; sample < MASK_SAMPLES; sample++) {
        Ray ray = camera_ray(world, lens, convert_float2(pixel) + pixel_jitter(sample), 0);
        Hit hit = intersect_solids(world, ray.origin, ray.dir, MARKER);
        Crossing crossing = intersect_liquid(world, ray.origin, ray.dir, ray.medium == LIQUID, hit.t, 1);
        int object = crossing.t < hit.t ? LIQUID_OBJECT
            : hit.body == GROUND ? GROUND_OBJECT
            : hit.body < 0 ? NO_OBJECT : hit.body;
        ((global ushort*)&surface->objects)[sample] = object;
        if (sample > 0) continue;

        float3 p = ray.origin + fmin(fmin(crossing.t, hit.t), 1e4f * params.scale) * ray.dir, normal = world_up(world);
        float3 face_normal = normal;
        if (object == LIQUID_OBJECT) face_normal = normal = liquid_normal(world, p, crossing.on_box);
        else if (hit.body >= 0) face_normal = normal_at(&world->bodies, hit, ray.origin, ray.dir, &normal);
        surface->position = (float4)(p, 0);
        surface->normal = (float4)(dot(face_normal, ray.dir) > 0 ? -normal : normal, 0);
        surface->velocity = object == LIQUID_OBJECT
            ? flow_at(params.grid, flow, p - 0.5f * params.spacing * normal) : 0;
    }
}
