// A side of the tank with water beyond it. To the pressure it is a wall that liquid passes at a given speed.
//
// In shallow water, u + 2 √(g h) is carried in from outside and u − 2 √(g h) out from inside, where u points inwards.
// Setting only the first lets waves leave. For small waves this is Flather's (1976) condition.
//
// Reads `level_set`, the cut cells and the faces' velocities. Writes `flows`, and adds to `inflows`.

#include "flip/boundary.cl"
#include "flip/columns.cl"

// The y of the surface in the first column, from a point inwards, that no body is near. It is negative if there is none.
INLINE float surface_clear_of_bodies(const World* world, LEVEL_SET, global const uint* links,
                                     global const Solid* solids, global const float4* apertures,
                                     global const Cut* cuts, float3 point, float3 inwards) {
    for (; all(point >= 0.0f) && all(point <= world->tank_size.xyz); point += CELL * inwards) {
        float surface = surface_over(world, SAME_LEVEL_SET, point);
        bool is_clear = surface > point.y;
        for (float y = point.y; is_clear && y < surface + CELL; y += CELL) {
            uint i = cell_index(world, finest, slots, with(point, 1, y));
            is_clear = i < TILE || !is_cut(apertures[i]) || !solids[CUT(i).solids.w].is_body;
        }
        if (is_clear) return surface;
    }
    return -1.0f;
}

// `beds` has a point of the side at the foot of each column of cells.
kernel void pass_open_side(const World world, LEVEL_SET, global const uint* restrict links,
                           global const Solid* restrict solids, global const Sum* restrict impulses,
                           global const float4* restrict apertures, global const Cut* restrict cuts,
                           global const float4* restrict velocities, Outside outside, uint count,
                           global const float4* restrict beds, global ColumnFlow* restrict flows,
                           global int4* restrict inflows) {
    uint column = get_global_id(0);
    if (column >= count) return;
    float3 bed = beds[column].xyz, inwards = outside.inwards.xyz;
    // The last cell may be a sliver, which shows the surface badly.
    float depth = surface_over(&world, SAME_LEVEL_SET, bed + 0.49f * CELL * inwards) - bed.y;
    int3 lowest = cell_at(&world, bed + 0.25f * inwards), cell = lowest;
    int top = cell_at(&world, bed + depth * axis(1)).y;

    int a = inwards.x != 0.0f ? 0 : 2, s = (int)ALONG(inwards, a);
    float2 arriving = 0.0f;
    bool is_roofed = false, has_body = false;
    for (; cell.y <= top; cell.y++) {
        uint i = cell_index(&world, finest, slots, centre_of(cell));
        has_body |= BODIES && i >= TILE && is_cut(apertures[i]) && solids[CUT(i).solids.w].is_body;
        if (!is_wet(level_set[i])) continue;
        uint face = s > 0 ? neighbour(links, i, a, 1) : i;
        arriving += ALONG(apertures[face], a) * (float2)(-s * ALONG(velocities[face], a), 1.0f);
        is_roofed = apertures[neighbour(links, i, 1, 1)].y < 0.5f * tank_aperture(&world, cell, 1, 1);
    }

    // Under a roof, or beside a body, the surface doesn't show the level. Behind a body it does again.
    bool is_hidden = is_roofed;
    float level_depth = depth;
    if (has_body) {
        float3 start = bed + 0.49f * CELL * inwards + 0.5f * depth * axis(1);
        float surface = surface_clear_of_bodies(&world, SAME_LEVEL_SET, links, solids, apertures, cuts, start, inwards);
        is_hidden = surface < 0.0f;
        level_depth = surface - bed.y;
    }
    float outer_depth = fmax(outside.level - bed.y, 0.0f);
    float wave_speed = sqrt(outside.gravity * (is_hidden ? outer_depth : level_depth));
    float invariant = (2.0f + outside.froude) * sqrt(outside.gravity * outer_depth);
    // Faster than its waves, an outflow doesn't feel the outside, and an inflow doesn't feel the inside.
    float least = -fmax(wave_speed, arriving.x / fmax(arriving.y, 1e-6f));
    float most = outside.may_enter ? invariant / 3.0f : 0.0f;
    float wanted = invariant - 2.0f * wave_speed, speed = clamp(wanted, least, most);
    bool is_critical_inflow = wanted > most && !is_hidden && !has_body;
    flows[column] = (ColumnFlow){
        .speed = speed,
        .depth = is_critical_inflow ? fmax(depth, speed * speed / outside.gravity) : depth,
        .rise = speed == wanted && outer_depth > 0.0f && !is_hidden ? level_depth - outer_depth : 0.0f,
    };

    if (is_hidden || has_body) top = max(top, cell_at(&world, bed + fmax(outer_depth, level_depth) * axis(1)).y);
    for (cell = lowest; cell.y <= top; cell.y++) {
        uint i = cell_index(&world, finest, slots, centre_of(cell));
        if (!is_wet(level_set[i])) continue;
        // The side has no apertures of its own, so it takes those of the cell's opposite face.
        float source = speed * ALONG(apertures[s > 0 ? neighbour(links, i, a, 1) : i], a);
        // A body passes the side too. The solve would otherwise see it as a piston before a wall.
        for (int k = 0; BODIES && is_cut(apertures[i]) && k < 2; k++) {
            BlockedArea part = pressed_area(&world, links, apertures, cuts, i, cell, k == 0 ? 2 * a + (s > 0) : 6);
            if (part.solid == NO_SOLID) continue;
            source += ALONG(part.area * solid_velocity(solids, impulses, part.solid, centre_of(cell)), a);
        }
        inflows[i] += convert_int4_sat_rte(world.dt * INFLOW_UNITS * (float4)(speed * inwards, source));
    }
}
