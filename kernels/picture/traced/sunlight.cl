// Photon mapping of sunlight through the liquid and glass. Photons start on a square that faces the sun. Reads the
// world, and writes two maps in light space: `shadow_depths`, the depth at which each photon is first refracted, and
// `caustics`, the power that lands at each texel. The last functions here read those maps.

#include "picture/traced/liquid.cl"

#define PHOTON_UNIT 4096.0f
#define MAX_BOUNCES 5

#define SUNLIGHT global const float* restrict shadow_depths, global const float4* restrict caustics

// A point in light space: in texels of the maps, and in z its depth in metres.
INLINE float3 to_light_space(const World* world, float3 p)
{
    float3 from = p - world->params.map_corner.xyz;
    float x = dot(from, world->params.map_across.xyz) * world->params.map_across.w;
    float y = dot(from, world->params.map_along.xyz) * world->params.map_along.w;
    float depth = -dot(from, world->params.sun.xyz);
    return (float3)(x, y, depth);
}

// The layer of the caustic map that a surface uses: 0 for the ground, 1 for the floor and 2 for other solids.
INLINE int layer_of(const World* world, int body)
{
    return body == GROUND ? 0 : world->bodies.list[body].flags & FLOOR ? 1 : 2;
}

kernel void trace_photons(WORLD, int4 band, global float* shadow_depths, global int* photons)
{
    World whole = GATHER_WORLD, *world = &whole;
    int side = params.map_side;
    int2 texel = tiled_pixel(side, band);
    if (texel.y >= side || texel.x >= side) return;
    float3 ray = -params.sun.xyz, power = 1;
    float3 origin = params.map_corner.xyz + params.map_across.xyz * (texel.x / params.map_across.w)
        + params.map_along.xyz * (texel.y / params.map_along.w);
    float3 drift = 0;
    float first = T_MAX;
    int medium = AIR;

    for (int bounce = 0; bounce < MAX_BOUNCES; bounce++) {
        Hit hit = intersect_solids(world, origin, ray, THIN);
        Crossing crossing = {T_MAX, false, 0, 0};
        // Liquid behind a solid counts for the map too, or light would leak in around the edge of the solid's shadow.
        bool looks_past = bounce == 0 && hit.body >= 0 && !(bodies[hit.body].flags & (CLEAR | TERRAIN | SCENERY));
        if (medium != GLASS) {
            crossing = intersect_liquid(world, origin, ray, medium == LIQUID, looks_past ? T_MAX : hit.t, 2);
        }
        if (looks_past) first = crossing.t;
        float3 shading_normal = world_up(world);
        float3 normal = hit.body >= 0 ? normal_at(&world->bodies, hit, origin, ray, &shading_normal) : shading_normal;
        float3 p = origin + fmin(crossing.t, hit.t) * ray;
        float3 surface = 0;
        bool crosses = crossing.t < hit.t;
        if (crosses) surface = liquid_normal(world, p, crossing.on_box);
        if (crosses && medium == LIQUID) {
            float3 solid_normal = dot(normal, ray) < 0 ? normal : -normal;
            if (is_contact_gap(world, hit.t - crossing.t, ray, surface, solid_normal)) crosses = false;
        }
        bool is_glass = !crosses && hit.body >= 0 && (bodies[hit.body].flags & CLEAR);
        float t = crosses ? crossing.t : hit.t;
        if (t >= T_MAX || (bounce == 0 && !crosses && !is_glass)) break;
        if (bounce == 0) first = t;

        // Most of what foam scatters still goes on down.
        power *= 1 - 0.6f * crossing.foam;
        if (medium == LIQUID) {
            float4 depth = optical_depth(world, origin, ray, t);
            power *= diffuse_transmittance(depth);
            // Scattered light has no focus, so it is put where it would have landed with no waves.
            float focused = native_exp(-depth.w);
            if (!crosses && !is_glass) {
                drift = (1 - focused) * t * (direction(mix(-params.sun.xyz, -world_up(world), 0.3f)) - ray);
            }
        }
        p = origin + t * ray;
        if (!crosses && !is_glass) {
            float2 at = to_light_space(world, p + drift).xy, part = at - floor(at);
            int2 low = convert_int2_sat(floor(at));
            if (any(low < 0) || any(low >= side - 1) || dot(normal, ray) * dot(normal, params.sun.xyz) > 0) break;
            for (int corner = 0; corner < 4; corner++) {
                int2 high = (int2)(corner & 1, corner >> 1);
                float2 shares = select(1 - part, part, high != 0);
                int3 amount = convert_int3(PHOTON_UNIT * shares.x * shares.y * power + 0.5f);
                int index = low.x + high.x + side * (low.y + high.y + side * layer_of(world, hit.body));
                global int* sum = photons + 3 * index;
                atomic_add(sum, amount.x);
                atomic_add(sum + 1, amount.y);
                atomic_add(sum + 2, amount.z);
            }
            break;
        }

        float ratio, index = index_at(world, p);
        int beyond;
        if (crosses) {
            if (bounce == 0 && !crossing.on_box) {
                float3 velocity = flow_at(params.grid, flow, p).xyz;
                surface = ripple_normal(world, p, surface, velocity, 2 / params.map_across.w);
            }
            normal = shading_normal = medium == LIQUID ? -surface : surface;
            beyond = medium == LIQUID ? AIR : LIQUID;
            ratio = medium == LIQUID ? index : 1 / index;
        } else {
            if (dot(normal, ray) > 0) {
                normal = -normal;
                shading_normal = -shading_normal;
            }
            beyond = medium != GLASS ? GLASS : is_in_liquid(world, p) ? LIQUID : AIR;
            float outside = medium == LIQUID || beyond == LIQUID ? index : 1;
            ratio = medium == GLASS ? GLASS_INDEX / outside : outside / GLASS_INDEX;
            power *= native_sqrt(bodies[hit.body].color.xyz) * bodies[hit.body].glass;
        }
        shading_normal = face_forward(shading_normal, ray);
        float4 bent = refraction(ray, shading_normal, ratio);
        float reflected = bent.w;
        float gap = crosses && !crossing.on_box ? 0.03f * params.fine.origin.w : ray_offset(world);
        if (reflected < 1) {
            power *= 1 - reflected;
            medium = beyond;
        }
        origin = p + (reflected < 1 ? -gap : gap) * normal;
        ray = reflected < 1 ? bent.xyz : reflection(ray, shading_normal);
    }
    shadow_depths[texel.x + side * texel.y] = first;
}

