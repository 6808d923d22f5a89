// The level set of the liquid's bulk, whose surface is where liquid fills half of the space that is open to it.
// Walls and solids do not count as space, so the surface meets them without curling. Reads the particles and the
// solids, and writes `level_set` and `agitation` on the coarse lattice.

#include "picture/surface/bodies.cl"
#include "picture/surface/smear.cl"

#define COLUMNS 4           // vertical rays that measure a cell's solid share
#define MAX_CROSSINGS 16    // of one column through one mesh
#define BAND 1.7f           // in cells: distances beyond this mean only "far"

// Where a particle is `shift` seconds later.
INLINE float3 extrapolated(float4 position, float4 velocity, float shift)
{
    return position.xyz + shift * velocity.xyz;
}

// A bit of `viscous` is set for each material whose surface stays smooth however fast it moves.
kernel void scatter_particles(
    uint count, Lattice bulk, float shift, float spacing, float nozzle_speed, uint viscous,
    global const float4* positions, global const float4* velocities, global int* masses, global int* speeds)
{
    uint i = get_global_id(0);
    if (i >= count) return;
    float3 place = clamp_place(bulk.nodes, place_of(bulk, extrapolated(positions[i], velocities[i], shift)));
    float3 smear = smear_of(velocities[i].xyz, nozzle_speed) * spacing / bulk.origin.w;
    int parts = clamp((int)(norm(smear) + 0.5f), 1, 4);
    for (int part = 0; part < parts; part++) {
        scatter(bulk.nodes, masses, place + ((part + 0.5f) / parts - 0.5f) * smear, SUM_UNIT / parts);
    }
    if ((viscous >> (uint)positions[i].w) & 1) return;
    int nearest = index_of(bulk.nodes, convert_int3(place + 0.5f));
    atomic_add(speeds + nearest, (int)(SUM_UNIT * fmin(norm(velocities[i].xyz), 20.0f)));
}

// `span` counts cells from the lattice's bottom.
INLINE void fill_column(int4 nodes, global int* solid, int3 node, float2 span)
{
    span = clamp(span, 0.0f, (float)nodes.y);
    for (node.y = (int)span.x; node.y < span.y; node.y++) {
        float share = fmin(span.y, node.y + 1.0f) - fmax(span.x, (float)node.y);
        atomic_add(solid + index_of(nodes, node), (int)(share * SUM_UNIT / COLUMNS));
    }
}

// Adds one solid's part of the vertical ray from `foot`.
INLINE void add_solid(Lattice bulk, const Bodies* all, int index, int3 node, float3 foot, global int* solid)
{
    float cell = bulk.origin.w;
    float3 up = (float3)(0, 1, 0);
    global const Body* body = all->list + index;
    if (body->flags & NO_OBSTACLE) return;
    if (body->shape != MESH) {
        float3 origin = unrotated(body->rotation, foot - body->position.xyz);
        float3 ray = unrotated(body->rotation, up);
        float2 outer = shape_span(body->shape, body->size.xyz, origin, ray) / cell;
        float3 cavity = body->size.xyz - body->size.w;
        bool is_hollow = body->size.w > 0 && smallest(cavity) > 0;
        float2 inner = is_hollow ? shape_span(body->shape, cavity, origin, ray) / cell : outer.yy;
        if (inner.x > inner.y) inner = outer.yy;
        if (outer.x >= outer.y) return;
        fill_column(bulk.nodes, solid, node, (float2)(outer.x, inner.x));
        fill_column(bulk.nodes, solid, node, (float2)(inner.y, outer.y));
    } else if (body->size.w == 0) {
        // The column is solid below each upward face: down to the previous face, or in terrain to the bottom.
        float from = 0;
        bool entered = body->flags & TERRAIN;
        for (int crossing = 0; crossing < MAX_CROSSINGS; crossing++) {
            Hit hit = {T_MAX, -1, 0};
            intersect_body(all, index, foot + from * up, up, false, &hit);
            if (hit.body < 0) break;
            float3 shading_normal;
            bool leaves = (body->flags & TERRAIN)
                || normal_at(all, hit, foot + from * up, up, &shading_normal).y > 0;
            if (leaves && entered) fill_column(bulk.nodes, solid, node, (float2)(from, from + hit.t) / cell);
            entered = !leaves;
            from += hit.t + 1e-3f * cell;
        }
    }
}

// The share of each cell that solids take, from vertical rays.
kernel void measure_solids(Lattice bulk, BODIES, global int* solid)
{
    uint i = get_global_id(0) / COLUMNS, column = get_global_id(0) % COLUMNS;
    if (i >= bulk.nodes.x * bulk.nodes.z) return;
    Bodies all = GATHER_BODIES;
    int3 node = (int3)(i % bulk.nodes.x, 0, i / bulk.nodes.x);
    float cell = bulk.origin.w;
    float3 offset = (float3)(0.25f * column - 0.375f, -0.5f, 0.25f * ((0x2031 >> 4 * column) & 3) - 0.375f);
    float3 foot = position_of(bulk, node) + cell * offset, up = (float3)(0, 1, 0);
    if (body_count == 0) return;
    TRAVERSE(body_nodes, index, foot, up, T_MAX / 2, false, add_solid(bulk, &all, index, node, foot, solid);)
}

