// The liquid that lies on a bed, in one column of cells. Spray over it doesn't count.
//
// These functions read `level_set`.

#include "flip/liquid.cl"

#define LEVEL_SET int4 finest, global const uint* restrict slots, global const float* restrict level_set
#define SAME_LEVEL_SET finest, slots, level_set

INLINE float level_in(const World* world, LEVEL_SET, int3 cell) {
    return level_set[cell_index(world, finest, slots, centre_of(cell))];
}

// The y of the surface over a point of a bed. It is the point's own y if the bed is dry.
INLINE float surface_over(const World* world, LEVEL_SET, float3 bed) {
    int3 cell = cell_at(world, bed);
    // The bed may leave too little of its own cell for that to be wet.
    if (!is_wet(level_in(world, SAME_LEVEL_SET, cell))) cell.y++;
    float level = cell.y < world->cells.y ? level_in(world, SAME_LEVEL_SET, cell) : 0.0f;
    if (!is_wet(level)) return bed.y;
    float above = level_in(world, SAME_LEVEL_SET, cell + (int3)(0, 1, 0));
    while (cell.y + 1 < world->cells.y && is_wet(above)) {
        cell.y++;
        level = above;
        above = level_in(world, SAME_LEVEL_SET, cell + (int3)(0, 1, 0));
    }
    level = without_film(level);
    // A dry cell above may be a roof, which is nearer than the level set says.
    float rise = is_wet(level) && !is_wet(above) ? surface_fraction(level, above) : level - 1.0f;
    return clamp(centre_of(cell).y + CELL * rise, bed.y, fmax(world->tank_size.y, bed.y));
}
