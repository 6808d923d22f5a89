//! The paddle that makes waves, and the stretch that absorbs them. The paddle is a piston: one more
//! solid, which starts flush with the −x side.
//!
//! Reads the scene's waves. Gives the paddle's position in each step, and the absorber's damping.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use crate::scene::{Shape, Solid, Vec3, WaveKind, Waves, World, wavenumber};

/// The largest fraction of the tank's length that the paddle may cross.
const MAX_STROKE: f64 = 0.45;
/// The periods over which the waves grow to their height.
const RAMP_PERIODS: f64 = 2.0;
/// A solitary wave starts this many of its widths before its crest, at a thousandth of its height.
const SOLITARY_LEAD: f64 = 4.0;
/// An irregular sea has this many components, between these multiples of the peak frequency.
const COMPONENTS: u32 = 128;
const BAND: [f64; 2] = [0.6, 2.6];
/// The strongest damping, as a multiple of the rate at which a crest crosses the absorber. An
/// absorber one wavelength long leaves under 1 % of the wave, and its damping rises gently enough
/// to reflect about as little.
const ABSORPTION: f64 = 20.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Paddle {
    /// The phase, in periods or, for a solitary wave, in its widths.
    pub phase: f64,
    /// The position of the paddle's face, in metres.
    pub position: f64,
}

/// The paddle before it moves.
pub fn solid(tank: Vec3) -> Solid {
    let (low, high) = (Vec3::new(-0.5, -0.5, -0.5), Vec3::new(0.0, 1.5, 1.5));
    Solid::new(Shape::cuboid(low.component_mul(&tank), high.component_mul(&tank)))
}

#[derive(Clone, Copy)]
pub struct Wavemaker {
    waves: Waves,
    depth: f64,
    gravity: f64,
    tank_length: f64,
}

impl Wavemaker {
    pub fn of(world: &World) -> Option<Self> {
        let (gravity, tank_length) = (world.gravity.norm().max(1e-6), world.tank.size.x);
        Some(Self { waves: world.waves?, depth: world.wave_depth()?, gravity, tank_length })
    }

    /// The paddle takes its velocity from the signal, and corrects its position only slowly, so a
    /// new height or period causes no jump.
    pub fn advance(&self, paddle: Paddle, dt: f64) -> Paddle {
        let phase = paddle.phase + self.phase_rate() * dt;
        let (now, next) = (self.displacement(paddle.phase), self.displacement(phase));
        let position = paddle.position + next - now
            + (now - paddle.position) * (0.5 * self.phase_rate() * dt).min(1.0);
        Paddle { phase, position: position.min(MAX_STROKE * self.tank_length) }
    }

    /// The absorber's length, and its strongest damping in 1/s.
    pub fn absorber(&self) -> Option<(f64, f64)> {
        let (speed, wavelength) = match self.waves.kind {
            WaveKind::Solitary => ((self.gravity * self.depth).sqrt(), 0.0),
            _ => (TAU / self.waves.period / self.wavenumber_at(1.0), TAU / self.wavenumber_at(1.0)),
        };
        let length = self.waves.absorb.unwrap_or(wavelength.min(self.tank_length / 2.0));
        (length > 0.0).then(|| (length, ABSORPTION * speed / length))
    }

    /// The phase's growth in a second.
    fn phase_rate(&self) -> f64 {
        match self.waves.kind {
            WaveKind::Solitary => {
                self.solitary_wavenumber()
                    * (self.gravity * (self.depth + self.waves.height)).sqrt()
            }
            _ => 1.0 / self.waves.period,
        }
    }

    /// Where the paddle should be.
    fn displacement(&self, phase: f64) -> f64 {
        let ramp = (phase / RAMP_PERIODS).min(1.0);
        let ramp = ramp * ramp * (3.0 - 2.0 * ramp);
        match self.waves.kind {
            WaveKind::Regular => ramp * self.regular(TAU * phase),
            WaveKind::Irregular => ramp * self.irregular(TAU * phase),
            WaveKind::Solitary => {
                self.solitary(phase - SOLITARY_LEAD) - self.solitary(-SOLITARY_LEAD)
            }
        }
    }

