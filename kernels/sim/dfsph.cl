// Divergence-free SPH (Bender and Koschier 2015, 2017), with both solves adding to one pressure.
//
// The divergence solve is one sweep: the last density solve left a rate of compression that is
// already within the tolerance. The density solve is Jacobi's iteration, accelerated with Chebyshev
// polynomials, so that n iterations carry a load as deep as n² plain ones.

// More than half of the old pressure makes the solve an integrator, and still water starts to ring.
#define WARM_START 0.5f
#define DIVERGENCE_RELAXATION 0.5f
// A particle thinner than this is at the surface, where closing a gap is no compression.
#define SURFACE_DENSITY 0.97f

// The pressure to apply first, and the same as the pressure so far.
INLINE float2 first_pressure(const World* world, Crowding own, float old_pressure, float density_rate) {
    float against_divergence = own.density > SURFACE_DENSITY ? DIVERGENCE_RELAXATION * own.factor * density_rate / world->dt : 0.0f;
    return (float2)(fmax(WARM_START * old_pressure + against_divergence, 0.0f));
}

INLINE float mean_residual(global const Status* status, Sum residual) {
    return value_of(residual) / max(status->count, 1u);
}

// An iteration that is skipped leaves its residual at zero, so all later ones are skipped too.
INLINE bool has_converged(global const Status* status, global const Sum* residuals, Iteration iteration) {
    return iteration.may_stop && mean_residual(status, residuals[iteration.number - 1]) <= iteration.tolerance;
}

// Predicts each particle's density at the end of the step, and the change of pressure that undoes it.
kernel void correct_pressure(NEIGHBOURHOOD, WALLS, Iteration iteration, global const float4* restrict velocity,
                             global const Crowding* restrict crowding, global float4* restrict push,
                             global Sum* residuals) {
    local float terms[GROUP];
    uint i = get_global_id(0);
    float excess = 0.0f;
    if (i < status->count && !has_converged(status, residuals, iteration)) {
        float3 here = position[i].xyz;
        float4 motion = velocity[i];
        lanes divergences = 0.0f;
        FOR_NEIGHBOURS(j, i) {
            Pairs pairs = pair_up(here, gather(position, j).xyz);
            divergences += pairs.weight * dots(minus(gather(velocity, j).xyz, motion.xyz), pairs.offset);
        }
        float4 wall = known_wall(&world, stored_wall, i, here);
        float density_rate = dot(motion.xyz, wall.xyz) - wall.w - total(divergences);
#if BODIES
        density_rate -= body_retreat(solids, impulses, stored_body[i], here);
#endif
        Crowding own = crowding[i];
        float error = own.density - 1.0f, growth = world.dt * density_rate;
        // The compression that the step leaves, with credit for a recovery that will go on.
        excess = error + fmin(growth, growth / iteration.recovery);
        float change = iteration.gain * own.factor * (iteration.recovery * error + growth);
        if (iteration.number > 0) change += iteration.momentum * push[i].w;
        // Water doesn't pull: the pressure stays at zero or above.
        push[i] = (float4)(here, fmax(change, -motion.w));
    }
    add_group_to_sum(residuals + iteration.number, terms, fmax(excess, 0.0f));
}

kernel void apply_pressure(NEIGHBOURHOOD, WALLS, Iteration iteration, global const float4* restrict push,
                           global const Sum* restrict residuals, global float4* restrict velocity) {
    uint i = get_global_id(0);
    if (i >= status->count || has_converged(status, residuals, iteration)) return;
    if (i == 0) {
        status->iterations = iteration.number + 1;
        status->residual = mean_residual(status, residuals[iteration.number]);
    }
    float4 own = push[i];
    lanes3 forces = ZERO_LANES3;
    FOR_NEIGHBOURS(j, i) {
        lanes4 other = gather(push, j);
        Pairs pairs = pair_up(own.xyz, other.xyz);
        forces = plus_scaled(forces, (own.w + other.w) * pairs.weight, pairs.offset);
    }
    float mass = MIXTURE ? MASS(material_of(materials, position[i])) : world.lightest_mass;
    velocity[i] += pushed(&world, solids, fields, stored_wall, stored_body, impulses, i, own, total3(forces), mass);
}
