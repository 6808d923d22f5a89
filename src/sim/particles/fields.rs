//! The table of what a particle carries from step to step. Sorting, emitting, rewinding, checkpoints
//! and exports all follow from it.

use crate::sim::error::{Result, ensure_sound};

use super::scratch::{Element, Lent, Scratch, ScratchSize};
use crate::compute::{Argument, Buffer, Queue};
use crate::launch::{DeviceType, Float4, Kind, Parameter};
use crate::sim::configuration::Features;
use crate::sim::sections::Sections;

struct Entry {
    /// The field's type in OpenCL C.
    kind: &'static str,
    name: &'static str,
    is_carried: fn(Features) -> bool,
    columns: &'static [&'static str],
}

fn is_carried(name: &str, features: Features) -> bool {
    TABLE.iter().any(|entry| entry.name == name && (entry.is_carried)(features))
}

macro_rules! fields {
    ($($(#[doc = $doc:literal])* $(#[cfg($cfg:meta)])? $name:ident: $type:ident $(if $feature:ident)? $(=> [$($column:literal),+])?,)*) => {
        /// One particle. Lengths are in spacings, since converting to metres and back would change
        /// the last bit.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct ParticleState { $($(#[doc = $doc])* $(#[cfg($cfg)])? pub $name: $type,)* }

        /// A buffer for each field.
        pub struct Fields { $($(#[cfg($cfg)])? pub $name: Lent<$type>,)* }

        const TABLE: &[Entry] = &[$($(#[cfg($cfg)])? Entry {
            kind: <$type>::NAME,
            name: stringify!($name),
            is_carried: |_features| true $(&& _features.$feature)?,
            columns: &[$($($column),+)?],
        },)*];

        impl Fields {
            /// Adds the buffers of one set of fields to `size`.
            pub fn add_buffers_to(size: &mut ScratchSize, features: Features) {
                $($(#[cfg($cfg)])? { *<$type>::count(size) += usize::from(is_carried(stringify!($name), features)); })*
            }

            pub fn lend(scratch: &Scratch, features: Features) -> Result<Self> {
                Ok(Self { $($(#[cfg($cfg)])? $name: scratch.lend_if(is_carried(stringify!($name), features), stringify!($name))?,)* })
            }

            pub fn copy_to(&self, queue: &Queue, to: &Self, count: usize) -> Result<()> {
                $($(#[cfg($cfg)])? if self.$name.is_allocated() { queue.copy(&self.$name, &to.$name, count)?; })*
                Ok(())
            }

            pub fn read(&self, queue: &Queue, count: usize) -> Result<Vec<ParticleState>> {
                let mut particles = vec![ParticleState::default(); count];
                $($(#[cfg($cfg)])? for (particle, value) in particles.iter_mut().zip(queue.read(&self.$name, 0, if self.$name.is_allocated() { count } else { 0 })?) {
                    particle.$name = value;
                })*
                Ok(particles)
            }

            pub fn write(&self, queue: &Queue, particles: &[ParticleState]) -> Result<()> {
                $($(#[cfg($cfg)])? if self.$name.is_allocated() { queue.write(&self.$name, 0, &Vec::from_iter(particles.iter().map(|it| it.$name)))?; })*
                Ok(())
            }

            fn bind<'a>(&'a self, arguments: &mut Vec<&'a dyn Argument>) {
                $($(#[cfg($cfg)])? arguments.push(&*self.$name as &Buffer<$type>);)*
            }
        }

        impl ParticleState {
            /// Saves each field as a section of its own.
            pub fn put_all(particles: &[Self], sections: &mut Sections) {
                $($(#[cfg($cfg)])? put_column(sections, stringify!($name), particles.iter().map(|it| it.$name));)*
            }

            /// Loads the particles from their sections. A field that the file lacks is zero.
            pub fn get_all(sections: &Sections) -> Result<Vec<Self>> {
                let ids = sections.bytes("particles.id");
                let mut particles = vec![Self::default(); ids.map_or(0, |ids| ids.len() / size_of::<u32>())];
                $($(#[cfg($cfg)])? get_column(sections, stringify!($name), particles.iter_mut().map(|it| &mut it.$name))?;)*
                Ok(particles)
            }

            /// The values of every field's columns.
            pub fn extra_columns(&self) -> [f32; EXTRA_COUNT] {
                let parts: &[(&[f32], &[&str])] = &[$(
                    $(#[cfg($cfg)])? (bytemuck::cast_slice(std::slice::from_ref(&self.$name)), &[$($($column),+)?]),
                )*];
                let mut values = parts.iter().flat_map(|(values, columns)| &values[..columns.len()]);
                std::array::from_fn(|_| values.next().copied().unwrap_or_default())
            }
        }
    };
}

// A field is a `Float4`, an `f32` or a `u32`, and is zero in a new particle. `=> ["a", "b"]` exports
// its floats under those names, after the columns that every export has. With `if`, it exists only
// in scenes that have that feature.
fields! {
    /// The position in spacings, with the material's index in w.
    position: Float4,
    /// The velocity in spacings a second, with the pressure in w.
    velocity: Float4,
    id: u32,
    /// The dye's linear red, green and blue, each premultiplied by its amount, and then the amount.
    dye: Float4 if dye => ["dye_r", "dye_g", "dye_b", "dye_a"],
    /// The temperature over [`ROOM_TEMPERATURE`](crate::scene::ROOM_TEMPERATURE), the salinity in g/kg, and the
    /// share that is solid.
    heat: Float4 if heat => ["temperature", "salinity", "solid"],
    /// From 0 for a dry grain to 1 for a soaked one.
    wetness: f32 if soaking => ["wetness"],
    /// Shows that one line here is all that a field needs.
    #[cfg(test)]
    tracer: Float4 => ["tracer_a", "tracer_b"],
}

pub const EXTRA_COUNT: usize = {
    let (mut count, mut field) = (0, 0);
    while field < TABLE.len() {
        (count, field) = (count + TABLE[field].columns.len(), field + 1);
    }
    count
};

/// The extra columns that a scene exports: each one's index among all extra columns, and its name.
pub fn extra_columns(features: Features) -> Vec<(usize, &'static str)> {
    let all = TABLE.iter().flat_map(|entry| entry.columns.iter().map(move |name| (entry, *name)));
    all.enumerate()
        .filter_map(|(index, (entry, name))| (entry.is_carried)(features).then_some((index, name)))
        .collect()
}

impl ParticleState {
    pub fn new(id: u32, position: Float4, velocity: Float4) -> Self {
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

    fn declare(name: &str, parameters: &mut Vec<(String, Kind)>) {
        let prefix = if name == "fields" { String::new() } else { format!("{name}_") };
        let declared =
            TABLE.iter().map(|Entry { kind, name, .. }| format!("{kind}* {prefix}{name}"));
        parameters.extend(declared.map(|text| (text, Kind::Buffer)));
    }
}

/// Writes the table out in OpenCL C.
pub fn declarations(features: Features) -> String {
    let each = |pattern: &str, separator: &str, all: bool| {
        let entries = TABLE.iter().filter(|entry| all || (entry.is_carried)(features));
        let filled =
            |entry: &Entry| pattern.replace("TYPE", entry.kind).replace("NAME", entry.name);
        Vec::from_iter(entries.map(filled)).join(separator)
    };
    format!(
        "typedef struct {{ {} }} Particle;
        #define FIELDS(prefix) {}
        #define SAME_FIELDS(prefix) {}
        static inline Particle load_particle(FIELDS(), uint i) {{ Particle it; {} return it; }}
        static inline void store_particle(FIELDS(), uint i, Particle it) {{ {} }}\n",
        each("TYPE NAME;", " ", true),
        each("global TYPE* prefix##NAME", ", ", true),
        each("prefix##NAME", ", ", true),
        each("it.NAME = NAME[i];", " ", false),
        each("NAME[i] = it.NAME;", " ", false),
    )
}

/// A checkpoint may leave any other field out.
const ESSENTIAL: [&str; 3] = ["position", "velocity", "id"];

/// Saves one field as little-endian words. An optional field that is all zero is left out.
fn put_column<T: Element>(sections: &mut Sections, name: &str, values: impl Iterator<Item = T>) {
    let values = Vec::from_iter(values);
    let words = bytemuck::cast_slice::<T, u32>(&values).iter();
    if !ESSENTIAL.contains(&name) && words.clone().all(|word| *word == 0) {
        return;
    }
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
        ensure_sound!(!ESSENTIAL.contains(&name), "it is damaged: its particles have no {name}");
        return Ok(());
    };
    ensure_sound!(
        bytes.len() == values.len() * size_of::<T>(),
        "it is damaged: not every particle has one {name}"
    );
    let words =
        values.flat_map(|value| bytemuck::cast_slice_mut::<T, u32>(std::slice::from_mut(value)));
    words.zip(bytes.as_chunks().0).for_each(|(word, bytes)| *word = u32::from_le_bytes(*bytes));
    Ok(())
}
