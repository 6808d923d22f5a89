//! A tree of nodes that carry, skin and morph a mesh, and the keyframes that move them, as glTF 2.0 defines these.

use anyhow::{Result, ensure};
use nalgebra::{Matrix4, Point3, Quaternion, UnitQuaternion, Vector4};
use serde::{Deserialize, Serialize};

use super::vertices::widen;
use crate::scene::Vec3;

/// A clip is meant to repeat if no value ends further from its first than this share of its range. It has no
/// seam if they are within the second.
const LOOP_TOLERANCE: f32 = 0.02;
const SEAM_TOLERANCE: f32 = 5e-4;
/// Values that differ by less are the same but for rounding.
const STILL: f32 = 1e-4;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rig {
    /// A node comes after its parent.
    pub nodes: Vec<Node>,
    pub parts: Vec<Part>,
    pub channels: Vec<Channel>,
    pub camera: Option<Camera>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub parent: Option<usize>,
    /// By columns. It takes the place of the three below.
    pub matrix: Option<[f32; 16]>,
    pub translation: [f32; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
    /// Those of its morph targets.
    pub weights: Vec<f32>,
}

/// Vertices that belong to one node.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub node: usize,
    pub positions: Vec<[f32; 3]>,
    /// What each morph target adds to the positions.
    pub targets: Vec<Vec<[f32; 3]>>,
    /// Each joint's node and inverse bind matrix. It is empty unless the part is skinned.
    pub joints: Vec<(usize, [f32; 16])>,
    /// Sets of four joints and their weights, for each vertex.
    pub influences: Vec<Vec<[(u16, f32); 4]>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    Weights,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Interpolation {
    Step,
    Linear,
    /// Each keyframe has a tangent, its value and another tangent.
    Cubic,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    pub times: Vec<f32>,
    pub values: Vec<f32>,
}

/// It looks along its node's −z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    pub node: usize,
    /// Vertical, in degrees.
    pub fov: f64,
}

impl Rig {
    /// The other methods rely on this.
    pub fn check(&self) -> Result<()> {
        let is_node = |index: usize| index < self.nodes.len();
        let is_tree =
            self.nodes.iter().enumerate().all(|(own, it)| it.parent.is_none_or(|it| it < own));
        ensure!(is_tree && self.camera.is_none_or(|it| is_node(it.node)), "its nodes are no tree");
        for Part { node, positions, targets, joints, influences } in &self.parts {
            let lengths = targets.iter().map(Vec::len).chain(influences.iter().map(Vec::len));
            ensure!(
                lengths.into_iter().all(|length| length == positions.len()),
                "a mesh's attributes differ in length"
            );
            let is_joint =
                |&(joint, weight): &(u16, f32)| weight == 0.0 || usize::from(joint) < joints.len();
            ensure!(
                is_node(*node)
                    && joints.iter().all(|(node, _)| is_node(*node))
                    && influences.iter().flatten().flatten().all(is_joint),
                "a vertex follows a joint that isn't there"
            );
        }
        for channel @ Channel { node, property, times, values, .. } in &self.channels {
            ensure!(
                times.is_sorted() && times.iter().all(|time| (0.0..=1e6).contains(time)),
                "an animation's times don't rise from 0, or pass a million seconds"
            );
            let width = match property {
                _ if !is_node(*node) => 0,
                Property::Translation | Property::Scale => 3,
                Property::Rotation => 4,
                Property::Weights => self.nodes[*node].weights.len(),
            };
            ensure!(
                !values.is_empty() && values.len() == times.len() * channel.stride() * width,
                "an animation's values don't match its times"
            );
        }
        Ok(())
    }

    /// The time of the last keyframe.
    pub fn duration(&self) -> f64 {
        self.channels
            .iter()
            .filter_map(|it| it.times.last())
            .fold(0.0, |end, &it| end.max(it.into()))
    }

    /// Whether it ends as it began.
    pub fn is_seamless(&self) -> bool {
        self.channels.iter().all(|it| it.returns_within(SEAM_TOLERANCE))
    }

