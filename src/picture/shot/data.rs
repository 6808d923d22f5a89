//! What another renderer needs to draw a frame as ours do, as plain data. Colours are linear unless they say
//! otherwise, lengths are in metres, and angles in degrees.

use serde::{Deserialize, Serialize};

use super::model::Model;
use crate::scene::linear;

/// A transform, row by row. Lights and the camera point along their own −z, with +y up.
pub type Matrix = [[f64; 4]; 4];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    /// The solids, their rigging and the nozzles, in the tank's frame.
    pub solids: Vec<Prop>,
    /// The tank's floor and walls, and the land around it, in the tank's frame.
    pub scenery: Vec<Prop>,
    /// What the tank stands on, if anything, in the world's frame.
    pub ground: Vec<Prop>,
    pub time: f64,
    /// From the tank's frame to the world's.
    pub tank: Matrix,
    pub tank_size: [f64; 3],
    pub spacing: f64,
    pub liquids: Vec<Liquid>,
    /// The strength of the small waves that are painted on the liquid.
    pub ripples: f64,
    pub camera: Camera,
    pub film: Film,
    pub sky: Sky,
    pub sun: Sun,
    pub lamps: Vec<Lamp>,
}

/// A shape, with its place and its material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prop {
    pub name: String,
    /// How many before it in this frame have the same name.
    pub copy: usize,
    pub file: String,
    pub matrix: Matrix,
    /// sRGB.
    pub color: [f32; 3],
    pub roughness: f64,
    pub metal: f64,
    pub glass: f64,
    /// Whether it is glass that is too thin to bend light.
    pub thin: bool,
    /// Whether the picture is transparent where it is.
    pub holdout: bool,
    /// Whether it shows only the shadows that fall on it.
    pub shadow_catcher: bool,
    /// Two images that replace its colour and its roughness. The second has the roughness in red.
    pub texture: Option<[String; 2]>,
    /// Whether it fades into the distance. Its opacity is then the green of the second image.
    pub fades: bool,
    /// Whether it changes its shape. Its `file` then has the shape that it starts with, and each frame its own.
    pub deforms: bool,
    #[serde(skip)]
    pub posed: Option<Model>,
}

impl Prop {
    pub fn linear_color(&self) -> [f32; 3] {
        self.color.map(linear)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Liquid {
    /// Its place among the scene's materials, which the surface's vertices refer to.
    pub index: usize,
    pub name: String,
    pub color: [f32; 3],
    pub refractive_index: f64,
    /// In 1/m.
    pub absorption: [f32; 3],
    pub scattering: f32,
    /// Whether light scatters so soon that its surface looks opaque.
    pub opaque: bool,
    pub roughness: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// In the world's frame.
    pub matrix: Matrix,
    /// The vertical field of view. An orthographic camera has the scale that this gives at the focus.
    pub fov: f64,
    pub orthographic: bool,
    pub focus: f64,
    /// The diameter of the lens.
    pub aperture: f64,
    /// The nearest and the farthest distance that must be drawn.
    pub range: [f64; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Film {
    pub size: [u32; 2],
    /// Simulated seconds to a second of playback.
    pub time_scale: f64,
    /// In seconds of playback.
    pub shutter: f64,
    /// In stops.
    pub exposure: f64,
    /// Whether highlights roll off. If not, they are clipped, and the background is white.
    pub filmic: bool,
    /// The light is dimmed by this times the square of the distance from the middle, in widths and heights.
    pub vignette: f32,
    pub transparent: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sky {
    /// An equirectangular panorama without its sun. Its middle lies towards −z, with +x to the right.
    pub file: String,
    pub strength: f64,
    /// How far it is turned about y.
    pub turn: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sun {
    /// In the world's frame.
    pub matrix: Matrix,
    pub irradiance: [f64; 3],
    /// Its width in the sky.
    pub angle: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lamp {
    /// In the tank's frame.
    pub matrix: Matrix,
    pub color: [f32; 3],
    /// In watts. A spot has the intensity of a point of this power.
    pub power: f64,
    #[serde(flatten)]
    pub shape: LampShape,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum LampShape {
    Point { radius: f64 },
    Spot { radius: f64, angle: f64 },
    Area { width: f64, height: f64 },
}
