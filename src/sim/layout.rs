//! The constants and structs that Rust and the kernels share. Each is defined here alone, and
//! [`declarations`] writes it out in OpenCL C.

use bytemuck::{Pod, Zeroable};

use crate::scene::Vec3;

/// A Rust type with the same size and alignment as an OpenCL C type.
trait DeviceType {
    const NAME: &str;
}

macro_rules! device_types {
    ($($rust:ty = $name:literal),*) => {$(
        impl DeviceType for $rust {
            const NAME: &str = $name;
        }
    )*};
}
device_types!(f32 = "float", u32 = "uint", Float4 = "float4", Int4 = "int4");

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Float4(pub [f32; 4]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Int4(pub [i32; 4]);

impl Float4 {
    pub fn new(xyz: Vec3, w: f64) -> Self {
        Self([xyz.x as f32, xyz.y as f32, xyz.z as f32, w as f32])
    }

    pub fn xyz(self) -> [f32; 3] {
        [self.0[0], self.0[1], self.0[2]]
    }

    pub fn w(self) -> f32 {
        self.0[3]
    }
}

impl From<Vec3> for Float4 {
    fn from(xyz: Vec3) -> Self {
        Self::new(xyz, 0.0)
    }
}

/// `SET_BITS[byte]` begins with the places of that byte's set bits, ascending.
fn set_bits_table() -> String {
    let entries = (0..=u8::MAX).map(|byte| {
        let mut places = Vec::from_iter((0..8).filter(|place| byte >> place & 1 == 1));
        places.resize(8, 0);
        let places = Vec::from_iter(places.iter().map(u8::to_string));
        format!("(uchar8)({})", places.join(","))
    });
    format!("constant uchar8 SET_BITS[256] = {{ {} }};\n", Vec::from_iter(entries).join(", "))
}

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
            #[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
            #[repr(C)]
            pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }

            impl DeviceType for $name {
                const NAME: &str = stringify!($name);
            }
        )*

        /// The same in OpenCL C. It fails to compile if a struct's size differs there.
        pub fn declarations() -> String {
            let mut text = set_bits_table();
            $(
                let suffix = if stringify!($constant_type) == "f32" { "f" } else { "" };
                text += &format!("#define {} ({:?}{suffix})\n", stringify!($constant), $constant);
            )*
            $(
                let fields = [$(format!("{} {};", <$type>::NAME, stringify!($field))),*].join(" ");
                let (name, size) = (<$name>::NAME, size_of::<$name>());
                text += &format!("typedef struct {{ {fields} }} {name};\n");
                text += &format!("typedef char {name}_size_check[sizeof({name}) == {size} ? 1 : -1];\n");
            )*
            text
        }
    };
}

shared! {
    /// The material of a particle that has left the scene, until the next sort drops it.
    const GONE: f32 = -1.0;
    /// How many steps of a [`Sum`] make 1.
    const SUM_UNITS: f32 = 16_777_216.0;
    const MOST_ITERATIONS: usize = 256;
    const FRONT_BINS: usize = 8192;
    const SHAPE_BOX: u32 = 0;
    const SHAPE_SPHERE: u32 = 1;
    const SHAPE_CYLINDER: u32 = 2;
    const SHAPE_FIELD: u32 = 3;
    ---
    /// A signed 64-bit fixed-point sum.
    struct Sum {
        low: u32,
        high: u32,
    }

    /// All that the host reads of a step.
    struct Status {
        count: u32,
        iterations: u32,
        /// The mean compression that the last iteration predicted.
        residual: f32,
        /// The bits of the speed that limits the next step.
        pace_bits: u32,
        /// The bits of the highest pressure.
        pressure_bits: u32,
        /// Of the positions that the step began with.
        compression: Sum,
    }

    struct Crowding {
        /// Over the rest density.
        density: f32,
        /// The pressure that relieves a unit of compression, times dt².
        factor: f32,
    }

    /// One iteration of the density solve.
    struct Iteration {
        number: u32,
        /// Whether it is skipped if the one before met the tolerance.
        may_stop: u32,
        may_be_last: u32,
        tolerance: f32,
        /// The share of its compression that a particle is to lose in this step.
        recovery: f32,
        gain: f32,
        momentum: f32,
    }

    /// The values that hold for every particle during a step.
    struct World {
        /// Along each axis, and in w their product.
        cells: Int4,
        tank_size: Float4,
        /// Where the walls are. That of an open side is out of reach.
        low_wall: Float4,
        high_wall: Float4,
        /// As felt in the tank.
        gravity: Float4,
        /// The tank's own turning.
        pivot: Float4,
        spin: Float4,
        spin_rate: Float4,
        /// With its radius in w: zero for no hand.
        hand: Float4,
        /// With its pull in w.
        hand_velocity: Float4,
        dt: f32,
        time: f32,
        /// In metres.
        spacing: f32,
        smoothing: f32,
        /// How fast full smoothing calms faint noise, in 1/s.
        settling_rate: f32,
        lightest_mass: f32,
        stiffness: f32,
        density_diffusion: f32,
        solids: u32,
        /// These follow the solids in their table.
        drains: u32,
        force_fields: u32,
        is_rocking: u32,
        /// Whether viscosity is explicit.
        is_thin: u32,
        unused_1: u32,
        unused_2: u32,
        unused_3: u32,
    }

    /// A solid or a drain.
    struct Solid {
        origin: Float4,
        /// A quaternion.
        rotation: Float4,
        /// The pose when the step began, once the solid has been moved.
        old_origin: Float4,
        old_rotation: Float4,
        /// The point that it turns about, that point's velocity, and the angular velocity.
        centre: Float4,
        velocity: Float4,
        spin: Float4,
        inverse_inertia_x: Float4,
        inverse_inertia_y: Float4,
        inverse_inertia_z: Float4,
        /// Half sizes, or radius and half height. In w, the thickness of a shell, or zero.
        size: Float4,
        /// A distance field's first sample, and in w the distance between samples.
        field_origin: Float4,
        /// Its samples along each axis, and in w the index of the first.
        field_size: Int4,
        shape: u32,
        /// The radius of a ball about the origin that holds it.
        reach: f32,
        is_body: u32,
        inverse_mass: f32,
        /// About how many particles can push it from one side.
        side_area: f32,
        unused_1: u32,
        unused_2: u32,
        unused_3: u32,
    }

    /// An attractor or a vortex.
    struct Field {
        centre: Float4,
        axis: Float4,
        strength: f32,
        radius: f32,
        is_vortex: u32,
        unused: u32,
    }

    struct Nozzle {
        centre: Float4,
        velocity: Float4,
        /// The opening's two directions, each with the distance to the rim in w.
        width: Float4,
        height: Float4,
        is_round: u32,
        material: f32,
        unused_1: u32,
        unused_2: u32,
    }
}

impl Sum {
    pub fn fixed(self) -> i64 {
        i64::from(self.high as i32) << 32 | i64::from(self.low)
    }

    pub fn value(self) -> f64 {
        self.fixed() as f64 / f64::from(SUM_UNITS)
    }

    pub fn of(value: f64) -> Self {
        let fixed = (value * f64::from(SUM_UNITS)) as i64;
        Self { low: fixed as u32, high: (fixed >> 32) as u32 }
    }
}
