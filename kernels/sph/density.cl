// The first pass of a step: everything that follows from the positions and the old velocities.
// It measures density, applies the explicit forces, and makes the step's first guess of pressure.
//
// Reads `position`, `old_velocity` and the neighbour lists. Writes `densities`, `velocity`, `push`, `noise`,
// the walls' stored terms and the status's compression.

#include "common/forces.cl"
#include "sph/dfsph.cl"
#include "sph/wcsph.cl"

// The smoothing is a biharmonic filter, v −= L(e L v), where L v = Σ weight (vⱼ − vᵢ). It takes
// out motion at the scale of a particle and leaves waves and eddies nearly alone. This pass stores
// e L v, and `apply_first_pressure` applies the second L.
#define MOST_SMOOTHING 0.1f // 1 / (L's largest eigenvalue)²: more would overshoot
#define SMOOTHING_BY_NOISE 1.0f
// Surface tension stirs ripples that particles can't resolve. A little plain viscosity calms them.
#define RIPPLE_DAMPING 0.15f

#define LEAST_COMPLIANCE 0.2f // a lattice has 0.44
#define CLUMP_DENSITY 1.05f

kernel void measure_density(NEIGHBOURHOOD, WALLS, Coefficients coefficients,
                            global const ForceField* restrict force_fields, global const float4* restrict old_velocity,
                            global float4* restrict velocity, global float4* restrict push,
                            global float4* restrict noise, global Density* restrict densities) {
    local float terms[GROUP];
    uint i = get_global_id(0);
    float compression = 0.0f;
    if (i < status->count) {
        float4 here = position[i], old = old_velocity[i];
        float4 material = material_of(materials, here);
        lanes values = 0.0f, divergences = 0.0f, squares = 0.0f, pressure_differences = 0.0f;
        lanes3 gradients = ZERO_LANES3, velocity_differences = ZERO_LANES3;
        FOR_NEIGHBOURS(j, i) {
            lanes4 there = gather(position, j), motion = gather(old_velocity, j);
            Pairs pairs = evaluate_kernel(here.xyz, there.xyz);
            lanes3 relative = minus(motion.xyz, old.xyz);
            lanes square = pairs.weight * pairs.weight * dots(pairs.offset, pairs.offset);
#if MIXTURE
            square *= MASS(material) / MASS(materials_of(materials, there.w));
#endif
            values += without_own(pairs.value, j, i);
            squares += square;
            gradients = plus_scaled(gradients, pairs.weight, pairs.offset);
            divergences += pairs.weight * dots(relative, pairs.offset);
            velocity_differences = plus_scaled(velocity_differences, pairs.weight, relative);
            pressure_differences += pairs.weight * (motion.w - old.w);
        }

        Walls walls = walls_at(&world, solids, fields, here.xyz);
        float3 gradient = total3(gradients) + walls.gradient;
        float density = OWN_DENSITY + total(values) + walls.density;
        float density_rate = dot(old.xyz, walls.gradient) - walls.approach - total(divergences);
        // How far a unit of its own pressure relieves a particle (Bender and Koschier 2017).
        float compliance = (dot(gradient, gradient) + total(squares)) / MASS(material);
#if SOLIDS
        stored_wall[i] = (float4)(walls.gradient, walls.approach);
#endif
#if BODIES
        stored_body[i] = walls.body;
        compliance += body_compliance(solids, walls.body, here.xyz);
#endif
        // In a clump, many particles push the same way, and each must push less.
        float clumping = 1.0f + 2.0f * larger(density - CLUMP_DENSITY, 0.0f);
        float factor = 1.0f / (larger(compliance, LEAST_COMPLIANCE / MASS(material)) * clumping * clumping);
        Density own = { density, factor };
        densities[i] = own;
        compression = fmax(density - 1.0f, 0.0f);

#if WCSPH
        float2 pressure = weakly_compressible_pressure(&world, coefficients, own, MASS(material), old.w, density_rate,
                                                       total(pressure_differences));
#else
        float2 pressure = first_pressure(&world, own, old.w, density_rate);
#endif
        push[i] = (float4)(here.xyz, pressure.x);

        float3 laplacian = total3(velocity_differences);
        float ripple_rate = native_sqrt(TENSION(material) / MASS(material));
        float full_rate = coefficients.settling_rate + ripple_rate + SMOOTHING_BY_NOISE * norm(laplacian);
        float rate = world.smoothing * full_rate;
        noise[i] = (float4)(world.lightest_mass * fmin(rate * world.dt, MOST_SMOOTHING) * laplacian, 0.0f);

        float3 v = old.xyz + world.dt * external_acceleration(&world, force_fields, here.xyz, old.xyz);
        v += fmin(world.dt * world.smoothing * RIPPLE_DAMPING * ripple_rate, MOST_SMOOTHING) * 2.0f * laplacian;
        v += world.dt / MASS(material) * peeling_force(&walls, MASS(material), old);
        if (coefficients.is_thin) {
            // ∇²v = 2 L v (Morris, Fox and Zhu 1997).
            float per_mass = world.dt / MASS(material);
            float drag = per_mass * wall_drag(&walls, material, v);
            v = (v + per_mass * VISCOSITY(material) * 2.0f * laplacian + drag * walls.velocity) / (1.0f + drag);
        }
        // Applying a push adds it to w, which must end as the pressure to carry to the next step.
        velocity[i] = (float4)(v, pressure.y - pressure.x);
    }
    add_group_to_sum(&status->compression, terms, compression);
}
