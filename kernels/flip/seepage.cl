// No particle fits between a body and a side of the tank that it lies on, but liquid seeps in, and presses
// on the body there. That pressure is taken to vary linearly between the edges of the contact, as under a dam
// (Bligh 1910). So each wet cell at an edge takes on its share of a strip of the contact.
//
// Reads `level_set`, the boundary and the first guess of `pressures`, and writes the `seepage` of each `Cut`.

#include "flip/boundary.cl"
#include "flip/liquid.cl"

// In spacings. Particles fill a wider gap by themselves.
#define WIDEST_CONTACT 1.25f
// The cosine of the most that a body's surface may lean from the wall's.
#define FLUSH_COSINE 0.7f

typedef struct {
    float length; // in spacings
    float gaps;   // the sum of the gap's widths along that
    bool is_open; // at its far end, which otherwise is at another wall
} Strip;

// Follows a contact along a wall, whose normal points into the tank, as far as the cells are dry. It ends at
// the length `most`.
static Strip follow_contact(const World* world, int4 finest, global const uint* slots, global const float* level_set,
                            global const Solid* body, global const float* fields, float3 from, float3 along,
                            float3 normal, float most) {
    Strip strip = { 0.0f, 0.0f, true };
    for (float travelled = 0.5f;; travelled++) {
        if (travelled > most) return strip;
        float3 point = from + travelled * along;
        float3 inner = wrapped(world->period, point + 0.1f * normal);
        if (any(inner < 0.0f) || any(inner > world->tank_size.xyz) || travelled > total(world->tank_size.xyz)) {
            strip.is_open = false;
            return strip;
        }
        float4 surface = solid_sdf(body, fields, point);
        bool touches = surface.w < 0.0f || (surface.w < WIDEST_CONTACT && dot(surface.xyz, normal) < -FLUSH_COSINE);
        if (is_wet(level_set[cell_index(world, finest, slots, point + 0.5f * normal)])) return strip;
        // The contact may begin in the second half of the first cell.
        if (!touches && travelled > 1.0f) return strip;
        if (touches) {
            strip.length++;
            strip.gaps += fmax(surface.w, 0.0f);
        }
    }
}

kernel void find_seepage(GRID, BOUNDARY, LIQUID, int4 finest, global const uint* restrict slots,
                         global const float* restrict fields, global const float2* restrict pressures) {
    uint i = TILE + get_global_id(0);
    if (i >= cells || !is_cut(apertures[i]) || !is_wet(level_set[i]) || !solids[CUT(i).solids.w].is_body) return;
    global const Solid* body = solids + CUT(i).solids.w;
    int3 cell = coordinates(corners, i);
    float3 size = tank_fractions(&world, cell);
    float3 middle = CELL * (convert_float3(cell) + 0.5f * size);
    float4 seepage = 0.0f;
    float head = CELL * pressures[i].x / fmax(cell_head(&world, &flow, MATERIAL_IN(i)), 1e-9f);
    // For each wall, two lines in each of the four ways along it.
#pragma unroll 1
    for (int k = 0; k < 6 * 8; k++) {
        // The wall's axis and side, and then the axes along the strip and across it.
        int a = k / 16, s = k / 8 % 2 * 2 - 1;
        int b = (a + 1 + k / 4 % 2) % 3, c = 3 - a - b;
        if (tank_aperture(&world, cell, a, s) > 0.0f || ALONG(world.cells, a) == 1) continue;
        float3 normal = -s * axis(a);
        float3 along = (k / 2 % 2 * 2 - 1) * axis(b);
        float3 across = axis(c);
        float3 from = middle + size * (along - normal + (k % 2 - 0.5f) * across);
        // Liquid seeps no higher than its pressure lifts it.
        float rise = dot(along, flow.up.xyz);
        float most = rise > UPRIGHT_COSINE ? (head - dot(from - centre_of(cell), flow.up.xyz)) / rise : FLT_MAX;
        Strip strip = follow_contact(&world, finest, slots, level_set, body, fields, from, along, normal, most);
        if (strip.length == 0.0f) continue;
        // The edges that liquid or air can reach share it.
        float edges = 1 + strip.is_open;
        FOR_SIDES(side) {
            float3 centre = from + 0.5f * strip.length * along;
            float3 aside = side * across;
            Strip sideways = follow_contact(&world, finest, slots, level_set, body, fields, centre, aside, normal,
                                            FLT_MAX);
            edges += sideways.is_open;
        }
        float to_wall = to_side(size, a, s);
        float width = ALONG(size, c) / (CELL * CELL * edges);
        seepage += width * (float4)(strip.length * normal, strip.length * to_wall - strip.gaps / CELL);
    }
    CUT(i).seepage = seepage;
}
