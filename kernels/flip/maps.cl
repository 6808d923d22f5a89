// The worst that a flood has done in each column of cells.
//
// Reads `level_set`, `samples` and `beds`, and updates `peaks`.

#include "flip/liquid.cl"
#include "flip/samples.cl"

// Less than this counts as dry, in spacings. A lone particle is at most a quarter of a spacing deep over a cell.
#define LEAST_DEPTH 0.3f

// `peaks` has the greatest depth, level and speed, and the time of arrival. All are 0 until the column is wet.
kernel void update_maps(const World world, SAMPLES, global const float* restrict level_set, float time,
                        global const float* restrict beds, global float4* restrict peaks) {
    int column = get_global_id(0);
    if (column >= world.cells.x * world.cells.z) return;
    float bed = beds[column];
    int3 cell = (int3)(column % world.cells.x, bed / CELL, column / world.cells.x);
#define LEVEL_SET_AT(cell) level_set[cell_index(&world, finest, slots, centre_of(cell))]
    // The bed may leave too little of its own cell for that to be wet.
    if (!is_wet(LEVEL_SET_AT(cell))) cell.y++;
    if (cell.y >= world.cells.y || !is_wet(LEVEL_SET_AT(cell))) return;

    // Only the liquid that lies on the bed counts, and no spray over it.
    float surface = bed, level = LEVEL_SET_AT(cell);
    float2 discharge = 0.0f;
    while (is_wet(level)) {
        float3 point = centre_of(cell);
        cell.y++;
        float above = cell.y < world.cells.y ? LEVEL_SET_AT(cell) : level - 1.0f;
        float own = without_film(level), top = cell.y * CELL;
        if (!is_wet(above) || cell.y == world.cells.y) {
            float rise = is_wet(own) ? surface_fraction(own, without_film(above)) : own - 1.0f;
            top = fmin(point.y + CELL * rise, world.tank_size.y);
            above = 0.0f;
        }
        point.y = 0.5f * (surface + top);
        float4 x = sample(&world, SAME_SAMPLES, 0, point), z = sample(&world, SAME_SAMPLES, 2, point);
        discharge += (top - surface) * (float2)(x.x, z.x) / fmax((float2)(x.y, z.y), 1e-4f);
        surface = top;
        level = above;
    }
    float depth = surface - bed;
    if (depth < LEAST_DEPTH) return;
    float4 peak = peaks[column];
    float3 now = (float3)(depth, surface, length(discharge) / depth);
    peaks[column] = (float4)(fmax(peak.xyz, now), peak.x > 0.0f ? peak.w : time);
}
