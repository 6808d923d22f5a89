// Preconditioned conjugate gradients, for both parts of the unknown at once.
//
// A kernel that needs an inner product adds up the partial sums, or `shares`, that the groups of the one before left.
// So the sums have one order, and cost no launch of their own.
//
// Reads `matrix`, and updates `pressures` and `residual` (r). `solution` is the preconditioned residual z,
// `direction` the search direction s, and `image` the product A s.

#include "air/contacts.cl"
#include "flip/coupling.cl"
#include "flip/multigrid.cl"

// A group takes `stretch` cells.
#define FOR_STRETCH(i) \
    for (uint i = TILE + get_group_id(0) * stretch + get_local_id(0); \
         i < min(TILE + ((uint)get_group_id(0) + 1) * stretch, cells); i += GROUP)

#define FOR_POCKETS(k) for (uint k = FIRST_POCKET + get_global_id(0); k < air.regions; k += get_global_size(0))

#define REDUCERS 4

// Every work item must call it, and gets the sum. `terms` has GROUP + REDUCERS entries.
INLINE float4 group_sum(local float4* terms, float4 term) {
    uint item = get_local_id(0);
    terms[item] = term;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < REDUCERS) {
        float4 sum = 0.0f;
        for (uint k = item; k < GROUP; k += REDUCERS) sum += terms[k];
        terms[GROUP + item] = sum;
    }
    if (GROUP < REDUCERS && item == 0) for (uint k = GROUP; k < REDUCERS; k++) terms[GROUP + k] = 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    return terms[GROUP] + terms[GROUP + 1] + terms[GROUP + 2] + terms[GROUP + 3];
}

// Adds up this work item's part of the groups' partial sums.
INLINE float4 own_partial_sums(global const float4* shares) {
    float4 sum = 0.0f;
    for (uint k = get_local_id(0); k < get_num_groups(0); k += GROUP) sum += shares[k];
    return sum;
}

// a / b, or zero where b has vanished, as it does once the solve has converged.
INLINE float2 ratio(float2 a, float2 b) {
    return b > 1e-30f ? a / b : (float2)(0.0f);
}

// The end of the V-cycle. Each group leaves its part of r·z, of the mass, and of the mass times the density's error.
kernel void precondition(GRID, AIR, uint stretch, global const float4* restrict matrix,
                         global const float2* restrict residual, global const float2* restrict states,
                         global float2* solution, global float4* restrict shares, global Sum* restrict trial) {
    local float4 terms[GROUP + REDUCERS];
    float4 sum = 0.0f;
    FOR_STRETCH(i) {
        if (matrix[i].w == 0.0f) continue;
        float2 own = prolong_and_smooth(links, matrix, residual, solution, i);
        solution[i] = own;
        float2 state = states[i];
        sum += (float4)(own * residual[i], state.x, state.x * state.y);
    }
    FOR_POCKETS(k) sum.xy += pockets[k].inverse * pockets[k].residual * pockets[k].residual;
    for (uint k = get_global_id(0); BODIES && k < 6 * world.solids; k += get_global_size(0)) {
        trial[k] = (Sum){ 0, 0 };
    }
    sum = group_sum(terms, sum);
    if (get_local_id(0) == 0) shares[get_group_id(0)] = sum;
}

// The next search direction s = z + β s, and A s. `products` keeps the last two sums of `precondition`, and then
// the first. `curvature_shares` gets each group's part of s·A s.
kernel void turn_direction(GRID, BOUNDARY, AIR, CONTACTS, uint stretch, uint iteration,
                           global const float4* restrict matrix, global const float2* restrict solution,
                           global const float2* restrict old_direction, global const float4* restrict shares,
                           global float4* restrict products, global float2* restrict direction,
                           global float2* restrict image, global float4* restrict curvature_shares,
                           global Sum* restrict trial) {
    local float4 terms[GROUP + REDUCERS];
    float4 sigma = group_sum(terms, own_partial_sums(shares));
    if (get_global_id(0) == 0) products[iteration & 1] = sigma;
    if (get_global_id(0) == 0 && iteration == 0) products[2] = sigma;
    float2 beta = iteration == 0 ? (float2)(0.0f) : ratio(sigma.xy, products[~iteration & 1].xy);
    float2 sum = 0.0f;
#define DIRECTION(i) (iteration == 0 ? solution[i] : solution[i] + beta * old_direction[i])
    FOR_STRETCH(i) {
        float4 row = matrix[i];
        if (row.w == 0.0f) continue;
        float2 own = DIRECTION(i);
        float2 own_image = row.w * own;
        FOR_COUPLED(i, row, if (coupling > 0.0f) own_image -= coupling * DIRECTION(j))
        direction[i] = own;
        image[i] = own_image;
        sum += own * own_image;
        flow_into_pockets(SAME_AIR, SAME_CONTACTS, i, own);
        if (is_near_body(links, apertures, cuts, i)) {
            int3 cell = coordinates(corners, i);
            push_with_pressure(&world, links, solids, apertures, cuts, TO_BODIES, trial, i, cell, own.x);
        }
    }
    float4 curvature = group_sum(terms, (float4)(sum, 0.0f, 0.0f));
    if (get_local_id(0) == 0) curvature_shares[get_group_id(0)] = curvature;
}

// The step along the search direction, by α = r·z / s·A s.
kernel void descend(GRID, BOUNDARY, AIR, CONTACTS, uint stretch, uint iteration, global const float4* restrict matrix,
                    global const float4* restrict products, global const float2* restrict direction,
                    global const float2* restrict image, global const float4* restrict curvature_shares,
                    global const Sum* restrict trial, global float2* restrict pressures,
                    global float2* restrict residual) {
    local float4 terms[GROUP + REDUCERS];
    float4 curvature = own_partial_sums(curvature_shares);
    for (uint s = get_local_id(0); BODIES && s < world.solids; s += GROUP) {
        curvature.x += body_quadratic_form(solids + s, trial + 6 * s);
    }
    float2 alpha = ratio(products[iteration & 1].xy, group_sum(terms, curvature).xy);
    FOR_STRETCH(i) {
        if (matrix[i].w == 0.0f) continue;
        float2 own_image = image[i] - flow_from_pockets(SAME_AIR, SAME_CONTACTS, i);
        if (is_near_body(links, apertures, cuts, i)) {
            own_image.x += body_outflow(&world, links, solids, apertures, cuts, trial, i, coordinates(corners, i));
        }
        pressures[i] += alpha * direction[i];
        residual[i] -= alpha * own_image;
    }
    FOR_POCKETS(k) {
        pockets[k].rise += alpha * pockets[k].descent;
        pockets[k].residual -= alpha * pockets[k].image;
    }
}
