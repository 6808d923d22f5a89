// Where the air is, in a box of tiles around the liquid and the solids. All air beyond that is the atmosphere.
//
// A tile's 64 cells are the bits of a mask, and its air is up to PARTS masks, each of them connected. A part's label
// is its region: the atmosphere, the void or a pocket.
//
// These functions look things up in `parts`, `labels` and `pockets`, which regions.cl and pockets.cl write.

#include "flip/grid.cl"

#define AIR const Air air, global uint* parts, global uint* labels, global Pocket* pockets
#define SAME_AIR air, parts, labels, pockets
// The same as the last step left it.
#define FORMER_AIR \
    global const uint* former_parts, global const uint* former_labels, global const Pocket* former_pockets
#define SAME_FORMER former_parts, former_labels, former_pockets

#define NO_AIR UINT_MAX

// From one cell's bit to the next one's along an axis, and the cells of the lowest layer.
#define STRIDE(a) (1 << 2 * (a))
#define LOW_LAYER(a) ((a) == 0 ? 0x1111111111111111ul : (a) == 1 ? 0x000F000F000F000Ful : 0xFFFFul)

#define FOR_BITS(mask, bit) for (ulong rest = (mask), bit; bit = 63 - clz(rest & -rest), rest != 0; rest &= rest - 1)

// The map's tiles have numbers of their own.
INLINE uint tile_count(const Air* air) {
    return air->extent.x * air->extent.y * air->extent.z;
}

INLINE int3 mapped_tile(const Air* air, uint number) {
    return air->first.xyz + tile_of(air->extent, number);
}

INLINE uint number_in_map(const Air* air, int3 tile) {
    return tile_number(air->extent, wrapped_tile(air->period, air->finest, tile) - air->first.xyz);
}

INLINE bool is_mapped(const Air* air, int3 tile) {
    return has_tile(air->extent, wrapped_tile(air->period, air->finest, tile) - air->first.xyz);
}

INLINE uint slot_at(const Air* air, global const uint* slots, int3 tile) {
    return slots[tile_number(air->finest, wrapped_tile(air->period, air->finest, tile))];
}

// Node 0 is the atmosphere's.
INLINE uint node_of(uint tile, int part) {
    return (tile + 1) * PARTS + part;
}

// OpenCL 1.2 has no atomics of 64 bits, so a mask is stored as two words.
INLINE ulong load_mask(global const uint* masks, uint index) {
    return upsample(masks[2 * index + 1], masks[2 * index]);
}

INLINE void store_mask(global uint* masks, uint index, ulong mask) {
    vstore2((uint2)((uint)mask, (uint)(mask >> 32)), index, masks);
}

INLINE ulong4 load_masks(global const uint* masks, uint tile) {
    uint8 words = vload8(tile, masks);
    return upsample(words.odd, words.even);
}

// Loops over the parts of a tile. It stops at an empty one, so it is right only before `fill_holes` has run.
#define FOR_PARTS(tile, node) \
    for (uint node = node_of(tile, 0); node < node_of(tile, PARTS) && load_mask(parts, node) != 0; node++)

INLINE int3 unit_offset(int a) {
    return (int3)(a == 0, a == 1, a == 2);
}

INLINE uint region_at(const Air* air, global const uint* parts, global const uint* labels, int3 cell) {
    if (!is_mapped(air, cell >> 2)) return ATMOSPHERE;
    uint first = node_of(number_in_map(air, cell >> 2), 0);
    for (uint node = first; node < first + PARTS; node++) {
        if (load_mask(parts, node) >> index_in_tile(cell) & 1) return labels[node];
    }
    return NO_AIR;
}

// The region of a dry cell.
INLINE uint region_of(AIR, int3 cell) {
    uint region = air.regions == 0 ? NO_AIR : region_at(&air, parts, labels, cell);
    return region == NO_AIR ? ATMOSPHERE : region;
}

// The pressure solve's unknown for a pressure in bars.
INLINE float as_unknown(const World* world, const Air* air, float pressure) {
    return pressure * air->bar * world->dt / CELL;
}

INLINE float2 unknown_of(const World* world, AIR, uint region) {
    if (region == ATMOSPHERE) return 0.0f;
    return pockets[region].rise + (float2)(as_unknown(world, &air, pockets[region].pressure), 0.0f);
}