    /// The same, or nearly: a cycle is often saved without its last keyframe, which would be the first again.
    pub fn is_loop(&self) -> bool {
        self.channels.iter().all(|it| it.returns_within(LOOP_TOLERANCE) || it.lacks_last_keyframe())
    }

    /// The node whose keyframes move a part last, if any do. Parts with the same carrier never come apart.
    pub fn carrier(&self, part: &Part) -> Option<usize> {
        let is_keyed = |node: &usize| self.channels.iter().any(|it| it.node == *node);
        let carrier = |node: usize| {
            std::iter::successors(Some(node), |&it| self.nodes[it].parent).find(is_keyed)
        };
        match part.joints.is_empty() {
            true => carrier(part.node),
            false => part.joints.iter().any(|it| carrier(it.0).is_some()).then_some(part.node),
        }
    }

    /// The node that carries every vertex smoothly and as one piece, if there is one. `placement` is applied
    /// after the rig, and may stretch it.
    pub fn rigid_carrier(&self, placement: Matrix4<f64>) -> Option<usize> {
        const SAMPLES: u32 = 7;
        let carrier = self.carrier(self.parts.first()?)?;
        let is_carried =
            |part: &Part| part.joints.is_empty() && self.carrier(part) == Some(carrier);
        let ancestors =
            Vec::from_iter(std::iter::successors(Some(carrier), |&it| self.nodes[it].parent));
        let is_rigid = |channel: &Channel| {
            let only_carries =
                matches!(channel.property, Property::Translation | Property::Rotation)
                    && channel.interpolation != Interpolation::Step;
            only_carries || !ancestors.contains(&channel.node) || channel.range() < STILL
        };
        let matrix =
            |time| (placement * self.pose(time).matrices[carrier]).fixed_resize::<3, 3>(0.0);
        let first = matrix(0.0).try_inverse()?;
        let keeps_lengths = |sample| {
            (matrix(self.duration() * f64::from(sample) / f64::from(SAMPLES)) * first)
                .is_orthogonal(1e-3)
        };
        (self.parts.iter().all(is_carried)
            && self.channels.iter().all(is_rigid)
            && (1..SAMPLES).all(keeps_lengths))
        .then_some(carrier)
    }

    pub fn pose(&self, time: f64) -> Pose {
        let mut nodes = self.nodes.clone();
        for channel in &self.channels {
            let node = &mut nodes[channel.node];
            let value: &mut [f32] = match channel.property {
                Property::Translation => &mut node.translation,
                Property::Rotation => &mut node.rotation,
                Property::Scale => &mut node.scale,
                Property::Weights => &mut node.weights,
            };
            value.copy_from_slice(&channel.value_at(time));
        }
        let mut matrices: Vec<Matrix4<f64>> = Vec::with_capacity(nodes.len());
        for node in &nodes {
            let parent = node.parent.map_or_else(Matrix4::identity, |parent| matrices[parent]);
            matrices.push(parent * node.local());
        }
        Pose { matrices, weights: nodes.into_iter().map(|node| node.weights).collect() }
    }
}

impl Node {
    fn local(&self) -> Matrix4<f64> {
        let composed = || {
            let turn = quaternion(&self.rotation).to_homogeneous();
            turn.prepend_nonuniform_scaling(&widen(self.scale))
                .append_translation(&widen(self.translation))
        };
        self.matrix.map_or_else(composed, |it| Matrix4::from_column_slice(&it).cast())
    }
}

fn quaternion(parts: &[f32]) -> UnitQuaternion<f64> {
    let parts = Quaternion::from(Vector4::from_column_slice(parts).cast());
    UnitQuaternion::try_new(parts, 1e-12).unwrap_or_default()
}

/// A rig's nodes at one time.
pub struct Pose {
    /// From each node's frame to the file's.
    pub matrices: Vec<Matrix4<f64>>,
    weights: Vec<Vec<f32>>,
}

