//! What every solver is built from: kernels' arguments, the table of fields, and scratch memory.

use super::*;
use crate::compute::Source;
use crate::launch::Float4;
use crate::launch::tests::assert_arguments_match;
use crate::sim::configuration::{Features, Tuning};
use crate::sim::plan::Plan;

#[test]
fn every_kernel_takes_the_arguments_that_rust_declares() {
    let context = context();
    for method in [Method::Flip, Method::Dfsph, Method::Wcsph] {
        let method = methods::of(method);
        let features = Features {
            periodic: false,
            deforming: false,
            dye: false,
            heat: true,
            soaking: true,
            scheme: method.scheme(),
            solids: true,
            bodies: true,
            mixture: true,
            user_force: false,
        };
        let recipe = Plan { method, tuning: Tuning::of(context.device()), features }
            .recipe(&Code::default());
        assert_arguments_match(&context, recipe.unwrap());
    }
}

/// `tracer` is one line in the table, and no other code knows of it.
fn a_field_in_the_table_is_sorted_emitted_rewound_saved_and_exported(method: Method) {
    let mut simulation = start(method, editing::BUSY);
    let mut state = simulation.save().unwrap();
    let first_count = state.particles.len() as u32;
    let marked = |id: u32| if id < first_count { [id as f32, 0.5] } else { [0.0; 2] };
    for particle in &mut state.particles {
        let [a, b] = marked(particle.id);
        particle.tracer = Float4([a, b, 0.0, 0.0]);
    }
    simulation.stepper.load(&state).unwrap();
    simulation.run_to(0.1);
    simulation.mark().unwrap();
    simulation.run_to(0.2);
    simulation.rewind().unwrap();

    let state = State::from_sections(&simulation.save().unwrap().to_sections()).unwrap();
    let resumed = Simulation::resume(&context(), simulation.scene(), &Code::default(), &state);
    let particles = resumed.unwrap().run_to(0.3);
    assert_eq!(simulation.extra_columns(), [(8, "tracer_a"), (9, "tracer_b")]);
    assert!(particles.last().unwrap().id > first_count);
    assert!(particles.iter().all(|particle| particle.extra[8..] == marked(particle.id)));
}

fn a_failed_step_leaves_the_particles_as_it_found_them(method: Method) {
    let text = "float3 force(float3 position, float3 velocity, float time) { return time > 0.1f ? NAN : 0.0f; }";
    let code = Code { force: Some(Source::new("mine.cl", text)), ..Code::default() };
    let mut simulation =
        Simulation::with_code(&context(), &scene_for(method, editing::BUSY), &code).unwrap();
    simulation.run_to(0.1001);
    let before = simulation.save().unwrap().particles;
    for _ in 0..3 {
        assert!(matches!(simulation.step(), Err(Error::Unstable { .. })));
        assert!(simulation.save().unwrap().particles == before);
    }
}

with_both_solvers! {
    a_field_in_the_table_is_sorted_emitted_rewound_saved_and_exported
    a_failed_step_leaves_the_particles_as_it_found_them
}
