// Bodies inside the pressure solve (Batty, Bertails and Bridson 2007). The matrix gains J M⁻¹ Jᵀ, where
// Jᵀ sums pressures into impulses, and J turns a body's velocity into the cells' outflow. So a body
// never answers a step late, and is stable however light it is.
//
// These functions read the cut cells and `solids`, and read or add to six sums of impulse for each solid.

#include "flip/boundary.cl"

#define CELL_VOLUME (CELL * CELL * CELL)

INLINE bool is_near_body(global const uint* links, global const float4* apertures, global const Cut* cuts, uint i) {
    return BODIES && is_cut(apertures[i]) && CUT(i).crossings.w != 0.0f;
}

// The volume between a cell's centre and the contact that it presses on, shared out among the axes.
INLINE float3 seeped_volumes(global const Cut* cut) {
    float3 areas = fabs(cut->seepage.xyz);
    return cut->seepage.w * areas / fmax(total(areas), 1e-9f);
}

// Jᵀ, for one cell.
INLINE void push_with_pressure(const World* world, global const uint* links, global const Solid* solids,
                               global const float4* apertures, global const Cut* cuts, PUSHED, uint i, int3 cell,
                               float pressure) {
    BlockedArea sum = { (float3)(0.0f), NO_SOLID };
    for (int face = 0; face <= PRESSED_AREAS; face++) {
        BlockedArea part = { (float3)(0.0f), NO_SOLID };
        if (face < PRESSED_AREAS) part = pressed_area(world, links, apertures, cuts, i, cell, face);
        if (face < PRESSED_AREAS && !is_pushed(solids, cause, part.solid)) continue;
        // Nearly always it is one solid, which is then pushed once.
        if (part.solid == sum.solid) {
            sum.area += part.area;
        } else {
            push_solid(solids, cause, sums, sum.solid, centre_of(cell), pressure * CELL_VOLUME * sum.area);
            sum = part;
        }
    }
}

// J M⁻¹, for one cell.
INLINE float body_outflow(const World* world, global const uint* links, global const Solid* solids,
                          global const float4* apertures, global const Cut* cuts, global const Sum* impulses, uint i,
                          int3 cell) {
    float outflow = 0.0f;
    for (int face = 0; face < PRESSED_AREAS; face++) {
        BlockedArea part = pressed_area(world, links, apertures, cuts, i, cell, face);
        if (part.solid == NO_SOLID) continue;
        outflow += dot(part.area, velocity_change(solids, impulses, part.solid, centre_of(cell)));
    }
    return outflow;
}

// The flux through an area of a body's surface that its impulses cause. Each of the two is six sums.
INLINE float body_flux(global const Solid* body, global const Sum* area, global const Sum* impulses) {
    float3 angular = three_sums(impulses + 3);
    float3 spin = (float3)(dot(body->inverse_inertia_x.xyz, angular), dot(body->inverse_inertia_y.xyz, angular),
                           dot(body->inverse_inertia_z.xyz, angular));
    float3 linear = body->free_axes.xyz * three_sums(impulses);
    return body->inverse_mass * dot(three_sums(area), linear) + dot(three_sums(area + 3), spin);
}

// sᵀ J M⁻¹ Jᵀ s for one body, given Jᵀ s.
INLINE float body_quadratic_form(global const Solid* body, global const Sum* sums) {
    return body_flux(body, sums, sums) / CELL_VOLUME;
}
