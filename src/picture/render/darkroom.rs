//! From the texture that OpenCL has traced to a finished picture, with spray.

use anyhow::Result;

use super::frame::Traced;
use super::gl::{Blend, Draw, Format, Gl, Slot, Target, Vertices};
use super::shaders::Shaders;

pub struct Darkroom {
    pub finished: Target,
    pub is_linear: bool,
}

impl Darkroom {
    /// Keeps the old one if it suits the picture.
    pub fn fit(
        old: Option<Self>,
        gl: &Gl,
        &Traced { size, is_linear, .. }: &Traced,
    ) -> Result<Self> {
        let format = if is_linear { Format::Halves } else { Format::Bytes };
        old.filter(|old| (old.finished.size, old.is_linear) == (size, is_linear))
            .map_or_else(|| Ok(Self { finished: Target::new(gl, size, &[format])?, is_linear }), Ok)
    }

    pub fn finish(&self, gl: &Gl, shaders: &Shaders, traced: &Traced, droplets: usize) {
        Slot::Traced.bind_shared(gl, traced.picture);
        self.finished.bind();
        shaders.traced.draw(Draw::default());
        if droplets > 0 {
            let vertices = Vertices::points(droplets)
                .read_from(traced.droplets, 3)
                .counted_by(gl.draws_indirectly().then_some(traced.command));
            let is_linear = traced.is_linear.into();
            let parameters =
                [traced.shutter, traced.aperture, traced.focus, is_linear].map(|it| it as f32);
            shaders.spray.draw(Draw {
                vertices,
                blend: Blend::Over,
                parameters,
                ..Draw::default()
            });
        }
    }
}
