//! What Rust and the tracer's kernels share. Positions and directions are in the tank's frame.

use crate::launch::{Float2, Float4, Int4, shared};
use crate::picture::prepare::layout::Grid;
use crate::picture::surface::layout::Lattice;
use crate::picture::world::layout::{Liquids, Stage, WaterGrid};

shared! {
    const SKY_LEVELS: usize = 9;
    const IRRADIANCE_WIDTH: usize = 32;
    /// The caustic map has a layer each for the ground, the floor and the solids.
    const CAUSTIC_LAYERS: usize = 3;

    /// What a bubble that covers a pixel adds to its sums, for each sample.
    const BUBBLE_UNIT: f32 = 512.0;
    /// With fewer samples than this, edges are smoothed afterwards.
    const FXAA_BELOW_SAMPLES: u32 = 4;

    /// The rays within a pixel that the masks are made from, and what one meets if that is not a body.
    const MASK_SAMPLES: usize = 16;
    const LIQUID_OBJECT: u16 = 65533;
    const GROUND_OBJECT: u16 = 65534;
    const NO_OBJECT: u16 = 65535;
    ---
    /// The world's values, which every kernel that traces takes as one argument.
    struct LaunchParams {
        bulk: Lattice,
        fine: Lattice,
        bricks: Int4,
        grid: Grid,
        stage: Stage,
        liquids: Liquids,
        water: WaterGrid,
        /// The cells of a mixture's optics.
        optics_cells: Int4,
        /// The tank's pose in the world.
        tank_position: Float4,
        tank_rotation: Float4,
        /// The liquid is clipped to this box: the tank, less what is cut away.
        box_min: Float4,
        box_max: Float4,
        /// The direction towards the sun, and in w its angular radius.
        sun: Float4,
        /// Where the sun's maps begin, and their two sides, with texels a metre in w.
        map_corner: Float4,
        map_across: Float4,
        map_along: Float4,
        map_side: i32,
        lamp_count: i32,
        is_transparent: i32,
        /// A bit for each side that is of glass.
        panes: u32,
        /// The tank's diagonal.
        scale: f32,
        spacing: f32,
        time: f32,
        spare: f32,
    }

    struct Lens {
        /// In w, the distance that is in focus.
        eye: Float4,
        /// In w of these two, the tangents of half the field of view.
        right: Float4,
        up: Float4,
        /// In w, how far right of the middle the target is, in half widths.
        back: Float4,
        /// In pixels. z is 1 if the rays are parallel.
        size: Int4,
    }

    /// The shadows on the surface that counts most in a pixel.
    struct Occlusion {
        /// With its packed normal in w.
        place: Float4,
        /// How the pixel's light grows with each part of `visible`, as four half floats.
        by_sun: Float2,
        by_sky: Float2,
        /// The shares of the sun and of the sky that its rays found, or −1 if there is no surface.
        visible: Float2,
        spare: Float2,
    }

    /// What a pixel's ray meets first.
    struct FirstSurface {
        position: Float4,
        normal: Float4,
        /// Of the liquid.
        velocity: Float4,
        /// Each sample's body, or `LIQUID_OBJECT` and so on, in 16 bits.
        objects: Int4,
        more_objects: Int4,
    }

    /// A vertex of the spray.
    struct Droplet {
        /// With its radius in w.
        position: Float4,
        velocity: Float4,
        /// With its opacity in w.
        color: Float4,
    }
}
