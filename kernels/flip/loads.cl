// The force of the pressure on the tank's own walls, for the ledger.
//
// Reads `pressures`, `samples` and the boundary, and adds to `ledger`.

#include "flip/coupling.cl"
#include "flip/liquid.cl"
#include "flip/samples.cl"
#include "flip/shares.cl"

// The pressure is carried from each centre to the wall along the hydrostatic gradient. A fixed solid that
// stands on the wall takes the wall's place, and so gets no lift from its dry underside.
kernel void push_tank(GRID, BOUNDARY, LIQUID, global const float* restrict fields,
                      global const float2* restrict pressures, global Sum* ledger) {
    uint i = TILE + get_global_id(0);
    if (i >= cells || !is_wet(level_set[i])) return;
    int3 cell = coordinates(corners, i);
    float3 size = tank_fractions(&world, cell);
    float3 weight = MASS(MATERIAL_IN(i)) * world.dt * world.gravity.xyz;
    for (int face = 0; face < 6; face++) {
        int a = face / 2, s = face % 2 * 2 - 1;
        if (tank_aperture(&world, cell, a, s) > 0.0f) continue;
        // From the centre to the middle of the wall's part, in cells.
        float3 to_wall = with(0.5f * (size - 1.0f), a, s < 0 ? -0.5f : ALONG(size, a) - 0.5f);
        float3 point = centre_of(cell) + CELL * to_wall;
        // The size of a quarter of that part, and its two sides.
        float3 quarter = with(size, a, 0.0f);
        float3 across = quarter * axis((a + 1) % 3);
        float3 along = quarter - across;
        float area = product(with(size, a, 1.0f));
        float pressure = pressures[i].x + dot(weight, to_wall);
        float3 impulse = s * area * CELL_VOLUME * pressure * axis(a);
        float open = 1.0f;
        for (int k = 0; k < 4 && is_cut(apertures[i]); k++) {
            float3 middle = point + ((k & 1) - 0.5f) * across + ((k >> 1) - 0.5f) * along;
            ulong near = upsample(CUT(i).last_near, CUT(i).first_near);
            float2 covered = solid_fraction(near, solids, fields, middle, quarter);
            int solid = (int)covered.y;
            if (solid == NO_SOLID || solids[solid].is_body) continue;
            enter_push(ledger, FIRST_SOLID + solid, BY_PRESSURE, point, 0.25f * covered.x * impulse);
            open -= 0.25f * covered.x;
        }
        enter_push(ledger, wall_party(a, s), BY_PRESSURE, point, open * impulse);
        if (!BODIES || !is_cut(apertures[i]) || s * ALONG(CUT(i).seepage, a) >= 0.0f) continue;
        // What has seeped under a body presses on the wall as much.
        float3 seeped = CUT(i).seepage.xyz * pressures[i].x - seeped_volumes(&CUT(i)) * weight;
        enter_push(ledger, wall_party(a, s), BY_PRESSURE, centre_of(cell), -CELL_VOLUME * seeped * axis(a));
    }
}

// The pressure is known at the centres, and the liquid between those and a wall is pushed by the wall too.
// Its weight has been entered. This is the rest of what it takes to change its velocity.
kernel void push_at_walls(GRID, BOUNDARY, LIQUID, global const float4* restrict samples, global Sum* ledger) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    int3 cell = coordinates(corners, i);
    for (int a = 0; a < 3; a++) {
        uint low = neighbour(links, i, a, -1);
        float open = ALONG(apertures[i], a);
        int wet_cells = is_wet(level_set[i]) + is_wet(level_set[low]);
        if (product(with(tank_fractions(&world, cell), a, 1.0f)) == 0.0f) continue;
        int party;
        if (tank_aperture(&world, cell, a, -1) == 0.0f) {
            party = wall_party(a, ALONG(cell, a) - 0.5f);
        } else if (is_cut(apertures[i]) && (open == 0.0f || wet_cells == 2)) {
            party = FIRST_SOLID + CUT(i).solids.w;
            if (solids[CUT(i).solids.w].is_body) continue;
        } else {
            continue;
        }
        float4 sample = samples[sample_index(i / TILE, a, place_in_tile(i))];
        float change = sample.z + (wet_cells > 0 || sample.z != 0.0f ? world.dt * ALONG(world.gravity, a) : 0.0f);
        float mass = CELL_VOLUME * FACE_DENSITY(i, a) * (ALONG(weights[i], a) - open);
        float3 point = centre_of(cell) - 0.5f * CELL * axis(a);
        enter_push(ledger, party, BY_PRESSURE, point, -sample.y * mass * change * axis(a));
    }
}
