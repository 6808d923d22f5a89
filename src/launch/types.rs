//! Types that Rust and the kernels share.

use bytemuck::{Pod, Zeroable};
use nalgebra::Vector3;

/// A Rust type with the same size and alignment as an OpenCL C type.
pub trait DeviceType: Pod {
    const NAME: &str;
}

macro_rules! device_types {
    ($($rust:ty = $name:literal),*) => {$(
        impl DeviceType for $rust {
            const NAME: &str = $name;
        }
    )*};
}
device_types!(u8 = "uchar", f32 = "float", u32 = "uint", i32 = "int", Int4 = "int4");
device_types!(Float2 = "float2", Float4 = "float4", [f32; 4] = "float4");

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct Float2(pub [f32; 2]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Float4(pub [f32; 4]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Int4(pub [i32; 4]);

impl Float4 {
    pub fn new(xyz: Vector3<f64>, w: f64) -> Self {
        Self([xyz.x as f32, xyz.y as f32, xyz.z as f32, w as f32])
    }

    pub fn xyz(self) -> Vector3<f64> {
        Vector3::new(self.0[0], self.0[1], self.0[2]).cast()
    }

    pub fn w(self) -> f32 {
        self.0[3]
    }
}

impl From<Vector3<f64>> for Float4 {
    fn from(xyz: Vector3<f64>) -> Self {
        Self::new(xyz, 0.0)
    }
}

/// Defines constants and structs, and a function `declarations` that writes them out in OpenCL C.
/// `Pod` refuses padding, so both compilers can only place the fields in one way.
macro_rules! shared {
    (
        $($(#[$constant_doc:meta])* const $constant:ident: $constant_type:ty = $value:expr;)*
        ---
        $($(#[$doc:meta])* struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*
    ) => {
        $($(#[$constant_doc])* pub const $constant: $constant_type = $value;)*
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
            #[repr(C)]
            pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }

            impl $crate::launch::DeviceType for $name {
                const NAME: &str = stringify!($name);
            }
        )*

        /// The same constants and structs in OpenCL C. The text fails to compile if a struct's size
        /// differs there.
        pub fn declarations() -> String {
            let mut text = String::new();
            $(
                let suffix = if stringify!($constant_type) == "f32" { "f" } else { "" };
                text += &format!("#define {} ({:?}{suffix})\n", stringify!($constant), $constant);
            )*
            $(
                let fields = [$(
                    format!("{} {};", <$type as $crate::launch::DeviceType>::NAME, stringify!($field))
                ),*].join(" ");
                let (name, size) = (stringify!($name), size_of::<$name>());
                text += &format!("typedef struct {{ {fields} }} {name};\n");
                text += &format!("typedef char {name}_size_check[sizeof({name}) == {size} ? 1 : -1];\n");
            )*
            text
        }
    };
}
pub(crate) use shared;
