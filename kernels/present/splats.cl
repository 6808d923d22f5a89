// Picks the particles that can be seen, and gives each the shape that it is drawn with.

#include "present/grid.cl"

#define REACH 2.6f              // of the neighbourhood that shapes a particle, in spacings
#define FULL_WEIGHT 36.8f       // the sum of the weights inside the fluid: ⅔π·REACH³
#define SMOOTHING 0.85f         // how far a centre moves to its neighbours' mean
#define STRETCH 1.15f
#define DROPLET 0.2f            // the square of a lone particle's radius
#define SPHERE 0.36f            // the same in the false-colour views

// Marks what lies in the box and within `depth` of its faces, or near the free surface.
kernel void mark_visible(
    uint count, Grid grid, float4 box_max, float depth, global const float4* positions,
    global const float4* velocities, global const float4* flow, global uint* marks)
{
    size_t i = get_global_id(0);
    if (i > count) return;
    bool visible = false;
    if (i < count) {
        float3 position = positions[i].xyz, gaps = fmin(position, box_max.xyz - position);
        float gap = fmin(gaps.x, fmin(gaps.y, gaps.z));
        visible = gap > -0.25f * grid.scale.w
            && (gap < depth || velocities[i].w > 0.1f || flow_at(grid, flow, position).w < 0.88f);
    }
    marks[i] = visible;
}

kernel void list_visible(uint count, global const uint* offsets, global uint* visible)
{
    size_t i = get_global_id(0);
    if (i < count && offsets[i + 1] > offsets[i]) visible[offsets[i]] = i;
}

// Smoothed centres and anisotropic shapes (Yu and Turk 2013). S is the neighbours' covariance plus
// a droplet, which needs no eigenvectors and changes smoothly from a ball to a sheet to a thread.
kernel void shape_liquid(
    uint count, Grid grid, global const uint* visible, global const float4* positions,
    global const uint* heads, global const uint* links, global Splat* splats)
{
    size_t slot = get_global_id(0);
    if (slot >= count) return;
    float spacing = grid.scale.w;
    float3 position = positions[visible[slot]].xyz;

    // A wall mirrors the fluid, so that the surface meets it squarely instead of curling away.
    float3 beyond = convert_float3(grid.cells.xyz) / grid.scale.xyz - position;
    float3 wall = select(beyond, -position, position < beyond) / spacing;
    int mirrors = (fabs(wall.x) < REACH) | (fabs(wall.y) < REACH) << 1 | (fabs(wall.z) < REACH) << 2;

    int4 first = 0;
    int3 squares = 0, products = 0;
    FOR_EACH_NEARBY(j, grid, heads, links, position, REACH * spacing) {
        float3 offset = (positions[j].xyz - position) / spacing;
        if (dot(offset, offset) >= REACH * REACH) continue;
        // Counts down through the subsets of the mirrors, to none.
        for (int image = mirrors;; image = (image - 1) & mirrors) {
            float3 d = select(offset, 2 * wall - offset, ((int3)(image) & (int3)(1, 2, 4)) != 0);
            float q = sqrt(dot(d, d)) / REACH, weight = UNIT * fmax(1 - q * q * q, 0.0f);
            first += convert_int4(weight * (float4)(d, 1));
            squares += convert_int3(weight * d * d);
            products += convert_int3(weight * d.xxy * d.yzz);
            if (image == 0) break;
        }
    }
    float total = fmax((float)first.w, UNIT);
    float3 mean = convert_float3(first.xyz) / total;
    bool covered = total > 0.9f * FULL_WEIGHT * UNIT && dot(mean, mean) < 0.15f * 0.15f;
    // A few stray particles would otherwise swell into a blob with many times their volume.
    float stretch = STRETCH * mix(0.35f, 1.0f, smoothstep(1.0f, 14.0f, total / UNIT));
    splats[slot] = (Splat){
        (float4)(position + SMOOTHING * spacing * mean, 0),
        (float4)(DROPLET + stretch * (convert_float3(squares) / total - mean * mean), covered ? 1.0f : 0.0f),
        (float4)(stretch * (convert_float3(products) / total - mean.xxy * mean.yzz), 0),
    };
}

// `range` holds the values at the two ends of the colour map.
kernel void shape_spheres(
    uint count, uint quantity, float2 range, global const uint* visible, global const float4* positions,
    global const float4* velocities, global const float4* quantities, global Splat* splats)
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
    splats[slot] = (Splat){(float4)(positions[i].xyz, along), (float4)(SPHERE, SPHERE, SPHERE, 0), (float4)(0)};
}
