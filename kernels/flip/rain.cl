// Where rain lands. A particle stands for very many drops, whose own momentum is lost as they strike, so it is laid at
// rest on whatever is uppermost.
//
// Reads `level_set` and the solids, and writes `sites`.

#include "flip/columns.cl"
#include "flip/walls.cl"

// The shortest stride of the way down, in spacings. It passes no wall that holds water.
#define LEAST_STRIDE 0.25f

kernel void place_rain(const World world, LEVEL_SET, OBSTACLES, Layer layer, global float4* sites) {
    uint site = get_global_id(0);
    if (site >= layer.count) return;
    // The R2 sequence covers a square evenly over any run of numbers (Roberts 2018).
    float2 place = 0x1p-32f * convert_float2((layer.first_id + site) * (uint2)(3242174889u, 2447445414u));
    float2 size = world.tank_size.xz, across = clamp(place * size, 0.25f, size - 0.25f);
    float3 point = (float3)(across.x, world.tank_size.y - 0.5f, across.y);
    float open = point.y;
    while (point.y > 0.0f) {
        float gap = nearer_solid(&world, solids, fields, point, (Wall){ .gap = point.y }).gap;
        if (gap < 0.0f) break;
        open = point.y;
        point.y -= fmax(gap, LEAST_STRIDE);
    }
    point.y = point.y > 0.0f ? open : 0.0f;
    point.y = fmin(surface_over(&world, SAME_LEVEL_SET, point) + 0.5f, world.tank_size.y - 0.5f);
    sites[site] = (float4)(point, 0.0f);
}
