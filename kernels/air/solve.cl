// Pockets in the pressure solve (Goldade, Aanjaneya and Batty 2020). A pocket has one unknown, and one equation:
// what flows into it, less what its walls give way, is its compliance times the rise of its pressure.
//
// Nearly all of that unknown follows from the cells around it, as their mean weighted by the contacts'
// coefficients, and is eliminated (a Schur complement). Only the rest, which couples it to bodies, is iterated for.
//
// Reads `contacts`, `areas` and `tallies`. Writes the pockets' terms of conjugate gradients, and adds to the
// cells' `residual` and to the impulses on solids.

#include "air/contacts.cl"
#include "flip/conjugate_gradients.cl"

// Solids that are 64 apart share a bit. Those of them that the pocket doesn't touch have no area, and add nothing.
#define FOR_WALLS_OF(pocket, count, s) \
    FOR_BITS(SOLIDS ? upsample((pocket)->last_solids, (pocket)->first_solids) : 0, bit) \
    for (uint s = bit; s < (count); s += 64)

// Jᵀ for one pocket and one wall, into six sums. The moment is moved from `pivot` to the origin.
INLINE void add_pressure_load(global const Sum* area, float impulse, float3 pivot, global Sum* sums) {
    float3 linear = impulse * three_sums(area);
    float3 angular = impulse * three_sums(area + 3) + cross(pivot, linear);
    FOR_AXES(a) {
        add_to_sum(sums + a, ALONG(linear, a));
        add_to_sum(sums + 3 + a, ALONG(angular, a));
    }
}

INLINE void press_on_bodies(const World* world, global const Solid* solids, global const Pocket* pockets,
                            global Sum* areas, uint region, float unknown, global Sum* impulses) {
    FOR_WALLS_OF(pockets + region, world->solids, s) {
        if (!solids[s].is_body) continue;
        add_pressure_load(area_sums(world, areas, region, SIDES + s), unknown * CELL_VOLUME, 0.0f, impulses + 6 * s);
    }
}

// J M⁻¹ for one pocket: how fast its walls give way to these impulses.
INLINE float pocket_wall_outflow(const World* world, global const Solid* solids, global const Pocket* pockets,
                                 global Sum* areas, uint region, global const Sum* impulses) {
    float outflow = 0.0f;
    FOR_WALLS_OF(pockets + region, world->solids, s) {
        if (!solids[s].is_body) continue;
        outflow += body_flux(solids + s, area_sums(world, areas, region, SIDES + s), impulses + 6 * s);
    }
    return outflow;
}

kernel void push_with_pockets(const World world, BOUNDARY, AIR, global Sum* areas, PUSHED) {
    uint region = FIRST_POCKET + get_global_id(0);
    if (region >= air.regions) return;
    float unknown = unknown_of(&world, SAME_AIR, region).x;
    if (cause == TO_BODIES) {
        press_on_bodies(&world, solids, pockets, areas, region, unknown, sums);
        return;
    }
    float impulse = LEDGER_SCALE * CELL_VOLUME * unknown;
    for (int side = 0; side < SIDES; side++) {
        add_pressure_load(area_sums(&world, areas, region, side), impulse, 0.0f, line_of(sums, side, cause));
    }
    FOR_WALLS_OF(pockets + region, world.solids, s) {
        global const Sum* area = area_sums(&world, areas, region, SIDES + s);
        add_pressure_load(area, impulse, solids[s].centre.xyz, line_of(sums, FIRST_SOLID + s, cause));
    }
}

// Takes a tally's flow, and leaves it empty.
INLINE float2 take_flow(global Tally* tally) {
    float2 flow = (float2)(value_of(tally->flow), value_of(tally->shift));
    tally->flow = tally->shift = (Sum){ 0, 0 };
    return flow;
}

// After `assemble`, whose first guess gave the bodies the impulses in `trial`.
kernel void assemble_pockets(const World world, BOUNDARY, AIR, global Tally* tallies, global Sum* areas,
                             global const Sum* trial) {
    uint region = FIRST_POCKET + get_global_id(0);
    if (region >= air.regions) return;
    global Pocket* pocket = pockets + region;
    float outflow = pocket_wall_outflow(&world, solids, pockets, areas, region, impulses);
    outflow += pocket_wall_outflow(&world, solids, pockets, areas, region, trial);
    outflow -= value_of(tallies[region].bend);
    float mobility = 0.0f;
    FOR_WALLS_OF(pocket, world.solids, s) {
        global const Sum* area = area_sums(&world, areas, region, SIDES + s);
        outflow += dot(three_sums(area), solids[s].velocity.xyz) + dot(three_sums(area + 3), solids[s].spin.xyz);
        if (solids[s].is_body) mobility += CELL_VOLUME * body_flux(solids + s, area, area);
    }
    float2 inflow = take_flow(tallies + region) + pocket->source;
    float2 residual = inflow - pocket->compliance * pocket->rise - (float2)(outflow, 0.0f);
    pocket->diagonal = pocket->compliance + value_of(tallies[region].gain) + 1e-9f;
    tallies[region].gain = (Sum){ 0, 0 };
    pocket->residual = pocket->is_void ? (float2)(0.0f) : residual;
    pocket->inverse = pocket->is_void ? (float2)(0.0f) : 1.0f / (pocket->diagonal + (float2)(mobility, 0.0f));
    pocket->push = pocket->residual / pocket->diagonal;
}

// The elimination hands the pockets' residuals on to the cells around them.
kernel void share_residuals(GRID, AIR, CONTACTS, global float2* restrict residual) {
    uint i = TILE + get_global_id(0);
    if (i < cells && touching[i] != 0) residual[i] += flow_from_pockets(SAME_AIR, SAME_CONTACTS, i);
}

// The pockets' own search direction, and the matrix times it. One group runs this, between `turn_direction` and
// `descend`.
kernel void turn_pockets(const World world, BOUNDARY, AIR, global Tally* tallies, global Sum* areas, uint iteration,
                         global const float4* restrict products, global float4* restrict curvature_shares,
                         global Sum* trial) {
    local float4 terms[GROUP + REDUCERS];
    float2 beta = iteration == 0 ? (float2)(0.0f) : ratio(products[iteration & 1].xy, products[~iteration & 1].xy);
    float2 sum = 0.0f;
    for (uint region = FIRST_POCKET + get_local_id(0); region < air.regions; region += GROUP) {
        global Pocket* pocket = pockets + region;
        float2 flow = take_flow(tallies + region);
        float2 own = pocket->inverse * pocket->residual + beta * pocket->direction;
        pocket->direction = own;
        pocket->push = flow / pocket->diagonal;
        pocket->descent = own + pocket->push;
        sum += pocket->diagonal * own * own - flow * pocket->push;
        press_on_bodies(&world, solids, pockets, areas, region, pocket->descent.x, trial);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (uint region = FIRST_POCKET + get_local_id(0); region < air.regions; region += GROUP) {
        global Pocket* pocket = pockets + region;
        float at_walls = pocket->is_void ? 0.0f : pocket_wall_outflow(&world, solids, pockets, areas, region, trial);
        float2 outflow = (float2)(at_walls, 0.0f);
        pocket->image = pocket->diagonal * pocket->direction + outflow;
        pocket->push -= outflow / pocket->diagonal;
    }
    float4 curvature = group_sum(terms, (float4)(sum, 0.0f, 0.0f));
    if (get_local_id(0) == 0) curvature_shares[0] += curvature;
}