// Each cell's liquid, its open share and its liquid's speed, as four halves. The sums are left zero.
// `volume` is that of a particle, in cells.
kernel void resolve_bulk(
    Lattice bulk, float4 tank, float volume, global int* masses, global int* speeds, global const int* solid,
    global float2* shares)
{
    uint i = get_global_id(0);
    if (i >= bulk.nodes.w) return;
    float3 p = position_of(bulk, node_of(bulk.nodes, i));
    float3 inside = clamp(fmin(p, tank.xyz - p) / bulk.origin.w + 0.5f, 0.0f, 1.0f);
    float mass = masses[i] * (volume / SUM_UNIT);
    float open = inside.x * inside.y * inside.z * saturated(1 - solid[i] / SUM_UNIT);
    vstore_half4((float4)(mass, open, speeds[i] * (volume / SUM_UNIT), 0), i, (global half*)shares);
    if (mass > 0) masses[i] = speeds[i] = 0;
}

// A binomial filter along the axis whose nodes are `stride` apart. The margins hold nothing, so it may wrap.
kernel void blur_bulk(Lattice bulk, int stride, global const float2* shares, global float2* blurred)
{
    int i = get_global_id(0);
    if (i >= bulk.nodes.w) return;
    float4 sum = 0;
    for (int tap = -2; tap <= 2; tap++) {
        float weight = tap == 0 ? 0.375f : abs(tap) == 1 ? 0.25f : 0.0625f;
        sum += weight * vload_half4(clamp(i + tap * stride, 0, bulk.nodes.w - 1), (global const half*)shares);
    }
    vstore_half4(sum, i, (global half*)blurred);
}

// A blurred step is close to a logistic curve, whose inverse gives the distance to it, in cells.
// Agitation runs from 0, still, to 1 at `agitated_speed` m/s.
kernel void find_level_set(
    Lattice bulk, float agitated_speed, global const float2* shares, global float* level_set, global float* agitation)
{
    uint i = get_global_id(0);
    if (i >= bulk.nodes.w) return;
    float4 share = vload_half4(i, (global const half*)shares);
    float fill = 0.05f + 0.9f * saturated(share.x / fmax(share.y, 0.06f));
    level_set[i] = 0.72f * log((1 - fill) / fill);
    agitation[i] = share.z / (share.x + 1e-3f) / agitated_speed;
}

// A bilateral filter in the surface's own plane. It takes out bumps of the size that the particles'
// disorder makes, and keeps edges and waves. Where the liquid is agitated its strength is `agitated_share`.
kernel void smooth_level_set(
    Lattice bulk, float4 tank, float radius, float agitated_share, global const float* agitation,
    global const float* level_set, global float* smoothed)
{
    int i = get_global_id(0);
    if (i >= bulk.nodes.w) return;
    float level = smoothed[i] = level_set[i];
    if (fabs(level) > BAND) return;
    float share = mix(1.0f, agitated_share, ease(0.1f, 0.6f, agitation[i])) * ease(BAND, BAND - 0.3f, fabs(level));
    if (share == 0) return;

    float3 here = convert_float3(node_of(bulk.nodes, i));
    float3 low = place_of(bulk, 0), high = place_of(bulk, tank.xyz);
    int3 node = clamp(convert_int3(here), convert_int3_rtp(low), max(convert_int3(high), 2));
    global const float* at = level_set + index_of(bulk.nodes, node);
    int y = bulk.nodes.x, z = y * bulk.nodes.y;
    float3 gradient = (float3)(at[1] - at[-1], at[y] - at[-y], at[z] - at[-z]);
    float3 u, v;
    tangent_basis(direction(gradient), &u, &v);
    float sum = 0, total = 0.7f;
    for (int pair = 0; pair < 6; pair++) {
        float angle = pair * (M_PI_F / 6), reach = radius * (pair & 1 ? 1.0f : 0.55f);
        float3 offset = reach * (native_cos(angle) * u + native_sin(angle) * v);
        float ahead = trilinear_at(bulk.nodes, level_set, clamp(here + offset, low, high));
        float behind = trilinear_at(bulk.nodes, level_set, clamp(here - offset, low, high));
        float bump = 0.5f * (ahead + behind) - level, tilt = 0.5f * (ahead - behind);
        float weight = native_exp(-8 * bump * bump - tilt * tilt);
        sum += weight * bump;
        total += weight;
    }
    smoothed[i] = level + share * sum / total;
}
