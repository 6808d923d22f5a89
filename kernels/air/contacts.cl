// Where pockets touch the liquid and the solids, as the pressure solve needs it.
//
// These functions write and read `touching` and `contacts`, and add the flow into each pocket to `tallies`.

#include "air/map.cl"
#include "common/sums.cl"

// `touching` has a bit for each face of a wet cell that has a pocket beyond it. For each of those, `contacts` has the
// face's coefficient in the matrix, and the pocket. A tally's `gain` is the sum of those coefficients.
#define CONTACTS global Tally* tallies, global uint* restrict touching, global float2* restrict contacts
#define SAME_CONTACTS tallies, touching, contacts

#define SIDES 6

INLINE bool has_pockets(const Air* air) {
    return air->regions > FIRST_POCKET;
}

INLINE void add_flow(global Tally* tally, float2 flow) {
    add_to_sum(&tally->flow, flow.x);
    add_to_sum(&tally->shift, flow.y);
}

// Notes that a wet cell has a pocket beyond a face, and the flow into it at the present unknowns.
INLINE void add_contact(CONTACTS, uint i, int face, uint region, float coefficient, float2 flow) {
    touching[i] |= 1 << face;
    contacts[6 * i + face] = (float2)(coefficient, region);
    add_to_sum(&tallies[region].gain, coefficient);
    add_flow(tallies + region, flow);
}

// Adds what a cell's unknown drives into its pockets.
INLINE void flow_into_pockets(AIR, CONTACTS, uint i, float2 unknown) {
    FOR_BITS(has_pockets(&air) ? touching[i] : 0, face) {
        float2 contact = contacts[6 * i + face];
        add_flow(tallies + (uint)contact.y, contact.x * unknown);
    }
}

// What the pockets drive into a cell, if each one's unknown is its `push`.
INLINE float2 flow_from_pockets(AIR, CONTACTS, uint i) {
    float2 flow = 0.0f;
    FOR_BITS(has_pockets(&air) ? touching[i] : 0, face) {
        float2 contact = contacts[6 * i + face];
        flow += contact.x * pockets[(uint)contact.y].push;
    }
    return flow;
}

// The sums of areas.cl. A wall is a side of the tank, or SIDES more than a solid's index.
INLINE global Sum* area_sums(const World* world, global Sum* areas, uint region, int wall) {
    return areas + 6 * (region * (SIDES + world->solids) + wall);
}
