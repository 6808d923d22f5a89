// The level set: which cells are wet, and how deep. The fill alone would misjudge slivers between walls, and liquid
// that is about to tear, or to let go of a ceiling.
//
// Reads `weights`, `fills`, the faces' velocities and the first guess in `pressures`. Writes `level_set` and
// `supports`.

#include "flip/boundary.cl"
#include "flip/liquid.cl"

// With this much liquid in and beside it, a cell is under water whatever its own fill.
#define SURELY_WET 0.6f
// The cosine of the steepest ceiling that air spreads along. Under a steeper one it rises away as a bubble.
#define LEVEL_CEILING 0.96f

// Whether air at the atmosphere's pressure may come between a cell and its ceiling. It passes the tank's lid
// anywhere. Under any other it must come from the side, and the regions of air say whether it can.
INLINE bool has_air_above(const World* world, global const uint* links, BOUNDARY, LIQUID, uint i, int3 cell,
                          float3 walls) {
    if (!flow.is_sealed && tank_aperture(world, cell, 1, 1) == 0.0f) return true;
    float3 up = flow.up.xyz;
    bool is_level = is_cut(apertures[i]) && -dot(CUT(i).nearest.xyz, up) > LEVEL_CEILING;
    FOR_AXES(a) FOR_SIDES(s) {
        is_level |= s * ALONG(up, a) > LEVEL_CEILING && tank_aperture(world, cell, a, s) == 0.0f;
    }
    // A thick liquid holds on: its film would drain at g h² / 3ν, and not at √(g h).
    bool is_thin = 3.0f * VISCOSITY(MATERIAL_IN(i)) / MASS(MATERIAL_IN(i)) < CELL * native_sqrt(flow.up.w * CELL);
    return is_level && is_thin && dot(walls, up) > 0.3f;
}

// Whether more would flow out of a cell than in, if there were no pressure.
INLINE bool is_diverging(global const uint* links, BOUNDARY, global const float4* transferred, uint i, int3 cell) {
    float3 wall = is_cut(apertures[i]) ? solid_velocity(solids, impulses, CUT(i).solids.w, centre_of(cell))
                                       : (float3)(0.0f);
    float outflow = 0.0f;
    FOR_AXES(a) {
        uint high = neighbour(links, i, a, 1);
        outflow += ALONG(apertures[high] * transferred[high] - apertures[i] * transferred[i], a);
        outflow -= ALONG(wall, a) * ALONG(apertures[high] - apertures[i], a);
    }
    return outflow > 0.0f;
}

// Whether no liquid beside a cell has a much lower pressure. Liquid tears there first, which relieves the rest.
INLINE bool is_pressure_minimum(const World* world, global const uint* links, LIQUID, global const float2* pressures,
                                uint i) {
    float lowest = pressures[i].x;
    FOR_AXES(a) FOR_SIDES(s) {
        uint j = neighbour(links, i, a, s);
        if (weights[j].w > 0.0f) lowest = fmin(lowest, pressures[j].x);
    }
    return is_unpressurised(world, &flow, MATERIAL_IN(i), pressures[i].x - lowest);
}

// Whether the pressure holds a cell's liquid up, from 0 in free fall to 1. It is exactly 1 in any wave: the pressure is
// the last step's, and a value that followed it would feed the wave.
INLINE float support(const World* world, global const uint* links, global const float4* apertures, LIQUID,
                     global const float2* pressures, uint i) {
    float head = cell_head(world, &flow, MATERIAL_IN(i));
    float2 sums = 0.0f;
    FOR_AXES(a) FOR_SIDES(s) {
        uint j = neighbour(links, i, a, s);
        float fall = -s * ALONG(flow.up, a), open = ALONG(apertures[s < 0 ? i : j], a);
        sums += open * weights[j].w * fall * (float2)(pressures[j].x - pressures[i].x, fall * head);
        if (fall > 0.0f) sums += (1.0f - open) * fall * fall * head;
    }
    return smoothstep(0.2f, 0.45f, sums.x / fmax(sums.y, 1e-20f));
}

kernel void find_surface(GRID, BOUNDARY, LIQUID, global const float4* restrict transferred,
                         global const float2* restrict pressures) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    float4 weight = weights[i], aperture = apertures[i];
    float2 own = fills[i];
    float open = 1.0f - own.x;
    float area = 0.0f;
    // The liquid in the cell and its neighbours, and the room for it.
    float2 pooled = (float2)(weight.w, open);
    // The weighted sum of the level set's values that the neighbours imply for this cell, and of the weights.
    float2 implied = 0.0f;
    float3 walls = 0.0f;
    FOR_AXES(a) FOR_SIDES(s) {
        uint j = neighbour(links, i, a, s);
        float face_area = s < 0 ? ALONG(aperture, a) : ALONG(apertures[j], a);
        walls -= s * face_area * axis(a);
        if (face_area == 0.0f) continue;
        float2 other = fills[j];
        float room = 1.0f - other.x;
        area += face_area;
        pooled += (float2)(weights[j].w, room);
        implied += room * room * (float2)(other.y + s * ALONG(flow.up, a), 1.0f);
    }
    float level = mix(implied.x / fmax(implied.y, 1e-9f), own.y, smoothstep(0.15f, 0.45f, open));
    // A wall can put the centre under the level of a surface that isn't there.
    float pooled_fill = pooled.x / fmax(pooled.y, 1e-3f);
    level = fmin(level, 16.0f * fmax(weight.w / fmax(open, 1e-3f), pooled_fill));
    if (pooled_fill > SURELY_WET) level = fmax(level, 1.0f + depth_at_fill(pooled_fill));

    // The pressure is never below that of what can take the liquid's place: air, or else a vacuum. Where it has got
    // there and the liquid parts, the cell is dry (a separating boundary: Batty, Bertails and Bridson 2007).
    if (is_wet(level) && is_unpressurised(&world, &flow, MATERIAL_IN(i), pressures[i].x)) {
        int3 cell = coordinates(corners, i);
        bool is_torn = is_at_vacuum(&world, &flow, MATERIAL_IN(i), pressures[i].x)
            && is_pressure_minimum(&world, links, SAME_LIQUID, pressures, i);
        // Grains part from each other in the stress solve. Only their parting from a wall is left to do.
        if (flow.is_granular && norm(walls) < SLIVER) is_torn = false;
        bool is_free = is_torn || has_air_above(&world, links, SAME_BOUNDARY, SAME_LIQUID, i, cell, walls);
        if (is_free && is_diverging(links, SAME_BOUNDARY, transferred, i, cell)) level = 1.0f;
    }
    bool is_under_surface = is_wet(level) && level < 1.9f;
    supports[i] = is_under_surface ? support(&world, links, apertures, SAME_LIQUID, pressures, i) : 0.0f;
    level_set[i] = area > 0.0f ? clamp(level, 0.0f, 2.0f) : 0.0f;
}
