// The buffers of the stress solve, which stress.cl describes, and functions to find a cell's neighbours in them.
//
// Normal stresses are at the centres, and shear stresses on the edges. An edge is named by the axis that it runs
// along, and a cell owns those at its low corner. A stress is in the units of the pressure solve's unknown, and is
// positive in tension. Its weight is the least mass on any of its faces, and over that it is a *specific* stress.

#include "flip/grid.cl"

// masses          of the low faces, and in w one of the kinds of cell below
// starts          the faces' velocities after the first pressure solve, and in w how much that changed them
// normal_weights  and in w the share of a sweep's step that the normal stresses take
// shear_weights   and in w the first solve's pressure
// velocities      of the low faces
// normals         and in w the rate of shear that the last sweep found, per cell
// shears          and in w the rate that the viscosity was last found from
#define STRESSES \
    global float4* restrict masses, global float4* restrict starts, global float4* restrict normal_weights, \
    global float4* restrict shear_weights, global float4* restrict velocities, global float4* restrict normals, \
    global float4* restrict shears, global WallStress* restrict walls

// normal_laws       the yield stress, the diffusion numbers of shear and bulk viscosity, and the most tension
// edge_limits       the shear stresses' yield stresses
// edge_diffusions   their diffusion numbers, and in w the most pressure that the centre can add
// Yield stresses are specific.
#define LAWS \
    global float4* restrict normal_laws, global float4* restrict edge_limits, global float4* restrict edge_diffusions

#define EMPTY_CELL 0.0f
#define OPEN_CELL 1.0f
// Only such a cell has a `WallStress`.
#define WALL_CELL 2.0f

// The links and places that lead from a cell to the 26 around it.
typedef struct {
    global const uint* links;
    int3 low_link, high_link, low, own, high;
} Stencil;

INLINE Stencil stencil_of(global const uint* links, uint i) {
    int3 place = place_in_tile(i), link = (int3)(1, 3, 9), stride = (int3)(1, 4, 16);
    return (Stencil){ links + i / TILE * LINKS + OWN_LINK, ((place - 1) >> 2) * link, ((place + 1) >> 2) * link,
                      ((place - 1) & 3) * stride, place * stride, ((place + 1) & 3) * stride };
}

// The offsets are -1, 0 or 1, and should be constants.
INLINE uint cell_by(const Stencil* from, int x, int y, int z) {
#define LINK(c) (c < 0 ? from->low_link.c : c > 0 ? from->high_link.c : 0)
#define PLACE(c) (c < 0 ? from->low.c : c > 0 ? from->high.c : from->own.c)
    return from->links[LINK(x) + LINK(y) + LINK(z)] * TILE + PLACE(x) + PLACE(y) + PLACE(z);
}

// These need a `Stencil` named `near`. The first has each axis's own component from the next cell along that axis.
#define AT(x, y, z) cell_by(&near, x, y, z)
#define ACROSS(buffer, s) (float3)(buffer[AT(s, 0, 0)].x, buffer[AT(0, s, 0)].y, buffer[AT(0, 0, s)].z)
// The cell at `s` along the first axis after `a`, and at `t` along the second.
#define AROUND_EDGE(a, s, t) (a == 0 ? AT(0, s, t) : a == 1 ? AT(t, 0, s) : AT(s, t, 0))

// a / b, or zero where b is.
INLINE float3 over(float3 a, float3 b) {
    return b > 0.0f ? native_divide(a, b) : (float3)(0.0f);
}

// The part of the normal stresses that keeps the volume. A light face can bear little, so it weighs most in this mean.
INLINE float mean_tension(float3 normal, float3 weight) {
    float3 lightness = weight.yzx * weight.zxy;
    return native_divide(dot(normal, lightness), total(lightness) + 1e-30f);
}
