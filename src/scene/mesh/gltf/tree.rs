//! A glTF file's nodes, and the meshes, skins, animations and cameras that belong to them.

use anyhow::{Context, Result, bail, ensure};
use gltf::json::animation::{Interpolation, Property};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use nalgebra::Matrix4;

use super::document::Document;
use crate::files::input::excerpt;
use crate::scene::cutout::Pick;
use crate::scene::mesh::rig::{self, Camera, Channel, Node};

const MAX_NODES: usize = 100_000;

/// It numbers the nodes as a rig does, with each after its parent.
pub struct Tree<'a> {
    document: &'a Document<'a>,
    /// Each node's index in the file, and its parent's number.
    order: Vec<(usize, Option<usize>)>,
    /// The number of each node of the file.
    numbers: Vec<usize>,
}

impl<'a> Tree<'a> {
    pub fn of(document: &'a Document<'a>) -> Result<Self> {
        let nodes = &document.root.nodes;
        ensure!(nodes.len() <= MAX_NODES, "it has more than the limit of {MAX_NODES} nodes");
        let children = |index: usize| nodes[index].children.iter().flatten().copied();
        let mut is_child = vec![false; nodes.len()];
        for child in (0..nodes.len()).flat_map(children) {
            document.get(child)?;
            ensure!(
                !std::mem::replace(&mut is_child[child.value()], true),
                "a node has two parents"
            );
        }
        let mut order =
            Vec::from_iter((0..nodes.len()).filter(|&it| !is_child[it]).map(|it| (it, None)));
        let (mut numbers, mut number) = (vec![0; nodes.len()], 0);
        while let Some(&(index, _)) = order.get(number) {
            order.extend(children(index).map(|child| (child.value(), Some(number))));
            (numbers[index], number) = (number, number + 1);
        }
        ensure!(order.len() == nodes.len(), "a node is its own ancestor");
        Ok(Self { document, order, numbers })
    }

