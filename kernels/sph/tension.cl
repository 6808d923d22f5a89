// Surface tension as a force along the surface's normal, σ κ per area (Brackbill, Kothe and Zemach
// 1992; Morris 2000). The normal is the gradient of c, which is 1 in the particle's own liquid. A
// wall counts as the same liquid, which makes the contact angle a right angle.
//
// `find_surface` reads `position` and writes `surface`, from which `apply_tension` updates `velocity`.

#include "sph/neighbours.cl"
#include "sph/walls.cl"

// Disorder alone gives gradients up to about this.
#define BULK_GRADIENT 0.12f
// ∫|∇c| across a surface should be 1, but only the liquid's half has particles. That makes
// this 2, less what the cohesion and the particles' own stiffness add, as found by ringing a drop.
#define SURFACE_WEIGHT 1.75f
// Scales the wall's gradient to that of the liquid it stands for.
#define WALL_WEIGHT 0.41f
// No surface of particles is more curved than a drop of one spacing's radius.
#define MOST_CURVATURE 2.0f
// A little attraction between all neighbours keeps single particles from drifting off.
#define COHESION 0.2f
// A particle with fewer neighbours than this has no surface, and with twice as many its full share.
#define FEW_NEIGHBOURS 7.0f

// The smoothing kernel hardly sees past the nearest layer of particles, so a surface layer could
// peel off unnoticed. This flatter one, 105/256π · (1 − r²/4)², sees the whole support.
INLINE Pairs evaluate_broad_kernel(float3 here, lanes3 there) {
    lanes3 offset = minus(there, here);
    lanes taper = 1.0f - 0.25f * dots(offset, offset);
    lanes weight = (105.0f / 256.0f * M_1_PI_F) * taper;
    return (Pairs){ offset, weight * taper, weight };
}

// Stores the inward normal in xyz, and the particle's share of the surface's area in w.
kernel void find_surface(NEIGHBOURHOOD, WALLS, global float4* restrict surface) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 here = position[i];
    lanes3 gradients = ZERO_LANES3;
    FOR_NEIGHBOURS(j, i) {
        lanes4 there = gather(position, j);
        Pairs pairs = evaluate_broad_kernel(here.xyz, there.xyz);
        // Two liquids each supply half of the tension between them.
        gradients = plus_scaled(gradients, there.w == here.w ? pairs.weight : 0.5f * pairs.weight, pairs.offset);
    }
    float3 gradient = total3(gradients) + WALL_WEIGHT * wall_terms(&world, stored_wall, i, here.xyz).xyz;
    float steepness = norm(gradient);
    float area = SURFACE_WEIGHT * steepness * smoothstep(BULK_GRADIENT, 2.0f * BULK_GRADIENT, steepness);
    surface[i] = (float4)(direction(gradient), area);
}

kernel void apply_tension(NEIGHBOURHOOD, global const float4* restrict surface, global float4* restrict velocity) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 here = position[i], own = surface[i];
    lanes3 normal = { (lanes)(own.x), (lanes)(own.y), (lanes)(own.z) };
    lanes turns = 0.0f, spreads = 0.0f;
    lanes3 pulls = ZERO_LANES3;
    FOR_NEIGHBOURS(j, i) {
        lanes4 there = gather(position, j), other = gather(surface, j);
        Pairs pairs = evaluate_broad_kernel(here.xyz, there.xyz);
        // The far side of a thin sheet, and the other liquid's side of a boundary, face away.
        lanes weight = pairs.weight * other.w * positive(dots(other.xyz, normal));
        lanes3 along = plus_scaled(pairs.offset, -dots(pairs.offset, normal), normal);
        pulls = plus_scaled(pulls, pairs.weight, pairs.offset);
        turns -= weight * dots(other.xyz, along);
        spreads += weight * dots(along, along);
    }
    // A least-squares fit of how the normal turns along the surface, in its two directions.
    float curvature = clamp(2.0f * total(turns) / (total(spreads) + 0.01f), -MOST_CURVATURE, MOST_CURVATURE);
    float4 material = material_of(materials, here);
    float area = own.w * smoothstep(FEW_NEIGHBOURS, 2.0f * FEW_NEIGHBOURS, (float)neighbour_count[i]);
    float3 pull = curvature * area * own.xyz + COHESION * total3(pulls);
    velocity[i] += (float4)(world.dt * TENSION(material) / MASS(material) * pull, 0.0f);
}
