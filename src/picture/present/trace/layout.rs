//! What Rust and the tracer's kernels share. Positions and directions are in the tank's frame.

use crate::launch::{Float2, Float4, Int4, shared};
use crate::picture::present::layout::Grid;
use crate::picture::present::surface::layout::Lattice;

shared! {
    /// The panorama is half as high as it is wide.
    const SKY_WIDTH: usize = 2048;
    const SKY_LEVELS: usize = 9;
    const MATT_WIDTH: usize = 32;
    /// For the ground, the floor and the solids.
    const CAUSTIC_LAYERS: usize = 3;

    // The environment.
    const DAY: i32 = 0;
    const SUNSET: i32 = 1;
    const STUDIO: i32 = 2;
    const WHITE: i32 = 3;
    const PANORAMA: i32 = 4;

    /// What a bubble that covers a pixel adds to its sums, for each sample.
    const SPECK_UNIT: f32 = 512.0;
    /// With fewer samples than this, edges are smoothed afterwards.
    const SMOOTH_SAMPLES: u32 = 4;

    // A print's medium. On paper white stays white.
    const ON_FILM: i32 = 0;
    const ON_PAPER: i32 = 1;
    const AS_LIGHT: i32 = 2;
    ---
    struct Setting {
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
        /// Towards it, and in w its angular radius.
        sun: Float4,
        /// A panorama's own sun, and in w the sine of any sun's elevation.
        sun_color: Float4,
        /// Where the sun's maps begin, and their two sides, with texels a metre in w.
        map_corner: Float4,
        map_across: Float4,
        map_along: Float4,
        /// That of all the liquid, or with a negative w, that it varies.
        only_color: Float4,
        map_side: i32,
        environment: i32,
        /// A bit for each side that is of glass.
        panes: u32,
        /// The tank's diagonal.
        scale: f32,
        spacing: f32,
        /// Its height in the world.
        ground: f32,
        /// In 1/m, of a colour of one.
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
    struct Print {
        samples: u32,
        brightness: f32,
        medium: i32,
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
