// The force of the pressure on the tank's own walls, for the ledger.

#include "flip/coupling.cl"
#include "flip/liquid.cl"

// The pressure is carried from each centre to the wall along the hydrostatic gradient.
kernel void push_tank(GRID, BOUNDARY, LIQUID, global const float2* restrict pressures, global Sum* ledger) {
    uint i = TILE + get_global_id(0);
    if (i >= cells || !is_wet(levels[i])) return;
    int3 cell = coordinates(corners, i);
    float3 shares = tank_shares(&world, cell), weight = MASS(MATERIAL_IN(i)) * world.dt * world.gravity.xyz;
    for (int face = 0; face < 6; face++) {
        int a = face / 2, s = face % 2 * 2 - 1;
        if (tank_aperture(&world, cell, a, s) > 0.0f) continue;
        float area = product(with(shares, a, 1.0f)), covered = 0.0f;
        for (int k = 0; k < 8 && is_cut(apertures[i]); k++) {
            if (ALONG(octant(k), a) == face % 2) covered += 0.25f * solid_share(&CUT(i), octant(k));
        }
        // From the centre to the middle of the wall's part, in cells.
        float3 way = with(0.5f * (shares - 1.0f), a, s < 0 ? -0.5f : ALONG(shares, a) - 0.5f);
        float3 impulse = s * area * (1.0f - covered) * CELL_VOLUME * (pressures[i].x + dot(weight, way)) * axis(a);
        enter_push(ledger, wall_party(a, s), BY_PRESSURE, centre_of(cell) + CELL * way, impulse);
    }
}
