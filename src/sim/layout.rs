//! The constants and structs that Rust and every solver's kernels share.

use super::units::UNIT_DENSITY;
use crate::launch::{Float4, Int4, shared};
use crate::scene::Vec3;

shared! {
    /// The material of a particle that has left the scene, until the next sort drops it.
    const GONE: f32 = -1.0;
    /// How many steps of a [`Sum`] make 1.
    const SUM_UNITS: f32 = 16_777_216.0;
    /// In kg/m³: the mass of one particle is this times a spacing cubed.
    const WATER_DENSITY: f32 = UNIT_DENSITY as f32;
    const FRONT_BINS: usize = 8192;
    /// The cells along a side of a distance field's brick.
    const BRICK: i32 = crate::scene::BRICK as i32;
    /// How many particles one work item mixes the dye of.
    const DYE_RUN: usize = 8;
    /// In place of a solid's index, for a probe on the tank.
    const TANK: i32 = -2;
    /// How many steps of a bin of `bin_column` make a full layer.
    const BIN_UNITS: f32 = 65536.0;
    const SHAPE_BOX: u32 = 0;
    const SHAPE_SPHERE: u32 = 1;
    const SHAPE_CYLINDER: u32 = 2;
    const SHAPE_FIELD: u32 = 3;
    ---
    /// A signed 64-bit fixed-point sum.
    struct Sum {
        low: u32,
        high: u32,
    }

    /// The values that hold for every particle during a step.
    struct World {
        /// Along each axis, and in w their product.
        cells: Int4,
        tank_size: Float4,
        /// Where the walls are. That of an open side is out of reach.
        low_wall: Float4,
        high_wall: Float4,
        /// As felt in the tank.
        gravity: Float4,
        /// The tank's own turning.
        pivot: Float4,
        spin: Float4,
        spin_rate: Float4,
        /// With its radius in w: zero for no hand.
        hand: Float4,
        /// With its pull in w.
        hand_velocity: Float4,
        /// Of waves: the x that it starts at, one over its length, its strongest damping, and the
        /// share of that which acts on level motion.
        absorber: Float4,
        /// How long forces act, and how long particles travel. Only FLIP's differ: see `Step`.
        dt: f32,
        drift: f32,
        time: f32,
        /// In metres.
        spacing: f32,
        smoothing: f32,
        lightest_mass: f32,
        solids: u32,
        /// These follow the solids in their table.
        drains: u32,
        force_fields: u32,
        is_rocking: u32,
        keeps_ledger: u32,
        /// A bound on those of gravity and the force fields.
        acceleration: f32,
    }

    /// A time within the last step.
    struct Moment {
        /// From 0, at the positions that the step began with, to 1, at those that it ended with.
        blend: f32,
        /// The same for velocities. FLIP's are those of each step's middle, so this can pass 1.
        velocity_blend: f32,
        /// Past 1, they go on changing by at most this much for each unit. A blow doesn't go on.
        most_change: f32,
        /// The step's length, or 0 if none led here.
        span: f32,
    }

    /// A solid or a drain.
    struct Solid {
        origin: Float4,
        /// A quaternion.
        rotation: Float4,
        /// The pose when the step began, once the solid has been moved.
        old_origin: Float4,
        old_rotation: Float4,
        /// The point that it turns about, that point's velocity, and the angular velocity.
        centre: Float4,
        velocity: Float4,
        spin: Float4,
        inverse_inertia_x: Float4,
        inverse_inertia_y: Float4,
        inverse_inertia_z: Float4,
        /// Half sizes, or radius and half height. In w, the thickness of a shell, or zero.
        size: Float4,
        /// A distance field's first node, and in w a brick's cell.
        field_origin: Float4,
        /// Its coarse nodes along each axis, and in w the index of its first value.
        field_size: Int4,
        shape: u32,
        /// The radius of a ball about the origin that holds it.
        reach: f32,
        is_body: u32,
        inverse_mass: f32,
        /// About how many particles can push a body from one side. Of a drain, the area that liquid leaves by.
        side_area: f32,
        unused_1: u32,
        unused_2: u32,
        unused_3: u32,
    }

    /// An attractor or a vortex.
    struct ForceField {
        centre: Float4,
        axis: Float4,
        strength: f32,
        radius: f32,
        is_vortex: u32,
        unused: u32,
    }

    struct Nozzle {
        centre: Float4,
        velocity: Float4,
        /// The opening's two directions, each with the distance to the rim in w.
        width: Float4,
        height: Float4,
        dye: Float4,
        is_round: u32,
        material: f32,
        /// Whether it is set in a wall, so that nothing can be behind it.
        is_on_wall: u32,
        /// The volume that each site adds in a second. An outlet's is negative.
        flux: f32,
    }

    /// The particles that leave a nozzle side by side.
    struct Layer {
        nozzle: Nozzle,
        /// From this layer to the one before it.
        pitch: Float4,
        /// How long they had been on their way when the step began: zero or less.
        lead: f32,
        count: u32,
        first_slot: u32,
        first_id: u32,
    }
}

impl Moment {
    /// As `velocity_at_moment` in the kernels, and in spacings a second.
    pub fn velocity(self, old: Vec3, new: Vec3) -> Vec3 {
        let (blend, change) = (f64::from(self.velocity_blend), new - old);
        old.lerp(&new, blend.min(1.0))
            + (blend - 1.0).max(0.0) * change.cap_magnitude(self.most_change.into())
    }
}

impl Sum {
    pub fn fixed(self) -> i64 {
        i64::from(self.high as i32) << 32 | i64::from(self.low)
    }

    pub fn value(self) -> f64 {
        self.fixed() as f64 / f64::from(SUM_UNITS)
    }

    pub fn of(value: f64) -> Self {
        let fixed = (value * f64::from(SUM_UNITS)) as i64;
        Self { low: fixed as u32, high: (fixed >> 32) as u32 }
    }
}
