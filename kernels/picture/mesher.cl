// Prepares a closed mesh of the liquid. Reads the voxels, the solids and the particles, and writes the signed
// distances to mesh and what the mesh's vertices carry.

#include "picture/surface/sheets.cl"

// The share of the bulk's cells around a position that is solid.
INLINE float solid_share(Lattice bulk, global const int* solid, float3 position)
{
    float share;
#define READ(i) saturated(solid[i] / SUM_UNIT)
    TRILINEAR(share, READ, bulk.nodes, place_of(bulk, position))
#undef READ
    return share;
}

// The voxels' distances, cut off at the walls and the solids, which the surface otherwise runs into.
kernel void cut_voxels(
    Lattice bulk, Lattice fine, float4 tank, global const int* voxels, global const int* solid, global float* distances)
{
    uint i = get_global_id(0);
    if (i >= fine.nodes.w) return;
    float3 p = position_of(fine, node_of(fine.nodes, i));
    float share = solid_share(bulk, solid, p);
    float outside = largest(fmax(-p, p - tank.xyz)) / fine.origin.w;
    float in_solid = share > 0 ? (share - 0.5f) * bulk.origin.w / fine.origin.w : -T_MAX;
    // The offset keeps a distance from being exactly zero, which would be on neither side.
    distances[i] = fmax(as_short2(voxels[i]).x / VOXEL_UNIT, fmax(outside, in_solid)) + 1e-4f;
}

// Replaces each point with the mean velocity of the particles around it, and in w the material of the nearest, or -1.
// Its contact is 1 where it lies on a solid.
kernel void sample_vertices(
    uint count, float spacing, Lattice bulk, global const float4* positions, global const float4* velocities,
    global const uint* heads, global const uint* links, global const int* solid, global float4* points,
    global float* contacts)
{
    uint i = get_global_id(0);
    if (i >= count) return;
    float3 point = points[i].xyz;
    int4 sum = 0;
    // The material is in its low byte, so that the order of the particles settles no tie.
    int nearest = INT_MAX;
    FOR_EACH_NEAR(j, point, spacing, {
        sum += convert_int4_rte(SUM_UNIT * (1 - q) * (1 - q) * (float4)(clamp(velocities[j].xyz, -1e3f, 1e3f), 1));
        nearest = min(nearest, (int)(q * 0x1p20f) << 8 | (int)positions[j].w);
    })
    points[i] = (float4)(convert_float3(sum.xyz) / max(sum.w, 1), nearest == INT_MAX ? -1 : nearest & 255);
    contacts[i] = ease(0.15f, 0.4f, solid_share(bulk, solid, point));
}
