//! The sun, the environment and the exposure.

use std::path::PathBuf;

use crate::scene::{Environment, Look, Vec3};

pub struct Light {
    pub environment: Environment,
    /// A file that replaces the environment and has a sun of its own.
    pub panorama: Option<PathBuf>,
    /// The direction towards the sun, in the world's frame.
    pub sun: Vec3,
    /// The sun's bearing in degrees, to which a panorama is rotated.
    pub sun_azimuth: f64,
    /// The factor on all light, before tone mapping.
    pub exposure: f64,
    /// Whether the background is pure white, as in a figure.
    pub is_on_white: bool,
}

impl Light {
    pub(super) fn new(look: &Look) -> Self {
        Self {
            environment: look.environment,
            panorama: look.panorama.as_ref().map(|file| file.path.clone()),
            sun: look.sun(),
            sun_azimuth: look.sun_azimuth,
            exposure: look.exposure.exp2(),
            is_on_white: look.is_on_white(),
        }
    }
}
