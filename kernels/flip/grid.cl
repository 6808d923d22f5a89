// The sparse staggered (MAC) grid. A cell is CELL spacings wide, and owns its three low faces.
//
// Cells come in tiles of 4³, which exist only near particles. A cell's index is its tile's slot times
// TILE, plus its place in the tile. Slot 0 stands for every tile that doesn't exist. It is never
// written, so zero must mean "air, and nothing else" in every buffer.
//
// These functions find cells by `corners`, `links` and `slots`, which tiles.cl writes. Throughout, `a` is an
// axis, `s` a side of -1 or 1, and `i` a cell's index.

#include "common/periodic.cl"

// `cells` is the end of the finest level's indices. `corners` has each slot's first cell.
#define GRID const World world, uint cells, global const int4* restrict corners, global const uint* restrict links

// A slot's links: the 27 tiles around it, its 8 children on the finer level, the index of its
// first cell's parent on the coarser one, and that of its first cell's `Cut`. The last is for `ring_neighbour`.
#define OWN_LINK 13
#define CHILD_LINKS 27
#define PARENT_LINK 35
#define CUT_LINK 36
#define RING_LINK 37

#define FOR_AXES(a) _Pragma("unroll") for (int a = 0; a < 3; a++)
#define FOR_OCTANTS(k) _Pragma("unroll") for (int k = 0; k < 8; k++)
#define FOR_SIDES(s) _Pragma("unroll") for (int s = -1; s <= 1; s += 2)
#define ALONG(v, a) ((a) == 0 ? (v).x : (a) == 1 ? (v).y : (v).z)

// `v` with its component along `a` replaced.
INLINE float3 with(float3 v, int a, float value) {
    return (float3)(a == 0 ? value : v.x, a == 1 ? value : v.y, a == 2 ? value : v.z);
}

INLINE float3 axis(int a) {
    return with(0.0f, a, 1.0f);
}

INLINE float total(float3 v) {
    return v.x + v.y + v.z;
}

INLINE float product(float3 v) {
    return v.x * v.y * v.z;
}

INLINE float3 centre_of(int3 cell) {
    return (convert_float3(cell) + 0.5f) * CELL;
}

// `fmax` takes NaN to 0.
INLINE int3 cell_at(const World* world, float3 point) {
    // PoCL converts four lanes in one instruction, and three in five.
    float4 place = wrapped(world->period, point).xyzz * (1.0f / CELL);
    return min(convert_int4(fmin(fmax(place, 0.0f), 0x1p30f)), world->cells - 1).xyz;
}

// A level of the multigrid is its number of tiles along each axis, and in w the number of its first.
INLINE uint tile_number(int4 level, int3 tile) {
    return level.w + (tile.z * level.y + tile.y) * level.x + tile.x;
}

INLINE int3 tile_of(int4 level, uint number) {
    int n = number - level.w;
    return (int3)(n % level.x, n / level.x % level.y, n / level.x / level.y);
}

INLINE bool has_tile(int4 level, int3 tile) {
    return all(tile >= 0) && all(tile < level.xyz);
}

// The tile that lies where one just past a periodic side would.
INLINE int3 wrapped_tile(float4 period, int4 level, int3 tile) {
    return PERIODIC ? (period.xyz > 0.0f ? (tile + level.xyz) % level.xyz : tile) : tile;
}

INLINE int3 place_in_tile(uint i) {
    return (int3)(i & 3, i >> 2 & 3, i >> 4 & 3);
}

INLINE uint index_in_tile(int3 cell) {
    return (cell.x & 3) + 4 * (cell.y & 3) + 16 * (cell.z & 3);
}

INLINE uint cell_index(const World* world, int4 finest, global const uint* slots, float3 point) {
    int3 cell = cell_at(world, point);
    return slots[tile_number(finest, cell >> 2)] * TILE + index_in_tile(cell);
}

INLINE int3 coordinates(global const int4* corners, uint i) {
    return corners[i / TILE].xyz + place_in_tile(i);
}

// The cell at an offset of up to four.
INLINE uint offset_cell(global const uint* links, uint i, int3 offset) {
    int3 place = place_in_tile(i) + offset, tile = place >> 2;
    return links[i / TILE * LINKS + OWN_LINK + tile.x + 3 * tile.y + 9 * tile.z] * TILE + index_in_tile(place);
}

// The slot of the tile across a side.
INLINE uint next_slot(global const uint* links, uint i, int a, int s) {
    return links[i / TILE * LINKS + OWN_LINK + s * (a == 0 ? 1 : a == 1 ? 3 : 9)];
}

// The cell across a face: along axis `a`, on the side `s` of -1 or 1.
INLINE uint neighbour(global const uint* links, uint i, int a, int s) {
    int stride = s * (1 << 2 * a);
    if ((i >> 2 * a & 3) != (s > 0 ? 3 : 0)) return i + stride;
    return next_slot(links, i, a, s) * TILE + i % TILE - 3 * stride;
}

// The same on any level of the multigrid. On a coarse one, a period may end part of the way through a tile. So
// RING_LINK has the index of the tile's last cell, and in its second byte the same for the tiles before it.
INLINE uint ring_neighbour(global const uint* links, uint i, int a, int s) {
    if (!PERIODIC) return neighbour(links, i, a, s);
    uint stride = 1 << 2 * a, place = i & 3 * stride;
    uint last = links[i / TILE * LINKS + RING_LINK] >> (s > 0 ? 0 : 8) & 3 * stride;
    if (s > 0 ? place < last : place > 0) return i + s * stride;
    return next_slot(links, i, a, s) * TILE + i % TILE - place + (s > 0 ? 0 : last);
}

// The offsets of a 3³ block, for `k` from 0 to 26.
INLINE int3 block_offset(int k) {
    return (int3)(k % 3, k / 3 % 3, k / 9) - 1;
}

// The offsets of a 2³ block, for `k` from 0 to 7.
INLINE int3 octant(int k) {
    return (int3)(k & 1, k >> 1 & 1, k >> 2);
}
