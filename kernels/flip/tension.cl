// Surface tension, as a jump of σκ in the pressure at the surface (Kang, Fedkiw and Liu 2000).
//
// `blur_fill` reads `weights` and `fills` and writes `blurred`, from which `measure_curvature` writes `jumps`.

#include "flip/boundary.cl"
#include "flip/liquid.cl"

// In 1/cells. Anything sharper is noise.
#define MOST_CURVATURE 1.5f

// The blurred fill's gradient at a flat surface, for a cell.
#define BLURRED_SLOPE 0.49f

// An offset, cut short where it would leave the tank.
INLINE int3 in_tank(const World* world, int3 cell, int3 offset) {
    return world->period.xyz > 0.0f ? offset : clamp(cell + offset, (int3)(0), world->cells.xyz - 1) - cell;
}

// Curvature takes two derivatives, so the particles' noise must go first. Walls count for nothing.
kernel void blur_fill(GRID, LIQUID, global float* restrict blurred) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    int3 cell = coordinates(corners, i);
    float2 sum = 0.0f;
    float3 moment = 0.0f;
    for (int k = 0; k < 27; k++) {
        int3 offset = block_offset(k);
        uint j = offset_cell(links, i, in_tank(&world, cell, offset));
        float2 term = product(2.0f - fabs(convert_float3(offset))) * (float2)(weights[j].w, 1.0f - fills[j].x);
        sum += term;
        moment += term.y * convert_float3(in_tank(&world, cell, offset));
    }
    // Beside a wall the mean is that of a point further out, and the contact angle says how it differs.
    float fill = sum.x / fmax(sum.y, 1e-3f);
    float slope = BLURRED_SLOPE * fmax(4.0f * fill * (1.0f - fill), 0.0f);
    blurred[i] = fill + norm(moment) / fmax(sum.y, 1e-3f) * slope * (MIXTURE ? densities[i].w : flow.wetting);
}

// The curvature is the flux of the surface's normal out of a cell. Through a wall, that is set by the
// contact angle.
kernel void measure_curvature(GRID, BOUNDARY, LIQUID, global const float* restrict blurred,
                              global float* restrict jumps) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    jumps[i] = 0.0f;
    if (blurred[i] < 0.01f) return;
    int3 cell = coordinates(corners, i);
    // The 3³ block around the cell, which is itself at 13.
    float around[27];
    float flux = 0.0f, area = 0.0f;
#pragma unroll
    for (int k = 0; k < 27; k++) around[k] = blurred[offset_cell(links, i, in_tank(&world, cell, block_offset(k)))];
    float3 walls = 0.0f;
    FOR_AXES(a) FOR_SIDES(s) {
        int3 strides = (int3)(1, 3, 9);
        int next = 13 + s * ALONG(strides, a);
        int b = ALONG(strides, (a + 1) % 3), c = ALONG(strides, (a + 2) % 3);
        float3 gradient = (float3)(around[next] - around[13],
                                   0.25f * (around[13 + b] - around[13 - b] + around[next + b] - around[next - b]),
                                   0.25f * (around[13 + c] - around[13 - c] + around[next + c] - around[next - c]));
        float face_area = ALONG(apertures[s < 0 ? i : neighbour(links, i, a, 1)], a);
        flux -= face_area * gradient.x * native_rsqrt(dot(gradient, gradient) + 1e-6f);
        walls -= s * face_area * axis(a);
        area += face_area;
    }
    flux -= (MIXTURE ? densities[i].w : flow.wetting) * norm(walls);
    float curvature = clamp(flux / (area > 4.0f ? 1.0f : fmax(area / 5.0f, 0.5f)), -MOST_CURVATURE, MOST_CURVATURE);
    jumps[i] = TENSION(MATERIAL_IN(i)) * curvature / CELL * world.dt / CELL;
}
