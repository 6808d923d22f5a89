// The worst that a flood has done in each column of cells.
//
// Reads `level_set`, `samples` and `beds`, and updates `peaks`.

#include "flip/columns.cl"
#include "flip/samples.cl"

// Less than this counts as dry, in spacings. A lone particle is at most a quarter of a spacing deep over a cell.
#define LEAST_DEPTH 0.3f

// `peaks` has the greatest depth, level and speed, and the time of arrival. All are 0 until the column is wet.
kernel void update_maps(const World world, SAMPLES, global const float* restrict level_set, float time,
                        global const float* restrict beds, global float4* restrict peaks) {
    int column = get_global_id(0);
    if (column >= world.cells.x * world.cells.z) return;
    float3 bed = with(centre_of((int3)(column % world.cells.x, 0, column / world.cells.x)), 1, beds[column]);
    float surface = surface_over(&world, SAME_LEVEL_SET, bed), depth = surface - bed.y;
    if (depth < LEAST_DEPTH) return;
    float2 velocity = 0.0f;
    float layers = ceil(depth / CELL);
    for (float layer = 0.5f; layer < layers; layer++) {
        float3 point = bed + layer / layers * depth * axis(1);
        float4 x = sample(&world, SAME_SAMPLES, 0, point), z = sample(&world, SAME_SAMPLES, 2, point);
        velocity += (float2)(x.x, z.x) / fmax((float2)(x.y, z.y), 1e-4f) / layers;
    }
    float4 peak = peaks[column];
    float3 now = (float3)(depth, surface, length(velocity));
    peaks[column] = (float4)(fmax(peak.xyz, now), peak.x > 0.0f ? peak.w : time);
}