    fn node(&self, number: usize) -> &'a json::Node {
        &self.document.root.nodes[self.order[number].0]
    }

    fn number(&self, index: Index<json::Node>) -> Result<usize> {
        self.document.get(index).map(|_| self.numbers[index.value()])
    }

    pub fn nodes(&self) -> Result<Vec<Node>> {
        let node = |(number, &(_, parent)): (usize, &(usize, Option<usize>))| {
            let node = self.node(number);
            let mesh = node.mesh.map(|it| self.document.get(it)).transpose()?;
            let targets =
                mesh.and_then(|it| it.primitives.first()?.targets.as_ref()).map_or(0, Vec::len);
            let mut weights =
                node.weights.clone().or_else(|| mesh?.weights.clone()).unwrap_or_default();
            weights.resize(targets, 0.0);
            Ok(Node {
                parent,
                matrix: node.matrix,
                translation: node.translation.unwrap_or_default(),
                rotation: node.rotation.unwrap_or_default().0,
                scale: node.scale.unwrap_or([1.0; 3]),
                weights,
            })
        };
        self.order.iter().enumerate().map(node).collect()
    }

    /// The meshes in the picked node and under it, or else in the file's scene, each with its node's number.
    pub fn meshes(&self, pick: Option<&Pick>) -> Result<Vec<(usize, &'a json::Mesh)>> {
        let root = &self.document.root;
        let scene = root.scene.map(|it| self.document.get(it)).transpose()?.or(root.scenes.first());
        let mut is_taken = vec![pick.is_none() && scene.is_none(); self.order.len()];
        if let Some(pick) = pick {
            is_taken[self.numbers[find(pick, "node", root.nodes.iter().map(|it| &it.name))?]] =
                true;
        } else {
            for &top in scene.iter().flat_map(|it| &it.nodes) {
                is_taken[self.number(top)?] = true;
            }
        }
        let mut meshes = Vec::new();
        for (number, &(_, parent)) in self.order.iter().enumerate() {
            is_taken[number] |= parent.is_some_and(|parent| is_taken[parent]);
            if let Some(mesh) = self.node(number).mesh.filter(|_| is_taken[number]) {
                meshes.push((number, self.document.get(mesh)?));
            }
        }
        Ok(meshes)
    }

    /// The joints of a node's skin, with their inverse bind matrices.
    pub fn joints(&self, number: usize) -> Result<Vec<(usize, [f32; 16])>> {
        let Some(skin) = self.node(number).skin else { return Ok(Vec::new()) };
        let skin = self.document.get(skin)?;
        let identity = bytemuck::cast(Matrix4::<f32>::identity().data.0);
        let matrices = match skin.inverse_bind_matrices {
            Some(accessor) => self.document.vectors(accessor)?,
            None => self
                .document
                .zeros::<16>(skin.joints.len())?
                .into_iter()
                .map(|_| identity)
                .collect(),
        };
        skin.joints
            .iter()
            .zip(matrices)
            .map(|(&joint, matrix)| Ok((self.number(joint)?, matrix)))
            .collect()
    }

    /// Those of the picked animation. With no pick, every animation plays that moves nothing which an earlier one
    /// does: a character's clips are alternatives, but Blender saves one for each object.
    pub fn channels(&self, pick: Option<&Pick>) -> Result<Vec<Channel>> {
        let all = &self.document.root.animations[..];
        let animations = match pick {
            None | Some(Pick::Flag(true)) => all,
            Some(Pick::Flag(false)) => &[],
            Some(pick) => &all[find(pick, "animation", all.iter().map(|it| &it.name))?..][..1],
        };
        let (mut channels, mut is_moved) = (Vec::new(), vec![[false; 4]; self.order.len()]);
        for animation in animations {
            let own = animation.channels.iter().map(|it| self.channel(animation, it));
            let own: Vec<Channel> = own.collect::<Result<_>>()?;
            if !own.iter().any(|it| is_moved[it.node][it.property as usize]) {
                own.iter().for_each(|it| is_moved[it.node][it.property as usize] = true);
                channels.extend(own);
            }
        }
        Ok(channels)
    }

    fn channel(
        &self,
        animation: &json::Animation,
        channel: &json::animation::Channel,
    ) -> Result<Channel> {
        let sampler = animation
            .samplers
            .get(channel.sampler.value())
            .context("an animation lacks a sampler")?;
        let (Valid(property), Valid(interpolation)) = (channel.target.path, sampler.interpolation)
        else {
            bail!("an animation is of an unknown kind")
        };
        let floats = |accessor| {
            let numbers = self.document.numbers(accessor, self.document.width(accessor)?)?;
            anyhow::Ok(numbers.into_iter().map(|it| it as f32).collect())
        };
        Ok(Channel {
            node: self.number(channel.target.node)?,
            property: match property {
                Property::Translation => rig::Property::Translation,
                Property::Rotation => rig::Property::Rotation,
                Property::Scale => rig::Property::Scale,
                Property::MorphTargetWeights => rig::Property::Weights,
            },
            interpolation: match interpolation {
                Interpolation::Step => rig::Interpolation::Step,
                Interpolation::Linear => rig::Interpolation::Linear,
                Interpolation::CubicSpline => rig::Interpolation::Cubic,
            },
            times: floats(sampler.input)?,
            values: floats(sampler.output)?,
        })
    }

    /// A camera goes by its node's name, or else by its own.
    pub fn camera(&self, pick: Option<&Pick>) -> Result<Option<Camera>> {
        let Some(pick) = pick.filter(|it| **it != Pick::Flag(false)) else { return Ok(None) };
        let mut cameras = Vec::new();
        for (node, &number) in self.document.root.nodes.iter().zip(&self.numbers) {
            if let Some(camera) = node.camera.map(|it| self.document.get(it)).transpose()? {
                cameras.push((
                    if node.name.is_some() { &node.name } else { &camera.name },
                    number,
                    camera,
                ));
            }
        }
        let (_, node, camera) = cameras[find(pick, "camera", cameras.iter().map(|it| it.0))?];
        let lens = camera
            .perspective
            .as_ref()
            .context("its camera is orthographic, and must have perspective")?;
        Ok(Some(Camera { node, fov: f64::from(lens.yfov).to_degrees() }))
    }
}

/// The index of the picked one among these names.
fn find<'a>(
    pick: &Pick,
    kind: &str,
    names: impl Iterator<Item = &'a Option<String>>,
) -> Result<usize> {
    const MOST_LISTED: usize = 20;
    let names = Vec::from_iter(names);
    ensure!(!names.is_empty(), "it has no {kind}s");
    let (found, wanted) = match pick {
        Pick::Name(name) => (
            names.iter().position(|it| it.as_ref() == Some(name)),
            format!("\"{}\"", excerpt(name)),
        ),
        Pick::Index(index) => (Some(*index), index.to_string()),
        Pick::Flag(flag) => (flag.then_some(0), flag.to_string()),
    };
    found.filter(|&index| index < names.len()).with_context(|| {
        let shown = |(index, name): (usize, &&Option<String>)| {
            name.as_ref().map_or(index.to_string(), |name| format!("\"{}\"", excerpt(name)))
        };
        let listed =
            Vec::from_iter(names.iter().enumerate().take(MOST_LISTED).map(shown)).join(", ");
        let more = if names.len() > MOST_LISTED { " and more" } else { "" };
        format!("it has no {kind} {wanted}. Its {kind}s are {listed}{more}")
    })
}
