// The world as the tracer's kernels get it, and ray marching of the liquid's level set. Reads the voxels, the solids
// and the picture's grid, and writes no buffer. Positions are in the tank's frame.

#include "picture/prepare/grid.cl"
#include "picture/surface/bodies.cl"
#include "picture/traced/sky.cl"

#define GLASS_INDEX 1.5f
#define GROUND (-2)         // in place of a body's index
#define MAX_STEPS 300
#define DETAIL 200          // the frequency of ripples and foam patterns, in units along the tank's diagonal

#define WORLD \
    LaunchParams params, BODIES, global const int* restrict voxels, global const uchar* restrict clearances, \
    global const float* restrict agitation, global const int* restrict solid, \
    global const float4* restrict flow, global const float4* restrict colors, \
    global const float* restrict wetness, global const float4* restrict sky
#define GATHER_WORLD {params, GATHER_BODIES, voxels, clearances, agitation, solid, flow, colors, wetness, sky, \
    sun_irradiance(params.environment, params.sun_color.w, params.sun_color.xyz), sky[level_start(SKY_LEVELS)].xyz}

typedef struct {
    LaunchParams params;
    Bodies bodies;
    global const int* voxels;
    global const uchar* clearances;
    global const float* agitation;
    global const int* solid;
    global const float4* flow;
    global const float4* colors;
    global const float* wetness;
    global const float4* sky;
    float3 sunlight, skylight;      // the radiance of a white diffuse surface that faces each
} World;

enum { AIR, LIQUID, GLASS };

INLINE float3 to_world(const World* world, float3 d) { return rotated(world->params.tank_rotation, d); }
INLINE float3 world_up(const World* world) { return unrotated(world->params.tank_rotation, (float3)(0, 1, 0)); }
INLINE float3 reflection(float3 ray, float3 normal) { return ray - 2 * dot(ray, normal) * normal; }
INLINE float3 transmittance(float3 optical_depth) { return native_exp(-optical_depth); }

// How far to move a ray off a surface.
INLINE float ray_offset(const World* world) { return 3e-5f * world->params.scale; }

// Returns the reflectance, by Fresnel's equations, and sets `bent` to the refracted direction, by Snell's law.
// `ratio` is the refractive index on the ray's side over that on the other.
INLINE float fresnel_refract(float3 ray, float3 normal, float ratio, float3* bent)
{
    float cos_in = saturated(-dot(ray, normal));
    float square = 1 - ratio * ratio * (1 - cos_in * cos_in);
    *bent = ray;
    if (square <= 0) return 1;
    float cos_out = native_sqrt(square);
    *bent = direction(ratio * ray + (ratio * cos_in - cos_out) * normal);
    float s = (ratio * cos_in - cos_out) / (ratio * cos_in + cos_out);
    float p = (cos_in - ratio * cos_out) / (cos_in + ratio * cos_out);
    return 0.5f * (s * s + p * p);
}

// Leans a shading normal until the ray meets its front.
INLINE float3 face_forward(float3 normal, float3 ray)
{
    return direction(normal - ray * fmax(dot(normal, ray) + 0.03f, 0.0f));
}

