// Scatters particles to the blocks of scatter.cl on a GPU. A work item takes a cell, and the block is in local
// memory. All items add to the neighbour at the same offset at a time, so no two collide, and the sums have one order.
//
// Reads `position` and `velocity`, and writes the blocks in `samples`.

#include "flip/scatter.cl"

#if LANES == 4
// Each of a cell's eight sums has a plane. The padding puts them in different banks.
#define PLANE (BLOCK_CELLS + 4)

// What a cell's particles give to a layer of the 3³ cells around it.
INLINE void sum_layer(const World* world, int3 cell, uint first, uint end, global const float4* position,
                      global const float4* velocity, int z, float8* sums) {
    FOR_AXES(y) FOR_AXES(x) sums[x + 3 * y] = 0.0f;
    for (uint j = first; j < end; j++) {
        float3 within = position[j].xyz * (1.0f / CELL) - convert_float3(cell);
        float3 to_face[3], to_centre[3];
        float4 motion = velocity[j];
        FOR_AXES(k) {
            // Mesa 25.0 garbles an array of these, and compilers take them out of the loop anyway.
            View view = view_in_tank(world, cell + k - 1);
            to_face[k] = face_tents(within + (1.0f - k));
            to_centre[k] = centre_tents(&view, within + (0.5f - k));
        }
        FOR_AXES(y) FOR_AXES(x) {
            float4 w = tents_to_weights((float3)(to_face[x].x, to_face[y].y, to_face[z].z),
                                        (float3)(to_centre[x].x, to_centre[y].y, to_centre[z].z));
            sums[x + 3 * y] += (float8)(w, w * motion);
        }
    }
}

INLINE void add_to_planes(local float* at, float4 sums) {
    at[0] += sums.x;
    at[PLANE] += sums.y;
    at[2 * PLANE] += sums.z;
    at[3 * PLANE] += sums.w;
}

kernel void scatter_tiles(SCATTER) {
#if SCATTERS
    local float blocks[GROUP / TILE][8 * PLANE];
    local float* block = blocks[get_local_id(0) / TILE];
    // An item past the end takes a cell of slot 0, which has no particles.
    uint i = TILE + get_global_id(0) < cells ? TILE + get_global_id(0) : get_global_id(0) % TILE;
    for (uint k = i % TILE; k < 8 * PLANE; k += TILE) block[k] = 0.0f;
    uint first = cell_start[i], end = cell_start[i + 1];
    int3 cell = coordinates(corners, i);
    FOR_AXES(z) {
        float8 sums[9];
        sum_layer(&world, cell, first, end, position, velocity, z, sums);
        FOR_AXES(y) FOR_AXES(x) {
            barrier(CLK_LOCAL_MEM_FENCE);
            local float* at = block + block_index(0, place_in_tile(i) + (int3)(x, y, z) - 1);
            if (first < end) {
                add_to_planes(at, sums[x + 3 * y].lo);
                add_to_planes(at + 4 * PLANE, sums[x + 3 * y].hi);
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    global float* whole = (global float*)((global float8*)samples + block_index(i / TILE, -1));
    for (uint k = i % TILE; i >= TILE && k < 8 * BLOCK_CELLS; k += TILE) whole[k] = block[k % 8 * PLANE + k / 8];
#endif
}
#endif
