//! All that has appeared in any frame of a stage, and the names of its prims.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::picture::{Liquid, Prop, Shot};

/// The prims that hold a shot's three lists of props.
pub const GROUPS: [&str; 3] = ["/World/Tank/Solids", "/World/Tank/Scenery", "/World/Ground"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cast {
    /// The latest shot, with the props of all the earlier ones. They keep their order, and so their names.
    pub shot: Shot,
    pub has_open_water: bool,
}

pub fn groups(shot: &Shot) -> [&Vec<Prop>; 3] {
    [&shot.solids, &shot.scenery, &shot.ground]
}

pub fn is_same(one: &Prop, other: &Prop) -> bool {
    (&one.name, one.copy, &one.file) == (&other.name, other.copy, &other.file)
}

impl Cast {
    pub fn after(earlier: Option<Self>, shot: &Shot, has_open_water: bool) -> Self {
        let mut shot = shot.clone();
        shot.solids.iter_mut().for_each(|prop| prop.posed = None);
        let Some(earlier) = earlier else { return Self { shot, has_open_water } };
        let [solids, scenery, ground] = [0, 1, 2].map(|group| {
            let mut all = groups(&earlier.shot)[group].clone();
            for prop in groups(&shot)[group] {
                match all.iter_mut().find(|known| is_same(known, prop)) {
                    Some(known) => *known = prop.clone(),
                    None => all.push(prop.clone()),
                }
            }
            all
        });
        Self {
            shot: Shot { solids, scenery, ground, ..shot },
            has_open_water: has_open_water || earlier.has_open_water,
        }
    }

    /// The props of one of the [`GROUPS`], with their prims' names.
    pub fn props(&self, group: usize) -> impl Iterator<Item = (String, &Prop)> {
        with_identifiers(groups(&self.shot)[group], |prop| &prop.name)
    }

    pub fn liquids(&self) -> impl Iterator<Item = (String, &Liquid)> {
        with_identifiers(&self.shot.liquids, |liquid| &liquid.name)
    }

    /// Whether the liquid's faces are divided among materials.
    pub fn is_mixture(&self) -> bool {
        self.shot.liquids.len() > 1
    }
}

/// Gives each item a name of its own that any version of USD takes.
fn with_identifiers<T>(items: &[T], name: fn(&T) -> &str) -> impl Iterator<Item = (String, &T)> {
    let mut taken = HashSet::new();
    items.iter().map(move |item| {
        let mut stem = name(item).replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        if !stem.starts_with(|it: char| !it.is_ascii_digit()) {
            stem.insert(0, '_');
        }
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut names = std::iter::once(stem.clone()).chain(numbered);
        (names.find(|name| taken.insert(name.clone())).unwrap_or_default(), item)
    })
}
