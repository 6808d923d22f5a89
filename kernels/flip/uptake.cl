// What a particle takes from the grid, and how the walls beside it change that.
//
// These functions read `solids`, `fields` and `samples`, and write no buffer.

#include "flip/firmness.cl"
#include "flip/screens.cl"

// In spacings⁻², for each unit of fill that a particle is outside the surface.
#define COHESION 2.0f
#define OUTER_FILL 0.6f

typedef struct {
    float3 pic;       // the grid's velocity at the particle
    float3 change;    // how that has changed, which is what FLIP adds to the particle's own
    float3 shift;     // the move that restores the density
    float3 advection; // the grid's velocity at the tracer, which the particle travels at
} Uptake;

// The interpolation counts only the faces that are known, so it is scaled by their weight. Where the grid knows
// nothing, the velocity stays the particle's `own`.
INLINE Uptake uptake_of(const Sampled* around, float3 own) {
    float3 known = FACES(*around, y);
    float3 scale = known < 1e-4f ? (float3)(0.0f) : 1.0f / known;
    float3 pic = known < 1e-4f ? own : scale * FACES(*around, x);
    return (Uptake){ pic, scale * FACES(*around, z), scale * FACES(*around, w), pic };
}

// A smooth flow would draw the first lattice out into sheets with gaps between them. So a particle
// travels with a point of its own in the cube that it stands for. Unlike a jittered start, that leaves
// still water a perfect lattice.
INLINE float3 tracer_offset(uint id) {
    return 0x1p-32f * convert_float3(as_int3(r3_sequence(id)));
}

// The floor or a solid that is no body, if one is within a cell.
INLINE Wall bed_under(const World* world, global const Solid* solids, global const float* fields, float3 point) {
    Wall floor = { axis(1), (float3)(0.0f), fmin(point.y - world->low_wall.y, CELL), NO_SOLID };
    Wall bed = nearer_solid(world, solids, fields, point, floor);
    return BODIES && bed.solid != NO_SOLID && solids[bed.solid].is_body ? floor : bed;
}

// The grid lifts a sheet straight up a rising bed, which would add to its speed. The bed pushes along its normal, so
// the part of that lift along the bed is taken away.
INLINE void follow_bed(const World* world, const Flow* flow, const Wall* bed, float depth, Uptake* it) {
    float thinness = fmax(1.0f - depth * depth / (CELL * CELL), 0.0f);
    float lift = (dot(it->change, flow->up.xyz) - flow->up.w * world->dt) * thinness;
    float3 aside = -lift * (flow->up.xyz - dot(flow->up.xyz, bed->normal) * bed->normal);
    it->change += aside;
    it->pic += aside;
    it->advection += aside;
}

// `stopped` and `stopped_at_tracer` are those of `sample_all_compatible`, and `wall` is the wall's velocity.
INLINE void stop_at_thin_wall(float3 normal, float3 wall, float3 stopped, float3 stopped_at_tracer, float3 own,
                              Uptake* it) {
    it->change -= stopped * dot(own + it->change - wall, normal);
    it->pic -= stopped * dot(it->pic - wall, normal);
    it->advection -= stopped_at_tracer * dot(it->advection - wall, normal);
    it->shift -= stopped * dot(it->shift, normal);
}

// The grid lets liquid slide within half a cell of a wall, and a thick one doesn't. Returns how much more the
// particle's difference from the grid decays there.
INLINE float stick_to_wall(const Wall* wall, const Firmness* firm, float4 material, Uptake* it) {
    float grip = firm->on_grid * FRICTION(material);
    float no_slip = grip * (1.0f - clamp(wall->gap / WALL_LAYER, 0.0f, 1.0f));
    it->advection -= no_slip * slip_along(wall, it->advection);
    it->pic -= no_slip * slip_along(wall, it->pic);
    return firm->varies ? 0.0f : grip * fmin(firm->diffusion, 1.0f) * fmin(2.0f - wall->gap / CELL, 1.0f);
}

// How much a particle's difference from the grid's velocity decays in a step, as an exponent.
INLINE float viscous_decay(const World* world, const Flow* flow, const Firmness* firm, float4 material) {
    // Blending in the grid's velocity (PIC) diffuses by CELL² / 6, which serves for a thin viscosity.
    float decay = flow->is_thick ? 0.0f : 6.0f * firm->diffusion;
    if (!flow->has_tension) return decay;
    // Errors of curvature stir up the shortest capillary waves. Full smoothing damps them in their own time
    // (an artificial viscosity: Denner, Evrard, Serfaty and van Wachem 2017).
    float frequency = native_sqrt(TENSION(material) / MASS(material) / (CELL * CELL * CELL));
    return decay + world->dt * world->smoothing * frequency;
}

// A particle that sticks out of the surface is a sharp bump, which the grid can't see. This is the change of velocity
// by which surface tension pulls it in.
INLINE float3 cohesion(const World* world, SAMPLES, float4 material, float3 point, float fill) {
    float3 place = lattice_place(world, CENTRES, point);
    int3 node = convert_int3(place);
    global const float4* at = first_sample(SAME_SAMPLES, CENTRES, node);
    float3 t = place - convert_float3(node);
    float3 gradient = 0.0f;
    for (int a = 0; a < 3; a++) {
        gradient += (interpolate(at, with(t, a, 1.0f)).z - interpolate(at, with(t, a, 0.0f)).z) * axis(a);
    }
    return COHESION * TENSION(material) / MASS(material) * (OUTER_FILL - fill) * world->dt * direction(gradient);
}
