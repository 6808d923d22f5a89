//! The description of a parameter. The panel, the scene file, `--set`, range checks and the
//! reference page all work from lists of these.

use super::Vec3;

/// A type that has parameters.
pub trait Described: Sized + 'static {
    /// The parameters, in the order in which they are shown. An enum has a list for each variant.
    fn parameters(&self) -> &'static [Parameter<Self>];

    /// Sets every parameter to its default.
    fn with_defaults(mut self) -> Self {
        for parameter in self.parameters() {
            parameter.set(&mut self, parameter.default());
        }
        self
    }
}

pub struct Parameter<T> {
    /// The key within the owner's table. It may be dotted.
    pub key: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    /// The default. For an optional parameter, this is the value that it takes when it is switched
    /// on.
    pub usual: Value,
    /// Whether the value can be [`Value::Unset`], which is then the default.
    pub optional: bool,
    /// Whether a file must give it.
    pub required: bool,
    /// Whether the value is constant during a run, and so can't follow a track.
    pub fixed: bool,
    /// The allowed range. For a vector, it applies to each component.
    pub limits: (f64, f64),
    /// The range of the panel's slider, which is the useful part of the limits.
    pub slider: (f64, f64),
    pub logarithmic: bool,
    access: Access<T>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Number,
    Vector,
    /// A vector that is normalised to unit length.
    Direction,
    /// A vector of sRGB components.
    Color,
    Flag,
    Choice(&'static [&'static str]),
    /// Any number of these names, of which there are at most six.
    Flags(&'static [&'static str]),
}

/// A vector shorter than this has no direction.
pub const SHORTEST_DIRECTION: f64 = 1e-9;

pub const SIDES: [&str; 6] = ["-x", "+x", "-y", "+y", "-z", "+z"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Unset,
    Number(f64),
    Vector(Vec3),
    Flag(bool),
    Choice(usize),
    Flags([bool; 6]),
}

pub struct Access<T> {
    pub get: fn(&T) -> Value,
    pub set: fn(&mut T, Value),
}

impl<T> Parameter<T> {
    pub const fn new(key: &'static str, label: &'static str, access: Access<T>) -> Self {
        Self {
            key,
            label,
            unit: "",
            help: "",
            kind: Kind::Number,
            usual: Value::Unset,
            optional: false,
            required: false,
            fixed: false,
            limits: (0.0, 1.0),
            slider: (0.0, 1.0),
            logarithmic: false,
            access,
        }
    }

    pub const fn number(self, default: f64, unit: &'static str) -> Self {
        Self { kind: Kind::Number, usual: Value::Number(default), unit, ..self }
    }

    pub const fn vector(self, [x, y, z]: [f64; 3], unit: &'static str) -> Self {
        Self { kind: Kind::Vector, usual: Value::Vector(Vec3::new(x, y, z)), unit, ..self }
    }

    pub const fn direction(self, default: [f64; 3]) -> Self {
        Self { kind: Kind::Direction, ..self.vector(default, "") }
            .limits(-1e6, 1e6)
            .slider(-1.0, 1.0)
    }

    pub const fn color(self, [red, green, blue]: [f32; 3]) -> Self {
        Self { kind: Kind::Color, ..self.vector([red as f64, green as f64, blue as f64], "") }
    }

    pub const fn flag(self, default: bool) -> Self {
        Self { kind: Kind::Flag, usual: Value::Flag(default), ..self }
    }

    /// The first name is the default.
    pub const fn choice(self, names: &'static [&'static str]) -> Self {
        Self { kind: Kind::Choice(names), usual: Value::Choice(0), ..self }
    }

    pub const fn flags(self, names: &'static [&'static str]) -> Self {
        Self { kind: Kind::Flags(names), usual: Value::Flags([false; 6]), ..self }
    }

    pub const fn limits(self, low: f64, high: f64) -> Self {
        Self { limits: (low, high), slider: (low, high), ..self }
    }

    pub const fn slider(self, low: f64, high: f64) -> Self {
        Self { slider: (low, high), ..self }
    }

    pub const fn log_slider(self, low: f64, high: f64) -> Self {
        Self { slider: (low, high), logarithmic: true, ..self }
    }

    pub const fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    pub const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub const fn fixed(self) -> Self {
        Self { fixed: true, ..self }
    }

    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    /// A copy of the declaration without the accessors, so that its type doesn't depend on the
    /// owner.
    pub fn detached(&self) -> Parameter<()> {
        let Self {
            key,
            label,
            unit,
            help,
            kind,
            usual,
            optional,
            required,
            fixed,
            limits,
            slider,
            logarithmic,
            ..
        } = *self;
        let access = Access { get: |()| Value::Unset, set: |(), _| {} };
        Parameter {
            key,
            label,
            unit,
            help,
            kind,
            usual,
            optional,
            required,
            fixed,
            limits,
            slider,
            logarithmic,
            access,
        }
    }

    pub fn default(&self) -> Value {
        if self.optional { Value::Unset } else { self.usual }
    }

    pub fn get(&self, owner: &T) -> Value {
        (self.access.get)(owner)
    }

    /// Refuses a value that is out of range. The error completes a sentence that starts with the key.
    pub fn check(&self, value: Value) -> Result<(), String> {
        let numbers = match &value {
            Value::Number(number) => std::slice::from_ref(number),
            Value::Vector(vector) => vector.as_slice(),
            _ => &[],
        };
        let (low, high) = self.limits;
        if let Some(&stray) = numbers.iter().find(|number| !(low..=high).contains(number)) {
            let range = format!("{} to {} {}", short(low), short(high), self.unit);
            return Err(format!("must be from {}, not {}", range.trim_end(), short(stray)));
        }
        match value {
            Value::Vector(it) if self.kind == Kind::Direction && it.norm() < SHORTEST_DIRECTION => {
                Err("has no length, so no direction".into())
            }
            _ => Ok(()),
        }
    }

    /// Sets the value, and keeps the owner valid. Numbers are clamped to the limits, and a NaN or a
    /// zero-length direction is ignored.
    pub fn set(&self, owner: &mut T, value: Value) {
        let (low, high) = self.limits;
        let value = match value {
            Value::Number(number) if number.is_nan() => return,
            Value::Number(number) => Value::Number(number.clamp(low, high)),
            Value::Vector(vector) if vector.iter().any(|part| part.is_nan()) => return,
            Value::Vector(vector) => {
                let vector = vector.map(|part| part.clamp(low, high));
                match (self.kind, vector.norm()) {
                    (Kind::Direction, ..SHORTEST_DIRECTION) => return,
                    // A unit vector is not normalised again, so that it survives saving and loading
                    // bit for bit.
                    (Kind::Direction, norm) if (norm - 1.0).abs() > 1e-12 => {
                        Value::Vector(vector / norm)
                    }
                    _ => Value::Vector(vector),
                }
            }
            other => other,
        };
        (self.access.set)(owner, value);
    }
}

