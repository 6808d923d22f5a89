// The blocks that particles are scattered to. Gathering reads each particle 27 times, so a single liquid is first
// scattered, a tile at a time, to a block of that tile's own: the tile and a cell around it. scatter_cpu.cl and
// scatter_gpu.cl write the blocks, and to_grid.cl reads them through `scattered_to`.
//
// The blocks borrow the samples' memory. A cell there has its weights, and then its momenta.

#include "flip/samples.cl"
#include "flip/view.cl"

#define SCATTERS (!MIXTURE && (LANES == 8 || GROUP >= TILE))
#define BLOCK_SIDE 6
#define BLOCK_CELLS (BLOCK_SIDE * BLOCK_SIDE * BLOCK_SIDE)

#define SCATTER \
    GRID, global const uint* restrict cell_start, global const float4* restrict position, \
    global const float4* restrict velocity, global float4* restrict samples

INLINE uint block_index(uint slot, int3 place) {
    uint first = slot * 2 * PADDED_TILE;
    return first + (place.x + 1) + BLOCK_SIDE * (place.y + 1) + BLOCK_SIDE * BLOCK_SIDE * (place.z + 1);
}

// A cell's own entry, and those of the tiles that it touches.
INLINE float8 scattered_to(global const uint* links, global const float8* blocks, uint i) {
    int3 place = place_in_tile(i);
    // Along each axis, -1 or 1 if the cell is at that side of its tile, and else 0.
    int3 side = (place + 1) / 4 - (4 - place) / 4;
    float8 sum = 0.0f;
    for (int z = min(side.z, 0); z <= max(side.z, 0); z++)
        for (int y = min(side.y, 0); y <= max(side.y, 0); y++)
            for (int x = min(side.x, 0); x <= max(side.x, 0); x++) {
                uint slot = links[i / TILE * LINKS + OWN_LINK + x + 3 * y + 9 * z];
                sum += blocks[block_index(slot, place - 4 * (int3)(x, y, z))];
            }
    return sum;
}
