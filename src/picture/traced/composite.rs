//! OpenGL's part of a traced picture: it copies the traced texture, and draws the spray over it.

use anyhow::Result;

use super::tracer::Resolved;
use crate::picture::gl::{
    Blend, Buffer, Draw, Format, Gl, Slot, Target, Uniforms, Vertices, programs,
};
use crate::picture::renderer::Image;
use crate::picture::world::World;

programs! {
    copy: "gl/screen" "traced/copy";
    spray: "traced/spray";
}

pub struct Compositor {
    pub shaders: Shaders,
    uniforms: Buffer,
    /// The last picture, and whether it holds linear light.
    finished: Option<(Target, bool)>,
}

impl Compositor {
    pub fn new(gl: &Gl) -> Result<Self> {
        Ok(Self {
            shaders: Shaders::new(gl, None)?,
            uniforms: Buffer::new(gl, &[0; size_of::<Uniforms>()])?,
            finished: None,
        })
    }

    pub fn image(&self) -> Option<Image<'_>> {
        self.finished.as_ref().map(|(target, is_linear)| Image { target, is_linear: *is_linear })
    }

    pub fn discard_image(&mut self) {
        self.finished = None;
    }

    pub fn draw(&mut self, gl: &Gl, world: &World, resolved: &Resolved) -> Result<()> {
        let &Resolved { picture, droplets, command, droplet_slots, size, exposure } = resolved;
        let is_linear = exposure.is_linear;
        let format = if is_linear { Format::Halves } else { Format::Bytes };
        let target = match self.finished.take() {
            Some((old, was_linear)) if (old.size, was_linear) == (size, is_linear) => old,
            _ => Target::new(gl, size, &[format])?,
        };
        let uniforms = Uniforms::new(world, size, world.tank.diagonal, is_linear);
        self.uniforms.set_as_frame_block(bytemuck::bytes_of(&uniforms));
        Slot::Traced.bind_shared(gl, picture);
        target.bind();
        self.shaders.copy.draw(Draw::default())?;
        if droplet_slots > 0 {
            let vertices = Vertices::points(droplet_slots)
                .read_from(droplets, 3)
                .counted_by(gl.draws_indirectly().then_some(command));
            let parameters =
                [exposure.seconds, exposure.aperture, world.camera.focus, 0.0].map(|it| it as f32);
            self.shaders.spray.draw(Draw {
                vertices,
                blend: Blend::Over,
                parameters,
                ..Draw::default()
            })?;
        }
        self.finished = Some((target, is_linear));
        Ok(())
    }
}
