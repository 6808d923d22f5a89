//! What turns a tank into a flume: inlets and outlets on its sides, and waves.

use super::Vec3;

/// An upright side of the tank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    LowX,
    HighX,
    LowZ,
    HighZ,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inlet {
    pub side: Side,
    /// In m³/s, through the wet part of that side.
    pub discharge: f64,
    pub material: usize,
    /// sRGB.
    pub dye: Option<[f32; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outlet {
    pub side: Side,
    /// `None`: a free fall.
    pub level: Option<f64>,
}

/// Made by a paddle at the −x side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waves {
    pub kind: WaveKind,
    /// From trough to crest. Of irregular waves, the significant height.
    pub height: f64,
    /// Of irregular waves, that at the spectrum's peak.
    pub period: f64,
    /// The length before +x in which they die away. `None`: chosen from their own.
    pub absorb: Option<f64>,
    /// Of the water at the paddle. `None`: that of the fluid there.
    pub depth: Option<f64>,
    pub seed: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaveKind {
    Regular,
    Solitary,
    Irregular,
}

impl Side {
    /// Among all six.
    pub fn index(self) -> usize {
        [0, 1, 4, 5][self as usize]
    }

    pub fn axis(self) -> usize {
        self.index() / 2
    }

    pub fn inwards(self) -> Vec3 {
        Vec3::ith(self.axis(), if self.index().is_multiple_of(2) { 1.0 } else { -1.0 })
    }
}

/// Linear theory's, for an angular frequency: ω² = g k tanh kh.
pub fn wavenumber(rate: f64, depth: f64, gravity: f64) -> f64 {
    let deep = rate * rate * depth / gravity;
    let newton = |kh: f64, _| kh - (kh * kh.tanh() - deep) / (kh.tanh() + kh / kh.cosh().powi(2));
    (0..5).fold(deep / deep.tanh().sqrt(), newton) / depth
}
