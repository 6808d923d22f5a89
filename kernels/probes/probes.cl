// Measurements of the whole fluid. Each reads the particles' positions and velocities, and adds to a few `sums` or
// to `bins`, which are all that the host reads.

#include "common/materials.cl"
#include "common/sums.cl"
#include "particles/moment.cl"
#include "probes/column.cl"

// What every probe is given first.
#define FLUID \
    const World world, uint count, Moment moment, global const float4* old_position, global const float4* position, \
    global const float4* old_velocity, global const float4* velocity, global Sum* sums

#define IS_PARTICLE(i) ((i) < count && !is_gone(position[i]))
#define VELOCITY(i) velocity_at_moment(moment, old_velocity[i].xyz, velocity[i].xyz)

// Kinetic and potential energy, the latter from the tank's origin. `scale` keeps the sums in range.
kernel void sum_energy(FLUID, global const float4* materials, float scale) {
    local float kinetic[GROUP], potential[GROUP];
    uint i = get_global_id(0);
    float2 energy = 0.0f;
    if (IS_PARTICLE(i)) {
        float3 v = VELOCITY(i);
        float scaled_mass = scale * MASS(material_of(materials, position[i]));
        energy = scaled_mass * (float2)(0.5f * dot(v, v), -dot(world.gravity.xyz, position[i].xyz));
    }
    add_group_to_sum(sums, kinetic, energy.x);
    add_group_to_sum(sums + 1, potential, energy.y);
}

// A tent two spacings wide on each side. Over any lattice it sums to 1 along each axis.
INLINE float3 tent(float3 offset) {
    return fmax(0.5f - 0.25f * fabs(offset), 0.0f);
}

// The fluid's volume per area of floor around a point: the wetted length of a wire gauge.
kernel void sum_column(FLUID, OBSTACLES, float4 point) {
    uint i = get_global_id(0);
    if (IS_PARTICLE(i)) add_to_sum(sums, weight_on_wire(&world, solids, fields, point.xyz, position[i].xyz));
}

// The same for each layer of one spacing. Each of the `layers` that is at a solid also gets SOLID_BIN.
kernel void bin_column(FLUID, OBSTACLES, float4 point, uint layers, global uint* bins) {
    uint i = get_global_id(0);
    if (i < layers && is_in_any(solids, fields, (float3)(point.x, i + 0.5f, point.z), 1.0f)) {
        atomic_add(bins + i, SOLID_BIN);
    }
    if (!IS_PARTICLE(i)) return;
    float weight = BIN_UNITS * weight_on_wire(&world, solids, fields, point.xyz, position[i].xyz);
    float height = clamp(position[i].y - 0.5f, 0.0f, FRONT_BINS - 2.0f);
    float upper = height - floor(height);
    if (weight == 0.0f) return;
    atomic_add(bins + (int)height, (uint)(weight * (1.0f - upper) + 0.5f));
    atomic_add(bins + (int)height + 1, (uint)(weight * upper + 0.5f));
}

// Sums the velocities around a point, weighted by the tent, and the weights.
kernel void sum_velocity(FLUID, float4 point) {
    uint i = get_global_id(0);
    if (!IS_PARTICLE(i)) return;
    float3 weights = tent(point.xyz - image_near(world.period, position[i].xyz, point.xyz));
    float4 terms = weights.x * weights.y * weights.z * (float4)(VELOCITY(i), 1.0f);
    add_to_sum(sums, terms.x);
    add_to_sum(sums + 1, terms.y);
    add_to_sum(sums + 2, terms.z);
    add_to_sum(sums + 3, terms.w);
}

// The same for the temperature and the salinity.
kernel void sum_heat(FLUID, global const float4* heat, float4 point) {
    uint i = get_global_id(0);
    if (!IS_PARTICLE(i)) return;
    float3 weights = tent(point.xyz - image_near(world.period, position[i].xyz, point.xyz));
    float3 terms = weights.x * weights.y * weights.z * (float3)(heat[i].xy, 1.0f);
    add_to_sum(sums, terms.x);
    add_to_sum(sums + 1, terms.y);
    add_to_sum(sums + 2, terms.z);
}

// The mean of that tent over a stretch, from its integral. Over a short one that would be all rounding.
INLINE float mean_tent(float from, float to) {
    float2 ends = clamp((float2)(from, to), -2.0f, 2.0f);
    float2 integral = ends * (0.5f - 0.125f * fabs(ends));
    return fabs(to - from) < 0.01f ? tent((float3)(0.5f * (from + to))).x : (integral.y - integral.x) / (to - from);
}

// The volume per second that passed a plane in the last step. The plane is where
// dot(position, plane.xyz) + plane.w is zero. Those that have just left the scene count too.
kernel void sum_discharge(FLUID, float4 plane) {
    uint i = get_global_id(0);
    if (i >= count || is_gone(old_position[i])) return;
    float3 way = image_near(world.period, position[i].xyz, old_position[i].xyz) - old_position[i].xyz;
    float3 start = image_near(world.period, old_position[i].xyz, -plane.w * plane.xyz - 0.5f * way);
    float from = dot(start, plane.xyz) + plane.w;
    float to = from + dot(way, plane.xyz);
    float weight = mean_tent(from, to);
    float normal_speed = moment.span > 0.0f ? (to - from) / moment.span : dot(velocity[i].xyz, plane.xyz);
    add_to_sum(sums, weight * normal_speed);
}

// Three sums: the weights, the weighted pressures carried to the point along the hydrostatic gradient, and the
// weighted pressures as they are. They count from the air's pressure there, which is in the point's w.
kernel void sum_pressure(FLUID, global const float4* materials, float4 point) {
    uint i = get_global_id(0);
    if (!IS_PARTICLE(i)) return;
    float3 offset = point.xyz - image_near(world.period, position[i].xyz, point.xyz);
    float3 weights = tent(offset);
    float weight = weights.x * weights.y * weights.z;
    if (weight == 0.0f) return;
    bool has_pressure = velocity[i].w != 0.0f;
    float head = has_pressure ? MASS(material_of(materials, position[i])) * dot(world.gravity.xyz, offset) : 0.0f;
    add_to_sum(sums, weight);
    add_to_sum(sums + 1, weight * (velocity[i].w - point.w + head));
    add_to_sum(sums + 2, weight * (velocity[i].w - point.w));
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
