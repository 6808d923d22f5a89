// Counting sort by cell. Inside a cell particles are ordered by id, so the result depends neither
// on the order they came in nor on which atomic won. Particles that are gone are dropped.
//
// Each solver numbers the cells its own way, in a kernel that calls `enter_cell`. FIELDS,
// `load_particle` and `store_particle` come from the table in src/sim/particles/fields.rs.
//
// Reads `cell` and the particles' fields. Writes `members`, and then the sorted fields.

#include "common/materials.cl"

#define NO_CELL UINT_MAX
#define BINS uint count, global uint* restrict cell, global uint* restrict cell_count

INLINE void enter_cell(global uint* cell, global uint* cell_count, uint i, uint number) {
    cell[i] = number;
    if (number != NO_CELL) atomic_inc(cell_count + number);
}

// Counts each cell back down to zero, which is how the next sort needs it.
kernel void list_members(BINS, global const uint* id, global const uint* cell_start, global uint* members) {
    uint i = get_global_id(0);
    if (i >= count || cell[i] == NO_CELL) return;
    members[cell_start[cell[i]] + atomic_dec(cell_count + cell[i]) - 1] = id[i];
}

kernel void reorder(BINS, global const uint* cell_start, global const uint* members, FIELDS(), FIELDS(sorted_)) {
    uint i = get_global_id(0);
    if (i >= count || cell[i] == NO_CELL) return;
    Particle particle = load_particle(SAME_FIELDS(), i);
    uint first = cell_start[cell[i]], end = cell_start[cell[i] + 1];
    uint slot = first;
    for (uint k = first; k < end; k++) slot += members[k] < particle.id;
    store_particle(SAME_FIELDS(sorted_), slot, particle);
}
