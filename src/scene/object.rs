//! The things in a scene that can be selected, named, copied and deleted.

use std::fmt;

use anyhow::{Result, bail, ensure};

use super::*;

pub const LONGEST_NAME: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    Tank,
    Entry(List, usize),
}

/// What an entry of a list holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Fluid(Fluid),
    Solid(Box<Solid>),
    Rope(Rope),
    Emitter(Emitter),
    Inlet(Inlet),
    Outlet(Outlet),
    Drain(Shape),
    Force(Force),
    Probe(Probe),
}

impl List {
    /// Those that are tables of a scene file.
    pub const TABLES: [Self; 9] = [
        Self::Fluid,
        Self::Solid,
        Self::Rope,
        Self::Emitter,
        Self::Inlet,
        Self::Outlet,
        Self::Drain,
        Self::Force,
        Self::Probe,
    ];

    /// The key of its table.
    pub fn key(self) -> &'static str {
        match self {
            Self::Fluid => "fluid",
            Self::Solid | Self::Shape | Self::Hinge => "solid",
            Self::Rope => "rope",
            Self::Emitter => "emitter",
            Self::Inlet => "inlet",
            Self::Outlet => "outlet",
            Self::Drain => "drain",
            Self::Force => "force",
            Self::Probe => "probe",
        }
    }

    pub fn len(self, scene: &Scene) -> usize {
        match self {
            Self::Fluid => scene.fluids.len(),
            Self::Solid | Self::Shape | Self::Hinge => scene.solids.len(),
            Self::Rope => scene.ropes.len(),
            Self::Emitter => scene.emitters.len(),
            Self::Inlet => scene.inlets.len(),
            Self::Outlet => scene.outlets.len(),
            Self::Drain => scene.drains.len(),
            Self::Force => scene.forces.len(),
            Self::Probe => scene.probes.len(),
        }
    }

    /// `stem`, or with a number after it if that is taken.
    pub fn free_name(self, scene: &Scene, stem: &str) -> String {
        let stem: String =
            stem.chars().filter(|sign| !sign.is_control()).take(LONGEST_NAME - 5).collect();
        let bare = stem.trim_end_matches(|sign: char| sign.is_ascii_digit());
        let numbered = (2..).map(|number| format!("{bare}{number}"));
        let mut names = [stem.trim().to_owned()].into_iter().chain(numbered);
        names.find(|name| self.check_name(scene, name).is_ok()).unwrap_or_default()
    }

    fn check_name(self, scene: &Scene, name: &str) -> Result<()> {
        ensure!(is_name(name), "a name has 1 to {LONGEST_NAME} characters, on one line");
        let mut others = (0..self.len(scene)).map(|index| Object::Entry(self, index));
        let is_taken = name == "tank" || others.any(|other| other.name(scene) == Some(name));
        ensure!(!is_taken, "the name “{name}” is taken");
        Ok(())
    }
}

pub fn is_name(text: &str) -> bool {
    !text.trim().is_empty()
        && text.chars().count() <= LONGEST_NAME
        && !text.contains(char::is_control)
}

impl Object {
    pub fn all(scene: &Scene) -> Vec<Self> {
        let entries = |list: List| (0..list.len(scene)).map(move |index| Self::Entry(list, index));
        [Self::Tank].into_iter().chain(List::TABLES.into_iter().flat_map(entries)).collect()
    }

    pub fn exists(self, scene: &Scene) -> bool {
        !matches!(self, Self::Entry(list, index) if index >= list.len(scene))
    }

    /// A copy of it, unless it is the tank.
    pub fn entry(self, scene: &Scene) -> Option<Entry> {
        let Self::Entry(list, index) = self else { return None };
        Some(match list {
            List::Fluid => Entry::Fluid(scene.fluids.get(index)?.clone()),
            List::Solid | List::Shape | List::Hinge => {
                Entry::Solid(scene.solids.get(index)?.clone().into())
            }
            List::Rope => Entry::Rope(*scene.ropes.get(index)?),
            List::Emitter => Entry::Emitter(scene.emitters.get(index)?.clone()),
            List::Inlet => Entry::Inlet(*scene.inlets.get(index)?),
            List::Outlet => Entry::Outlet(*scene.outlets.get(index)?),
            List::Drain => Entry::Drain(scene.drains.get(index)?.clone()),
            List::Force => Entry::Force(*scene.forces.get(index)?),
            List::Probe => Entry::Probe(scene.probes.get(index)?.clone()),
        })
    }

