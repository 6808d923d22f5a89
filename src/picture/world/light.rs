//! The sun, the environment, the lamps and the exposure.

use std::f64::consts::PI;
use std::sync::Arc;

use super::layout::*;
use super::panorama::Panorama;
use crate::launch::Float4;
use crate::scene::{Emitter, Environment, Lamp, LampKind, Scene, Vec3, bearing, linear};

/// All that decides the environment's map.
#[derive(Clone, PartialEq)]
pub struct Sky {
    pub environment: i32,
    /// A file that replaces the painted environment, and has a sun of its own.
    pub panorama: Option<Arc<Panorama>>,
    /// The direction towards the sun, in the world's frame.
    pub sun: Vec3,
    /// The sun's bearing in degrees, to which a panorama is rotated.
    pub sun_azimuth: f64,
    /// The factor on its light, and on the sun's.
    pub strength: f64,
}

pub struct Light {
    pub sky: Sky,
    /// The radiance of a white diffuse surface that faces the sun.
    pub sunlight: Vec3,
    /// In radians. It is wider than the real sun, whose shadows look too hard on a screen.
    pub sun_radius: f64,
    pub lamps: Vec<LampLight>,
    /// Whether the sky and the ground are left out of the picture.
    pub is_transparent: bool,
    /// Whether any of the picture may be transparent.
    pub has_alpha: bool,
    /// The factor on all light, before tone mapping.
    exposure: f64,
}

impl Sky {
    /// The panorama's texels, row by row from the zenith down.
    pub fn texels(&self) -> Option<Vec<Float4>> {
        let turned = self.panorama.as_ref()?.turned(self.sun_azimuth).into_iter();
        Some(turned.map(|texel| (self.strength * texel.xyz()).into()).collect())
    }
}

impl Light {
    pub(super) fn new(scene: &Scene, panorama: Option<Arc<Panorama>>) -> Self {
        let look = &scene.presentation.look;
        let sun = panorama
            .as_ref()
            .map_or(look.sun(), |it| bearing(look.sun_azimuth, it.sun_elevation()));
        // The atmosphere reddens a low sun.
        let outdoors = |color: Vec3| {
            color.zip_map(&Vec3::new(0.035, 0.075, 0.16), |it, air| {
                it * (-air / (sun.y.max(0.0) + 0.03)).exp()
            })
        };
        let (environment, sunlight, sun_radius) = match (&panorama, look.environment) {
            (Some(panorama), _) => (PANORAMA, panorama.sun_color, 0.016),
            (_, Environment::Day) => (DAY, outdoors(Vec3::new(1.9, 1.85, 1.8)), 0.016),
            (_, Environment::Sunset) => (SUNSET, outdoors(Vec3::new(3.3, 2.35, 1.6)), 0.016),
            (_, Environment::Studio) => (STUDIO, Vec3::new(1.3, 1.27, 1.22), 0.05),
            (_, Environment::Room) => (ROOM, Vec3::new(1.2, 1.12, 1.0), 0.04),
            (_, Environment::White) => (WHITE, Vec3::repeat(0.35), 0.05),
        };
        let strength = look.environment_strength;
        Self {
            sky: Sky { environment, panorama, sun, sun_azimuth: look.sun_azimuth, strength },
            sunlight: strength * sunlight,
            sun_radius,
            lamps: scene.presentation.lamps.iter().take(MAX_LAMPS).map(lamp_light).collect(),
            is_transparent: look.transparent,
            has_alpha: scene.has_alpha(),
            exposure: look.exposure.exp2(),
        }
    }

    /// A picture that is to be composited gets no faults of a lens, since those belong to the whole.
    pub fn film(&self, is_linear: bool) -> Film {
        let for_screen = if self.sky.environment == WHITE { CLAMPED_CURVE } else { FILMIC_CURVE };
        let curve = if is_linear { LINEAR_CURVE } else { for_screen };
        let has_faults = f32::from(curve == FILMIC_CURVE && !self.has_alpha);
        Film {
            exposure: self.exposure as f32,
            curve,
            vignette: 0.55 * has_faults,
            bloom: 0.22 * has_faults,
        }
    }
}

fn lamp_light(lamp: &Lamp) -> LampLight {
    let &Lamp { position, direction, power, radius, width, height, .. } = lamp;
    let (kind, solid_angle, [width, height], radius) = match lamp.kind {
        LampKind::Point => (POINT_LAMP, 4.0 * PI, [1.6 * radius; 2], radius),
        LampKind::Spot => (SPOT_LAMP, 4.0 * PI, [1.6 * radius; 2], radius),
        LampKind::Area => (AREA_LAMP, PI, [width, height], 0.4 * (width * height).sqrt()),
    };
    let pose = Emitter { direction, ..Emitter::default() }.pose();
    let color = Vec3::from(lamp.color.map(|channel| f64::from(linear(channel))));
    LampLight {
        position: Float4::new(position, kind.into()),
        axis: Float4::new(direction, (lamp.angle / 2.0).to_radians().cos()),
        across: (pose * Vec3::x() * width / 2.0).into(),
        along: (pose * Vec3::z() * height / 2.0).into(),
        intensity: Float4::new(color * power / solid_angle, radius),
    }
}
