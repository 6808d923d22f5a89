// The world as the tracer's kernels get it, and the ways to read it. Reads the voxels, the solids and the picture's
// grid, and writes no buffer. Positions are in the tank's frame.

#include "picture/prepare/grid.cl"
#include "picture/surface/bodies.cl"
#include "picture/traced/sky.cl"
#include "picture/world/liquid.cl"
#include "picture/world/waves.cl"

#define GLASS_INDEX 1.5f
#define GROUND (-2)         // in place of a body's index

#define WORLD \
    LaunchParams params, BODIES, global const int* restrict voxels, global const uchar* restrict clearances, \
    global const float* restrict agitation, global const int* restrict solid, \
    global const float4* restrict flow, global const float2* restrict optics, global const float* restrict indices, \
    global const float2* restrict coats, global const float* restrict wetness, \
    global const float4* restrict open_water, \
    global const LampLight* restrict lamps, global const float4* restrict sky
#define GATHER_WORLD {specialised(params), GATHER_BODIES, voxels, clearances, agitation, solid, flow, optics, indices, \
    coats, wetness, open_water, lamps, sky, params.stage.sunlight.xyz, sky[level_start(SKY_LEVELS)].xyz}

typedef struct {
    LaunchParams params;
    Bodies bodies;
    global const int* voxels;
    global const uchar* clearances;
    global const float* agitation;
    global const int* solid;
    global const float4* flow;
    global const float2* optics;
    global const float* indices;
    global const float2* coats;
    global const float* wetness;
    global const float4* open_water;
    global const LampLight* lamps;
    global const float4* sky;
    float3 sunlight, skylight;      // the radiance of a white diffuse surface that faces each
} World;

// The program is built twice: see src/picture/traced/program.rs. These constants let the compiler leave out of the
// plain one what a plain world lacks.
INLINE LaunchParams specialised(LaunchParams params)
{
#if IS_PLAIN
    params.lamp_count = params.liquids.is_mixture = params.liquids.has_coats = 0;
    params.liquids.indices = params.liquids.indices.x;
    params.liquids.optics.w = 0;
    params.water.growth = 0;
#endif
    return params;
}

enum { AIR, LIQUID, GLASS };

typedef struct {
    float3 origin, dir, weight;
    float width, spread;    // its cone's width at the origin, and how much that grows in a metre
    float index;            // the refractive index around it
    float entry;            // in the liquid, the packed normal of the surface that it came in by
    char medium, depth;
    bool is_direct;         // whether it has only been transmitted since the camera
    bool is_behind_glass;
} Ray;

typedef struct {
    int2 pixel;
    uint sample;
} Seed;

INLINE float3 to_world(const World* world, float3 d) { return rotated(world->params.tank_rotation, d); }
INLINE float3 world_up(const World* world) { return unrotated(world->params.tank_rotation, (float3)(0, 1, 0)); }

// How far to move a ray off a surface.
INLINE float ray_offset(const World* world) { return 3e-5f * world->params.scale; }

// The nearest body, or the ground.
INLINE Hit intersect_solids(const World* world, float3 origin, float3 ray, int ignored)
{
    Stage stage = world->params.stage;
    float3 up = world_up(world);
    float height = dot(origin, up) + world->params.tank_position.y - stage.ground;
    float descent = -dot(ray, up);
    bool lands = (stage.surroundings == STAGE || stage.surroundings == CATCHER) && height > 0 && descent > 1e-5f;
    Hit hit = intersect_bodies(&world->bodies, origin, ray, lands ? height / descent : T_MAX, ignored);
    if (hit.body < 0 && lands) hit.body = GROUND;
    return hit;
}

// The level set, in voxels, and in y the foam's optical depth across a voxel.
INLINE float2 voxel_at(const World* world, float3 place)
{
    float2 voxel;
#define READ(i) convert_float2(as_short2(world->voxels[i]))
    TRILINEAR(voxel, READ, world->params.fine.nodes, place)
#undef READ
    return voxel * (1.0f / VOXEL_UNIT);
}

// The open water's height and wetness, and then its slopes along x and z.
INLINE float4 open_water_at(const World* world, float3 p)
{
    float2 at = clamp(water_node(world->params.water, p.xz), 0.0f, WATER_NODES - 1.001f), t = at - floor(at);
    global const float4* node = world->open_water + (int)at.x + WATER_NODES * (int)at.y;
    return mix(mix(node[0], node[1], t.x), mix(node[WATER_NODES], node[WATER_NODES + 1], t.x), t.y);
}

// How far a point lies under the open water's level. It is negative above it, and where there is none.
INLINE float open_water_depth(const World* world, float3 p)
{
    if (!has_open_water(world->params.water)) return -T_MAX;
    float4 water = open_water_at(world, p);
    return water.y > 0.5f ? water.x - p.y : -T_MAX;
}

INLINE bool is_in_liquid(const World* world, float3 p)
{
    bool is_in_box = all(p > world->params.box_min.xyz) && all(p < world->params.box_max.xyz);
    return is_in_box ? voxel_at(world, place_of(world->params.fine, p)).x < 0 : open_water_depth(world, p) > 0;
}

// How much a diffuse particle counts as spray: 0 on the surface, where it is foam, and 1 from a spacing above it.
INLINE float airborne(const World* world, float3 p)
{
    float level = voxel_at(world, place_of(world->params.fine, p)).x;
    return ease(0.3f, 1.0f, level * world->params.fine.origin.w / world->params.spacing);
}

// The liquid's absorption and scattering, in 1/m.
INLINE float4 optics_at(const World* world, float3 p)
{
    if (!world->params.liquids.is_mixture) return world->params.liquids.optics;
    int4 cells = world->params.optics_cells;
    float3 place = p * convert_float3(cells.xyz) / world->params.stage.tank_size.xyz - 0.5f;
    return half_cells_at(cells, world->optics, place) / world->params.spacing;
}

INLINE bool has_interfaces(const World* world)
{
    return world->params.liquids.indices.w > world->params.liquids.indices.x;
}

INLINE float blended_index(const World* world, float3 p) { return scalar_at(world->params.grid, world->indices, p); }

INLINE float index_at(const World* world, float3 p)
{
    float4 indices = world->params.liquids.indices;
    return has_interfaces(world) ? nearest_index(indices, blended_index(world, p)) : indices.x;
}

// The optical depths of a stretch of liquid, from a few samples.
INLINE float4 optical_depth(const World* world, float3 origin, float3 ray, float length)
{
    int steps = world->params.liquids.is_mixture
        ? clamp((int)(0.7f * length * world->params.grid.scale.x) + 1, 1, 12) : 1;
    float4 sum = 0;
#pragma unroll 1
    for (int i = 0; i < steps; i++) sum += optics_at(world, origin + (i + 0.5f) * length / steps * ray);
    return sum * (length / steps);
}

// This work item's pixel. Work groups take square tiles, so that their rays stay coherent. A launch takes
// a band of the rows of tiles: see src/picture/traced/bands.rs. Past its end, the pixel is outside the picture.
INLINE int2 tiled_pixel(int width, int4 band)
{
    int tile = get_global_id(0) / 64, within = get_global_id(0) % 64, tiles = max((width + 7) / 8, 1);
    int place = band.x + tile / tiles;
    int row = place < band.y ? place * band.z % band.w : band.w;
    return (int2)(tile % tiles * 8 + within % 8, row * 8 + within / 8);
}
