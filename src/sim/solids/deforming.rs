//! Solids that change their shape: skinned meshes and mesh sequences.
//!
//! A distance field is built for a key pose every few spacings of travel, with a grid of how the surface moves
//! there. Between key poses the kernels advect that field along the grid, as a semi-Lagrangian step does.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::key_pose::{Frame, KeyPose};
use crate::launch::{Float4, Int4};
use crate::scene::{Playhead, Playing, World};
use crate::sim::error::{Error, Result};
use crate::sim::layout::Solid;

/// Key poses are kept, up to this many bytes, for when the animation repeats.
const KEPT_BYTES: usize = 400_000_000;

/// The limit on a mesh's area, in square spacings. Each key pose of one that large takes about a second.
const MAX_AREA: f64 = 3e5;

/// Refuses a mesh that would take hours, as one in the wrong unit does.
pub fn check_sizes(world: &World, spacing: f64) -> Result<()> {
    for (index, solid) in world.solids.iter().enumerate() {
        let Some(mesh) = solid.deforming().and(solid.shape.as_mesh()) else { continue };
        let least = (mesh.area() / MAX_AREA).sqrt();
        if spacing < least {
            return Err(Error::TooLarge(format!(
                "`solid.{index}` is {:.1} m long, which at this spacing is too large to change its shape. Give it \
                 a smaller `scale` or `fit`, or use a spacing of over {} m",
                (mesh.bounds.1 - mesh.bounds.0).max(),
                least as f32
            )));
        }
    }
    Ok(())
}

pub struct Deformer {
    /// The index of its solid.
    pub solid: usize,
    pub key: Arc<KeyPose>,
    /// The key poses that were built last, and those that are kept for the next cycle.
    batch: HashMap<[usize; 2], Arc<KeyPose>>,
    kept: HashMap<[usize; 2], Arc<KeyPose>>,
    kept_bytes: usize,
    frame: Frame,
    /// The frames from the key pose to the step's start, and to its end.
    lags: [f64; 2],
    /// In frames a second.
    rate: f64,
    spacing: f64,
}

impl Deformer {
    pub fn new(solid: usize, playing: Playing, time: f64, spacing: f64) -> Self {
        let Playhead { frame, share, .. } = playing.playhead(time);
        let frame = Frame::new(playing, frame, spacing);
        let key = Arc::new(KeyPose::new(playing, &frame, frame.key_near(share), spacing));
        Self {
            solid,
            key,
            batch: HashMap::new(),
            kept: HashMap::new(),
            kept_bytes: 0,
            frame,
            lags: [0.0; 2],
            rate: 0.0,
            spacing,
        }
    }

    /// Prepares for a step of `dt` from `time` on. Returns whether that needs another key pose.
    pub fn aim(&mut self, playing: Playing, time: f64, dt: f64) -> bool {
        let Playhead { frame, share, rate } = playing.playhead(time + dt / 2.0);
        if frame != self.frame.index {
            self.frame = Frame::new(playing, frame, self.spacing);
        }
        let number = self.frame.key_near(share);
        let own_share = self.frame.share_of_key(number);
        (self.lags, self.rate) =
            ([-0.5, 0.5].map(|half| share - own_share + half * dt * rate), rate);
        let place = [frame, number];
        if place == self.key.place {
            return false;
        }
        if !self.kept.contains_key(&place) && !self.batch.contains_key(&place) {
            self.build_batch(playing, number);
        }
        self.key = self.kept.get(&place).unwrap_or_else(|| &self.batch[&place]).clone();
        true
    }

    /// Builds a key pose for each thread, from this number in the present frame on. One alone is too small to share out.
    fn build_batch(&mut self, playing: Playing, first: usize) {
        let frames = (self.frame.index..playing.frame_count())
            .map(|it| Arc::new(Frame::new(playing, it, self.spacing)));
        let places = frames
            .flat_map(|frame| (0..frame.key_count()).map(move |number| (frame.clone(), number)));
        let places = Vec::from_iter(places.skip(first).take(rayon::current_num_threads()));
        let missing = places
            .par_iter()
            .filter(|(frame, number)| !self.kept.contains_key(&[frame.index, *number]));
        let keys =
            missing.map(|(frame, number)| KeyPose::new(playing, frame, *number, self.spacing));
        self.batch = keys.map(|key| (key.place, Arc::new(key))).collect();
        if playing.repeats() && self.kept_bytes < KEPT_BYTES {
            self.kept_bytes += self.batch.values().map(|key| key.bytes()).sum::<usize>();
            self.kept.extend(self.batch.drain());
        }
    }

    /// That of its fastest vertex, in spacings a second.
    pub fn speed(&self) -> f64 {
        self.frame.travel * self.rate
    }

    /// Describes it as it is at the step's start. Its field begins at `first_value`, and its motions so many
    /// vectors after the entry itself.
    pub fn describe(&self, entry: &mut Solid, first_value: usize, first_motion: usize) {
        let KeyPose { mesh, field, nodes, pitch, .. } = &*self.key;
        let sized =
            |[x, y, z]: [usize; 3], first: usize| Int4([x, y, z, first].map(|it| it as i32));
        entry.field_size = sized(field.size, first_value);
        entry.field_origin = Float4::new(field.origin / self.spacing, field.cell / self.spacing);
        entry.motion_size = sized(*nodes, first_motion);
        let start = self.lags[0] as f32;
        entry.playhead = Float4([start, start, self.rate as f32, (pitch / self.spacing) as f32]);
        let corner = mesh.bounds.0.abs().sup(&mesh.bounds.1.abs()).norm() + 2.0 * field.cell;
        let lag = self.lags[0].abs().max(self.lags[1].abs());
        entry.reach = (corner / self.spacing + lag * self.frame.travel) as f32;
    }

    /// Moves an entry on to the step's end.
    pub fn finish_step(&self, entry: &mut Solid) {
        entry.playhead.0[0] = self.lags[1] as f32;
    }
}
