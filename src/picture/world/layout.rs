//! The constants and structs that Rust shares with both renderers' kernels and shaders.
//! A struct's size is a multiple of 16 bytes, so that GLSL lays it out as OpenCL does.

use crate::launch::{Float2, Float4, shared};

shared! {
    const WATER_INDEX: f32 = 1.333;
    /// The largest refractive index that a liquid can have.
    const MAX_INDEX: f32 = 2.5;
    /// The share of diffuse light that a liquid's surface reflects back in.
    const INNER_REFLECTANCE: f32 = 0.47;
    /// The optical depth of the darkest colour.
    const MAX_OPTICAL_DEPTH: f32 = 7.0;
    /// Textures are measured in tiles, which scale with the tank so that a scene looks alike at any size.
    const TILES_PER_DIAGONAL: f32 = 24.0;
    /// The sides of the tank's floor are dark stone.
    const FLOOR_EDGE_ALBEDO: f32 = 0.07;
    /// Half of the raster renderer's map of the ground lies within so many of the tank's diagonals.
    const GROUND_MAP_REACH: f32 = 0.8;
    const MAX_LAMPS: usize = crate::scene::MAX_LAMPS;
    /// A panorama is half as high as it is wide.
    const SKY_WIDTH: usize = 2048;

    /// The open water's grid has so many cells along each side of the tank, and so many more beyond each end.
    const WATER_CELLS: usize = 48;
    const WATER_MARGIN: usize = 24;
    const WATER_NODES: usize = WATER_CELLS + 2 * WATER_MARGIN + 1;

    // The environment.
    const DAY: i32 = 0;
    const SUNSET: i32 = 1;
    const STUDIO: i32 = 2;
    const ROOM: i32 = 3;
    const WHITE: i32 = 4;
    const PANORAMA: i32 = 5;

    // The surroundings.
    const NO_GROUND: i32 = 0;
    const STAGE: i32 = 1;
    /// Ground that shows only the shadows and caustics on it.
    const CATCHER: i32 = 2;
    const LAND: i32 = 3;
    const SEA: i32 = 4;

    // A texture.
    const PLAIN: i32 = 0;
    const WOOD: i32 = 1;
    const STONE: i32 = 2;
    const SAND: i32 = 3;
    const TERRAIN_SOIL: i32 = 4;
    const TILES: i32 = 5;
    const PAVING: i32 = 6;
    const PLANKS: i32 = 7;

    // The tone curve. The clamped one keeps a white background white, and the linear one is for EXR files.
    const FILMIC_CURVE: i32 = 0;
    const CLAMPED_CURVE: i32 = 1;
    const LINEAR_CURVE: i32 = 2;

    // A lamp's kind.
    const POINT_LAMP: f32 = 0.0;
    const SPOT_LAMP: f32 = 1.0;
    const AREA_LAMP: f32 = 2.0;
    /// How matt a liquid is once it has set. Grains are 1.
    const SET_MATT: f32 = 0.65;
    ---
    struct Stage {
        /// With its diagonal in w.
        tank_size: Float4,
        /// The radiance of a white diffuse surface that faces the sun, and in w the sine of its elevation.
        sunlight: Float4,
        environment: i32,
        surroundings: i32,
        /// The ground's height in the world.
        ground: f32,
        spare: f32,
    }

    struct Film {
        exposure: f32,
        curve: i32,
        /// How strong these two faults of a lens are.
        vignette: f32,
        bloom: f32,
    }

    struct Liquids {
        /// The first liquid's absorption in each channel, and in w its scattering, in 1/m.
        optics: Float4,
        /// The liquids' refractive indices, in rising order. The last is repeated.
        indices: Float4,
        /// The faint scattering of every liquid, in 1/m.
        haze: f32,
        /// The strength of the waves that are painted on it, and the length of the wind's longest.
        ripples: f32,
        longest_wave: f32,
        /// Whether the optics vary from place to place.
        is_mixture: i32,
        /// Whether it has grains or heat to draw, and the width of its largest grain.
        has_coats: i32,
        grain: f32,
        /// Whether it has a melt that sets into rock.
        is_rocky: i32,
        unused: f32,
    }

    /// All zero if there is no open water.
    struct WaterGrid {
        /// The least x and z of the simulated water, and then the greatest.
        bounds: Float4,
        /// The logarithm of how much wider each cell beyond those is than the last, along x and z.
        growth: Float2,
        /// The lowest and the highest.
        heights: Float2,
    }

    struct LampLight {
        /// With its kind in w.
        position: Float4,
        /// Where it shines, and in w the cosine at a spot's edge.
        axis: Float4,
        /// From its middle to two of its edges.
        across: Float4,
        along: Float4,
        /// Along its axis, in W/sr, and in w its radius.
        intensity: Float4,
    }
}
