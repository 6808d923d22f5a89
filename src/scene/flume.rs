//! What turns a tank into a flume: inlets, outlets and seas on its sides, and waves.

use super::Vec3;

/// An upright side of the tank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// −x.
    LowX,
    /// +x.
    HighX,
    /// −z.
    LowZ,
    /// +z.
    HighZ,
}

/// A side of the tank through which a river enters. It needs FLIP.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inlet {
    /// Which side it is.
    pub side: Side,
    /// The flow through the wet part of that side, in m³/s.
    pub discharge: f64,
    /// An index into the world's materials.
    pub material: usize,
    /// A colour that its liquid carries and mixes, in sRGB from 0 to 1.
    pub dye: Option<[f32; 3]>,
    /// In °C. With `None` it is the material's.
    pub temperature: Option<f64>,
    /// The salt that its liquid carries, in g/kg.
    pub salinity: Option<f64>,
}

/// A side of the tank through which a river leaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outlet {
    /// Which side it is.
    pub side: Side,
    /// The y at which it holds the surface, which needs FLIP. With `None` the liquid falls freely.
    pub level: Option<f64>,
}

/// A side of the tank with open water beyond it, which flows in and out. It needs FLIP.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sea {
    /// Which side it is.
    pub side: Side,
    /// The y of its surface.
    pub level: f64,
    /// An index into the world's materials.
    pub material: usize,
    /// A colour that its liquid carries and mixes, in sRGB from 0 to 1.
    pub dye: Option<[f32; 3]>,
    /// In °C. With `None` it is the material's.
    pub temperature: Option<f64>,
    /// The salt that its liquid carries, in g/kg.
    pub salinity: Option<f64>,
}

/// A sea, or an outlet that has a level.
#[derive(Clone, Copy)]
pub(crate) struct HeldLevel {
    pub side: Side,
    pub level: f64,
    pub material: usize,
    pub dye: Option<[f32; 3]>,
    pub temperature: Option<f64>,
    pub salinity: Option<f64>,
    /// Whether it can give more than it has taken.
    pub is_sea: bool,
}

/// Waves that a paddle makes at the tank's −x side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waves {
    /// Regular, unless another kind is chosen.
    pub kind: WaveKind,
    /// From trough to crest. For irregular waves it is the significant height.
    pub height: f64,
    /// In seconds. For irregular waves it is the period at the spectrum's peak.
    pub period: f64,
    /// The length before the +x side in which they die away. With `None` it is chosen from their own.
    pub absorb: Option<f64>,
    /// The depth of the still water at the paddle. With `None` it is that of the fluid there.
    pub depth: Option<f64>,
    /// Each whole number gives other irregular waves.
    pub seed: f64,
}

/// A kind of [`Waves`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WaveKind {
    /// A train of equal waves.
    Regular,
    /// A single hump.
    Solitary,
    /// A sea with a JONSWAP spectrum.
    Irregular,
}

impl Side {
    /// Among all six.
    pub(crate) fn index(self) -> usize {
        [0, 1, 4, 5][self as usize]
    }

    pub(crate) fn axis(self) -> usize {
        self.index() / 2
    }

    pub(crate) fn inwards(self) -> Vec3 {
        Vec3::ith(self.axis(), if self.index().is_multiple_of(2) { 1.0 } else { -1.0 })
    }

    /// Its lowest corner, in a tank of this size.
    pub(crate) fn corner(self, size: Vec3) -> Vec3 {
        size.component_mul(&(-self.inwards()).sup(&Vec3::zeros()))
    }
}

/// The wavenumber k of linear wave theory, from ω² = g k tanh kh. `rate` is the angular frequency ω.
pub fn wavenumber(rate: f64, depth: f64, gravity: f64) -> f64 {
    let deep = rate * rate * depth / gravity;
    let newton = |kh: f64, _| kh - (kh * kh.tanh() - deep) / (kh.tanh() + kh / kh.cosh().powi(2));
    (0..5).fold(deep / deep.tanh().sqrt(), newton) / depth
}
