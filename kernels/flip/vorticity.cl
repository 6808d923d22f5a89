// Restoring swirls. The transfers act as a viscosity ν, whose force is −ν ∇×ω, and this gives some of it back
// to the eddies that the grid resolves. Waves have no curl, and are left alone.
//
// `measure_swirl` reads `transferred` and writes `curls`, from which `restore_swirl` writes `driven`.

#include "flip/liquid.cl"

// A dry neighbour counts as the cell itself. No curl counts as more than `most`.
kernel void measure_swirl(GRID, float most, global const float* restrict level_set,
                          global const float4* restrict transferred, global float4* restrict curls) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    float3 curl = 0.0f;
    FOR_AXES(a) FOR_SIDES(s) {
        uint j = neighbour(links, i, a, s);
        j = is_wet(level_set[j]) ? j : i;
        float3 centred = transferred[j].xyz;
        FOR_AXES(b) centred += ALONG(transferred[neighbour(links, j, b, 1)], b) * axis(b);
        curl += cross(axis(a), centred) * (s / (4.0f * CELL));
    }
    curl *= fmin(most / fmax(norm(curl), 1e-9f), 1.0f);
    curls[i] = is_wet(level_set[i]) ? (float4)(curl, 1.0f) : (float4)(0.0f);
}

INLINE float3 curl_of(global const uint* links, global const float4* curls, uint i) {
    float3 sum = 0.0f;
    FOR_AXES(a) FOR_SIDES(s) sum += cross(axis(a), curls[neighbour(links, i, a, s)].xyz) * (s / (2.0f * CELL));
    return curls[i].w * sum;
}

kernel void restore_swirl(GRID, float viscosity, global const float4* restrict curls,
                          global const float4* restrict transferred, global float4* restrict driven) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    float3 push = curl_of(links, curls, i);
    FOR_AXES(a) push += ALONG(curl_of(links, curls, neighbour(links, i, a, -1)), a) * axis(a);
    driven[i] = transferred[i] + (float4)(0.5f * viscosity * world.dt * push, 0.0f);
}
