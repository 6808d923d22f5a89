//! From the texture that OpenCL has traced to a finished picture: spray, tone mapping and edges.

use anyhow::Result;

use super::frame::Traced;
use super::gl::{Blend, Draw, Format, Gl, Slot, Target, Vertices};
use super::shaders::Shaders;

/// With fewer samples than this, edges are smoothed afterwards.
const SMOOTH_SAMPLES: u32 = 4;

pub struct Darkroom {
    spray: Target,
    developed: Target,
    pub finished: Target,
    /// What was last developed, and the `parameters` of develop.glsl.
    last: Option<(Traced, [f32; 4])>,
}

/// How a traced picture is to be developed.
pub struct Print {
    pub droplets: usize,
    pub brightness: f32,
    /// Whether white stays white, as on paper.
    pub is_plain: bool,
}

impl Darkroom {
    pub fn new(gl: &Gl, size: [u32; 2]) -> Result<Self> {
        Ok(Self {
            spray: Target::new(gl, size, &[Format::Halves])?,
            developed: Target::new(gl, size, &[Format::Bytes])?,
            finished: Target::new(gl, size, &[Format::Bytes])?,
            last: None,
        })
    }

    pub fn develop(&mut self, gl: &Gl, shaders: &Shaders, traced: &Traced, print: Print) {
        Slot::Traced.bind_shared(gl, traced.picture);
        if print.droplets > 0 {
            self.spray.clear(0.0, 1.0);
            let vertices = Vertices::points(print.droplets)
                .read_from(traced.droplets, 3)
                .counted_by(gl.draws_indirectly().then_some(traced.command));
            let parameters =
                [traced.shutter as f32, traced.aperture as f32, traced.focus as f32, 0.0];
            shaders.spray.draw(Draw { vertices, blend: Blend::Add, parameters, ..Draw::default() });
        }
        let has_spray = f32::from(print.droplets > 0);
        let parameters = [print.brightness, has_spray, print.is_plain.into(), 0.0];
        self.last = Some((*traced, parameters));

        let is_smooth = traced.samples >= SMOOTH_SAMPLES;
        Slot::FoamCover.bind(gl, &self.spray.textures[0]);
        if is_smooth { &self.finished } else { &self.developed }.bind();
        shaders.develop.draw(Draw { parameters, ..Draw::default() });
        if !is_smooth {
            Slot::Picture.bind(gl, &self.developed.textures[0]);
            self.finished.bind();
            let [width, height] = self.finished.size.map(|side| side as f32);
            shaders.resolve.draw(Draw { parameters: [width, height, 0.0, 0.0], ..Draw::default() });
        }
    }

    /// Draws the last picture again as linear light, into the target that is bound.
    pub fn draw_light(&self, gl: &Gl, shaders: &Shaders) {
        if let Some((traced, [brightness, has_spray, ..])) = self.last {
            Slot::Traced.bind_shared(gl, traced.picture);
            Slot::FoamCover.bind(gl, &self.spray.textures[0]);
            let parameters = [brightness, has_spray, 0.0, 1.0];
            shaders.develop.draw(Draw { parameters, ..Draw::default() });
        }
    }
}
