//! Reading version 1, and its migration. Fields follow each other without names, in the order given
//! here. Numbers are little-endian, and a list or a text follows its length in 64 bits.

use std::io::{Error, Read, Result};

use nalgebra::{Isometry3, Quaternion, UnitQuaternion};

use super::contents::{Contents, StoredModel};
use crate::launch::Float4;
use crate::scene::{Files, Method, SceneFile};
use crate::sim::State;
use crate::sim::saved::{
    Clock, ParticleState, Progress, SavedSolids, SavedSources, SavedSph, SolidState,
};

/// In version 1, a scene that named no method ran DFSPH.
pub fn name_the_method(
    name: &str,
    text: String,
    files: &mut Files,
    state: &State,
) -> anyhow::Result<String> {
    if state.progress.solver.bytes(SavedSph::SECTION).is_none() {
        return Ok(text);
    }
    let file = SceneFile::from_text(name, &text, files, &[])?;
    if file.scene.solver.method.is_sph() {
        return Ok(text);
    }
    let mut scene = file.scene.clone();
    scene.solver.method = Method::Dfsph;
    file.text_for(&scene)
}

pub fn read(input: &mut impl Read) -> Result<(Contents, State)> {
    let (scene, materials, models) = (take(input)?, take(input)?, take(input)?);
    let contents = Contents {
        scene,
        materials,
        models,
        tables: Default::default(),
        force: take::<Vec<u32>>(input)?.pop(),
        lead: 0.0,
        note: None,
    };

    let (spacing, [ticks, last_step], max_speed) = (take(input)?, take(input)?, take(input)?);
    let [iteration_rate, pressure_speed, allowance] = take(input)?;
    let (first_count, next_id, [shake_phase, rock_phase]) =
        (take(input)?, take(input)?, take(input)?);
    let (states, nozzle_travel, impulses) = (take(input)?, take(input)?, take(input)?);
    let progress = Progress {
        paddle: Default::default(),
        clock: Clock { ticks, last_step, shake_phase, rock_phase },
        solids: SavedSolids { states, impulses },
        sources: SavedSources { first_count, next_id, nozzle_travel, ..Default::default() },
        allowance,
        solver: SavedSph { max_speed, iteration_rate, pressure_speed }.to_sections(),
    };
    Ok((contents, State { spacing, progress, particles: take(input)? }))
}

trait Stored: Sized {
    fn take(input: &mut impl Read) -> Result<Self>;
}

fn take<T: Stored>(input: &mut impl Read) -> Result<T> {
    T::take(input)
}

impl Stored for StoredModel {
    fn take(input: &mut impl Read) -> Result<Self> {
        Ok(Self {
            name: take(input)?,
            vertices: take(input)?,
            triangles: take(input)?,
            ..Self::default()
        })
    }
}

impl Stored for SolidState {
    fn take(input: &mut impl Read) -> Result<Self> {
        let (position, [w, i, j, k]): ([f64; 3], _) = (take(input)?, take(input)?);
        let rotation = Quaternion::<f64>::new(w, i, j, k);
        // Normalising it would change its last bits.
        if !(0.99..1.01).contains(&rotation.norm()) {
            return Err(Error::other("a solid's rotation is not one"));
        }
        let pose = Isometry3::from_parts(position.into(), UnitQuaternion::new_unchecked(rotation));
        let [velocity, spin] = take::<[[f64; 3]; 2]>(input)?.map(Into::into);
        Ok(Self {
            pose,
            velocity,
            spin,
            phase: take(input)?,
            drift: Default::default(),
            support: Default::default(),
            pending: Default::default(),
        })
    }
}

impl Stored for ParticleState {
    fn take(input: &mut impl Read) -> Result<Self> {
        let ([id, material], [x, y, z]): ([u32; 2], _) = (take(input)?, take(input)?);
        Ok(Self::new(id, Float4([x, y, z, material as f32]), Float4(take(input)?)))
    }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Stored for $type {
            fn take(input: &mut impl Read) -> Result<Self> {
                let mut bytes = [0; size_of::<Self>()];
                input.read_exact(&mut bytes)?;
                Ok(Self::from_le_bytes(bytes))
            }
        }
    )*};
}
numbers!(u8, u32, u64, f32, f64);

impl<T: Stored + Copy + Default, const N: usize> Stored for [T; N] {
    fn take(input: &mut impl Read) -> Result<Self> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = take(input)?;
        }
        Ok(items)
    }
}

impl<T: Stored> Stored for Vec<T> {
    /// It grows with what is really there, whatever length is stated.
    fn take(input: &mut impl Read) -> Result<Self> {
        let mut items = Self::new();
        for _ in 0..take::<u64>(input)? {
            items.push(take(input)?);
        }
        Ok(items)
    }
}

impl Stored for String {
    fn take(input: &mut impl Read) -> Result<Self> {
        Self::from_utf8(take(input)?).map_err(Error::other)
    }
}
