//! A kernel's arguments as a struct, so that a launch names them and the compiler checks their types.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::types::DeviceType;
use crate::compute::{Argument, Buffer, Image, Value};

/// The stage of a step that a kernel's time is counted under.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Sort,
    Neighbours,
    Density,
    Transfer,
    Surface,
    Forces,
    Pressure,
    Advection,
    Outputs,
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A value, a buffer, or a group of them.
pub trait Parameter {
    fn bind<'a>(&'a self, arguments: &mut Vec<&'a dyn Argument>);

    /// Appends its declaration in OpenCL C, such as `float4* position`, and its kind.
    fn declare(name: &str, parameters: &mut Vec<(String, Kind)>);
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Kind {
    Value { bytes: usize },
    Buffer,
    Image,
}

impl<T: DeviceType> Parameter for T {
    fn bind<'a>(&'a self, arguments: &mut Vec<&'a dyn Argument>) {
        arguments.push(Value::from_ref(self));
    }

    fn declare(name: &str, parameters: &mut Vec<(String, Kind)>) {
        parameters.push((format!("{} {name}", T::NAME), Kind::Value { bytes: size_of::<T>() }));
    }
}

impl<T: DeviceType> Parameter for Buffer<T> {
    fn bind<'a>(&'a self, arguments: &mut Vec<&'a dyn Argument>) {
        arguments.push(self);
    }

    fn declare(name: &str, parameters: &mut Vec<(String, Kind)>) {
        parameters.push((format!("{}* {name}", T::NAME), Kind::Buffer));
    }
}

impl Parameter for Image {
    fn bind<'a>(&'a self, arguments: &mut Vec<&'a dyn Argument>) {
        arguments.push(self);
    }

    fn declare(name: &str, parameters: &mut Vec<(String, Kind)>) {
        parameters.push((format!("image2d_t {name}"), Kind::Image));
    }
}

/// All the arguments of one kernel.
pub trait Launch: Parameter {
    const SIGNATURE: Signature;
}

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub name: &'static str,
    pub stage: Stage,
    /// Whether most scenes start without it, so that its build can wait.
    pub is_deferred: bool,
    pub declare: fn(&str, &mut Vec<(String, Kind)>),
}

impl Signature {
    pub fn parameters(&self) -> Vec<(String, Kind)> {
        let mut parameters = Vec::new();
        (self.declare)(self.name, &mut parameters);
        parameters
    }
}

/// In the two macros below, `[T]` is a buffer of `T`, `{Image}` an image, `(Name)` a group, and
/// anything else a value.
macro_rules! parameter {
    (field $life:lifetime [$element:ty]) => { &$life $crate::compute::Buffer<$element> };
    (field $life:lifetime {$image:ty}) => { &$life $image };
    (field $life:lifetime ($group:ident)) => { $group<$life> };
    (field $life:lifetime $value:ty) => { $value };
    (kind [$element:ty]) => { $crate::compute::Buffer<$element> };
    (kind {$image:ty}) => { $image };
    (kind ($group:ident)) => { $group<'_> };
    (kind $value:ty) => { $value };
}
pub(crate) use parameter;

/// Declares groups of arguments that several kernels take.
macro_rules! arguments {
    ($($(#[$attribute:meta])* $name:ident { $($field:ident: $type:tt),* $(,)? })*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy)]
        pub struct $name<'a> { $(pub $field: $crate::launch::parameter!(field 'a $type),)* }

        impl $crate::launch::Parameter for $name<'_> {
            fn bind<'a>(&'a self, arguments: &mut Vec<&'a dyn $crate::compute::Argument>) {
                $(self.$field.bind(arguments);)*
            }

            fn declare(_: &str, parameters: &mut Vec<(String, $crate::launch::Kind)>) {
                $(<$crate::launch::parameter!(kind $type)>::declare(stringify!($field), parameters);)*
            }
        }
    )*};
}
pub(crate) use arguments;

/// Declares a [`Module`](super::Module): its files, and a struct for each of their kernels. The
/// struct has the kernel's own name, so one search finds both. `#[deferred]` marks a kernel that
/// most scenes start without: see [`Signature::is_deferred`].
macro_rules! kernels {
    (
        $module:ident in $($file:literal),+;
        $($(#[$deferred:ident])? $stage:ident $name:ident { $($field:ident: $type:tt),* $(,)? })*
    ) => {
        pub const $module: $crate::launch::Module = $crate::launch::Module {
            files: &[$($file),+],
            kernels: &[$(<$name as $crate::launch::Launch>::SIGNATURE),*],
        };
        $(
            $crate::launch::arguments! {
                #[allow(non_camel_case_types)]
                $name { $($field: $type),* }
            }

            impl $crate::launch::Launch for $name<'_> {
                const SIGNATURE: $crate::launch::Signature = $crate::launch::Signature {
                    name: stringify!($name),
                    stage: $crate::launch::Stage::$stage,
                    is_deferred: matches!(concat!($(stringify!($deferred))?).as_bytes(), b"deferred"),
                    declare: <Self as $crate::launch::Parameter>::declare,
                };
            }
        )*
    };
}
pub(crate) use kernels;
