// Prepares a closed mesh of the liquid. Reads the voxels, the solids and the particles, and writes the signed
// distances to mesh and the velocities of the mesh's vertices.

#include "picture/surface/sheets.cl"

// The voxels' distances, cut off at the walls and the solids, which the surface otherwise runs into.
kernel void cut_voxels(
    Lattice bulk, Lattice fine, float4 tank, global const int* voxels, global const int* solid, global float* distances)
{
    uint i = get_global_id(0);
    if (i >= fine.nodes.w) return;
    float3 p = position_of(fine, node_of(fine.nodes, i));
    float share;
#define READ(i) saturated(solid[i] / SUM_UNIT)
    TRILINEAR(share, READ, bulk.nodes, place_of(bulk, p))
#undef READ
    float outside = largest(fmax(-p, p - tank.xyz)) / fine.origin.w;
    float in_solid = share > 0 ? (share - 0.5f) * bulk.origin.w / fine.origin.w : -T_MAX;
    // The offset keeps a distance from being exactly zero, which would be on neither side.
    distances[i] = fmax(as_short2(voxels[i]).x / VOXEL_UNIT, fmax(outside, in_solid)) + 1e-4f;
}

// Replaces each point with the mean velocity of the particles around it.
kernel void sample_velocities(
    uint count, float spacing, global const float4* positions, global const float4* velocities,
    global const uint* heads, global const uint* links, global float4* points)
{
    uint i = get_global_id(0);
    if (i >= count) return;
    float3 point = points[i].xyz;
    int4 sum = 0;
    FOR_EACH_NEAR(j, point, spacing, {
        sum += convert_int4_rte(SUM_UNIT * (1 - q) * (1 - q) * (float4)(clamp(velocities[j].xyz, -1e3f, 1e3f), 1));
    })
    points[i] = convert_float4(sum) / max(sum.w, 1);
}
