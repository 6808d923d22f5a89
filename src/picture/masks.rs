//! The share of each pixel that each object covers: as a channel for the object, and as a Cryptomatte
//! (Friedman and Jones 2015), whose size doesn't grow with the number of objects.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::world::{Part, World};
use crate::scene::{List, Object};

/// OpenEXR allows 255 bytes for a channel's name.
const LONGEST_NAME: usize = 200;
/// In a scene with more solids, those that have no name get no channel. A thousand would take gigabytes.
const MOST_UNNAMED_CHANNELS: usize = 64;
const CRYPTOMATTE_LAYER: &str = "CryptoObject";
/// How many objects a Cryptomatte keeps in a pixel. This is the usual number.
const RANKS: usize = 6;
const RAYS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Sky,
    Scenery,
    Liquid,
    Solid(u16),
    Emitter(u16),
}

impl From<Part> for Subject {
    fn from(part: Part) -> Self {
        match part {
            Part::Solid(index) => Self::Solid(index as u16),
            Part::Emitter(index) => Self::Emitter(index as u16),
        }
    }
}

/// What rays all over a pixel meet.
pub type Coverage = [Subject; RAYS];

struct Mask {
    /// No other mask has it, and a compositor takes it for one layer.
    name: String,
    /// The bits of the float that stands for it in the Cryptomatte.
    id: u32,
    has_channel: bool,
}

/// The masks of the liquid, and of each solid and nozzle.
pub struct Masks(BTreeMap<Subject, Mask>);

impl Masks {
    pub fn of(world: &World) -> Self {
        let (scene, mut masks, mut taken) = (&world.frame.scene, BTreeMap::new(), BTreeSet::new());
        let mut add = |subject, given: &str, has_channel| {
            let stem = given[..given.floor_char_boundary(LONGEST_NAME)]
                .replace(|it: char| !it.is_alphanumeric(), "_");
            let numbered = (2..).map(|number| format!("{stem}_{number}"));
            let mut names = [stem.clone()].into_iter().chain(numbered);
            let name = names.find(|it| taken.insert(it.clone())).expect("the numbers are endless");
            masks.insert(subject, Mask { id: cryptomatte_id(&name), name, has_channel });
        };
        add(Subject::Liquid, "liquid", true);
        let is_crowded = scene.world.solids.len() > MOST_UNNAMED_CHANNELS;
        // A periodic tank may draw a part twice.
        let mut seen = BTreeSet::new();
        let parts = world.drawables.iter().filter_map(|drawable| drawable.part);
        for part in parts.filter(|&part| seen.insert(Subject::from(part))) {
            let (object, may_lack_channel) = match part {
                Part::Solid(index) => (Object::Entry(List::Solid, index), is_crowded),
                Part::Emitter(index) => (Object::Entry(List::Emitter, index), false),
            };
            match object.name(scene) {
                Some(name) => add(part.into(), name, true),
                None => add(part.into(), &object.to_string(), !may_lack_channel),
            }
        }
        Self(masks)
    }

    pub fn channels(&self, pixels: &[Coverage]) -> Vec<(String, Vec<f32>)> {
        let own = self.0.iter().filter(|(_, mask)| mask.has_channel).map(|(subject, mask)| {
            let rays = pixels.iter().map(|rays| rays.iter().filter(|&it| it == subject).count());
            (format!("mask_{}.A", mask.name), rays.map(share).collect())
        });
        // Each rank has two channels: an object's id, and its share.
        let name =
            |at: usize| format!("{CRYPTOMATTE_LAYER}{:02}.{}", at / 4, &"RGBA"[at % 4..][..1]);
        let mut ranks =
            Vec::from_iter((0..2 * RANKS).map(|at| (name(at), vec![0.0; pixels.len()])));
        for (pixel, rays) in pixels.iter().enumerate() {
            for (rank, (id, count)) in self.ranked(*rays).into_iter().take(RANKS).enumerate() {
                ranks[2 * rank].1[pixel] = f32::from_bits(id);
                ranks[2 * rank + 1].1[pixel] = share(count);
            }
        }
        own.chain(ranks).collect()
    }

    /// The entries of an EXR's header that say how to read the Cryptomatte.
    pub fn attributes(&self) -> Vec<(String, String)> {
        let ids = self.0.values().map(|mask| (mask.name.clone(), format!("{:08x}", mask.id)));
        let manifest = serde_json::Value::from_iter(ids).to_string();
        let key = &format!("{:08x}", cryptomatte_id(CRYPTOMATTE_LAYER))[..7];
        [
            ("name", CRYPTOMATTE_LAYER),
            ("hash", "MurmurHash3_32"),
            ("conversion", "uint32_to_float32"),
            ("manifest", &manifest),
        ]
        .map(|(field, value)| (format!("cryptomatte/{key}/{field}"), value.to_owned()))
        .into()
    }

    /// The ids of the objects in a pixel, and how many rays met each. The largest comes first.
    fn ranked(&self, mut rays: Coverage) -> Vec<(u32, usize)> {
        rays.sort_unstable();
        let runs = rays.chunk_by(PartialEq::eq);
        let mut ranked =
            Vec::from_iter(runs.filter_map(|run| Some((self.0.get(&run[0])?.id, run.len()))));
        ranked.sort_by_key(|&(_, count)| Reverse(count));
        ranked
    }
}

fn share(rays: usize) -> f32 {
    rays as f32 / RAYS as f32
}

/// A name's hash, with its exponent changed if it would be that of zero, infinity or NaN.
fn cryptomatte_id(name: &str) -> u32 {
    let hash = murmur3::murmur3_32_of_slice(name.as_bytes(), 0);
    if f32::from_bits(hash).is_normal() { hash } else { hash ^ 1 << 23 }
}

#[cfg(test)]
mod tests {
    use super::cryptomatte_id;

    #[test]
    fn ids_are_those_of_the_specifications_example_and_always_ordinary_numbers() {
        assert_eq!(["bunny", "default"].map(cryptomatte_id), [0x1385_1a76, 0x42c9_679f]);
        let mut ids = (0..1000).map(|index| cryptomatte_id(&format!("solid_{index}")));
        assert!(ids.all(|id| f32::from_bits(id).is_normal()));
    }
}