    pub fn shape(self, scene: &Scene) -> Option<&Shape> {
        match self {
            Self::Entry(List::Fluid, index) => scene.fluids.get(index)?.shape(),
            Self::Entry(List::Solid, index) => Some(&scene.solids.get(index)?.shape),
            Self::Entry(List::Drain, index) => scene.drains.get(index),
            _ => None,
        }
    }

    /// That of the parameters which say where it is, and how large.
    pub fn owner(self) -> Owner {
        match self {
            Self::Tank => Owner::Tank,
            Self::Entry(List::Solid, index) => Owner::Entry(List::Shape, index),
            Self::Entry(list, index) => Owner::Entry(list, index),
        }
    }

    pub fn name(self, scene: &Scene) -> Option<&str> {
        match self {
            Self::Tank => None,
            Self::Entry(List::Solid, index) => scene.solids.get(index)?.name.as_deref(),
            Self::Entry(List::Probe, index) => Some(&scene.probes.get(index)?.name),
            Self::Entry(list, index) => scene.names.get(&(list, index)).map(String::as_str),
        }
    }

    pub fn rename(self, scene: &mut Scene, name: &str) -> Result<()> {
        let (Self::Entry(list, index), name) = (self, name.trim()) else {
            bail!("the tank has no name")
        };
        if self.name(scene) != Some(name) {
            list.check_name(scene, name)?;
        }
        match list {
            List::Solid => scene.solids[index].name = Some(name.into()),
            List::Probe => scene.probes[index].name = name.into(),
            _ => _ = scene.names.insert((list, index), name.into()),
        }
        Ok(())
    }
}

impl fmt::Display for Object {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Tank => formatter.write_str("tank"),
            Self::Entry(list, index) => write!(formatter, "{}.{index}", list.key()),
        }
    }
}

impl Entry {
    pub fn list(&self) -> List {
        match self {
            Self::Fluid(_) => List::Fluid,
            Self::Solid(_) => List::Solid,
            Self::Rope(_) => List::Rope,
            Self::Emitter(_) => List::Emitter,
            Self::Inlet(_) => List::Inlet,
            Self::Outlet(_) => List::Outlet,
            Self::Drain(_) => List::Drain,
            Self::Force(_) => List::Force,
            Self::Probe(_) => List::Probe,
        }
    }

    /// A name or a side that is taken gives way to a free one.
    pub fn add_to(mut self, scene: &mut Scene) -> Result<Object> {
        let list = self.list();
        let (index, most) =
            (list.len(scene), if list == List::Solid { MAX_SOLIDS } else { MAX_ITEMS });
        ensure!(index < most, "a scene holds at most {most} {}s", list.key());
        if let Self::Inlet(Inlet { side, .. }) | Self::Outlet(Outlet { side, .. }) = &mut self {
            let Some(free) = scene.free_sides().min_by_key(|free| free != side) else {
                bail!("each side of the tank has an inlet, an outlet or a paddle already")
            };
            *side = free;
        }
        match self {
            Self::Fluid(fluid) => scene.fluids.push(fluid),
            Self::Solid(solid) => {
                let name = solid.name.as_ref().map(|name| list.free_name(scene, name));
                scene.solids.push(Solid { name, ..*solid })
            }
            Self::Rope(rope) => scene.ropes.push(rope),
            Self::Emitter(emitter) => scene.emitters.push(emitter),
            Self::Inlet(inlet) => scene.inlets.push(inlet),
            Self::Outlet(outlet) => scene.outlets.push(outlet),
            Self::Drain(drain) => scene.drains.push(drain),
            Self::Force(force) => scene.forces.push(force),
            Self::Probe(probe) => {
                scene.probes.push(Probe { name: list.free_name(scene, &probe.name), ..probe })
            }
        }
        Ok(Object::Entry(list, index))
    }
}
