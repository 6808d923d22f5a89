//! Values that are each in range, and together beyond any solver. They are taken as less.

use std::f64::consts::TAU;

use super::model::{Method, Scene};
use super::solid::Oscillation;

/// Of prescribed motion, in m/s and m/s². Past the first, water is no longer incompressible; the
/// second is the limit of gravity too.
const FASTEST_SWING: f64 = 100.0;
const HARDEST_SWING: f64 = 1e4;
/// DFSPH held a liquid on one 20 times lighter, and blew up at 30.
const MOST_DENSITY_RATIO: f64 = 20.0;

impl Scene {
    /// Brings them within the limits, and returns a sentence for each.
    pub fn tame(&mut self) -> Vec<String> {
        let (mut said, rim) = (Vec::new(), self.tank.size.norm().to_radians());
        let mut tame = |key: &dyn Fn() -> String, swing: &mut Oscillation, metres: f64| {
            let (rate, reach) = (TAU * swing.frequency, metres * swing.amplitude.norm());
            let share = (FASTEST_SWING / (rate * reach)).min(HARDEST_SWING / (rate * rate * reach));
            if share < 1.0 {
                swing.amplitude *= share;
                let [x, y, z] = swing.amplitude.cast::<f32>().into();
                said.push(format!(
                    "`{}.amplitude` is taken as [{x}, {y}, {z}]: at its frequency, more would pass \
                     {FASTEST_SWING} m/s or {HARDEST_SWING} m/s²",
                    key()
                ));
            }
        };
        tame(&|| "tank.shake".into(), &mut self.tank.shake, 1.0);
        tame(&|| "tank.rock".into(), &mut self.tank.rock, rim);
        for (index, solid) in self.solids.iter_mut().enumerate() {
            tame(&|| format!("solid.{index}.oscillate"), &mut solid.oscillate, 1.0);
        }

        let heaviest =
            self.materials_poured().max_by(|a, b| a.density.total_cmp(&b.density)).cloned();
        let Some(heaviest) = heaviest.filter(|_| self.solver.method == Method::Dfsph) else {
            return said;
        };
        let least = heaviest.density / MOST_DENSITY_RATIO;
        for index in Vec::from_iter(self.indices_poured()) {
            let light = &mut self.materials[index];
            if light.density < least {
                light.density = least;
                said.push(format!(
                    "`materials.{}.density` is more than {MOST_DENSITY_RATIO} times `materials.{}.density`, \
                     which DFSPH can't hold, so that is taken as {least}",
                    heaviest.name, light.name
                ));
            }
        }
        said
    }
}
