// Finding the tiles that a step needs, on every level of the multigrid, and giving them slots.
//
// These kernels work in a window, which is a box of tiles around the liquid that begins at the tile `first`. A
// level is its number of tiles in the window along each axis, and in w the number of its first. Only `slots` has an
// entry for every tile in the tank, which is one for 512 particles' worth of room.
//
// Reads `position`. Writes `slots`, `corners`, `links` and `census`, and each particle's cell for the sort.

#include "flip/grid.cl"
#include "particles/sort.cl"

// The tiles around its own that a particle needs, as a bit for each of the 27. Its weights reach
// one cell each way, and the high faces of those belong to the next.
INLINE uint tiles_reached(int3 cell, int low_margin) {
    int3 place = cell & 3;
    int3 low = place < low_margin ? (int3)(1) : (int3)(0);
    int3 high = place >> 1;
    return (low.x + 2 + 4 * high.x) * (low.y + 8 + 64 * high.y) * (low.z + 0x200 + 0x40000 * high.z);
}

// Particles are still nearly in order, so a run of them seldom needs more than one atomic. The entry
// after the last tile's counts those that are gone. Between the tiles `low` and `high`, the window has all of
// a tile's neighbours. The particles elsewhere have escaped, and `census` gets their box: for each
// axis, the greatest complement of a tile, and the greatest tile plus one.
kernel void mark_tiles(const World world, uint count, int4 first, int4 finest, int4 low, int4 high, int low_margin,
                       global const float4* position, global uint* reached, global uint* census) {
    uint start = get_global_id(0) * MARKED_RUN;
    uint tile = 0, bits = 0, gone = 0;
    int3 least = INT_MAX, greatest = -1;
    for (uint i = start; i < min(start + MARKED_RUN, count); i++) {
        float4 here = position[i];
        if (is_gone(here)) {
            gone++;
            continue;
        }
        int3 cell = cell_at(&world, here.xyz);
        if (any(cell >> 2 < low.xyz | cell >> 2 >= high.xyz)) {
            least = min(least, cell >> 2);
            greatest = max(greatest, cell >> 2);
            continue;
        }
        uint own = tile_number(finest, (cell >> 2) - first.xyz);
        if (own != tile && bits != 0) atomic_or(reached + tile, bits);
        bits = (own == tile ? bits : 0) | tiles_reached(cell, low_margin);
        tile = own;
    }
    if (bits != 0) atomic_or(reached + tile, bits);
    if (gone != 0) atomic_add(reached + finest.x * finest.y * finest.z, gone);
    if (greatest.x < 0) return;
    FOR_AXES(a) {
        atomic_max(census + ESCAPED_ENTRIES + 2 * a, ~(uint)ALONG(least, a));
        atomic_max(census + ESCAPED_ENTRIES + 2 * a + 1, (uint)ALONG(greatest, a) + 1);
    }
}

// A tile's place in the window one level up.
INLINE int3 parent_of(int3 tile, int4 first, uint l) {
    int3 origin = first.xyz >> (int)l;
    return ((tile + origin) >> 1) - (origin >> 1);
}

kernel void choose_tiles(float4 period, uint level_count, int4 first, global const int4* levels,
                         global const uint* reached, global uint* is_used, global uint* census) {
    uint number = get_global_id(0);
    int4 finest = levels[0];
    for (int side = 0; number == 0 && side < 6; side++) census[EXTENT_ENTRIES + side] = 0;
    if (number >= levels[1].w) return;
    int3 tile = tile_of(finest, number);
    uint used = 0;
    for (int k = 0; k < 27; k++) {
        int3 other = wrapped_tile(period, finest, tile - block_offset(k));
        if (has_tile(finest, other)) used |= reached[tile_number(finest, other)] >> k;
    }
    if ((used & 1) == 0) return;
    is_used[number] = 1;
    // Marks its ancestors, up to the first that another tile has marked.
    for (uint l = 1; l < level_count; l++) {
        tile = parent_of(tile, first, l - 1);
        if (atomic_or(is_used + tile_number(levels[l], tile), 1) != 0) break;
    }
}

