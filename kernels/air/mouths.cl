// The mouths of drains and of nozzles that blow air. They stay dry, however small they are.
//
// Marks them in `depths`, lowers `level_set` there, and adds the air that nozzles supply to `tallies`.

#include "air/map.cl"
#include "common/sums.cl"
#include "flip/liquid.cl"
#include "solids/drains.cl"

#define NOZZLE_SITES Nozzle nozzle, uint count, global const float4* restrict sites

INLINE float3 before_site(const Nozzle* nozzle, float4 site) {
    return nozzle->centre.xyz + site.xyz + 0.25f * direction(nozzle->velocity.xyz);
}

kernel void mark_nozzle(const World world, LIQUID, int4 finest, global const uint* restrict slots, NOZZLE_SITES) {
    if (get_global_id(0) >= count) return;
    uint i = cell_index(&world, finest, slots, before_site(&nozzle, sites[get_global_id(0)]));
    if (i >= TILE) atomic_xchg((global uint*)depths + i, as_uint(MOUTH));
}

kernel void open_mouths(GRID, OBSTACLES, LIQUID) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    if (drain_of_cell(&world, solids, fields, centre_of(coordinates(corners, i))) >= 0) depths[i] = MOUTH;
    if (depths[i] == MOUTH) level_set[i] = fmin(without_film(level_set[i]), 0.5f);
}

// Adds a nozzle's air to the pocket in front of each site. It runs once the regions are known.
kernel void blow(const World world, AIR, NOZZLE_SITES, global Tally* tallies) {
    if (get_global_id(0) >= count) return;
    uint region = region_of(SAME_AIR, cell_at(&world, before_site(&nozzle, sites[get_global_id(0)])));
    if (region >= FIRST_POCKET) add_to_sum(&tallies[region].supply, nozzle.flux / (CELL * CELL));
}