impl Pose {
    /// A part's vertices in the file's frame, morphed and then skinned by linear blending.
    pub fn vertices<'a>(&'a self, part: &'a Part) -> impl Iterator<Item = Vec3> + 'a {
        let bound = |(node, inverse): &(usize, [f32; 16])| {
            self.matrices[*node] * Matrix4::from_column_slice(inverse).cast()
        };
        let joints = Vec::from_iter(part.joints.iter().map(bound));
        let carry = |matrix: &Matrix4<f64>, point: Vec3| {
            (matrix * Point3::from(point).to_homogeneous()).xyz()
        };
        part.positions.iter().enumerate().map(move |(index, &position)| {
            let targets = part.targets.iter().zip(&self.weights[part.node]);
            let morphs = targets.map(|(target, &weight)| widen(target[index]) * f64::from(weight));
            let point = widen(position) + morphs.sum::<Vec3>();
            let influences =
                part.influences.iter().flat_map(|set| set[index]).filter(|it| it.1 > 0.0);
            let (sum, total) =
                influences.fold((Vec3::zeros(), 0.0), |(sum, total), (joint, weight)| {
                    let weight = f64::from(weight);
                    (sum + weight * carry(&joints[usize::from(joint)], point), total + weight)
                });
            if total > 0.0 { sum / total } else { carry(&self.matrices[part.node], point) }
        })
    }
}

impl Channel {
    fn stride(&self) -> usize {
        if self.interpolation == Interpolation::Cubic { 3 } else { 1 }
    }

    /// A keyframe's value, or with a `side` of −1 or 1 the tangent before or after it.
    fn keyframe(&self, index: usize, side: isize) -> &[f32] {
        let width = self.values.len() / (self.times.len() * self.stride());
        let place = (index * self.stride() + self.stride() / 2).saturating_add_signed(side);
        &self.values[place * width..][..width]
    }

    fn value_at(&self, time: f64) -> Vec<f32> {
        let next = self.times.partition_point(|&it| f64::from(it) <= time);
        let from = self.keyframe(next.saturating_sub(1), 0);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return from.into();
        }
        let (to, span) = (self.keyframe(next, 0), self.times[next] - self.times[next - 1]);
        let share = (time - f64::from(self.times[next - 1])) / f64::from(span);
        let (t, parts) = (share as f32, 0..from.len());
        if self.interpolation == Interpolation::Cubic {
            let (leaving, arriving) = (self.keyframe(next - 1, 1), self.keyframe(next, -1));
            let hermite = |k: usize| {
                let bend = (1.0 - t) * leaving[k] - t * arriving[k];
                from[k] + t * t * (3.0 - 2.0 * t) * (to[k] - from[k]) + span * t * (1.0 - t) * bend
            };
            parts.map(hermite).collect()
        } else if self.property == Property::Rotation {
            let (from, to) = (quaternion(from), quaternion(to));
            from.try_slerp(&to, share, 1e-9).unwrap_or(to).coords.cast::<f32>().as_slice().into()
        } else {
            parts.map(|k| from[k] + t * (to[k] - from[k])).collect()
        }
    }

    /// How far apart the values of two keyframes are.
    fn distance(&self, one: usize, other: usize) -> f32 {
        let pairs = || self.keyframe(one, 0).iter().zip(self.keyframe(other, 0));
        let apart = |sign: f32| pairs().map(|(a, b)| (a - sign * b).abs()).fold(0.0, f32::max);
        // A quaternion and its negative are the same rotation.
        if self.property == Property::Rotation { apart(1.0).min(apart(-1.0)) } else { apart(1.0) }
    }

    fn range(&self) -> f32 {
        (0..self.times.len()).map(|index| self.distance(0, index)).fold(0.0, f32::max)
    }

    fn returns_within(&self, share: f32) -> bool {
        self.distance(0, self.times.len() - 1) <= share * self.range() + STILL
    }

    /// Whether it has come most of the way back, and one more of its strides would close it.
    fn lacks_last_keyframe(&self) -> bool {
        let last = self.times.len() - 1;
        let stride = (0..last).map(|index| self.distance(index, index + 1)).fold(0.0, f32::max);
        self.distance(0, last) <= stride.min(self.range() / 4.0)
    }
}
