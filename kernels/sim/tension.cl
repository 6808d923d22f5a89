// Surface tension as a stress in the surface, σ |∇c| (I − n n), where c is 1 in the particle's own
// liquid (Lafaurie et al. 1994; Hu and Adams 2006). Pairs push each other equally, so a drop keeps
// its momentum. A wall counts as the same liquid, which makes the contact angle a right angle.

// Disorder alone gives gradients up to about this.
#define BULK_GRADIENT 0.1f
// ∫|∇c| across a surface should be 1, but only the liquid's half has particles.
#define SURFACE_WEIGHT 2.0f

// Stores the normal in xyz and the stress in w.
kernel void find_surface(NEIGHBOURHOOD, WALLS, global float4* restrict surface) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 here = position[i];
    lanes3 gradients = ZERO_LANES3;
    FOR_NEIGHBOURS(j, i) {
        lanes4 there = gather(position, j);
        Pairs pairs = pair_up(here.xyz, there.xyz);
        // Two liquids each supply half of the tension between them.
        gradients = plus_scaled(gradients, there.w == here.w ? pairs.weight : 0.5f * pairs.weight, pairs.offset);
    }
    float3 gradient = total3(gradients) + 0.5f * known_wall(&world, stored_wall, i, here.xyz).xyz;
    float steepness = norm(gradient);
    float share = SURFACE_WEIGHT * steepness * smoothstep(BULK_GRADIENT, 2.0f * BULK_GRADIENT, steepness);
    surface[i] = (float4)(direction(gradient), TENSION(material_of(materials, here)) * share);
}

kernel void apply_tension(NEIGHBOURHOOD, global const float4* restrict surface, global float4* restrict velocity) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float4 here = position[i], own = surface[i];
    lanes3 gradients = ZERO_LANES3, pulls = ZERO_LANES3;
    FOR_NEIGHBOURS(j, i) {
        lanes4 other = gather(surface, j);
        Pairs pairs = pair_up(here.xyz, gather(position, j).xyz);
        lanes stress = other.w * pairs.weight;
        gradients = plus_scaled(gradients, pairs.weight, pairs.offset);
        pulls = plus_scaled(plus_scaled(pulls, stress, pairs.offset), -stress * dots(other.xyz, pairs.offset), other.xyz);
    }
    float3 gradient = total3(gradients);
    float3 pull = total3(pulls) + own.w * (gradient - dot(own.xyz, gradient) * own.xyz);
    velocity[i] += (float4)(world.dt / MASS(material_of(materials, here)) * pull, 0.0f);
}
