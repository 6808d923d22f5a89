// A nozzle with water or a wall behind it is a source: the pressure must make room for what it adds.
// A jet in the air needs none, as its back is a free surface. An inlet is a nozzle that takes up a side
// of the tank.
//
// Reads a nozzle's `sites` and `level_set`, and adds to `inflows`.

#include "flip/boundary.cl"
#include "flip/liquid.cl"

kernel void add_inflow(const World world, int4 finest, global const uint* slots, global const float* level_set,
                       Nozzle nozzle, uint count, global const float4* sites, global int4* inflows) {
    uint site = get_global_id(0);
    if (site >= count) return;
    float3 point = nozzle.centre.xyz + sites[site].xyz;
    float3 along = direction(nozzle.velocity.xyz);
    uint i = cell_index(&world, finest, slots, point + 0.25f * along);
    bool is_backed = nozzle.is_on_wall
        || is_wet(level_set[cell_index(&world, finest, slots, point - 1.5f * CELL * along)]);
    if (!is_wet(level_set[i]) || !is_backed) return;

    float speed = nozzle.flux / (CELL * CELL) * world.dt * INFLOW_UNITS;
    int4 added = convert_int4_sat_rte((float4)(nozzle.is_on_wall ? speed * along : 0.0f, speed));
    global int* sums = (global int*)(inflows + i);
    atomic_add(sums, added.x);
    atomic_add(sums + 1, added.y);
    atomic_add(sums + 2, added.z);
    atomic_add(sums + 3, added.w);
}