    /// The wavenumber at a multiple of the waves' own frequency.
    fn wavenumber_at(&self, multiple: f64) -> f64 {
        wavenumber(multiple * TAU / self.waves.period, self.depth, self.gravity)
    }

    /// The ratio of a wave's height to the piston's stroke (Biésel and Suquet 1951).
    fn height_to_stroke(&self, multiple: f64) -> f64 {
        let kh = self.wavenumber_at(multiple) * self.depth;
        2.0 * kh.tanh() / (1.0 + 2.0 * kh / (2.0 * kh).sinh())
    }

    /// The displacement for regular waves. Its second harmonic cancels the free harmonic that would
    /// travel with long waves (Madsen 1971).
    fn regular(&self, angle: f64) -> f64 {
        let (height, height_to_stroke, kh) =
            (self.waves.height, self.height_to_stroke(1.0), self.wavenumber_at(1.0) * self.depth);
        let first = height / 2.0 / height_to_stroke;
        let second = height * height / (32.0 * self.depth)
            * (3.0 / (kh.tanh() * kh.sinh().powi(2)) - 2.0 / height_to_stroke);
        first * (1.0 - angle.cos()) - second.clamp(0.0, first / 4.0) * (2.0 * angle).sin()
    }

    /// The displacement for a JONSWAP spectrum (Hasselmann et al. 1973). The frequencies are
    /// unevenly spaced, so it never repeats.
    fn irregular(&self, angle: f64) -> f64 {
        let (mut energy, mut variance, mut sum) = (0.0, 0.0, 0.0);
        for component in 0..COMPONENTS {
            let draw = |which: u64| {
                random((self.waves.seed as u64) << 16 | u64::from(component) << 1 | which)
            };
            let multiple = BAND[0]
                + (BAND[1] - BAND[0]) * (f64::from(component) + draw(0)) / f64::from(COMPONENTS);
            let width = if multiple < 1.0 { 0.07 } else { 0.09 };
            let peak = 3.3_f64.powf((-0.5 * ((multiple - 1.0) / width).powi(2)).exp());
            let density = multiple.powi(-5) * (-1.25 * multiple.powi(-4)).exp() * peak;
            let amplitude = (2.0 * density).sqrt() / self.height_to_stroke(multiple);
            energy += density;
            variance += amplitude * amplitude / 2.0;
            sum += amplitude * (multiple * angle + TAU * draw(1)).cos();
        }
        // The paddle's mean position is 3.5 standard deviations out, which leaves space for all but
        // the rarest trough.
        self.waves.height / 4.0 * (sum + 3.5 * variance.sqrt()) / energy.sqrt()
    }

    /// One over a solitary wave's width (Rayleigh 1876).
    fn solitary_wavenumber(&self) -> f64 {
        let Self { depth, waves: Waves { height, .. }, .. } = *self;
        (0.75 * height.max(1e-9) / (depth + height)).sqrt() / depth
    }

    /// The displacement for a solitary wave. The paddle moves with the wave's water at the paddle's
    /// own position (Goring 1978).
    fn solitary(&self, phase: f64) -> f64 {
        let steepness = self.waves.height / self.depth;
        let newton = |x: f64, _| {
            let tanh = (phase - x).tanh();
            x - (x - steepness * tanh) / (1.0 + steepness * (1.0 - tanh * tanh))
        };
        (0..8).fold(0.0, newton) / self.solitary_wavenumber()
    }
}

/// A random number from 0 to 1 that is the same in every release: SplitMix64 (Steele, Lea and Flood
/// 2014).
fn random(seed: u64) -> f64 {
    let mut bits = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    for (shift, factor) in [(30, 0xbf58_476d_1ce4_e5b9_u64), (27, 0x94d0_49bb_1331_11eb)] {
        bits = (bits ^ bits >> shift).wrapping_mul(factor);
    }
    (bits ^ bits >> 31) as f64 / u64::MAX as f64
}