// The nearest body, or the ground.
INLINE Hit intersect_solids(const World* world, float3 origin, float3 ray, int ignored)
{
    float3 up = world_up(world);
    float height = dot(origin, up) + world->params.tank_position.y - world->params.ground;
    float descent = -dot(ray, up);
    bool lands = world->params.environment != WHITE && height > 0 && descent > 1e-5f;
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

INLINE bool is_in_liquid(const World* world, float3 p)
{
    return all(p > world->params.box_min.xyz) && all(p < world->params.box_max.xyz)
        && voxel_at(world, place_of(world->params.fine, p)).x < 0;
}

// How much a diffuse particle counts as spray: 0 on the surface, where it is foam, and 1 from a spacing above it.
INLINE float airborne(const World* world, float3 p)
{
    float level = voxel_at(world, place_of(world->params.fine, p)).x;
    return ease(0.3f, 1.0f, level * world->params.fine.origin.w / world->params.spacing);
}

// Where a ray enters or leaves the liquid, and the foam on the way there.
typedef struct {
    float t;
    bool on_box;        // whether that is at a wall or the cut, where the liquid is flat
    float foam;         // the share of the ray that it stops
    float foam_t;       // and where, on average
} Crossing;

// Marches through the voxels, and skips empty bricks. `coarseness` scales the shortest stride.
INLINE Crossing intersect_liquid(
    const World* world, float3 origin, float3 ray, bool inside, float limit, float coarseness)
{
    Crossing crossing = {T_MAX, false, 0, 0};
    float3 inverse_ray = reciprocal(ray);
    float2 span = box_span(world->params.box_min.xyz, world->params.box_max.xyz, origin, inverse_ray);
    float entry = fmax(span.x, 0.0f);
    float voxel = world->params.fine.origin.w;
    float side = inside ? -1 : 1;
    if (inside && span.y < limit) crossing = (Crossing){fmax(span.y, 0.0f), true, 0, 0};
    if (entry >= fmin(span.y, limit)) return crossing;

    // From here on, lengths are in voxels, from the entry.
    float3 start = place_of(world->params.fine, origin + entry * ray);
    float end = (fmin(span.y, limit) - entry) / voxel;
    float t = 0, last_t = 0;
    float clear = 1;        // the transmittance of the foam so far
    float last_level = 0;
    if (!inside && span.x > 0 && voxel_at(world, start).x < 0) return (Crossing){entry, true, 0, 0};
    for (int i = 0; i < MAX_STEPS; i++) {
        float3 place = clamp_place(world->params.fine.nodes, start + t * ray);
        int3 brick = convert_int3(place * (1.0f / BRICK));
        // The clearances and the voxel are both read unconditionally, so that the two loads overlap.
        int clearances = world->clearances[index_of(world->params.bricks, brick)];
        float2 here = voxel_at(world, place);
        float level = side * here.x;
        if (level < 0 && i > 0) {
            // The surface lies within the last stride. Regula falsi finds where.
            float low = last_t, high = t;
            last_level = fmax(last_level, 1e-4f);
#pragma unroll 1
            for (int round = 0; round < 2; round++) {
                t = mix(low, high, last_level / (last_level - level));
                float middle = side * voxel_at(world, start + t * ray).x;
                if (middle < 0) {
                    high = t;
                    level = middle;
                } else {
                    low = t;
                    last_level = fmax(middle, 1e-6f);
                }
            }
            crossing.t = entry + voxel * mix(low, high, last_level / (last_level - level));
            crossing.on_box = false;
            break;
        }
        if (t >= end || clear < 0.02f) break;
        int clearance = clearances < 16 ? clearances : min(clearances & 15, clearances >> 4);
        float3 faces = BRICK * (convert_float3(brick) + 0.5f + copysign(clearance - 0.5f, inverse_ray));
        float leap = clearance > 0 && i > 0 ? smallest((faces - place) * inverse_ray) + 0.3f : 0;
        if (clearances < 16) leap = fmin(leap, 4 * coarseness);
        float stride = fmin(fmax(fmax(level, 0.6f * coarseness), leap), end - t);
        // Strides grow, so that a ray that grazes the surface does not run out of steps.
        coarseness += 0.02f;
        // Foam that lies on the surface is drawn with it, more finely.
        float stopped = clear * (1 - native_exp(-here.y * stride * ease(0.0f, 1.5f, level) * (inside ? 1 : 0.4f)));
        crossing.foam_t += stopped * t;
        clear -= stopped;
        last_t = t;
        last_level = level;
        t = stride < end - t ? t + stride : end;
    }
    crossing.foam = clear < 0.02f ? 1 : 1 - clear;
    crossing.foam_t = entry + voxel * crossing.foam_t / fmax(1 - clear, 1e-6f);
    return crossing;
}

// The normal that points out of the liquid.
INLINE float3 liquid_normal(const World* world, float3 p, bool on_box)
{
    if (on_box) {
        float3 low = p - world->params.box_min.xyz, high = world->params.box_max.xyz - p, gaps = fmin(low, high);
        return direction(select((float3)(0), sign(low - high), gaps <= smallest(gaps)));
    }
    float4 spline;
#define READ(i) (float)as_short2(world->voxels[i]).x
    QUADRATIC(spline, READ, world->params.fine.nodes, place_of(world->params.fine, p))
#undef READ
    return direction(spline.xyz + (float3)(0, 1e-3f, 0));
}

INLINE float agitation_at(const World* world, float3 p)
{
    return trilinear_at(world->params.bulk.nodes, world->agitation, place_of(world->params.bulk, p));
}

// Texture advection blends two layers, each of which moves with the flow for a moment, and is reset while its weight
// is zero (Max and Becker 1995). Returns a layer's texture coordinates, and in w its weight.
INLINE float4 advected_layer(const World* world, float3 p, float3 velocity, int layer)
{
    float period = 0.2f * native_sqrt(world->params.scale);
    float cycles = world->params.time / period + 0.5f * layer;
    float phase = cycles - floor(cycles);
    float3 upstream = p - velocity * period * (phase - 0.5f);
    float3 place = upstream * (DETAIL / world->params.scale) + 61 * random_at((int3)((int)floor(cycles), layer, 0));
    return (float4)(place, native_sin(M_PI_F * phase));
}

// Where the liquid moves, tilts a normal by waves too short for the particles. `width` is the ray's footprint.
INLINE float3 ripple_normal(const World* world, float3 p, float3 normal, float3 velocity, float width)
{
    float strength = world->params.ripples * ease(0.03f, 0.5f, agitation_at(world, p));
    if (strength <= 0) return normal;
    float3 slope = 0;
#pragma unroll 1
    for (int layer = 0; layer < 2; layer++) {
        float4 at = advected_layer(world, p, velocity, layer);
        float wavenumber = 0.36f, warp = 0, steepness = at.w;
        float3 dir = (float3)(0.8f, 0.28f, 0.53f);
#pragma unroll 1
        for (int wave = 0; wave < 8; wave++) {
            // Each wave bends the next, so that no pattern repeats.
            float phase = wavenumber * dot(dir, at.xyz) + 1.5f * warp + 3 * at.w;
            phase -= 2 * M_PI_F * floor(phase / (2 * M_PI_F));
            float shown = saturated(1.5f - wavenumber * width * DETAIL / world->params.scale);
            slope += steepness * shown * native_cos(phase) * dir;
            warp = 0.6f * warp + native_sin(phase);
            // The next wave is rotated about the y axis.
            dir = (float3)(
                -0.737f * dir.x - 0.676f * dir.z, -1.02f * dir.y, 0.676f * dir.x - 0.737f * dir.z);
            wavenumber *= 1.29f;
            steepness *= 0.9f;
        }
    }
    return direction(normal + 0.045f * strength * (slope - normal * dot(slope, normal)));
}

// What a stretch of liquid absorbs in each channel, and in w what it scatters, as optical depths.
INLINE float4 optical_depth(const World* world, float3 origin, float3 ray, float length, float jitter)
{
    float4 sum = world->params.uniform_color;
    if (sum.w < 0) {
        Grid grid = world->params.grid;
        int steps = clamp((int)(0.7f * length * grid.scale.x) + 1, 1, 12);
        sum = 0;
#pragma unroll 1
        for (int i = 0; i < steps; i++) {
            float4 color = color_at(grid, world->flow, world->colors, origin + (i + jitter) * length / steps * ray);
            sum += (float4)(color.xyz * (1 + 7 * color.w), color.w) / steps;
        }
    } else {
        sum.xyz *= 1 + 7 * sum.w;
    }
    return world->params.extinction * length * (float4)(0.36f * sum.xyz, 0.005f + 0.25f * sum.w * sum.w);
}

// Whether a ray that leaves the liquid only crosses the gap that particles keep from a solid.
INLINE bool is_contact_gap(const World* world, float gap, float3 ray, float3 liquid_normal, float3 solid_normal)
{
    bool is_close = gap * fabs(dot(ray, solid_normal)) < 0.9f * world->params.bulk.origin.w;
    return is_close && dot(liquid_normal, solid_normal) < -0.4f;
}
