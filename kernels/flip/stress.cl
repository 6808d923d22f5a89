// The implicit solve for the stress in a thick liquid, a paste or grains. The stress follows the whole rate of strain
// (Batty and Bridson 2008). A rigid motion has none, so a thread of honey can swing and fold, and a free surface needs
// no condition of its own.
//
// The iteration is the primal-dual one of Chambolle and Pock (2011), as in the mEVP method for sea ice (Bouillon et al.
// 2013). `strain_stresses` adds the strain to each stress and returns it to the material's law, and `push_faces` moves
// each face towards the velocity that the stresses give it. The law is solved point by point, so neither a contrast of
// viscosity nor a rigid plug slows the iteration. It starts from the last step's stress. Whatever strain a short solve
// leaves is thus elastic, and is not creep.
//
// Reads STRESSES and LAWS, and updates the velocities and stresses. Bodies move with them, by the impulses in `pushes`.

#include "flip/coupling.cl"
#include "flip/stress_system.cl"

// A stress yields or thins by the size of the whole tensor, whose parts lie in different places. So each sweep leaves
// its specific trial stresses for the next: zero where there is no yield stress.
//
// trials       on the edges, and in w the size of the normal stresses' deviator
// centred      their means at the centres, with the same w
// wall_trials  and `wall_centred` have the same for the walls' drag
#define TRIALS \
    uint is_nonlinear, global float4* restrict trials, global float4* restrict centred, \
    global float4* restrict wall_trials, global float4* restrict wall_centred

// The share of a trial stress of this size that flows away. `stiffness` is the step that led to it, and `viscosity`
// is in the same units.
INLINE float3 relaxed_share(float3 size, float3 limit, float3 stiffness, float3 viscosity) {
    return over(fmax(size - limit, 0.0f) * stiffness, size * (stiffness + viscosity));
}

// The mean of those that are not zero.
INLINE float4 mean_of_present(float4 a, float4 b, float4 c, float4 d) {
    int4 absent = (a == 0.0f) + (b == 0.0f) + (c == 0.0f) + (d == 0.0f);
    return native_divide(a + b + c + d, convert_float4(max(4 + absent, 1)));
}

// Updates the drag on a cell's low faces, and returns the rate at which they slide.
INLINE float strain_wall(global WallStress* wall, TRIALS, const Stencil near, uint i, float3 velocity, float stride) {
    float3 stiffness = stride * wall->steps.xyz;
    float3 trial = wall->drag.xyz + stiffness * (velocity - wall->velocity.xyz);
    float3 size = fabs(trial);
    if (is_nonlinear) {
        float3 own = wall_centred[i].xyz;
        float3 x = 0.5f * (own + wall_centred[AT(-1, 0, 0)].xyz), y = 0.5f * (own + wall_centred[AT(0, -1, 0)].xyz);
        float3 z = 0.5f * (own + wall_centred[AT(0, 0, -1)].xyz);
        float3 others = (float3)(dot(x.yz, x.yz), dot(y.xz, y.xz), dot(z.xy, z.xy));
        others *= wall->masses.xyz * wall->masses.xyz;
        size = native_sqrt(trial * trial + others);
        wall_trials[i] = (float4)(over(trial, wall->masses.xyz), 0.0f);
    }
    float3 relaxed = relaxed_share(size, wall->limits.xyz, stiffness, wall->viscosities.xyz);
    wall->drag.xyz = (1.0f - relaxed) * trial;
    float3 rate = over(relaxed * size * wall->grips.xyz, stiffness * wall->masses.xyz);
    return fmax(rate.x, fmax(rate.y, rate.z));
}

