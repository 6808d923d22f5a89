// Nozzles. Each adds a layer of particles whenever its last one has moved far enough.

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

kernel void steer_in_pipe(Nozzle nozzle, global const Status* status, global const float4* position, global float4* velocity) {
    uint i = get_global_id(0);
    if (i >= status->count) return;
    float3 offset = position[i].xyz - nozzle.centre.xyz, axis = direction(nozzle.velocity.xyz);
    float along = dot(offset, axis);
    float2 across = fabs((float2)(dot(offset, nozzle.width.xyz), dot(offset, nozzle.height.xyz)));
    float past_rim = nozzle.is_round ? length(across) - nozzle.width.w : fmax(across.x - nozzle.width.w, across.y - nozzle.height.w);
    if (along < -HOUSING_BACK || along > PIPE_LENGTH || past_rim > HOUSING_WALL) return;

    if (past_rim < 0.0f && along > -0.01f) {
        velocity[i].xyz = nozzle.velocity.xyz;
    } else if (along < BIRTH_ROOM) {
        float3 out = past_rim < 0.0f ? -axis : direction(offset - along * axis), v = velocity[i].xyz;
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
kernel void emit_layer(const World world, OBSTACLES, Layer layer, global const float4* sites, global const uint* cell_start,
                       FIELDS(), global float4* new_velocity, global uint* neighbour_count, global Density* densities) {
    uint site = get_global_id(0), i = layer.first_slot + site;
    if (site >= layer.count) return;
    Nozzle nozzle = layer.nozzle;
    float3 point = nozzle.centre.xyz + sites[site].xyz + layer.lead * nozzle.velocity.xyz;
    bool is_free = has_room(&world, position, cell_start, point);
#if SOLIDS
    is_free = is_free && !is_in_any(solids, world.solids, fields, point, CLEARANCE);
#endif
    Particle particle = { (float4)(point, is_free ? nozzle.material : GONE), nozzle.velocity, layer.first_id + site };
    store_particle(SAME_FIELDS(), i, particle);
    new_velocity[i] = nozzle.velocity;
    neighbour_count[i] = 0;
    densities[i] = (Density){ 1.0f, 0.0f };
}
