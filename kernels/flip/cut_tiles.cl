// Gives the tiles that are near a solid their room for `Cut`s. Where each gets it changes no result.
//
// Reads `corners` and `solids`. Writes each such tile's CUT_LINK in `links`, and counts them in `census`.

#include "flip/boundary.cl"

// A solid matters to a tile within this distance of its middle. No kernel minds a solid that is over two cells from
// a centre, the furthest of which is 2.6 cells out. An interpolated distance can change √3 times as fast as a true one.
#define TILE_REACH ((2.0f + 1.74f * 2.6f) * CELL)

kernel void find_cut_tiles(const World world, OBSTACLES, uint capacity, global const int4* corners,
                           global uint* links, global uint* census) {
    uint slot = get_global_id(0);
    if (slot == 0 || slot >= capacity || slot >= census[LEVEL_ENTRIES + 1]) return;
    float3 middle = convert_float3(corners[slot].xyz + 2) * CELL;
    if (!is_in_any(solids, fields, middle, TILE_REACH)) return;
    links[slot * LINKS + CUT_LINK] = (1 + atomic_inc(census + CUT_ENTRY)) * TILE;
}