kernel void strain_stresses(GRID, BOUNDARY, STRESSES, LAWS, TRIALS, global const Sum* restrict pushes,
                            float stride) {
    uint i = TILE + get_global_id(0);
    if (i >= cells || masses[i].w == EMPTY_CELL) return;
    Stencil near = stencil_of(links, i);
    float3 own = velocities[i].xyz, high = ACROSS(velocities, 1);
    float3 stretch = high - own;
    float wall_rate = 0.0f;
    if (masses[i].w == WALL_CELL) {
        global WallStress* wall = walls + i;
        float3 body = 0.0f;
        if (BODIES && wall->body != NO_SOLID) {
            body = velocity_change(solids, pushes, wall->body, centre_of(coordinates(corners, i)));
        }
        stretch = ACROSS(apertures, 1) * high - apertures[i].xyz * own + wall->outflow.xyz + wall->body_area.xyz * body;
        wall_rate = strain_wall(wall, is_nonlinear, trials, centred, wall_trials, wall_centred, near, i,
                                own - wall->body_share.xyz * body, stride);
    }
    float3 along_x = own - velocities[AT(-1, 0, 0)].xyz, along_y = own - velocities[AT(0, -1, 0)].xyz;
    float3 along_z = own - velocities[AT(0, 0, -1)].xyz;
    float3 slide = (float3)(along_y.z + along_z.y, along_z.x + along_x.z, along_x.y + along_y.x);

    float3 shear_weight = shear_weights[i].xyz;
    float3 shear = over(shears[i].xyz, shear_weight) + (shear_weight > 0.0f ? stride * slide : (float3)(0.0f));
    float3 weight = normal_weights[i].xyz;
    float normal_step = stride * normal_weights[i].w;
    float3 normal = normals[i].xyz + 2.0f * normal_step * weight * stretch;
    float tension = mean_tension(normal, weight);
    float3 deviator = normal - tension;

    float4 law = normal_laws[i];
    float3 limit = 0.0f, shear_size = fabs(shear);
    float size = native_sqrt(1.5f * total(over(deviator * deviator, weight)) / (total(weight) + 1e-20f));
    if (is_nonlinear) {
        limit = edge_limits[i].xyz;
        trials[i] = (float4)(limit > 0.0f ? shear : (float3)(0.0f), law.x > 0.0f ? size : 0.0f);
        float4 here = centred[i];
        float3 others = 0.0f;
        FOR_AXES(a) {
            float4 mean = mean_of_present(here, centred[AROUND_EDGE(a, -1, 0)], centred[AROUND_EDGE(a, 0, -1)],
                                          centred[AROUND_EDGE(a, -1, -1)]);
            mean.xyz = with(mean.xyz, a, 0.0f);
            others = with(others, a, dot(mean, mean));
        }
        shear_size = native_sqrt(shear * shear + others);
        size = native_sqrt(size * size + dot(here.xyz, here.xyz));
    }
    shears[i].xyz = shear_weight * shear * (1.0f - relaxed_share(shear_size, limit, stride, edge_diffusions[i].xyz));
    float relaxed = relaxed_share(size, law.x, normal_step, law.y).x;
    tension = clamp(tension * native_divide(law.z, law.z + normal_step), -edge_diffusions[i].w, law.w);
    normal = weight > 0.0f ? tension + (1.0f - relaxed) * deviator : (float3)(0.0f);
    normals[i] = (float4)(normal, larger(native_divide(relaxed * size, normal_step), wall_rate));
}

// `gain` is how far a face goes towards the velocity that the stresses would give it. The walls' side of that
// is kept in step, so that they get just what the liquid has lost.
kernel void push_faces(GRID, BOUNDARY, STRESSES, TRIALS, global Sum* restrict pushes, float gain) {
    uint i = TILE + get_global_id(0);
    if (i >= cells || masses[i].w == EMPTY_CELL) return;
    Stencil near = stencil_of(links, i);
    float3 normal = normals[i].xyz, shear = shears[i].xyz;
    float3 force = normal - ACROSS(normals, -1);
    if (masses[i].w == WALL_CELL) {
        global WallStress* wall = walls + i;
        force = apertures[i].xyz * force - wall->drag.xyz;
        float3 more_drag = gain * (wall->drag.xyz - wall->felt_drag.xyz);
        float3 more_normal = gain * (normal - wall->felt_normal.xyz);
        wall->felt_drag.xyz += more_drag;
        wall->felt_normal.xyz += more_normal;
        if (BODIES && wall->body != NO_SOLID) {
            float3 impulse = CELL_VOLUME * (wall->body_share.xyz * more_drag - wall->body_area.xyz * more_normal);
            push_body(solids, pushes, wall->body, centre_of(coordinates(corners, i)), impulse);
        }
        if (is_nonlinear) {
            float4 low = wall_trials[i], high = (float4)(ACROSS(wall_trials, 1), 0.0f);
            wall_centred[i] = mean_of_present(low, high, 0.0f, 0.0f);
        }
    }
    float3 along_x = shears[AT(1, 0, 0)].xyz - shear, along_y = shears[AT(0, 1, 0)].xyz - shear;
    float3 along_z = shears[AT(0, 0, 1)].xyz - shear;
    force += (float3)(along_y.z + along_z.y, along_z.x + along_x.z, along_x.y + along_y.x);
    float3 velocity = velocities[i].xyz;
    velocities[i] = (float4)(velocity + gain * (starts[i].xyz + over(force, masses[i].xyz) - velocity), 0.0f);
    if (!is_nonlinear) return;
#define ON_EDGES(s, t) \
    (float4)(trials[AROUND_EDGE(0, s, t)].x, trials[AROUND_EDGE(1, s, t)].y, trials[AROUND_EDGE(2, s, t)].z, 0.0f)
    centred[i] = mean_of_present(trials[i], ON_EDGES(1, 0), ON_EDGES(0, 1), ON_EDGES(1, 1));
}
