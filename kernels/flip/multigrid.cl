// The preconditioner: one V-cycle of multigrid, in which a coarse cell is the sum of its eight
// children. There is one Jacobi sweep on the way down and one on the way up, and each is fused with
// its transfer. All levels share the buffers, each in its own slots.
//
// A dry cell's residual is zero, and on coarse levels its solution too, so no load waits for a test.
//
// Reads the finest level's `matrix` and `residual`. Writes those of the coarser levels, and their `solution`.

#include "flip/grid.cl"

// The best damping for a Laplacian in three dimensions, 6/7.
#define JACOBI_DAMPING 0.857f
// Sums of children make a coarse level too stiff, by up to two (Braess 1995).
#define OVERCORRECTION 1.6f

// Runs `body` for each cell `j` beside `i`, with their `coupling` and j's `other` row.
#define FOR_COUPLED(i, row, body) \
    FOR_AXES(a) FOR_SIDES(s) { \
        uint j = ring_neighbour(links, i, a, s); \
        float4 other = matrix[j]; \
        float coupling = s < 0 ? ALONG(row, a) : ALONG(other, a); \
        body; \
    }

INLINE uint first_child(global const uint* links, uint i) {
    int3 place = place_in_tile(i);
    int3 half_tile = place >> 1;
    uint slot = links[i / TILE * LINKS + CHILD_LINKS + half_tile.x + 2 * half_tile.y + 4 * half_tile.z];
    return slot * TILE + index_in_tile(2 * place);
}

INLINE uint parent(global const uint* links, uint i) {
    return links[i / TILE * LINKS + PARENT_LINK] + (i >> 1 & 0x15);
}

INLINE void coarsen_cell(global const uint* links, global float4* matrix, uint i) {
    uint first = first_child(links, i);
    float4 sum = 0.0f;
    float diagonals = 0.0f;
    for (int k = 0; k < 8; k++) {
        float4 row = matrix[first + index_in_tile(octant(k))];
        float3 inner = convert_float3(octant(k));
        sum += (float4)((1.0f - inner) * row.xyz, row.w - 2.0f * dot(inner, row.xyz));
        diagonals += row.w;
    }
    FOR_AXES(a) {
        // In a period of one cell, a face has that cell on both sides.
        if (PERIODIC && ring_neighbour(links, i, a, 1) == i) sum -= ALONG(sum, a) * (float4)(axis(a), 2.0f);
    }
    // In a sealed space the terms all but cancel, and rounding must not make the diagonal negative.
    matrix[i] = (float4)(sum.xyz, fmax(sum.w, 1e-6f * diagonals));
}

// A cell's value after one damped Jacobi sweep that starts from zero.
INLINE float2 jacobi_sweep(float4 row, float2 residual) {
    return residual * native_divide(JACOBI_DAMPING, larger(row.w, 1e-20f));
}

// The sum of the children's residuals after a sweep. Each is coupled to three siblings, and to three children of
// other cells.
INLINE float2 restricted_residual(global const uint* links, global const float4* matrix, global const float2* residual,
                                  uint i) {
    uint first = first_child(links, i), last = first + index_in_tile(1);
    float4 rows[8];
    float2 sum = 0.0f;
    FOR_OCTANTS(k) rows[k] = matrix[first + index_in_tile(octant(k))];
    FOR_OCTANTS(k) {
        uint child = first + index_in_tile(octant(k));
        float to_siblings = 0.0f;
        FOR_AXES(a) {
            bool is_high = k >> a & 1;
            uint outer = is_high ? last : first;
            uint j = child + ring_neighbour(links, outer, a, is_high ? 1 : -1) - outer;
            float4 other = matrix[j];
            sum += ALONG(is_high ? other : rows[k], a) * jacobi_sweep(other, residual[j]);
            to_siblings += ALONG(rows[k | 1 << a], a);
        }
        sum += (1.0f - JACOBI_DAMPING) * residual[child] + to_siblings * jacobi_sweep(rows[k], residual[child]);
    }
    return sum;
}

// A cell's value after the first sweep, the coarse level's correction, and the second sweep.
INLINE float2 prolong_and_smooth(global const uint* links, global const float4* matrix, global const float2* residual,
                                 global const float2* solution, uint i) {
    float4 row = matrix[i];
    if (row.w == 0.0f) return 0.0f;
    float2 own = jacobi_sweep(row, residual[i]) + OVERCORRECTION * solution[parent(links, i)];
    float2 new_residual = residual[i] - row.w * own;
    FOR_COUPLED(i, row, {
        float2 other_value = jacobi_sweep(other, residual[j]) + OVERCORRECTION * solution[parent(links, j)];
        new_residual += coupling * other_value;
    })
    return own + jacobi_sweep(row, new_residual);
}

INLINE void restrict_to_cell(global const uint* links, global const float4* matrix, global float2* residual, uint i) {
    residual[i] = matrix[i].w > 0.0f ? restricted_residual(links, matrix, residual, i) : (float2)(0.0f);
}

#define LEVEL uint first, uint end, global const uint* restrict links, global float4* matrix

kernel void coarsen(LEVEL) {
    uint i = first + get_global_id(0);
    if (i < end) coarsen_cell(links, matrix, i);
}

kernel void restrict_residual(LEVEL, global float2* residual) {
    uint i = first + get_global_id(0);
    if (i < end) restrict_to_cell(links, matrix, residual, i);
}

kernel void prolong(LEVEL, global const float2* residual, global float2* solution) {
    uint i = first + get_global_id(0);
    if (i < end) solution[i] = prolong_and_smooth(links, matrix, residual, solution, i);
}

// The levels from `first` to `end` are so small that one group is done with them sooner than a
// launch for each would be.
#define FIRST_CELL(l) (census[LEVEL_ENTRIES + (l)] * TILE)
#define FOR_LEVEL(i, l) for (uint i = FIRST_CELL(l) + get_local_id(0); i < FIRST_CELL((l) + 1); i += GROUP)

kernel void coarsen_small_levels(LEVEL, global const uint* census) {
    for (uint l = first; l < end; l++) {
        FOR_LEVEL(i, l) coarsen_cell(links, matrix, i);
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}

// PoCL 5 crashes on a loop that has a branch before its barrier, so each way has its own.
kernel void cycle_small_levels(LEVEL, global const uint* census, global float2* residual,
                               global float2* solution) {
    for (uint l = first; l < end; l++) {
        FOR_LEVEL(i, l) restrict_to_cell(links, matrix, residual, i);
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    for (uint l = end; l-- > first;) {
        FOR_LEVEL(i, l) solution[i] = prolong_and_smooth(links, matrix, residual, solution, i);
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
