// The solved grid as particles read it. A tile has a copy of the cells just past its high sides, so
// that the eight values around any point are in one tile.
//
// There are four lattices. Each axis's faces have (velocity, 1, its change, shift), or zeros where
// nothing is known. The centres have (pressure, 1, fill, error of density), the first two likewise.

#include "flip/grid.cl"

#define SAMPLES int4 finest, global const uint* restrict slots, global const float4* restrict samples
#define SAME_SAMPLES finest, slots, samples
#define CENTRES 3

INLINE uint sample_index(uint slot, int lattice, int3 place) {
    return (slot * 4 + lattice) * PADDED_TILE + place.x + 5 * place.y + 25 * place.z;
}

// Where a point is among a lattice's nodes, which carry on unchanged past the tank's low sides.
INLINE float3 lattice_place(const World* world, int lattice, float3 point) {
    return fmin(fmax(point * (1.0f / CELL) - with(0.5f, lattice, 0.0f), 0.0f), convert_float3(world->cells.xyz));
}

INLINE global const float4* first_sample(SAMPLES, int lattice, int3 node) {
    return samples + sample_index(slots[tile_number(finest, node >> 2)], lattice, node & 3);
}

INLINE float4 interpolate(global const float4* at, float3 t) {
    return mix(mix(mix(at[0], at[1], t.x), mix(at[5], at[6], t.x), t.y), mix(mix(at[25], at[26], t.x), mix(at[30], at[31], t.x), t.y), t.z);
}

INLINE float4 sample(const World* world, SAMPLES, int lattice, float3 point) {
    float3 place = lattice_place(world, lattice, point);
    int3 node = convert_int3(place);
    return interpolate(first_sample(SAME_SAMPLES, lattice, node), place - convert_float3(node));
}
