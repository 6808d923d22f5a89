// A CPU's way to the grid. Gathering reads each particle 27 times, which only a GPU can afford. Here one
// work item takes a whole tile, and adds its particles to a block of its own: the tile and a cell around it.
//
// The blocks borrow the samples' memory. A cell there has its weights, and then its momenta.

#include "flip/samples.cl"
#include "flip/view.cl"

#define SCATTERS (LANES == 8 && !MIXTURE)
#define BLOCK_SIDE 6

INLINE uint block_index(uint slot, int3 place) {
    return slot * 2 * PADDED_TILE + (place.x + 1) + BLOCK_SIDE * (place.y + 1) + BLOCK_SIDE * BLOCK_SIDE * (place.z + 1);
}

// A cell's own entry, and those of the tiles that it touches.
INLINE float8 scattered_to(global const uint* links, global const float8* blocks, uint i) {
    int3 place = place_in_tile(i), side = (place + 1) / 4 - (4 - place) / 4;
    float8 sum = 0.0f;
    for (int z = min(side.z, 0); z <= max(side.z, 0); z++)
        for (int y = min(side.y, 0); y <= max(side.y, 0); y++)
            for (int x = min(side.x, 0); x <= max(side.x, 0); x++)
                sum += blocks[block_index(links[i / TILE * LINKS + OWN_LINK + x + 3 * y + 9 * z], place - 4 * (int3)(x, y, z))];
    return sum;
}

kernel void scatter_tiles(GRID, global const uint* restrict cell_start, global const float4* restrict position,
                          global const float4* restrict velocity, global float4* restrict samples) {
#if SCATTERS
    uint first = TILE + get_global_id(0);
    if (first >= cells || first % TILE != 0) return;
    global float8* blocks = (global float8*)samples;
    for (int k = 0; k < BLOCK_SIDE * BLOCK_SIDE * BLOCK_SIDE; k++) blocks[block_index(first / TILE, -1) + k] = 0.0f;
    if (cell_start[first] == cell_start[first + TILE]) return;

    // For each layer of the block, along all three axes: the tents of the faces, and then of the centres.
    float8 peaks[BLOCK_SIDE], rises[BLOCK_SIDE], falls[BLOCK_SIDE];
    for (int k = 0; k < BLOCK_SIDE; k++) {
        int3 cell = corners[first / TILE].xyz + k - 1;
        View view = view_in_tank(&world, cell);
        peaks[k] = (float8)(convert_float3(cell), 0.0f, convert_float3(cell) + 0.5f, 0.0f);
        rises[k] = (float8)((float4)(1.0f), view.low_slope, 1.0f);
        falls[k] = (float8)((float4)(1.0f), view.high_slope, 1.0f);
    }
    for (uint i = first; i < first + TILE; i++) {
        if (cell_start[i] == cell_start[i + 1]) continue;
        int3 place = place_in_tile(i);
        global float8* lowest = blocks + block_index(first / TILE, place - 1);
        float8 peak[3], rise[3], fall[3];
        int8 axes = (int8)(0, 1, 2, 2, 0, 1, 2, 2);
#define AROUND(layers, k) (axes == 0 ? layers[place.x + k] : axes == 1 ? layers[place.y + k] : layers[place.z + k])
        FOR_AXES(k) peak[k] = AROUND(peaks, k), rise[k] = AROUND(rises, k), fall[k] = AROUND(falls, k);
        for (uint j = cell_start[i]; j < cell_start[i + 1]; j++) {
            float8 here = position[j].xyzzxyzz * (1.0f / CELL), tents[3];
            FOR_AXES(k) {
                float8 up = (here - peak[k]) * fall[k], down = (peak[k] - here) * rise[k], tent = 1.0f - (up > down ? up : down);
                tents[k] = tent > 0.0f ? tent : (float8)(0.0f);
            }
            // A face's lattice takes its own tent along its axis, and the centres' along the others.
            float8 load = (float8)((float4)(1.0f), velocity[j]);
            FOR_AXES(z) FOR_AXES(y) FOR_AXES(x) {
                lowest[x + BLOCK_SIDE * (y + BLOCK_SIDE * z)] += (load * tents[x].s04440444) * (tents[y].s51555155 * tents[z].s66266626);
            }
        }
    }
#endif
}
