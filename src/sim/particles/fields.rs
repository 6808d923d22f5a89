//! The table of what a particle carries from step to step. Sorting, emitting, rewinding, checkpoints
//! and exports all follow from it.

use anyhow::{Result, ensure};

use super::scratch::{Element, Lent, Scratch, ScratchSize};
use crate::compute::{Argument, Buffer, Queue};
use crate::launch::{DeviceType, Float4, Parameter};
use crate::sim::sections::Sections;

macro_rules! fields {
    ($($(#[doc = $doc:literal])* $(#[cfg($cfg:meta)])? $name:ident: $type:ty $(=> [$($column:literal),+])?,)*) => {
        /// One particle. Lengths are in spacings, since converting to metres and back would change
        /// the last bit.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct ParticleState { $($(#[doc = $doc])* $(#[cfg($cfg)])? pub $name: $type,)* }

        /// A buffer for each field.
        pub struct Fields { $($(#[cfg($cfg)])? pub $name: Lent<$type>,)* }

        /// Each field's type in OpenCL C, and its name.
        const TABLE: &[(&str, &str)] = &[$($(#[cfg($cfg)])? (<$type>::NAME, stringify!($name)),)*];

        impl Fields {
            /// Adds the buffers of one set of fields.
            pub fn count_in(size: &mut ScratchSize) {
                $($(#[cfg($cfg)])? { *<$type>::count(size) += 1; })*
            }

            pub fn lend(scratch: &Scratch) -> Result<Self> {
                Ok(Self { $($(#[cfg($cfg)])? $name: scratch.lend(stringify!($name))?,)* })
            }

            pub fn copy_to(&self, queue: &Queue, to: &Self, count: usize) -> Result<()> {
                $($(#[cfg($cfg)])? queue.copy(&self.$name, &to.$name, count)?;)*
                Ok(())
            }

            pub fn read(&self, queue: &Queue, count: usize) -> Result<Vec<ParticleState>> {
                let mut particles = vec![ParticleState::default(); count];
                $($(#[cfg($cfg)])? for (particle, value) in particles.iter_mut().zip(queue.read(&self.$name, 0, count)?) {
                    particle.$name = value;
                })*
                Ok(particles)
            }

            pub fn write(&self, queue: &Queue, particles: &[ParticleState]) -> Result<()> {
                $($(#[cfg($cfg)])? queue.write(&self.$name, 0, &Vec::from_iter(particles.iter().map(|it| it.$name)))?;)*
                Ok(())
            }

            fn bind<'a>(&'a self, arguments: &mut Vec<&'a dyn Argument>) {
                $($(#[cfg($cfg)])? arguments.push(&*self.$name as &Buffer<$type>);)*
            }
        }

        impl ParticleState {
            /// A section for each field.
            pub fn put_all(particles: &[Self], sections: &mut Sections) {
                $($(#[cfg($cfg)])? put_column(sections, stringify!($name), particles.iter().map(|it| it.$name));)*
            }

            /// A field that is newer than the file is zero.
            pub fn get_all(sections: &Sections) -> Result<Vec<Self>> {
                let ids = sections.bytes("particles.id");
                let mut particles = vec![Self::default(); ids.map_or(0, |ids| ids.len() / size_of::<u32>())];
                $($(#[cfg($cfg)])? get_column(sections, stringify!($name), particles.iter_mut().map(|it| &mut it.$name))?;)*
                Ok(particles)
            }

            /// The values of [`EXTRA_COLUMNS`].
            pub fn extra_columns(&self) -> [f32; EXTRA_COLUMNS.len()] {
                let parts: &[(&[f32], &[&str])] = &[$(
                    $(#[cfg($cfg)])? (bytemuck::cast_slice(std::slice::from_ref(&self.$name)), &[$($($column),+)?]),
                )*];
                let mut values = parts.iter().flat_map(|(values, columns)| &values[..columns.len()]);
                std::array::from_fn(|_| values.next().copied().unwrap_or_default())
            }
        }

        const COLUMNS: &[&[&str]] = &[$($(#[cfg($cfg)])? &[$($($column),+)?],)*];
    };
}

// A field is a `Float4`, an `f32` or a `u32`, and is zero in a new particle. `=> ["a", "b"]` exports
// its floats under those names, after the columns that every export has.
fields! {
    /// With the material's index in w.
    position: Float4,
    /// In spacings a second, with the pressure in w.
    velocity: Float4,
    id: u32,
    /// Shows that one line here is all that a field needs.
    #[cfg(test)]
    tracer: Float4 => ["tracer_a", "tracer_b"],
}

const EXTRA_COUNT: usize = {
    let (mut count, mut field) = (0, 0);
    while field < COLUMNS.len() {
        (count, field) = (count + COLUMNS[field].len(), field + 1);
    }
    count
};

/// The names under which fields are exported.
pub const EXTRA_COLUMNS: [&str; EXTRA_COUNT] = {
    let (mut names, mut next, mut field, mut column) = ([""; EXTRA_COUNT], 0, 0, 0);
    while field < COLUMNS.len() {
        if column < COLUMNS[field].len() {
            names[next] = COLUMNS[field][column];
            (next, column) = (next + 1, column + 1);
        } else {
            (field, column) = (field + 1, 0);
        }
    }
    names
};

impl ParticleState {
    pub fn new(id: u32, position: Float4, velocity: Float4) -> Self {
        #[allow(clippy::needless_update, reason = "the table may have more fields")]
        Self { position, velocity, id, ..Default::default() }
    }

    pub fn material(&self) -> usize {
        self.position.w() as usize
    }
}

/// `FIELDS(prefix)` in a kernel. The prefix is the argument's own name, unless that is `fields`.
#[derive(Clone, Copy)]
pub struct FieldArguments<'a>(pub &'a Fields);

impl Parameter for FieldArguments<'_> {
    fn bind<'a>(&'a self, arguments: &mut Vec<&'a dyn Argument>) {
        self.0.bind(arguments);
    }

    fn declare(name: &str, parameters: &mut Vec<String>) {
        let prefix = if name == "fields" { String::new() } else { format!("{name}_") };
        parameters.extend(TABLE.iter().map(|(kind, name)| format!("{kind}* {prefix}{name}")));
    }
}

/// The table in OpenCL C.
pub fn declarations() -> String {
    let each = |pattern: &str, separator: &str| {
        let entry =
            |(kind, name): &(&str, &str)| pattern.replace("TYPE", kind).replace("NAME", name);
        Vec::from_iter(TABLE.iter().map(entry)).join(separator)
    };
    format!(
        "typedef struct {{ {} }} Particle;
        #define FIELDS(prefix) {}
        #define SAME_FIELDS(prefix) {}
        static inline Particle load_particle(FIELDS(), uint i) {{ Particle it = {{ {} }}; return it; }}
        static inline void store_particle(FIELDS(), uint i, Particle it) {{ {} }}\n",
        each("TYPE NAME;", " "),
        each("global TYPE* prefix##NAME", ", "),
        each("prefix##NAME", ", "),
        each("NAME[i]", ", "),
        each("NAME[i] = it.NAME;", " "),
    )
}

/// As little-endian words.
fn put_column<T: Element>(sections: &mut Sections, name: &str, values: impl Iterator<Item = T>) {
    let values = Vec::from_iter(values);
    let words = bytemuck::cast_slice::<T, u32>(&values).iter();
    sections.put_bytes(
        &format!("particles.{name}"),
        words.flat_map(|word| word.to_le_bytes()).collect(),
    );
}

fn get_column<'a, T: Element>(
    sections: &Sections,
    name: &str,
    values: impl ExactSizeIterator<Item = &'a mut T>,
) -> Result<()> {
    let Some(bytes) = sections.bytes(&format!("particles.{name}")) else {
        ensure!(
            !["position", "velocity", "id"].contains(&name),
            "it is damaged: its particles have no {name}"
        );
        return Ok(());
    };
    ensure!(
        bytes.len() == values.len() * size_of::<T>(),
        "it is damaged: not every particle has one {name}"
    );
    let words =
        values.flat_map(|value| bytemuck::cast_slice_mut::<T, u32>(std::slice::from_mut(value)));
    words.zip(bytes.as_chunks().0).for_each(|(word, bytes)| *word = u32::from_le_bytes(*bytes));
    Ok(())
}
