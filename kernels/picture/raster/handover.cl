// Makes the raster renderer's data. Reads the particles, the diffuse particles and the grid, and writes OpenGL's
// own buffers, so these kernels run between acquire and release.

#include "picture/prepare/grid.cl"

#define REACH 2.6f              // of the neighbourhood that shapes a particle, in spacings
#define FULL_WEIGHT 36.8f       // the sum of the weights inside the fluid: ⅔π·REACH³
#define SMOOTHING 0.85f         // how far a centre moves to its neighbours' mean
#define STRETCH 1.15f
#define DROPLET 0.2f            // the square of a lone particle's radius
#define BALL 0.36f              // the same in the false-colour views

// Smoothed centres and anisotropic shapes (Yu and Turk 2013). S is the neighbours' covariance plus
// a droplet, which needs no eigenvectors and changes smoothly from a ball to a sheet to a thread.
kernel void shape_liquid(
    uint count, Grid grid, global const uint* visible, global const float4* positions,
    global const uint* heads, global const uint* links, global Splat* gl_splats)
{
    size_t slot = get_global_id(0);
    if (slot >= count) return;
    float spacing = grid.scale.w;
    float3 position = positions[visible[slot]].xyz;

    // A wall mirrors the fluid, so that the surface meets it squarely instead of curling away.
    float3 beyond = convert_float3(grid.cells.xyz) / grid.scale.xyz - position;
    float3 wall = select(beyond, -position, position < beyond) / spacing;
    int mirrors = (fabs(wall.x) < REACH) | (fabs(wall.y) < REACH) << 1 | (fabs(wall.z) < REACH) << 2;

    int4 moments = 0;
    int3 squares = 0, products = 0;
    FOR_EACH_NEARBY(j, grid, heads, links, position, REACH * spacing) {
        float3 offset = (positions[j].xyz - position) / spacing;
        if (dot(offset, offset) >= REACH * REACH) continue;
        // Counts down through the subsets of the mirrors, to none.
        for (int image = mirrors;; image = (image - 1) & mirrors) {
            float3 d = select(offset, 2 * wall - offset, ((int3)(image) & (int3)(1, 2, 4)) != 0);
            float q = sqrt(dot(d, d)) / REACH, weight = UNIT * fmax(1 - q * q * q, 0.0f);
            moments += convert_int4(weight * (float4)(d, 1));
            squares += convert_int3(weight * d * d);
            products += convert_int3(weight * d.xxy * d.yzz);
            if (image == 0) break;
        }
    }
    float total = fmax((float)moments.w, UNIT);
    float3 mean = convert_float3(moments.xyz) / total;
    bool covered = total > 0.9f * FULL_WEIGHT * UNIT && dot(mean, mean) < 0.15f * 0.15f;
    // A few stray particles would otherwise swell into a blob with many times their volume.
    float stretch = STRETCH * mix(0.35f, 1.0f, smoothstep(1.0f, 14.0f, total / UNIT));
    gl_splats[slot] = (Splat){
        (float4)(position + SMOOTHING * spacing * mean, 0),
        (float4)(DROPLET + stretch * (convert_float3(squares) / total - mean * mean), covered ? 1.0f : 0.0f),
        (float4)(stretch * (convert_float3(products) / total - mean.xxy * mean.yzz), 0),
    };
}

// `range` holds the values at the two ends of the colour map.
kernel void shape_spheres(
    uint count, uint quantity, float2 range, global const uint* visible, global const float4* positions,
    global const float4* velocities, global const float4* quantities, global Splat* gl_splats)
{
    size_t slot = get_global_id(0);
    if (slot >= count) return;
    size_t i = visible[slot];
    float value = quantity == SPEED ? length(velocities[i].xyz)
        : quantity == PRESSURE ? quantities[i].x
        : quantity == DENSITY ? quantities[i].y
        : quantity == VORTICITY ? quantities[i].z
        : positions[i].w;
    float along = clamp((value - range.x) / (range.y - range.x), 0.0f, 1.0f);
    gl_splats[slot] = (Splat){(float4)(positions[i].xyz, along), (float4)(BALL, BALL, BALL, 0), (float4)(0)};
}

// The texels that the shaders march through: the extinction times the cell's fill, and in alpha the fill.
kernel void pack_texels(uint count, global const float4* flow, global const float4* colors, global uint* gl_texels)
{
    size_t i = get_global_id(0);
    if (i < count) gl_texels[i] = as_uint(convert_uchar4_sat_rte(255 * flow[i].w * (float4)(colors[i].xyz, 1)));
}

// Dead slots get a size of zero, for a GL that can't draw indirectly.
kernel void place_diffuse(
    uint slots, global const uint* alive, global const float4* diffuse_positions, global float4* gl_diffuse,
    global uint* gl_command)
{
    size_t i = get_global_id(0);
    if (i < slots) gl_diffuse[i] = i < *alive ? diffuse_positions[i] : (float4)(0);
    // What glDrawArraysIndirect reads: vertices, instances, first vertex, first instance.
    if (i < COMMAND_WORDS) gl_command[i] = i == 0 ? *alive : i == 1 ? 1 : 0;
}
