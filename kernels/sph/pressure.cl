// Turning pressure into velocity, for both solvers. A push is a position with a change of pressure
// in w, so that one load serves each neighbour. A velocity's w is the particle's pressure so far.
//
// Reads `push` and `noise`, updates `velocity`, and adds what bodies take to `impulses`.

#include "solids/bodies.cl"
#include "sph/neighbours.cl"
#include "sph/walls.cl"

// Particles under pressure lock together with more force than the buoyancy of one, so a mixture would never
// separate. Unlike neighbours therefore slide past each other, the lighter one upwards, with this share of their
// pressure. The force is equal and opposite, and zero inside one liquid.
#define SEGREGATION 1.0f

// Δv = −dt/m · [Σ (pᵢ + pⱼ) ∇W + pᵢ ∇ψ], where ψ is the walls' density term.
INLINE float3 pressure_kick(const World* world, WALLS, uint i, float4 own_push, float3 from_neighbours, float mass) {
    float3 from_walls = own_push.w * wall_terms(world, stored_wall, i, own_push.xyz).xyz;
#if BODIES
    float4 contact = stored_body[i];
    if (contact.w >= 0.0f) {
        push_body(solids, impulses, (int)contact.w, own_push.xyz, world->dt * own_push.w * contact.xyz);
    }
#endif
    return -world->dt / mass * (from_neighbours + from_walls);
}

// Applies the first guess, and the second half of the smoothing that `measure_density` began.
kernel void apply_first_pressure(NEIGHBOURHOOD, WALLS, global const float4* restrict push,
                                 global const float4* restrict noise, global float4* restrict velocity) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 own = push[i];
    float mass = MASS(material_of(materials, position[i]));
    lanes lifts = 0.0f;
    float3 own_noise = noise[i].xyz;
    lanes3 forces = ZERO_LANES3, noise_differences = ZERO_LANES3;
    FOR_NEIGHBOURS(j, i) {
        lanes4 other = gather(push, j);
        Pairs pairs = evaluate_kernel(own.xyz, other.xyz);
        forces = plus_scaled(forces, (own.w + other.w) * pairs.weight, pairs.offset);
#if MIXTURE
        lanes other_mass = MASS(materials_of(materials, gather(position, j).w));
        lanes contrast = clamp(20.0f * (other_mass - mass) / (other_mass + mass), -1.0f, 1.0f);
        lifts += (own.w + other.w) * pairs.value * contrast;
#endif
        noise_differences = plus_scaled(noise_differences, pairs.weight, minus(gather(noise, j).xyz, own_noise));
    }
    float3 pressure_gradient = total3(forces) + SEGREGATION * total(lifts) * direction(world.gravity.xyz);
    float3 kick = pressure_kick(&world, SAME_WALLS, i, own, pressure_gradient, mass);
    velocity[i] += (float4)(kick - total3(noise_differences) / mass, own.w);
}
