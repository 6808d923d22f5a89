// Nozzles. Each adds a layer of particles whenever its last one has moved far enough.
//
// `steer_in_pipe` updates `velocity`. `emit_layer` reads `sites`, writes the new particles' fields, and counts
// those with no room in `refused`.

#include "common/nozzles.cl"
#include "sph/cells.cl"
#include "solids/shapes.cl"
#include "solids/tank.cl"

// The fluid this far down a nozzle's axis is still in the pipe, and moves at its speed. Other fluid
// is kept out of a housing around and behind it. That is what lets a nozzle work under water.
#define PIPE_LENGTH 2.0f
#define HOUSING_BACK 1.2f
#define HOUSING_WALL 0.5f
// No particle is born nearer than this to another.
#define BIRTH_ROOM 0.6f
// A layer starts up to a step behind its nozzle, and must be clear of the wall that that is set in.
#define WALL_ROOM 0.7f
// The particles of so thin a jet are born a little off its axis, or they would stack up in a column.
#define THIN_JET 9
#define JET_JITTER 0.28f

INLINE float3 mouth_of(const Nozzle* nozzle) {
    return nozzle->centre.xyz + (nozzle->is_on_wall ? WALL_ROOM : 0.0f) * direction(nozzle->velocity.xyz);
}

kernel void steer_in_pipe(Nozzle nozzle, global const Status* status, global const float4* position,
                          global float4* velocity) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float3 offset = position[i].xyz - mouth_of(&nozzle);
    float3 axis = direction(nozzle.velocity.xyz);
    float along = dot(offset, axis);
    float outside = distance_past_rim(&nozzle, offset);
    if (along < -HOUSING_BACK || along > PIPE_LENGTH || outside > HOUSING_WALL) return;

    if (nozzle.is_on_wall) {
        // What is beside the pipe has only the wall behind it, and is best carried along.
        if (outside < 0.7f * HOUSING_WALL) velocity[i].xyz = nozzle.velocity.xyz;
    } else if (outside < 0.0f && along > -0.01f) {
        velocity[i].xyz = nozzle.velocity.xyz;
    } else if (along < BIRTH_ROOM) {
        float3 out = outside < 0.0f ? -axis : direction(offset - along * axis);
        float3 v = velocity[i].xyz;
        velocity[i].xyz = v + fmax(0.25f * norm(nozzle.velocity.xyz) - dot(v, out), 0.0f) * out;
    }
}

INLINE bool has_room(const World* world, global const float4* position, global const uint* cell_start, float3 point) {
    for (int row = 0; row < ROWS; row++) {
        uint2 range = row_range(world, cell_start, cell_of(world, point), row);
        for (uint j = range.x; j < range.y; j++) {
            if (norm(position[j].xyz - point) < BIRTH_ROOM) return false;
        }
    }
    return all(point > world->low_wall.xyz + CLEARANCE) && all(point < world->high_wall.xyz - CLEARANCE);
}

// Appends a layer, where it would have been when the step began. A site that is taken gives a
// particle that is gone.
kernel void emit_layer(const World world, OBSTACLES, Layer layer, SITES, global const uint* cell_start,
                       FIELDS(), global float4* new_velocity, global uint* neighbour_count, global Density* densities) {
    uint site = get_global_id(0);
    uint i = layer.first_slot + site;
    if (site >= layer.count) return;
    Nozzle nozzle = layer.nozzle;
    float3 off_axis = layer.count < THIN_JET ? JET_JITTER * (jitter(layer.first_id + site) - 0.5f) : 0.0f;
    float least_lead = nozzle.is_on_wall ? 1.1f * CLEARANCE - WALL_ROOM : -FLT_MAX;
    float lead = fmax(layer.lead * norm(nozzle.velocity.xyz), least_lead);
    float3 point = mouth_of(&nozzle) + sites[site].xyz + lead * direction(nozzle.velocity.xyz)
        + off_axis.x * nozzle.width.xyz + off_axis.y * nozzle.height.xyz;
    bool is_free = has_room(&world, position, cell_start, point);
#if SOLIDS
    is_free = is_free && !is_in_any(solids, fields, point, CLEARANCE);
#endif
    if (!is_free) atomic_inc(refused);
    Particle particle = { (float4)(point, is_free ? nozzle.material : GONE), nozzle.velocity, layer.first_id + site };
    particle.dye = nozzle.dye;
    store_particle(SAME_FIELDS(), i, particle);
    new_velocity[i] = nozzle.velocity;
    neighbour_count[i] = 0;
    densities[i] = (Density){ 1.0f, 0.0f };
}
