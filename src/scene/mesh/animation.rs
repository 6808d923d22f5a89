//! How a model's vertices move: by a rig, or through a sequence of meshes.
//!
//! Either is divided into frames, in each of which every vertex goes along a straight line.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::rig::Rig;
use crate::scene::Vec3;

/// The frames to a second of a rig's clip.
const RIG_FPS: f64 = 60.0;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Animation {
    Rig {
        rig: Rig,
        /// For each of the model's vertices, its index among those of all the rig's parts.
        sources: Vec<u32>,
    },
    Sequence {
        frames: Vec<Frame>,
        /// Whether its last frame leads on to the first.
        is_loop: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// Each vertex at the frame's start, and at its end.
    pub paths: Vec<[[f32; 3]; 2]>,
    /// `None` if they are the model's own.
    pub triangles: Option<Vec<[u32; 3]>>,
}

/// How a scene plays an animation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playback {
    pub speed: f64,
    /// The simulated time at which it begins.
    pub start: f64,
    /// With `None`, it repeats if it ends as it began.
    pub repeat: Option<bool>,
    /// Of a sequence.
    pub fps: f64,
}

impl Default for Playback {
    fn default() -> Self {
        Self { speed: 1.0, start: 0.0, repeat: None, fps: 24.0 }
    }
}

impl Animation {
    pub fn rig(&self) -> Option<&Rig> {
        if let Self::Rig { rig, .. } = self { Some(rig) } else { None }
    }

    /// Whether any vertex moves. A rig may have only a camera.
    pub fn moves_vertices(&self) -> bool {
        self.rig().is_none_or(|rig| {
            rig.duration() > 0.0 && rig.parts.iter().any(|part| rig.carrier(part).is_some())
        })
    }

    pub fn is_loop(&self) -> bool {
        match self {
            Self::Rig { rig, .. } => rig.is_loop(),
            Self::Sequence { is_loop, .. } => *is_loop,
        }
    }

    /// The number of frames, and the seconds that each takes at a speed of 1.
    pub fn frames(&self, playback: Playback) -> (usize, f64) {
        match self {
            Self::Rig { rig, .. } => {
                let count = (rig.duration() * RIG_FPS).round().max(1.0);
                (count as usize, rig.duration() / count)
            }
            Self::Sequence { frames, .. } => (frames.len(), 1.0 / playback.fps),
        }
    }

    /// `origin` is the model's.
    pub fn frame(&self, index: usize, origin: Vec3) -> Frame {
        match self {
            Self::Rig { rig, sources } => {
                let (_, length) = self.frames(Playback::default());
                let [start, end] = [index, index + 1].map(|index| {
                    let pose = rig.pose(index as f64 * length);
                    Vec::from_iter(rig.parts.iter().flat_map(|part| pose.vertices(part)))
                });
                let path = |&source: &u32| {
                    [&start, &end].map(|all| (all[source as usize] - origin).cast::<f32>().into())
                };
                Frame { paths: sources.iter().map(path).collect(), triangles: None }
            }
            Self::Sequence { frames, .. } => frames[index].clone(),
        }
    }

    /// For an animation that was stored with a model of so many vertices.
    pub fn check(&self, vertices: usize) -> Result<()> {
        let fits = match self {
            Self::Rig { rig, sources } => {
                rig.check()?;
                let count: usize = rig.parts.iter().map(|part| part.positions.len()).sum();
                sources.len() == vertices && sources.iter().all(|&it| (it as usize) < count)
            }
            Self::Sequence { frames, .. } => {
                let fits = |Frame { paths, triangles }: &Frame| match triangles {
                    Some(own) => own.as_flattened().iter().all(|&it| (it as usize) < paths.len()),
                    None => paths.len() == vertices,
                };
                !frames.is_empty() && frames.iter().all(fits)
            }
        };
        ensure!(fits, "its animation doesn't fit its vertices");
        Ok(())
    }
}
