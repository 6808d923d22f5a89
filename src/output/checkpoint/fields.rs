//! The fields of a checkpoint, in the file's order. Numbers are little-endian; a list or a text
//! follows its length in 64 bits. Any change here is a new version of the format.

use std::io::{Error, Read, Result, Write};

use nalgebra::{Isometry3, Quaternion, UnitQuaternion};

use crate::scene::Vec3;
use crate::sim::{ParticleState, Progress, SolidState, State};

/// All but the solver's [`State`], which follows it.
pub struct Contents {
    /// TOML.
    pub scene: String,
    /// The names that the particles' material indices stand for.
    pub materials: Vec<String>,
    pub models: Vec<StoredModel>,
    /// The CRC-32 of the force file, if there was one.
    pub force: Option<u32>,
}

pub struct StoredModel {
    pub name: String,
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

pub trait Stored: Sized {
    fn put(&self, out: &mut impl Write) -> Result<()>;
    fn take(input: &mut impl Read) -> Result<Self>;
}

macro_rules! records {
    ($($type:ident { $($field:ident),* $(,)? })*) => {$(
        impl Stored for $type {
            fn put(&self, out: &mut impl Write) -> Result<()> {
                $(self.$field.put(out)?;)*
                Ok(())
            }

            fn take(input: &mut impl Read) -> Result<Self> {
                Ok(Self { $($field: Stored::take(input)?),* })
            }
        }
    )*};
}

records! {
    Contents { scene, materials, models, force }
    StoredModel { name, vertices, triangles }
    State { spacing, progress, impulses, particles }
    Progress {
        ticks, last_step, pace, effort, load_pace, allowance, first_count, next_id,
        shake_phase, rock_phase, solids, nozzle_travel,
    }
    SolidState { pose, velocity, spin, phase }
    ParticleState { id, material, position, velocity, pressure }
}

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl Stored for $type {
            fn put(&self, out: &mut impl Write) -> Result<()> {
                out.write_all(&self.to_le_bytes())
            }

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
    fn put(&self, out: &mut impl Write) -> Result<()> {
        self.iter().try_for_each(|item| item.put(out))
    }

    fn take(input: &mut impl Read) -> Result<Self> {
        let mut items = [T::default(); N];
        for item in &mut items {
            *item = T::take(input)?;
        }
        Ok(items)
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn put(&self, out: &mut impl Write) -> Result<()> {
        (self.len() as u64).put(out)?;
        self.iter().try_for_each(|item| item.put(out))
    }

    /// It grows with what is really there, whatever length is stated.
    fn take(input: &mut impl Read) -> Result<Self> {
        let mut items = Self::new();
        for _ in 0..u64::take(input)? {
            items.push(T::take(input)?);
        }
        Ok(items)
    }
}

impl<T: Stored + Copy> Stored for Option<T> {
    fn put(&self, out: &mut impl Write) -> Result<()> {
        Vec::from_iter(*self).put(out)
    }

    fn take(input: &mut impl Read) -> Result<Self> {
        Ok(Vec::take(input)?.pop())
    }
}

impl Stored for String {
    fn put(&self, out: &mut impl Write) -> Result<()> {
        self.as_bytes().to_vec().put(out)
    }

    fn take(input: &mut impl Read) -> Result<Self> {
        Self::from_utf8(Vec::take(input)?).map_err(Error::other)
    }
}

impl Stored for Vec3 {
    fn put(&self, out: &mut impl Write) -> Result<()> {
        [self.x, self.y, self.z].put(out)
    }

    fn take(input: &mut impl Read) -> Result<Self> {
        <[f64; 3]>::take(input).map(Self::from)
    }
}

impl Stored for Isometry3<f64> {
    fn put(&self, out: &mut impl Write) -> Result<()> {
        let turn = self.rotation;
        self.translation.vector.put(out)?;
        [turn.w, turn.i, turn.j, turn.k].put(out)
    }

    fn take(input: &mut impl Read) -> Result<Self> {
        let (position, [w, i, j, k]) = (Vec3::take(input)?, Stored::take(input)?);
        let turn = Quaternion::<f64>::new(w, i, j, k);
        // Normalising it would change its last bits.
        if !(0.99..1.01).contains(&turn.norm()) {
            return Err(Error::other("a solid's rotation is not one"));
        }
        Ok(Self::from_parts(position.into(), UnitQuaternion::new_unchecked(turn)))
    }
}
