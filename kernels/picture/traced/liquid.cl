// Rays against the liquid: its level set, the open water around it, and the interfaces between two liquids.
// Reads the world, and writes no buffer.

#include "picture/traced/world.cl"
#include "picture/world/reflectance.cl"

#define MAX_STEPS 300
#define OPEN_WATER_STEPS 14
#define MAX_OPTICS_STEPS 160

// Where a ray enters or leaves the liquid, and the foam on the way there.
typedef struct {
    float t;
    bool on_box;        // whether that is at a wall or the cut, where the liquid is flat
    float foam;         // the share of the ray that it stops
    float foam_t;       // and where, on average
} Crossing;

// Marches through the voxels, and skips empty bricks. `coarseness` scales the shortest stride.
INLINE Crossing intersect_voxels(
    const World* world, float3 origin, float3 ray, bool inside, float limit, float coarseness)
{
    Crossing crossing = {T_MAX, false, 0, 0};
    float3 inverse_ray = reciprocal(ray);
    float2 span = box_span(world->params.box_min.xyz, world->params.box_max.xyz, origin, inverse_ray);
    float entry = fmax(span.x, 0.0f);
    float voxel = world->params.fine.origin.w;
    float side = inside ? -1 : 1;
    if (inside && span.y < limit) {
        // A ray that sinks into the open water stays in the liquid, even if the two levels differ a little.
        float allowed = ray.y < 0 ? 3 * world->params.spacing : 0;
        bool goes_on = has_open_water(world->params.water)
            && (entry >= span.y || open_water_depth(world, origin + span.y * ray) > -allowed);
        if (!goes_on) crossing = (Crossing){fmax(span.y, 0.0f), true, 0, 0};
    }
    if (entry >= fmin(span.y, limit)) return crossing;

    // From here on, lengths are in voxels, from the entry.
    float3 start = place_of(world->params.fine, origin + entry * ray);
    float end = (fmin(span.y, limit) - entry) / voxel;
    float t = 0, last_t = 0;
    float clear = 1;        // the transmittance of the foam so far
    float last_level = 0;
    if (!inside && span.x > 0 && voxel_at(world, start).x < 0) return (Crossing){entry, true, 0, 0};
    // A ray that comes from the open water must be in the voxels' liquid before it can leave that.
    bool is_arriving = inside && span.x > 0;
    for (int i = 0; i < MAX_STEPS; i++) {
        float3 place = clamp_place(world->params.fine.nodes, start + t * ray);
        int3 brick = convert_int3(place * (1.0f / BRICK));
        // The clearances and the voxel are both read unconditionally, so that the two loads overlap.
        int clearances = world->clearances[index_of(world->params.bricks, brick)];
        float2 here = voxel_at(world, place);
        float level = side * here.x;
        is_arriving = is_arriving && level < 0;
        if (level < 0 && i > 0 && !is_arriving) {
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

// The distance to the open water's surface, which is a height field.
INLINE float intersect_open_water(const World* world, float3 origin, float3 ray, bool inside, float limit)
{
    WaterGrid grid = world->params.water;
    float2 span = (grid.heights - origin.y) * reciprocal(ray).y;
    float from = fmax(fmin(span.x, span.y), 0.0f);
    float to = fmin(fmax(span.x, span.y), fmin(limit, 1e4f * world->params.scale));
    if (from >= to || fmin(inset_in(grid, origin.xz + from * ray.xz), inset_in(grid, origin.xz + to * ray.xz)) > 0) {
        return T_MAX;
    }

    // It marches until it has stepped across the surface, and then narrows that step down by regula falsi.
    float2 low = (float2)(from, 0), high = (float2)(T_MAX, 0);
    for (int step = 0, narrowed = 0; step <= OPEN_WATER_STEPS;) {
        float share = (float)step / OPEN_WATER_STEPS;
        float t = high.x < T_MAX ? mix(low.x, high.x, low.y / (low.y - high.y)) : mix(from, to, share * share);
        float3 p = origin + t * ray;
        float4 water = open_water_at(world, p);
        float2 here = (float2)(t, inside ? water.x - p.y : p.y - water.x);
        if (narrowed == 4) {
            if (water.y > 0.5f && inset_in(grid, p.xz) < 0) return t;
            low = high;
            high.x = T_MAX;
            narrowed = 0;
        } else if (here.y <= 0 && low.y > 0) {
            high = here;
        } else {
            low = here;
        }
        if (high.x < T_MAX) narrowed++;
        else step++;
    }
    return T_MAX;
}

INLINE Crossing intersect_liquid(
    const World* world, float3 origin, float3 ray, bool inside, float limit, float coarseness)
{
    float to_open = has_open_water(world->params.water)
        ? intersect_open_water(world, origin, ray, inside, limit) : T_MAX;
    if (has_open_water(world->params.water) && !inside) {
        // Where the tank's water stands a little below the open water, a ray can leave the tank under that.
        float2 span = box_span(world->params.box_min.xyz, world->params.box_max.xyz, origin, reciprocal(ray));
        bool leaves = fmax(span.x, 0.0f) < span.y && span.y < fmin(limit, to_open);
        if (leaves && open_water_depth(world, origin + span.y * ray) > 0) to_open = span.y;
    }
    Crossing crossing = intersect_voxels(world, origin, ray, inside, fmin(limit, to_open), coarseness);
    if (to_open < crossing.t) crossing.t = to_open;
    // Where the tank's water stands a little above the open water, its side is a seam and not a wall.
    if (crossing.on_box && open_water_depth(world, origin + crossing.t * ray) > -3 * world->params.spacing) {
        crossing.on_box = false;
    }
    return crossing;
}

// Where a ray in the liquid of one refractive index meets another liquid.
INLINE float intersect_interface(const World* world, const Ray* ray, float limit)
{
    float cell = 1 / world->params.grid.scale.x, low = -1, high = T_MAX;
    float stride = fmax(0.8f * cell, limit / 48), t = fmin(0.3f * cell, limit);
    for (int narrowed = 0; narrowed < 7;) {
        bool is_own = index_at(world, ray->origin + t * ray->dir) == ray->index;
        if (is_own) low = t;
        else if (low >= 0) high = t;
        if (high == T_MAX && t >= limit) return T_MAX;
        narrowed += high < T_MAX;
        t = high < T_MAX ? 0.5f * (low + high) : fmin(t + stride, limit);
    }
    return high;
}

INLINE float3 interface_normal(const World* world, float3 p)
{
    float3 gradient = 0;
#pragma unroll 1
    for (int tap = 0; tap < 6; tap++) {
        float3 offset = (float3)(tap / 2 == 0, tap / 2 == 1, tap / 2 == 2) * (tap & 1 ? 1.0f : -1.0f);
        gradient += offset * blended_index(world, p + offset / world->params.grid.scale.xyz);
    }
    return direction(gradient + (float3)(0, 1e-6f, 0));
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
    float3 normal = direction(spline.xyz + (float3)(0, 1e-3f, 0));
    if (!has_open_water(world->params.water)) return normal;
    float4 water = open_water_at(world, p);
    float share = openness(world->params.water, water, p, world->params.spacing);
    return direction(mix(normal, direction((float3)(-water.z, 1, -water.w)), share));
}

// The share of the tank's own foam and ripples that a point has. They end where the open water begins.
INLINE float simulated_share(const World* world, float3 p)
{
    return has_open_water(world->params.water)
        ? ease(0.0f, 4 * world->params.spacing, inset_in(world->params.water, p.xz)) : 1;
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

// Tilts a normal by ripples where the liquid moves, and by the wind's waves. `width` is the ray's footprint.
INLINE float3 ripple_normal(const World* world, float3 p, float3 normal, float3 velocity, float width)
{
    Liquids liquids = world->params.liquids;
    float strength = simulated_share(world, p) * ease(0.03f, 0.5f, agitation_at(world, p));
    float3 slope = 0;
#pragma unroll 1
    for (int layer = 0; layer < 2 && strength * liquids.ripples > 0; layer++) {
        float4 at = advected_layer(world, p, velocity, layer);
        slope += strength * at.w * ripple_slope(at.xyz, 3 * at.w, width * DETAIL / world->params.scale, 8);
    }
    if (has_open_water(world->params.water)) {
        slope += wind_slope(p.xz, world->params.time, liquids.longest_wave, width, 16);
    }
    return tilted(normal, liquids.ripples * slope);
}

// What the liquid does to a ray along a length. `jitter` shifts the samples of a mixture.
INLINE Attenuation attenuation_along(const World* world, const Ray* ray, float length, float jitter)
{
    int steps = 1;
    if (world->params.liquids.is_mixture) {
        float cells = length * world->params.optics_cells.x / world->params.stage.tank_size.x;
        steps = clamp((int)cells + 1, 1, largest(ray->weight) > 0.2f ? MAX_OPTICS_STEPS : 12);
    }
    Attenuation sum = unattenuated();
    float stride = length / steps;
#pragma unroll 1
    for (int i = 0; i < steps && largest(sum.transmitted) > 0.004f; i++) {
        float4 optics = optics_at(world, ray->origin + (i + jitter) * stride * ray->dir);
        sum = attenuated(sum, optics, world->params.liquids.haze, i * stride, stride);
    }
    return sum;
}

// Whether a ray that leaves the liquid only crosses the gap that particles keep from a solid.
INLINE bool is_contact_gap(const World* world, float gap, float3 ray, float3 liquid_normal, float3 solid_normal)
{
    bool is_close = gap * fabs(dot(ray, solid_normal)) < 0.9f * world->params.bulk.origin.w;
    return is_close && dot(liquid_normal, solid_normal) < -0.4f;
}
