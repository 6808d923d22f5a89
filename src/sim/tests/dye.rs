//! Colour that the particles carry.

use super::*;

const HALVES: &str = "spacing = 0.03
    tank.size = [0.6, 0.6, 0.24]
    fluid = [
        { box = { min = [0, 0, 0], max = [0.3, 0.24, 0.24] }, dye = '#ff0000' },
        { box = { min = [0.3, 0, 0], max = [0.6, 0.24, 0.24] } },
    ]";

fn amounts(simulation: &mut Simulation, time: f64, channel: usize) -> Vec<f64> {
    simulation.run_to(time).iter().map(|particle| particle.extra[channel].into()).collect()
}

fn dye_mixes_only_when_it_is_stirred_and_none_is_lost(method: Method) {
    let mut simulation = start(method, HALVES);
    let unmixed = |amounts: &[f64]| mean(amounts.iter().map(|amount| (2.0 * amount - 1.0).powi(2)));
    assert!(unmixed(&amounts(&mut simulation, 0.5, 0)) > 0.99);
    simulation.change(|scene| {
        let nozzle = crate::scene::Emitter::default();
        let (position, dye) = (Vec3::new(0.2, 0.5, 0.12), Some([0.0, 0.0, 1.0]));
        scene.world.emitters.push(crate::scene::Emitter {
            position,
            dye,
            stop: Some(0.8),
            ..nozzle
        });
    });
    let (red, blue) = (amounts(&mut simulation, 2.0, 0), amounts(&mut simulation, 2.0, 2));
    assert_near("red", red.iter().sum(), 640.0, 1e-4);
    assert_near("blue", blue.iter().sum(), red.len() as f64 - 1280.0, 1e-4);
    assert!(
        unmixed(&red) < 0.8 && red.iter().all(|amount| (0.0..=1.0).contains(amount)),
        "{}",
        unmixed(&red)
    );
}

fn without_it_nothing_is_stored_or_exported(method: Method) {
    let (dyed, plain) =
        (start(method, HALVES), start(method, &HALVES.replace(", dye = '#ff0000'", "")));
    assert_eq!(dyed.extra_columns().len(), plain.extra_columns().len() + 4);
    assert!(dyed.stats().device_bytes >= plain.stats().device_bytes + 2 * 16 * 1280);
}

with_both_solvers! {
    dye_mixes_only_when_it_is_stirred_and_none_is_lost
    without_it_nothing_is_stored_or_exported
}
