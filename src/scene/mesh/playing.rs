//! A mesh's animation as a scene plays it: where its vertices and its camera are at a simulated time.

use std::sync::Arc;

use nalgebra::{Isometry3, Matrix3, Matrix4, Point3, Rotation3};

use super::Mesh;
use super::animation::{Animation, Frame, Playback};
use super::model::Model;
use super::rig::Rig;
use super::vertices::widen;
use crate::scene::Vec3;

#[derive(Clone, Copy)]
pub struct Playing<'a> {
    mesh: &'a Mesh,
    animation: &'a Animation,
}

/// A place in an animation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playhead {
    pub frame: usize,
    /// How far the frame has got, from 0 to 1.
    pub share: f64,
    /// In frames a second. It is zero before the start and after the end.
    pub rate: f64,
}

/// A frame in the mesh's own coordinates.
pub struct PlacedFrame {
    pub paths: Vec<[Vec3; 2]>,
    /// The model whose triangles it has.
    model: Arc<Model>,
}

impl<'a> Playing<'a> {
    pub fn of(mesh: &'a Mesh) -> Option<Self> {
        Some(Self { mesh, animation: mesh.model.animation.as_deref()? })
    }

    pub fn moves(self) -> bool {
        self.mesh.can_move && self.playback().speed > 0.0 && !self.mesh.is_terrain()
    }

    fn playback(self) -> Playback {
        self.mesh.sizing.playback
    }

    pub fn repeats(self) -> bool {
        self.playback().repeat.unwrap_or_else(|| self.animation.is_loop())
    }

    pub fn frame_count(self) -> usize {
        self.animation.frames(self.playback()).0
    }

    pub fn playhead(self, time: f64) -> Playhead {
        let (Playback { speed, start, .. }, (count, length)) =
            (self.playback(), self.animation.frames(self.playback()));
        let rate = if length > 0.0 { speed / length } else { 0.0 };
        let played = (time - start) * rate;
        if played < 0.0 {
            Playhead { frame: 0, share: 0.0, rate: 0.0 }
        } else if played >= count as f64 && !self.repeats() {
            Playhead { frame: count - 1, share: 1.0, rate: 0.0 }
        } else {
            Playhead { frame: played as usize % count, share: played.fract(), rate }
        }
    }

    /// The matrix of one of the rig's nodes at a simulated time, from its frame to the mesh's.
    fn node_at(self, node: usize, time: f64) -> Option<Matrix4<f64>> {
        let (Playhead { frame, share, .. }, Mesh { model, to_own, .. }) =
            (self.playhead(time), self.mesh);
        let seconds = (frame as f64 + share) * self.animation.frames(self.playback()).1;
        Some(
            to_own
                * self.animation.rig()?.pose(seconds).matrices[node]
                    .append_translation(&-model.origin),
        )
    }

    /// How far it has been carried since its start, in its own frame. `None` if it changes its shape, or jumps
    /// back to repeat.
    pub fn rigid_motion(self, time: f64) -> Option<Isometry3<f64>> {
        let node = self.rigid_carrier()?;
        let motion = self.node_at(node, time)? * self.node_at(node, f64::MIN)?.try_inverse()?;
        let turn = Rotation3::from_matrix_unchecked(Matrix3::from(motion.fixed_view::<3, 3>(0, 0)));
        let mut turn = nalgebra::UnitQuaternion::from(turn);
        turn.renormalize();
        Some(Isometry3::from_parts(motion.column(3).xyz().into(), turn))
    }

    pub fn deforms(self) -> bool {
        self.moves() && self.rigid_carrier().is_none()
    }

    fn rigid_carrier(self) -> Option<usize> {
        let jumps_back = || self.repeats() && !self.animation.rig().is_some_and(Rig::is_seamless);
        self.mesh.rigid_carrier.filter(|_| !jumps_back())
    }

    pub fn frame(self, index: usize) -> PlacedFrame {
        let Mesh { model, to_own, .. } = self.mesh;
        let Frame { paths, triangles } = self.animation.frame(index, model.origin);
        let own = |triangles| {
            let vertices = paths.iter().map(|[start, _]| *start).collect();
            Arc::new(Model::unchecked(&model.name, model.origin, vertices, triangles))
        };
        let place = |at: [f32; 3]| to_own.transform_point(&Point3::from(widen(at))).coords;
        PlacedFrame {
            model: triangles.map_or_else(|| model.clone(), own),
            paths: paths.iter().map(|path| path.map(place)).collect(),
        }
    }

    /// The mesh when this share of a frame has passed.
    pub fn posed(self, frame: &PlacedFrame, share: f64) -> Arc<Mesh> {
        let vertices =
            frame.paths.iter().map(|[start, end]| start.lerp(end, share).cast::<f32>().into());
        Arc::new(self.mesh.posed(frame.model.clone(), vertices.collect()))
    }

    pub fn at(self, time: f64) -> Arc<Mesh> {
        let Playhead { frame, share, .. } = self.playhead(time);
        self.posed(&self.frame(frame), share)
    }

    /// The position of the file's camera, the direction that it looks in, and its vertical angle of view.
    pub fn camera(self, time: f64) -> Option<(Vec3, Vec3, f64)> {
        let camera = self.animation.rig()?.camera?;
        let matrix = self.node_at(camera.node, time)?;
        Some((matrix.column(3).xyz(), -matrix.column(2).xyz().try_normalize(0.0)?, camera.fov))
    }
}
