// Makes the raster renderer's data. Reads the particles, the diffuse particles and the grid, and writes OpenGL's
// own buffers, so these kernels run between acquire and release.

#include "picture/prepare/neighbours.cl"
#include "picture/surface/smear.cl"

#define REACH 2.6f              // of the neighbourhood that shapes a particle, in spacings
#define FULL_WEIGHT 36.8f       // the sum of the weights inside the fluid: ⅔π·REACH³
#define SMOOTHING 0.85f         // how far a centre moves to its neighbours' mean
#define STRETCH 1.15f
#define DROPLET 0.2f            // the square of a lone particle's radius
#define BALL 0.36f              // the same in the false-colour views

// Smoothed centres and anisotropic shapes (Yu and Turk 2013). S is the neighbours' covariance plus
// a droplet, which needs no eigenvectors and changes smoothly from a ball to a sheet to a thread.
kernel void shape_liquid(
    uint count, Grid grid, float nozzle_speed, global const uint* visible, global const float4* positions,
    global const float4* velocities, NEIGHBOURS, global Splat* gl_splats)
{
    size_t slot = get_global_id(0);
    if (slot >= count) return;
    float spacing = grid.scale.w;
    float3 position = positions[visible[slot]].xyz;

    // A wall mirrors the fluid, so that the surface meets it squarely instead of curling away.
    float3 beyond = convert_float3(grid.cells.xyz) / grid.scale.xyz - position;
    float3 wall = select(beyond, -position, position < beyond) / spacing;
    int mirrors = (fabs(wall.x) < REACH) | (fabs(wall.y) < REACH) << 1 | (fabs(wall.z) < REACH) << 2;

    // The sums of the weight, and of it times x, y, z, xx, yy, zz, xy, xz and yz.
    int8 weights = 0, x = 0, y = 0, z = 0, xx = 0, yy = 0, zz = 0, xy = 0, xz = 0, yz = 0;
    // Counts down through the subsets of the mirrors, to none. The particles' images lie around this one
    // as they themselves lie around its image.
    for (int image = mirrors;; image = (image - 1) & mirrors) {
        int3 is_mirrored = ((int3)(image) & (int3)(1, 2, 4)) != 0;
        float3 centre = select(position, position + 2 * spacing * wall, is_mirrored);
        float3 scale = select((float3)(1), (float3)(-1), is_mirrored) / spacing;
        FOR_EACH_EIGHT(run, centre, REACH * spacing) {
            Vectors d = load_eight(SAME_NEIGHBOURS, run.x, 0, centre, scale);
            float8 q2 = dot_eight(d, d) * (1 / (REACH * REACH)), weight = UNIT * (1 - q2 * native_sqrt(q2));
            int8 counts = IN_RUN(run) & (q2 < 1);
            weights += terms(counts, weight);
            x += terms(counts, weight * d.x);
            y += terms(counts, weight * d.y);
            z += terms(counts, weight * d.z);
            xx += terms(counts, weight * d.x * d.x);
            yy += terms(counts, weight * d.y * d.y);
            zz += terms(counts, weight * d.z * d.z);
            xy += terms(counts, weight * d.x * d.y);
            xz += terms(counts, weight * d.x * d.z);
            yz += terms(counts, weight * d.y * d.z);
        }
        if (image == 0) break;
    }
    float total = fmax(sum_of_eight(weights), UNIT);
    float3 mean = (float3)(sum_of_eight(x), sum_of_eight(y), sum_of_eight(z)) / total;
    float3 squares = (float3)(sum_of_eight(xx), sum_of_eight(yy), sum_of_eight(zz));
    float3 products = (float3)(sum_of_eight(xy), sum_of_eight(xz), sum_of_eight(yz));
    bool covered = total > 0.9f * FULL_WEIGHT * UNIT && dot(mean, mean) < 0.15f * 0.15f;
    // A few stray particles would otherwise swell into a blob with many times their volume.
    float stretch = STRETCH * mix(0.35f, 1.0f, smoothstep(1.0f, 14.0f, total / UNIT));
    float3 a = squares / total - mean * mean, b = products / total - mean.xxy * mean.yzz;
    // A sheet whose particles have drawn apart stays whole.
    float sparse = sparseness(a, b, total / UNIT);
    stretch += 2.2f * sparse;
    float3 smear = 0.78f * ease(1.0f, 3.0f, total / UNIT) * ease(16.0f, 10.0f, total / UNIT)
        * smear_of(velocities[visible[slot]].xyz, nozzle_speed);
    gl_splats[slot] = (Splat){
        (float4)(position + SMOOTHING * (1 - 0.8f * sparse) * spacing * mean, 0),
        (float4)(DROPLET + stretch * a + smear * smear, covered ? 1.0f : 0.0f),
        (float4)(stretch * b + smear.xxy * smear.yzz, 0),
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

// The texels that the shaders march through: the refractive index, the wetness, the speed as a share of
// `agitated_speed`, and the fill.
kernel void pack_texels(
    uint count, uint is_mixture, float agitated_speed, global const float4* flow, global const float* indices,
    global const float* wetness, global uint* gl_texels)
{
    size_t i = get_global_id(0);
    if (i >= count) return;
    float4 texel =
        (float4)(is_mixture ? indices[i] / MAX_INDEX : 0, wetness[i], norm(flow[i].xyz) / agitated_speed, flow[i].w);
    gl_texels[i] = as_uint(convert_uchar4_sat_rte(255 * texel));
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
