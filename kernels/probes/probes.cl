// Measurements of the whole fluid. Each adds to a few sums, which are all that the host reads.

#include "common/materials.cl"
#include "common/sums.cl"

// What every probe is given first.
#define FLUID \
    const World world, uint count, global const float4* restrict position, \
    global const float4* restrict velocity, global Sum* sums

#define IS_PARTICLE(i) ((i) < count && !is_gone(position[i]))

// Kinetic and potential energy, the latter from the tank's origin. `scale` keeps the sums in range.
kernel void sum_energy(FLUID, global const float4* materials, float scale) {
    local float kinetic[GROUP], potential[GROUP];
    uint i = get_global_id(0);
    float2 energy = 0.0f;
    if (IS_PARTICLE(i)) {
        float3 v = velocity[i].xyz;
        energy = scale * MASS(material_of(materials, position[i])) * (float2)(0.5f * dot(v, v), -dot(world.gravity.xyz, position[i].xyz));
    }
    add_group_to_sum(sums, kinetic, energy.x);
    add_group_to_sum(sums + 1, potential, energy.y);
}

// A tent two spacings wide on each side. Over any lattice it sums to 1 along each axis.
INLINE float3 tent(float3 offset) {
    return fmax(0.5f - 0.25f * fabs(offset), 0.0f);
}

// The tent, blurred over two more spacings (a quadratic B-spline). Where the flow has drawn the
// lattice out into rows, a tent reads up to 9 % off, and this 2 %.
INLINE float3 bell(float3 offset) {
    float3 outer = fmax(3.0f - fabs(offset), 0.0f), inner = fmax(1.0f - fabs(offset), 0.0f);
    return (outer * outer - 3.0f * inner * inner) / 16.0f;
}

// The fluid's volume per area of floor around a point: the wetted length of a wire gauge.
kernel void sum_column(FLUID, float4 point) {
    uint i = get_global_id(0);
    if (!IS_PARTICLE(i)) return;
    // Particles keep half a spacing from a wall, so a gauge on one would read the gap. It stands a
    // spacing off, and makes up for the layers that the wall takes the place of.
    float3 middle = 0.5f * world.tank_size.xyz, open = 1.0f;
    float3 at = clamp(point.xyz, fmin(world.low_wall.xyz + 1.0f, middle), fmax(world.high_wall.xyz - 1.0f, middle));
    for (float layer = 0.5f; layer < 3.0f; layer++) open -= bell(at - world.low_wall.xyz + layer) + bell(world.high_wall.xyz - at + layer);
    float3 weight = bell(position[i].xyz - at) / open;
    add_to_sum(sums, weight.x * weight.z);
}

// Weights, weighted pressures carried to the point along the hydrostatic gradient, and those as they are.
kernel void sum_pressure(FLUID, global const float4* materials, float4 point) {
    uint i = get_global_id(0);
    if (!IS_PARTICLE(i)) return;
    float3 offset = point.xyz - position[i].xyz, weights = tent(offset);
    float weight = weights.x * weights.y * weights.z;
    if (weight == 0.0f) return;
    float head = velocity[i].w != 0.0f ? MASS(material_of(materials, position[i])) * dot(world.gravity.xyz, offset) : 0.0f;
    add_to_sum(sums, weight);
    add_to_sum(sums + 1, weight * (velocity[i].w + head));
    add_to_sum(sums + 2, weight * velocity[i].w);
}

// A histogram of the particles along a direction: the bin is dot(position, line.xyz) + line.w.
kernel void bin_along(FLUID, float4 line, global uint* bins) {
    uint i = get_global_id(0);
    if (IS_PARTICLE(i)) atomic_inc(bins + clamp((int)(dot(position[i].xyz, line.xyz) + line.w), 0, FRONT_BINS - 1));
}

// The number of bins up to the foremost particle, once `ignored` of them are left out.
kernel void find_front(global const uint* bins, uint ignored, global Sum* sums) {
    if (get_global_id(0) != 0) return;
    int bin = FRONT_BINS;
    for (uint seen = 0; bin > 0 && (seen += bins[bin - 1]) <= ignored;) bin--;
    add_to_sum(sums, bin);
}
