// Where solids keep air from passing, in the tiles that have no grid. A tile has four masks: the low faces
// that are closed along each axis, and the cells that are filled or covered.
//
// Reads `solids` and `fields`, and sets the masks' bits in `closed`.

#include "air/map.cl"
#include "flip/boundary.cl"
#include "flip/crossings.cl"

// Adds one solid to a box of tiles, whose first one is `first`. A solid that moves does so in each step, and
// can leave out the tiles that have a grid. `others` has a bit for each solid that it may form a corner with,
// in x and y.
kernel void close_cells(const World world, OBSTACLES, uint solid, uint is_moving, int4 others, int4 first, int4 extent,
                        const Air air, global const uint* restrict slots, global uint* closed) {
    uint number = get_global_id(0) / TILE, bit = get_global_id(0) % TILE;
    if (number >= extent.x * extent.y * extent.z) return;
    int3 tile = first.xyz + tile_of(extent, number);
    int3 cell = 4 * tile + place_in_tile(bit);
    float3 centre = centre_of(cell);
    float3 middle = CELL * (convert_float3(cell) + 0.5f * tank_fractions(&world, cell));
    bool is_top = tank_aperture(&world, cell, 1, 1) == 0.0f;
    if (is_moving && !is_top && slot_at(&air, slots, tile) != 0) return;
    global const Solid* own = solids + solid;
    float distance = is_within(own, centre, CELL) ? solid_sdf(own, fields, centre).w : FLT_MAX;
    if (distance > CELL) return;

    ulong near = 0;
    FOR_SOLIDS_IN(upsample((uint)others.y, (uint)others.x), s) {
        if (is_within(solids + s, centre, CELL) && solid_sdf(solids + s, fields, centre).w <= CELL) near |= 1ul << s;
    }
    global uint* words = closed + 8 * number_in_map(&air, tile) + bit / 32;
#pragma unroll 1
    for (int a = 0; a < 4; a++) {
        // The fourth mask is for the way up to the lid.
        float3 face = a < 3 ? with(middle, a, ALONG(centre, a) - 0.5f * CELL) : with(middle, 1, world.tank_size.y);
        float3 beyond = centre + CELL * (a < 3 ? -axis(a) : axis(1));
        bool is_closed = (a < 3 || is_top)
            && (solid_sdf(own, fields, face).w < FIELD_SKIN
                || first_crossing(near, solids, fields, beyond, centre).x > 0.0f);
        if (is_closed || (a == 3 && distance < 0.0f)) atomic_or(words + 2 * a, 1u << bit % 32);
    }
}