INLINE uint slot_of(global const uint* used_before, int4 level, int3 tile) {
    if (!has_tile(level, tile)) return 0;
    uint number = tile_number(level, tile);
    uint after = used_before[number + 1];
    return after > used_before[number] ? after : 0;
}

// The index of a tile's last cell, on the level `l`.
INLINE uint last_cell(float4 period, uint l, int3 tile) {
    int3 last = (convert_int3(period.xyz / CELL) - 1) >> (int)l;
    return index_in_tile(period.xyz > 0.0f ? min(last - 4 * tile, 3) : (int3)(3));
}

// Also clears the maps for the next step. `census` gets the first slot of each level and the end of the last, the
// number of particles that are gone, and a zero for cut_tiles.cl to count from. Its extents are, for each side of the
// window, how many tiles lie from the opposite side to the furthest one that is used. `tank` is the finest level of the
// whole tank.
kernel void link_tiles(float4 period, uint level_count, uint capacity, int4 first, int4 tank, global const int4* levels,
                       global const uint* used_before, global uint* reached, global uint* is_used, global uint* slots,
                       global int4* corners, global uint* links, global uint* census) {
    uint number = get_global_id(0);
    uint finest_count = levels[1].w;
    if (number > levels[level_count].w) return;
    uint l = 0;
    while (l < level_count && number >= levels[l + 1].w) l++;
    int4 level = levels[l];
    if (number == level.w) census[LEVEL_ENTRIES + l] = used_before[number] + 1;
    if (number == finest_count) {
        census[GONE_ENTRY] = reached[number];
        census[CUT_ENTRY] = 0;
    }
    if (number <= finest_count) reached[number] = 0;
    if (l == level_count) return;

    int3 tile = tile_of(level, number);
    uint slot = slot_of(used_before, level, tile);
    int3 in_tank = tile + (first.xyz >> (int)l);
    if (l == 0) slots[tile_number(tank, in_tank)] = slot;
    is_used[number] = 0;
    if (slot == 0 || slot >= capacity) return;
    corners[slot] = (int4)(4 * in_tank, 0);
    global uint* own = links + slot * LINKS;
    for (int k = 0; k < 27; k++) {
        own[k] = slot_of(used_before, level, wrapped_tile(period, level, tile + block_offset(k)));
    }
    for (int k = 0; k < 8; k++) {
        int3 child = 2 * in_tank + octant(k) - (first.xyz >> max((int)l - 1, 0));
        own[CHILD_LINKS + k] = l == 0 ? 0 : slot_of(used_before, levels[l - 1], child);
    }
    own[PARENT_LINK] = slot_of(used_before, levels[l + 1], parent_of(tile, first, l)) * TILE + index_in_tile(2 * in_tank);
    own[CUT_LINK] = 0;
    if (PERIODIC) {
        own[RING_LINK] = last_cell(period, l, tile) | last_cell(period, l, wrapped_tile(period, level, tile - 1)) << 8;
    }
    FOR_AXES(a) FOR_SIDES(s) {
        if (l > 0 || own[OWN_LINK + s * (a == 0 ? 1 : a == 1 ? 3 : 9)] != 0) continue;
        int extent = s > 0 ? ALONG(tile, a) + 1 : ALONG(level, a) - ALONG(tile, a);
        atomic_max(census + EXTENT_ENTRIES + 2 * a + (s > 0), extent);
    }
}

kernel void count_in_cells(const World world, BINS, int4 finest, global const uint* slots,
                           global const float4* position) {
    uint i = get_global_id(0);
    if (i >= count) return;
    float4 here = position[i];
    int3 own = cell_at(&world, here.xyz);
    uint index = is_gone(here) ? NO_CELL : slots[tile_number(finest, own >> 2)] * TILE + index_in_tile(own);
    enter_cell(cell, cell_count, i, index);
}
