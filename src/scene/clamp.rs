//! Clamps values that are each in range, but together beyond what a solver can follow.

use std::f64::consts::TAU;

use super::model::Scene;
use super::solid::Oscillation;
use super::sph_limits;
use super::world::Tank;

/// The fastest prescribed motion, in m/s. Above it, water can't be taken as incompressible.
const FASTEST: f64 = 100.0;
/// Its greatest acceleration, in m/s². Gravity has the same limit.
const HARDEST: f64 = 1e4;

/// Brings the scene within the limits, and returns a warning for each value that it changes.
pub fn clamp(scene: &mut Scene) -> Vec<String> {
    let mut warnings = clamp_tank(&mut scene.world.tank);
    for (index, solid) in scene.world.solids.iter_mut().enumerate() {
        let change = clamp_amplitude(&mut solid.oscillate, 1.0);
        warnings
            .extend(change.map(|change| format!("`solid.{index}.oscillate.amplitude` {change}")));
    }
    warnings.extend(sph_limits::clamp_density_ratio(scene));
    warnings
}

pub fn clamp_tank(tank: &mut Tank) -> Vec<String> {
    let metres_per_degree = tank.size.norm().to_radians();
    let changes = [
        ("shake", clamp_amplitude(&mut tank.shake, 1.0)),
        ("rock", clamp_amplitude(&mut tank.rock, metres_per_degree)),
    ];
    let warning =
        |(key, change): (_, Option<_>)| Some(format!("`tank.{key}.amplitude` {}", change?));
    changes.into_iter().filter_map(warning).collect()
}

/// `metres` is how far a unit of the amplitude moves things. The result completes a sentence.
fn clamp_amplitude(oscillation: &mut Oscillation, metres: f64) -> Option<String> {
    let (rate, reach) = (TAU * oscillation.frequency, metres * oscillation.amplitude.norm());
    let share = (FASTEST / (rate * reach)).min(HARDEST / (rate * rate * reach));
    (share < 1.0).then(|| {
        oscillation.amplitude *= share;
        let [x, y, z] = oscillation.amplitude.cast::<f32>().into();
        format!(
            "is taken as [{x}, {y}, {z}]: at its frequency, more would pass {FASTEST} m/s or \
             {HARDEST} m/s²"
        )
    })
}
