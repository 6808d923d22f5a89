//! What the renderer is given to draw.

use std::sync::Arc;

use nalgebra::Isometry3;

use crate::scene::Scene;

/// One moment of a simulation, as the renderer needs it.
#[derive(Clone)]
pub struct Frame {
    pub scene: Arc<Scene>,
    pub spacing: f64,
    /// From the tank's frame to the world's.
    pub tank: Isometry3<f64>,
    pub solids: Vec<Isometry3<f64>>,
    /// The size of the volume.
    pub cells: [u32; 3],
    pub splats: usize,
    /// Zero when there is no foam.
    pub diffuse_slots: usize,
}

/// The buffers that OpenCL has filled for a [`Frame`].
#[derive(Clone, Copy)]
pub struct FrameBuffers {
    pub splats: glow::Buffer,
    pub texels: glow::Buffer,
    pub diffuse: glow::Buffer,
    pub diffuse_command: glow::Buffer,
}
