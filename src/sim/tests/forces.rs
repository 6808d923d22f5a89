//! Attractors, vortices, the hand and the user's own force.

use std::f64::consts::PI;

use super::*;
use crate::compute::Source;

const DROP: &str = "spacing = 0.05
    gravity = [0, -1, 0]
    solver.time_step = 0.001
    tank.size = [4, 4, 4]
    fluid = [{ box = { min = [2, 2, 2], max = [2.05, 2.05, 2.05] }, velocity = [0, 0, 1] }]";

fn user_force(body: &str) -> Code {
    // Millrace's own kernels have a function, a type and a macro of these names.
    let own = "typedef float World; constant World CLEARANCE = 1; float norm(float GROUP) { return GROUP; }";
    let text =
        format!("{own} float3 force(float3 position, float3 velocity, float time) {{\n{body}\n}}");
    Code { force: Some(Source::new("mine.cl", text)), ..Code::default() }
}

fn the_users_force_is_in_si_units_and_adds_to_gravity(method: Method) {
    let code = user_force(
        "return time > 1 ? NAN : (float3)(6.0f * time, position.x > 2.0f ? 3.0f : 0.0f, -2.0f * velocity.z);",
    );
    let mut simulation =
        Simulation::with_code(&context(), &scene_for(method, DROP), &code).unwrap();
    let velocity = simulation.run_to(0.5)[0].motion();
    assert!((velocity - Vec3::new(0.75, 1.0, (-1.0_f64).exp())).norm() < 0.003, "{velocity}");

    simulation.mark().unwrap();
    let marked = simulation.save().unwrap().particles;
    let error =
        std::iter::repeat_with(|| simulation.step()).take(600).find_map(Result::err).unwrap();
    assert!(matches!(error, Error::Unstable { cause, .. } if cause.contains("force file")));
    simulation.rewind().unwrap();
    assert_eq!((simulation.time(), simulation.save().unwrap().particles), (0.5, marked));
}

fn a_force_that_does_not_build_names_its_line_and_changes_nothing(method: Method) {
    let mut simulation = start(method, DROP);
    let error = simulation
        .apply(simulation.prepare(simulation.scene(), &user_force("return upwards;")))
        .unwrap_err();
    assert!(error.to_string().contains("mine.cl:2"), "{error}");
    assert_near("speed", simulation.run_to(0.1)[0].motion().y, -0.1, 1e-4);
}

fn fields_act_alike_on_fluid_and_on_bodies(method: Method) {
    for field in [
        "attractor = { position = [1, 2, 2], strength = 8, radius = 0.5 }",
        "vortex = { position = [1, 0, 2], strength = 4, radius = 0.5 }",
    ] {
        let mut simulation = start(method, &format!("{DROP}\nforce = [{{ {field} }}]"));
        let before = simulation.now()[0];
        let acceleration =
            (simulation.run_to(0.001)[0].motion() - before.motion()) / 0.001 + Vec3::y();
        assert_near("strength", acceleration.norm(), 2.0, 0.06);
        assert!(
            (acceleration
                - super::super::forces::field_acceleration(
                    &simulation.scene().world.forces[0],
                    before.place()
                ))
            .norm()
                < 0.005
        );
    }
}

/// It is thickened, since water would ring for hours.
fn water_around_an_attractor_forms_a_planet(method: Method) {
    let mut simulation = start(
        method,
        "spacing = 0.05
        gravity = [0, 0, 0]
        tank = { size = [2, 2, 2], open = 'all' }
        materials.water.viscosity = 20
        force = [{ attractor = { position = [1, 1, 1], strength = 10, radius = 0.4 } }]
        fluid = [{ box = { min = [0.5, 0.8, 0.75], max = [1.5, 1.2, 1.25] } }]",
    );
    let particles = simulation.run_to(6.0);
    assert_eq!(particles.len(), 1600);
    let furthest = particles
        .iter()
        .map(|particle| (particle.place() - Vec3::repeat(1.0)).norm())
        .fold(0.0, f64::max);
    assert_near("radius", furthest + 0.025, (0.2 * 3.0 / (4.0 * PI)).cbrt(), 0.08);
}

fn the_hand_carries_water_along(method: Method) {
    let mut simulation = start(method, DROP);
    simulation.set_hand(Some(Hand {
        position: Vec3::repeat(2.0),
        velocity: Vec3::x(),
        radius: 2.0,
        pull: 0.0,
    }));
    assert!((simulation.run_to(0.3)[0].motion() - Vec3::x()).norm() < 0.05);
}

with_both_solvers! {
    the_users_force_is_in_si_units_and_adds_to_gravity
    a_force_that_does_not_build_names_its_line_and_changes_nothing
    fields_act_alike_on_fluid_and_on_bodies
    water_around_an_attractor_forms_a_planet
    the_hand_carries_water_along
}
