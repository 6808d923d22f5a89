// Scatters particles to the blocks of scatter.cl on a CPU. One work item takes a whole tile, with a particle's eight
// sums in the lanes of a vector.
//
// Reads `position` and `velocity`, and writes the blocks in `samples`.

#include "flip/scatter.cl"

#if LANES == 8
kernel void scatter_tiles(SCATTER) {
#if SCATTERS
    uint first = TILE + get_global_id(0);
    if (first >= cells || first % TILE != 0) return;
    global float8* blocks = (global float8*)samples;
    for (int k = 0; k < BLOCK_CELLS; k++) blocks[block_index(first / TILE, -1) + k] = 0.0f;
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
        FOR_AXES(k) {
            peak[k] = AROUND(peaks, k);
            rise[k] = AROUND(rises, k);
            fall[k] = AROUND(falls, k);
        }
        for (uint j = cell_start[i]; j < cell_start[i + 1]; j++) {
            float8 here = position[j].xyzzxyzz * (1.0f / CELL);
            float8 tents[3];
            FOR_AXES(k) {
                float8 up = (here - peak[k]) * fall[k], down = (peak[k] - here) * rise[k];
                float8 tent = 1.0f - (up > down ? up : down);
                tents[k] = tent > 0.0f ? tent : (float8)(0.0f);
            }
            // A face's lattice takes its own tent along its axis, and the centres' along the others.
            float8 load = (float8)((float4)(1.0f), velocity[j]);
            FOR_AXES(z) FOR_AXES(y) FOR_AXES(x) {
                float8 along_x = load * tents[x].s04440444;
                float8 along_yz = tents[y].s51555155 * tents[z].s66266626;
                lowest[x + BLOCK_SIDE * (y + BLOCK_SIDE * z)] += along_x * along_yz;
            }
        }
    }
#endif
}
#endif
