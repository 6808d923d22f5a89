// Implicit viscosity and wall friction, for liquids too thick for an explicit step:
//   m (v − v₀) / dt = Σ 2 μᵢⱼ weight (vⱼ − v) + drag (v_wall − v)      (Morris, Fox and Zhu 1997)
// One Jacobi sweep, extrapolated from the one before (Chebyshev's semi-iteration; Golub and Varga 1961).
//
// Reads v₀ in `start` and the iterates `current` and `earlier`. Writes `next`, and in the last sweep adds the
// drag on bodies to `impulses`.

#include "solids/bodies.cl"
#include "sph/neighbours.cl"
#include "sph/walls.cl"

kernel void relax_viscosity(NEIGHBOURHOOD, WALLS, float extrapolation, uint is_last, global const float4* start,
                            global const float4* current, global const float4* earlier, global float4* next) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 here = position[i], own = start[i];
    float4 material = material_of(materials, here);
    lanes couplings = 0.0f;
    lanes3 pulls = ZERO_LANES3;
    FOR_NEIGHBOURS(j, i) {
        lanes4 there = gather(position, j);
        lanes viscosity = VISCOSITY(material);
#if MIXTURE
        // The harmonic mean keeps the shear stress continuous between two liquids.
        lanes other = VISCOSITY(materials_of(materials, there.w));
        viscosity = 2.0f * viscosity * other / (viscosity + other + 1e-12f);
#endif
        lanes coupling = without_own(2.0f * viscosity * evaluate_kernel(here.xyz, there.xyz).weight, j, i);
        couplings += coupling;
        pulls = plus_scaled(pulls, coupling, minus(gather(current, j).xyz, own.xyz));
    }
    Walls walls = walls_at(&world, solids, fields, here.xyz);
    float drag = wall_drag(&walls, material, own.xyz);
    float3 relaxed = own.xyz + (total3(pulls) + drag * (walls.velocity - own.xyz))
        / (MASS(material) / world.dt + total(couplings) + drag);
    float3 v = earlier[i].xyz + extrapolation * (relaxed - earlier[i].xyz);
    next[i] = (float4)(v, own.w);
#if BODIES
    if (is_last && walls.body.w >= 0.0f) {
        float3 impulse = world.dt * drag * walls.body_share * (v - walls.velocity);
        push_body(solids, impulses, (int)walls.body.w, here.xyz, impulse);
    }
#endif
}