/// Formats a number, in scientific notation if it is very large or very small.
pub fn short(number: f64) -> String {
    if number == 0.0 || (1e-4..1e6).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}

/// A type that holds a parameter. It ignores a value of another kind.
pub trait Field {
    fn value(&self) -> Value;
    fn assign(&mut self, value: Value);
}

macro_rules! plain_fields {
    ($($type:ty => $variant:ident),*) => {$(
        impl Field for $type {
            fn value(&self) -> Value {
                Value::$variant(*self)
            }

            fn assign(&mut self, value: Value) {
                if let Value::$variant(inner) = value {
                    *self = inner;
                }
            }
        }
    )*};
}

plain_fields!(f64 => Number, Vec3 => Vector, bool => Flag);

impl Field for u32 {
    fn value(&self) -> Value {
        Value::Number((*self).into())
    }

    fn assign(&mut self, value: Value) {
        if let Value::Number(number) = value {
            *self = number.round() as u32;
        }
    }
}

impl<const N: usize> Field for [bool; N] {
    fn value(&self) -> Value {
        Value::Flags(std::array::from_fn(|index| self.get(index) == Some(&true)))
    }

    fn assign(&mut self, value: Value) {
        if let Value::Flags(flags) = value {
            self.copy_from_slice(&flags[..N]);
        }
    }
}

impl Field for [f32; 3] {
    fn value(&self) -> Value {
        Value::Vector(self.map(f64::from).into())
    }

    fn assign(&mut self, value: Value) {
        if let Value::Vector(color) = value {
            *self = color.cast::<f32>().into();
        }
    }
}

impl<F: Field + Default> Field for Option<F> {
    fn value(&self) -> Value {
        self.as_ref().map_or(Value::Unset, F::value)
    }

    fn assign(&mut self, value: Value) {
        match value {
            Value::Unset => *self = None,
            value => self.get_or_insert_default().assign(value),
        }
    }
}

/// The [`Access`] to a field: `field!(Tank.tilt)`, or in an enum `field!(Force: PATTERN => name)`.
macro_rules! field {
    ($owner:ident $(.$name:ident)+) => {
        $crate::scene::parameter::Access::<$owner> {
            get: |owner| $crate::scene::parameter::Field::value(&owner$(.$name)+),
            set: |owner, value| $crate::scene::parameter::Field::assign(&mut owner$(.$name)+, value),
        }
    };
    ($owner:ident: $pattern:pat => $name:ident) => {
        #[allow(unreachable_patterns, clippy::single_match)]
        $crate::scene::parameter::Access::<$owner> {
            get: |owner| match owner {
                $pattern => $crate::scene::parameter::Field::value($name),
                _ => $crate::scene::Value::Unset,
            },
            set: |owner, value| match owner {
                $pattern => $crate::scene::parameter::Field::assign($name, value),
                _ => {}
            },
        }
    };
}

/// Makes an enum a [`Field`], and gives it `NAMES`. The default comes first.
macro_rules! choices {
    ($type:ident { $($variant:ident = $name:literal),+ $(,)? }) => {
        impl $type {
            /// The name of each variant in a scene file.
            pub const NAMES: &[&str] = &[$($name),+];
            const ALL: &[Self] = &[$(Self::$variant),+];
        }

        impl $crate::scene::parameter::Field for $type {
            fn value(&self) -> $crate::scene::Value {
                let index = Self::ALL.iter().position(|choice| choice == self);
                index.map_or($crate::scene::Value::Unset, $crate::scene::Value::Choice)
            }

            fn assign(&mut self, value: $crate::scene::Value) {
                if let $crate::scene::Value::Choice(index) = value {
                    *self = Self::ALL.get(index).copied().unwrap_or(*self);
                }
            }
        }
    };
}

pub(super) use {choices, field};
