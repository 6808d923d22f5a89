// Carries the stress from one step to the next, along with the material.
//
// `remember_stresses` reads STRESSES and writes `memory`. `recall_stresses` does the reverse on the next step's grid.
// `former_slots` has the slots that the tiles had when it was written.

#include "common/sums.cl"
#include "flip/stress_system.cl"

// Where a cell's entries begin. They are its specific normal and shear stresses with their w, its walls' specific drag
// with the pore pressure in w, and how far it moves in the step. Stresses and pressure are per second of the step.
INLINE global const float4* memory_of(const World* world, int4 finest, global const uint* former_slots,
                                      global const float4* memory, int3 cell) {
    int3 tile = wrapped_tile(world->period, finest, cell >> 2);
    uint slot = has_tile(finest, tile) ? former_slots[tile_number(finest, tile)] : 0;
    return memory + REMEMBERED * (slot * TILE + index_in_tile(cell));
}

kernel void recall_stresses(GRID, STRESSES, int4 finest, global const uint* restrict former_slots,
                            global const float4* restrict memory, global float* restrict pores) {
    uint i = TILE + get_global_id(0);
    if (i >= cells) return;
    float kind = masses[i].w = velocities[i].w;
    float4 normal = 0.0f, shear = 0.0f, drag = 0.0f;
    if (kind != EMPTY_CELL) {
        int3 cell = coordinates(corners, i);
        float3 back = clamp(-memory_of(&world, finest, former_slots, memory, cell)[3].xyz, -4.0f, 4.0f);
        float3 whole = floor(back), part = back - whole;
        FOR_OCTANTS(k) {
            float weight = product(octant(k) != 0 ? part : 1.0f - part);
            int3 corner = cell + convert_int3(whole) + octant(k);
            global const float4* at = memory_of(&world, finest, former_slots, memory, corner);
            normal += weight * at[0];
            shear += weight * at[1];
            drag += weight * at[2];
        }
    }
    normals[i] = (float4)(world.dt * normal_weights[i].xyz * normal.xyz, normal.w);
    shears[i] = (float4)(world.dt * shear_weights[i].xyz * shear.xyz, shear.w);
    pores[i] = world.dt * drag.w;
    if (kind == WALL_CELL) walls[i].drag.xyz = world.dt * walls[i].masses.xyz * drag.xyz;
}

// `loads` gets the sums of the stress and of its square, as the strain that it would take at a diffusion number of 1.
// Their ratio is a mean in which thin liquid doesn't count.
kernel void remember_stresses(GRID, STRESSES, global const float* restrict pores, global float4* restrict memory,
                              global Sum* loads) {
    local float first_terms[GROUP], second_terms[GROUP];
    uint i = TILE + get_global_id(0);
    float2 terms = 0.0f;
    if (i < cells) {
        Stencil near = stencil_of(links, i);
        float3 normal = over(normals[i].xyz, normal_weights[i].xyz), shear = over(shears[i].xyz, shear_weights[i].xyz);
        float3 drag = masses[i].w == WALL_CELL ? over(walls[i].drag.xyz, walls[i].masses.xyz) : (float3)(0.0f);
        float3 faces = (masses[i].xyz > 0.0f && ACROSS(masses, 1) > 0.0f) ? (float3)(2.0f) : (float3)(1.0f);
        float3 travel = (velocities[i].xyz + ACROSS(velocities, 1)) / faces * (world.drift / CELL);
        global float4* at = memory + REMEMBERED * i;
        at[0] = (float4)(normal / world.dt, normals[i].w);
        at[1] = (float4)(shear / world.dt, shears[i].w);
        at[2] = (float4)(drag, pores[i]) / world.dt;
        at[3] = (float4)(travel, 0.0f);
        float strain = world.dt / CELL;
        float load = dot(normal, normals[i].xyz) / 2.0f + dot(shear, shears[i].xyz);
        float mass = total(normal_weights[i].xyz) / 3.0f;
        terms = native_sqrt(load * mass) * strain * (float2)(1.0f, native_sqrt(load / fmax(mass, 0.1f)) * strain);
    }
    add_group_to_sum(loads, first_terms, terms.x);
    add_group_to_sum(loads + 1, second_terms, terms.y);
}
