//! What Rust and the tracer's kernels share. Positions and directions are in the tank's frame.

use crate::launch::{Float2, Float4, Int4, shared};
use crate::picture::prepare::layout::Grid;
use crate::picture::surface::layout::Lattice;

shared! {
    /// The panorama is half as high as it is wide.
    const SKY_WIDTH: usize = 2048;
    const SKY_LEVELS: usize = 9;
    const IRRADIANCE_WIDTH: usize = 32;
    /// The caustic map has a layer each for the ground, the floor and the solids.
    const CAUSTIC_LAYERS: usize = 3;

    // The environment.
    const DAY: i32 = 0;
    const SUNSET: i32 = 1;
    const STUDIO: i32 = 2;
    const WHITE: i32 = 3;
    const PANORAMA: i32 = 4;

    /// What a bubble that covers a pixel adds to its sums, for each sample.
    const BUBBLE_UNIT: f32 = 512.0;
    /// With fewer samples than this, edges are smoothed afterwards.
    const FXAA_BELOW_SAMPLES: u32 = 4;

    // The tone curve. The clamped one keeps a white background white, and the linear one is for EXR files.
    const FILMIC_CURVE: i32 = 0;
    const CLAMPED_CURVE: i32 = 1;
    const LINEAR_CURVE: i32 = 2;
    ---
    /// The world's values, which every kernel that traces takes as one argument.
    struct LaunchParams {
        bulk: Lattice,
        fine: Lattice,
        bricks: Int4,
        grid: Grid,
        tank_size: Float4,
        /// The tank's pose in the world.
        tank_position: Float4,
        tank_rotation: Float4,
        /// The liquid is clipped to this box: the tank, less what is cut away.
        box_min: Float4,
        box_max: Float4,
        /// The direction towards the sun, and in w its angular radius.
        sun: Float4,
        /// A panorama's own sun, and in w the sine of any sun's elevation.
        sun_color: Float4,
        /// Where the sun's maps begin, and their two sides, with texels a metre in w.
        map_corner: Float4,
        map_across: Float4,
        map_along: Float4,
        /// The colour of all the liquid. A negative w means that it varies.
        uniform_color: Float4,
        map_side: i32,
        environment: i32,
        /// A bit for each side that is of glass.
        panes: u32,
        /// The tank's diagonal.
        scale: f32,
        spacing: f32,
        /// The ground's height in the world.
        ground: f32,
        /// The extinction of a colour of one, in 1/m.
        extinction: f32,
        ripples: f32,
        time: f32,
        /// How far the terrace reaches beyond the tank.
        terrace: f32,
        spare: Float2,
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

    /// How the sums of the samples become a picture.
    struct ToneMapping {
        samples: u32,
        exposure: f32,
        curve: i32,
        /// The depth that is stored as one.
        far: f32,
    }

    /// A vertex of the spray.
    struct Droplet {
        /// With its size in w.
        position: Float4,
        velocity: Float4,
        /// With its opacity in w.
        color: Float4,
    }
}