// The first axis of a separable Gaussian blur of the photons.
kernel void blur_photons_across(int side, float blur, global const int* photons, global float4* halfway)
{
    int i = get_global_id(0), x = i % side;
    if (i >= CAUSTIC_LAYERS * side * side) return;
    float4 sum = 0;
    for (int tap = max(-4, -x); tap <= min(4, side - 1 - x); tap++) {
        float weight = native_exp(-0.5f * tap * tap / (blur * blur));
        sum += weight * (float4)(convert_float3(vload3(i + tap, photons)), PHOTON_UNIT);
    }
    halfway[i] = sum / sum.w;
}

// The second axis. It also clears the photons for the next frame.
kernel void blur_photons_along(
    int side, float blur, global const float4* halfway, global int* photons, global float4* caustics)
{
    int i = get_global_id(0), y = i / side % side;
    if (i >= CAUSTIC_LAYERS * side * side) return;
    float4 sum = 0;
    for (int tap = max(-4, -y); tap <= min(4, side - 1 - y); tap++) {
        sum += native_exp(-0.5f * tap * tap / (blur * blur)) * halfway[i + tap * side];
    }
    caustics[i] = sum / sum.w;
    vstore3((int3)(0), i, photons);
}

typedef struct {
    float visible;      // the share of the sun that no liquid is in front of
    float depth;        // how far behind the liquid's sunny side it is
    float3 caustic;     // the light that came through
} Sunlit;

// Looks up the sun's maps. With a `layer` of −1 there is no caustic. `bias` is the shadow map's depth bias.
INLINE Sunlit sunlit_at(const World* world, SUNLIGHT, float3 p, int layer, float bias)
{
    Sunlit lit = {1, 0, (float3)(0)};
    int side = world->params.map_side;
    float3 at = to_light_space(world, p);
    if (!(fmin(at.x, at.y) >= 1 && fmax(at.x, at.y) < side - 2)) {
        float under = open_water_depth(world, p) / fmax(world->params.sun.y, 0.2f);
        return under > 0 ? (Sunlit){0, under, diffuse_transmittance(under * world->params.liquids.optics)} : lit;
    }
    float2 part = at.xy - floor(at.xy);
    int first = (int)at.x + side * (int)at.y;
    // Most points have liquid in front of all four corners, or of none.
    global const float* near = shadow_depths + first;
    float4 corners = at.z - (float4)(near[-1 - side], near[2 - side], near[2 * side - 1], near[2 * side + 2]);
    bool is_edge = any(corners > bias) && !all(corners > bias);
    if (all(corners > bias)) lit = (Sunlit){0, dot(corners, (float4)(0.25f)), (float3)(0)};
    // A cubic B-spline, which is about as wide as the photons' blur, so that no seam shows between them.
#pragma unroll 1
    for (int tap = 0; is_edge && tap < 16; tap++) {
        int2 offset = (int2)(tap & 3, tap >> 2) - 1;
        float2 d = fabs(convert_float2(offset) - part), outer = 2 - d, inner = fmax(1 - d, 0.0f);
        float2 weights = (outer * outer * outer - 4 * inner * inner * inner) / 6;
        float behind = at.z - shadow_depths[first + offset.x + side * offset.y];
        if (behind > bias) {
            lit.visible -= weights.x * weights.y;
            lit.depth += weights.x * weights.y * behind;
        }
    }
    lit.visible = saturated(lit.visible);
    if (layer >= 0) {
        global const float4* texel = caustics + first + layer * side * side;
        lit.caustic = mix(mix(texel[0], texel[1], part.x), mix(texel[side], texel[side + 1], part.x), part.y).xyz;
    }
    return lit;
}
