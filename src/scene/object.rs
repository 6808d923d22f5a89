//! The things in a scene that can be selected, named, copied and deleted.

use std::fmt;

use anyhow::{Result, bail, ensure};

use super::marks::Mark;
use super::*;

pub const LONGEST_NAME: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    Tank,
    Entry(List, usize),
}

/// A copy of one entry of a scene's list.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Fluid(Fluid),
    Solid(Box<Solid>),
    Rope(Rope),
    Emitter(Emitter),
    Inlet(Inlet),
    Outlet(Outlet),
    Sea(Sea),
    Drain(Shape),
    Force(Force),
    Probe(Probe),
    Lamp(Lamp),
}

impl List {
    /// The lists that have their own tables in a scene file.
    pub const TABLES: [Self; 11] = [
        Self::Fluid,
        Self::Solid,
        Self::Rope,
        Self::Emitter,
        Self::Inlet,
        Self::Outlet,
        Self::Sea,
        Self::Drain,
        Self::Force,
        Self::Probe,
        Self::Lamp,
    ];

    /// The list's key in a scene file.
    pub fn key(self) -> &'static str {
        match self {
            Self::Fluid => "fluid",
            Self::Solid | Self::Shape | Self::Hinge => "solid",
            Self::Rope => "rope",
            Self::Emitter => "emitter",
            Self::Inlet => "inlet",
            Self::Outlet => "outlet",
            Self::Sea => "sea",
            Self::Drain => "drain",
            Self::Force => "force",
            Self::Probe => "probe",
            Self::Lamp => "lamp",
        }
    }

    /// The largest number of entries that the list may have.
    pub fn limit(self) -> usize {
        match self {
            Self::Solid => MAX_SOLIDS,
            Self::Lamp => MAX_LAMPS,
            _ => MAX_ITEMS,
        }
    }

    pub fn len(self, scene: &Scene) -> usize {
        match self {
            Self::Fluid => scene.world.fluids.len(),
            Self::Solid | Self::Shape | Self::Hinge => scene.world.solids.len(),
            Self::Rope => scene.world.ropes.len(),
            Self::Emitter => scene.world.emitters.len(),
            Self::Inlet => scene.world.inlets.len(),
            Self::Outlet => scene.world.outlets.len(),
            Self::Sea => scene.world.seas.len(),
            Self::Drain => scene.world.drains.len(),
            Self::Force => scene.world.forces.len(),
            Self::Probe => scene.world.probes.len(),
            Self::Lamp => scene.presentation.lamps.len(),
        }
    }

    /// Removes an entry and its tracks. Removing a solid also removes its ropes and probes.
    pub fn remove(self, scene: &mut Scene, index: usize) {
        match self {
            List::Solid | List::Shape | List::Hinge => {
                while let Some(rope) = scene.world.ropes.iter().position(|rope| rope.solid == index)
                {
                    List::Rope.remove(scene, rope);
                }
                while let Some(probe) =
                    scene.world.probes.iter().position(|it| it.measure.solid() == Some(index))
                {
                    List::Probe.remove(scene, probe);
                }
                scene.world.solids.remove(index);
                let probed =
                    scene.world.probes.iter_mut().filter_map(|probe| probe.measure.solid_mut());
                for solid in probed.chain(scene.world.ropes.iter_mut().map(|rope| &mut rope.solid))
                {
                    *solid -= usize::from(*solid > index);
                }
            }
            List::Fluid => _ = scene.world.fluids.remove(index),
            List::Rope => _ = scene.world.ropes.remove(index),
            List::Emitter => _ = scene.world.emitters.remove(index),
            List::Inlet => _ = scene.world.inlets.remove(index),
            List::Outlet => _ = scene.world.outlets.remove(index),
            List::Sea => _ = scene.world.seas.remove(index),
            List::Drain => _ = scene.world.drains.remove(index),
            List::Force => _ = scene.world.forces.remove(index),
            List::Probe => _ = scene.world.probes.remove(index),
            List::Lamp => _ = scene.presentation.lamps.remove(index),
        }
        let Presentation { names, marks, .. } = &mut scene.presentation;
        let new_index = |own: List, at: usize| {
            ((own, at) != (self, index)).then(|| at - usize::from(own == self && at > index))
        };
        *names = (std::mem::take(names).into_iter())
            .filter_map(|((own, at), name)| Some(((own, new_index(own, at)?), name)))
            .collect();
        *marks = (marks.iter())
            .filter_map(|&(own, at, mark)| Some((own, new_index(own, at)?, mark)))
            .collect();
        scene.tracks.retain_mut(|track| match &mut track.target.owner {
            Owner::Entry(own, at) if own.key() == self.key() => {
                let stays = *at != index;
                *at -= usize::from(*at > index);
                stays
            }
            _ => true,
        });
    }

    /// An unused name: `stem`, with a number after it if `stem` is taken.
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

    /// A copy of the object's entry, or `None` for the tank.
    pub fn entry(self, scene: &Scene) -> Option<Entry> {
        let Self::Entry(list, index) = self else { return None };
        Some(match list {
            List::Fluid => Entry::Fluid(scene.world.fluids.get(index)?.clone()),
            List::Solid | List::Shape | List::Hinge => {
                Entry::Solid(scene.world.solids.get(index)?.clone().into())
            }
            List::Rope => Entry::Rope(*scene.world.ropes.get(index)?),
            List::Emitter => Entry::Emitter(scene.world.emitters.get(index)?.clone()),
            List::Inlet => Entry::Inlet(*scene.world.inlets.get(index)?),
            List::Outlet => Entry::Outlet(*scene.world.outlets.get(index)?),
            List::Sea => Entry::Sea(*scene.world.seas.get(index)?),
            List::Drain => Entry::Drain(scene.world.drains.get(index)?.clone()),
            List::Force => Entry::Force(*scene.world.forces.get(index)?),
            List::Probe => Entry::Probe(scene.world.probes.get(index)?.clone()),
            List::Lamp => Entry::Lamp(*scene.presentation.lamps.get(index)?),
        })
    }

    pub fn shape(self, scene: &Scene) -> Option<&Shape> {
        match self {
            Self::Entry(List::Fluid, index) => scene.world.fluids.get(index)?.shape(),
            Self::Entry(List::Solid, index) => Some(&scene.world.solids.get(index)?.shape),
            Self::Entry(List::Drain, index) => scene.world.drains.get(index),
            _ => None,
        }
    }

    /// It does nothing to an object that has no [`shape`](Self::shape).
    pub fn set_shape(self, scene: &mut Scene, shape: Shape) {
        match self {
            Self::Entry(List::Fluid, index) => scene.world.fluids[index].region = shape.into(),
            Self::Entry(List::Solid, index) => scene.world.solids[index].shape = shape,
            Self::Entry(List::Drain, index) => scene.world.drains[index] = shape,
            _ => {}
        }
    }

    /// The owner of the parameters that give the object's position and size.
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
            Self::Entry(List::Solid, index) => scene.world.solids.get(index)?.name.as_deref(),
            Self::Entry(List::Probe, index) => Some(&scene.world.probes.get(index)?.name),
            Self::Entry(list, index) => {
                scene.presentation.names.get(&(list, index)).map(String::as_str)
            }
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
            List::Solid => scene.world.solids[index].name = Some(name.into()),
            List::Probe => scene.world.probes[index].name = name.into(),
            _ => _ = scene.presentation.names.insert((list, index), name.into()),
        }
        Ok(())
    }

    pub(crate) fn has_mark(self, mark: Mark, scene: &Scene) -> bool {
        match self {
            Self::Tank => false,
            Self::Entry(list, index) if mark.is_parameter_of(list) => {
                scene.world.solids.get(index).is_some_and(|solid| solid.finish.hidden)
            }
            Self::Entry(list, index) => scene.presentation.marks.contains(&(list, index, mark)),
        }
    }

    /// The tank takes no mark.
    pub(crate) fn set_mark(self, mark: Mark, scene: &mut Scene, is_on: bool) {
        let Self::Entry(list, index) = self else { return };
        if mark.is_parameter_of(list) {
            scene.world.solids[index].finish.hidden = is_on;
        } else if is_on {
            scene.presentation.marks.insert((list, index, mark));
        } else {
            scene.presentation.marks.remove(&(list, index, mark));
        }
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
            Self::Sea(_) => List::Sea,
            Self::Drain(_) => List::Drain,
            Self::Force(_) => List::Force,
            Self::Probe(_) => List::Probe,
            Self::Lamp(_) => List::Lamp,
        }
    }

    /// Adds the entry to the scene. If its name or its side of the tank is taken, it gets a free
    /// one.
    pub fn add_to(mut self, scene: &mut Scene) -> Result<Object> {
        let list = self.list();
        let (index, most) = (list.len(scene), list.limit());
        ensure!(index < most, "a scene holds at most {most} {}s", list.key());
        if let Self::Inlet(Inlet { side, .. })
        | Self::Outlet(Outlet { side, .. })
        | Self::Sea(Sea { side, .. }) = &mut self
        {
            let Some(free) = scene.world.free_sides().min_by_key(|free| free != side) else {
                bail!("each side of the tank has an inlet, an outlet, a sea or a paddle already")
            };
            *side = free;
            scene.world.tank.open[free.index()] = false;
        }
        match self {
            Self::Fluid(fluid) => scene.world.fluids.push(fluid),
            Self::Solid(solid) => {
                let name = solid.name.as_ref().map(|name| list.free_name(scene, name));
                scene.world.solids.push(Solid { name, ..*solid })
            }
            Self::Rope(rope) => scene.world.ropes.push(rope),
            Self::Emitter(emitter) => scene.world.emitters.push(emitter),
            Self::Inlet(inlet) => scene.world.inlets.push(inlet),
            Self::Outlet(outlet) => scene.world.outlets.push(outlet),
            Self::Sea(sea) => scene.world.seas.push(sea),
            Self::Drain(drain) => scene.world.drains.push(drain),
            Self::Force(force) => scene.world.forces.push(force),
            Self::Lamp(lamp) => scene.presentation.lamps.push(lamp),
            Self::Probe(probe) => {
                scene.world.probes.push(Probe { name: list.free_name(scene, &probe.name), ..probe })
            }
        }
        Ok(Object::Entry(list, index))
    }
}
