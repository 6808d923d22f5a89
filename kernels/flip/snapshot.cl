// What snapshots and exports need from the grid: each particle's density, exposure to the air and vorticity.
//
// Reads `samples` and the particles. Writes through particles/snapshot.cl, or to `densities`.

#include "flip/samples.cl"
#include "particles/snapshot.cl"
#include "solids/tank.cl"

// The gradient of one component of the velocity.
INLINE float3 gradient_of(const World* world, SAMPLES, int a, float3 point) {
    float3 place = lattice_place(world, a, point);
    float3 gradient = 0.0f;
    int3 node = convert_int3(place);
    global const float4* at = first_sample(SAME_SAMPLES, a, node);
    FOR_AXES(b) {
        if (b == a) continue;
        float3 t = place - convert_float3(node);
        float2 low = interpolate(at, with(t, b, 0.0f)).xy, high = interpolate(at, with(t, b, 1.0f)).xy;
        if (fmin(low.y, high.y) > 0.01f) gradient = with(gradient, b, (high.x / high.y - low.x / low.y) / CELL);
    }
    return gradient;
}

kernel void describe_particles(const World world, SAMPLES, SNAPSHOT, global const float4* restrict materials,
                               uint with_vorticity) {
    uint i = get_global_id(0);
    if (i >= count) return;
    float3 here = old_position[i].xyz;
    float3 side, gaps = tank_gaps(&world, here, &side);
    float3 curl = 0.0f;
    if (with_vorticity) FOR_AXES(a) curl += cross(gradient_of(&world, SAME_SAMPLES, a, here), axis(a));
    float4 centre = sample(&world, SAME_SAMPLES, CENTRES, here);
    // The outermost layer has a fill of under 0.7, and the next of more.
    float exposure = fmax(clamp((0.72f - centre.z) * 8.0f, 0.0f, 0.5f), 1.0f - 1.5f * centre.z);
    if (any(gaps < 1.0f)) exposure = fmax(exposure, 0.5f);
    store_snapshot(SAME_SNAPSHOT, i, &world, materials, 1.0f + centre.w, exposure, norm(curl));
}

kernel void sample_densities(const World world, SAMPLES, uint count, global const float4* restrict position,
                             global float* restrict densities) {
    uint i = get_global_id(0);
    if (i < count) densities[i] = 1.0f + sample(&world, SAME_SAMPLES, CENTRES, position[i].xyz).w;
}
