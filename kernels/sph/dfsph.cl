// Divergence-free SPH (Bender and Koschier 2015, 2017), with both solves adding to one pressure.
//
// The divergence solve is one sweep: the last density solve left a rate of compression that is
// already within the tolerance. The density solve is Jacobi's iteration, accelerated with Chebyshev
// polynomials, so that the depth of load that n iterations carry grows as n².
//
// Reads `densities` and the neighbour lists. Iterates on `pressure`, `push` and `motions`, adds to `residuals`,
// and at the end writes `velocity`.

#include "sph/bodies.cl"
#include "sph/pressure.cl"

// More than half of the old pressure makes the solve an integrator, and still water starts to ring.
#define WARM_START 0.5f
#define DIVERGENCE_RELAXATION 0.5f
// A particle thinner than this is at the surface, where closing a gap is no compression.
#define SURFACE_DENSITY 0.97f

// The warm start and the divergence solve. Returns the pressure to apply and the pressure so far, which are equal.
INLINE float2 first_pressure(const World* world, Density own, float old_pressure, float density_rate) {
    bool is_inside = own.value > SURFACE_DENSITY;
    float divergence_pressure = is_inside ? DIVERGENCE_RELAXATION * own.factor * density_rate / world->dt : 0.0f;
    return (float2)(fmax(WARM_START * old_pressure + divergence_pressure, 0.0f));
}

INLINE float mean_residual(global const Status* status, Sum residual) {
    return value_of(residual) / max(status->count, 1u);
}

// An iteration that is skipped leaves its residual at zero, so all later ones are skipped too.
INLINE bool has_converged(global const Status* status, global const Sum* residuals, Iteration iteration) {
    return iteration.may_stop && mean_residual(status, residuals[iteration.number - 1]) <= iteration.tolerance;
}

// Fetching neighbours is what an iteration costs, so the prediction reads one float4 of each: the
// velocity, with the position in w. A position modulo 4 spacings is enough to tell an offset of
// under 2, and 11, 11 and 10 bits of it give the divergence to a fraction of a percent.
INLINE float4 pack_motion(float3 position, float3 velocity) {
    uint3 fixed = as_uint3(convert_int3(position * (float3)(512.0f, 512.0f, 256.0f)));
    return (float4)(velocity, as_float(fixed.x << 21 | (fixed.y & 0x7ff) << 10 | (fixed.z & 0x3ff)));
}

// With a coordinate in the top bits, subtraction wraps to the offset. The coordinates below it are
// not masked off, as they only add to the rounding. The result is in PACKED_UNITs.
#define PACKED_UNIT 0x1p-30f
INLINE lanes3 packed_offsets(float from, lanes to) {
    lane_uints difference = as_lane_uints(to) - as_uint(from);
    return (lanes3){ signed_lanes(difference), signed_lanes(difference << 11), signed_lanes(difference << 22) };
}

// The iterations keep a velocity in `motions` and its pressure apart, and so fetch neither twice.
kernel void begin_iterations(global const Status* status, global const float4* position, global const float4* velocity,
                             global float4* push, global float4* motions, global float* pressure,
                             global Sum* residuals) {
    uint i = get_global_id(0);
    if (i < status->count) {
        push[i] = (float4)(position[i].xyz, 0.0f);
        motions[i] = pack_motion(position[i].xyz, velocity[i].xyz);
        pressure[i] = velocity[i].w;
    }
    for (; i < MOST_ITERATIONS; i += get_global_size(0)) residuals[i] = (Sum){ 0, 0 };
}

#define CORRECTION \
    Iteration iteration, global const float4* restrict motions, global const Density* restrict densities, \
    global float* restrict pressure, global float4* restrict push

// Sets the change of pressure that undoes a particle's predicted compression. Returns the
// compression that the step would leave without it, with credit for a recovery that will go on.
INLINE float relax_pressure(NEIGHBOURHOOD, WALLS, CORRECTION, uint i) {
    float4 motion = motions[i], last_push = push[i];
    float3 here = last_push.xyz;
    Density own = densities[i];
    float last_pressure = pressure[i];
    lanes divergences = 0.0f;
    FOR_NEIGHBOURS(j, i) {
        lanes4 other = gather(motions, j);
        lanes3 offset = packed_offsets(motion.w, other.w);
        lanes weight = weight_at(SUPPORT * SUPPORT - PACKED_UNIT * PACKED_UNIT * dots(offset, offset));
        divergences += weight * dots(minus(other.xyz, motion.xyz), offset);
    }
    float4 wall = wall_terms(&world, stored_wall, i, here);
    float wall_rate = dot(motion.xyz, wall.xyz) - wall.w;
#if BODIES
    wall_rate -= body_recession(solids, impulses, stored_body[i], here);
#endif
    float error = own.value - 1.0f;
    float growth = world.dt * wall_rate - (world.dt * PACKED_UNIT) * total(divergences);
    float source = iteration.recovery * error + growth;
    float change = iteration.gain * own.factor * source + iteration.momentum * last_push.w;
    // Water doesn't pull: the pressure stays at zero or above.
    change = larger(change, -last_pressure);
    push[i] = (float4)(here, change);
    pressure[i] = last_pressure + change;
    return larger(error + (growth < 0.0f ? growth / iteration.recovery : growth), 0.0f);
}

#define RELAX_PRESSURE(i) \
    relax_pressure(SAME_NEIGHBOURHOOD, SAME_WALLS, iteration, motions, densities, pressure, push, i)

kernel void correct_pressure(NEIGHBOURHOOD, WALLS, CORRECTION) {
    if (get_global_id(0) < status->count) RELAX_PRESSURE(get_global_id(0));
}

// The same with the residual, for the iterations that may be the last. It is a kernel of its own, since the sum
// is worth saving in the others, and a barrier under a condition hangs PoCL.
kernel void correct_and_measure(NEIGHBOURHOOD, WALLS, CORRECTION, global Sum* residuals) {
    local float terms[GROUP];
    uint i = get_global_id(0);
    bool is_needed = i < status->count && !has_converged(status, residuals, iteration);
    add_group_to_sum(residuals + iteration.number, terms, is_needed ? RELAX_PRESSURE(i) : 0.0f);
}

kernel void apply_pressure(NEIGHBOURHOOD, WALLS, Iteration iteration, global const float4* restrict push,
                           global const Sum* restrict residuals, global const float* restrict pressure,
                           global float4* restrict motions, global float4* restrict velocity) {
    uint i = get_global_id(0);
    if (i >= status->count || has_converged(status, residuals, iteration)) return;
    if (i == 0) {
        status->iterations = iteration.number + 1;
        status->residual = mean_residual(status, residuals[iteration.number]);
    }
    float4 own = push[i], motion = motions[i];
    lanes3 forces = ZERO_LANES3;
    FOR_NEIGHBOURS(j, i) {
        lanes4 other = gather(push, j);
        Pairs pairs = evaluate_kernel(own.xyz, other.xyz);
        forces = plus_scaled(forces, (own.w + other.w) * pairs.weight, pairs.offset);
    }
    float mass = MIXTURE ? MASS(material_of(materials, position[i])) : world.lightest_mass;
    motion.xyz += pressure_kick(&world, SAME_WALLS, i, own, total3(forces), mass);
    motions[i] = motion;
    if (iteration.may_be_last) velocity[i] = (float4)(motion.xyz, pressure[i]);
}
