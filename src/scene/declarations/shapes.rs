//! The parameters of shapes. A user gives full sizes and degrees, while the geometry stores half
//! sizes and quaternions, so most parameters are converted.

use nalgebra::UnitQuaternion;

use super::MAX_COORDINATE;
use crate::scene::mesh::{Sizing, Up};
use crate::scene::parameter::{Access, Field, choices, field};
use crate::scene::{Animation, Described, Geometry, Mesh, Parameter, Shape, Value, Vec3};

/// The largest map coordinate, in metres.
const MAX_MAP_COORDINATE: f64 = 1e8;

const TRANSLATION: Access<Shape> = field!(Shape.pose.translation.vector);

const ROTATION_VECTOR: Access<Shape> = Access {
    get: |shape| Value::Vector(shape.pose.rotation.scaled_axis().map(f64::to_degrees)),
    set: |shape, value| {
        if let Value::Vector(degrees) = value {
            keep_position(shape, |shape| {
                shape.pose.rotation = UnitQuaternion::new(degrees.map(f64::to_radians))
            });
        }
    },
};

const BOX_SIZE: Access<Shape> = Access {
    get: |shape| match shape.geometry {
        Geometry::Box { half_size } => Value::Vector(2.0 * half_size),
        _ => Value::Unset,
    },
    set: |shape, value| {
        if let (Geometry::Box { half_size }, Value::Vector(size)) = (&mut shape.geometry, value) {
            *half_size = size / 2.0;
        }
    },
};

const CYLINDER_HEIGHT: Access<Shape> = Access {
    get: |shape| match shape.geometry {
        Geometry::Cylinder { half_height, .. } => Value::Number(2.0 * half_height),
        _ => Value::Unset,
    },
    set: |shape, value| {
        if let (Geometry::Cylinder { half_height, .. }, Value::Number(height)) =
            (&mut shape.geometry, value)
        {
            *half_height = height / 2.0;
        }
    },
};

const MESH_POSITION: Access<Shape> = Access {
    get: |shape| Value::Vector(shape.pose.translation.vector - shift(shape)),
    set: |shape, value| {
        if let Value::Vector(position) = value {
            shape.pose.translation.vector = position + shift(shape);
        }
    },
};

const TERRAIN_POSITION: Access<Shape> = Access {
    get: TRANSLATION.get,
    set: |shape, value| {
        let (Value::Vector(position), Some(mesh)) = (value, shape.as_mesh()) else { return };
        // A position in map coordinates lines the terrain up with meshes from the same map.
        let is_on_map = mesh.offset.amax() > MAX_COORDINATE
            && (position + mesh.offset).norm() < position.norm();
        shape.pose.translation.vector = if is_on_map { position + mesh.offset } else { position };
        resize(shape, |sizing| sizing.terrain.get_or_insert_default().floor = -position.y);
    },
};

const TERRAIN_SIZE: Access<Shape> = Access {
    get: |shape| sizing(shape).terrain.and_then(|terrain| terrain.size).value(),
    set: |shape, value| {
        resize(shape, |sizing| sizing.terrain.get_or_insert_default().size.assign(value))
    },
};

macro_rules! sizing {
    ($($name:ident).+) => {
        Access::<Shape> {
            get: |shape| sizing(shape)$(.$name)+.value(),
            set: |shape, value| resize(shape, |sizing| sizing$(.$name)+.assign(value)),
        }
    };
}

fn sizing(shape: &Shape) -> Sizing {
    shape.as_mesh().map_or_else(Sizing::default, |mesh| mesh.sizing)
}

fn resize(shape: &mut Shape, change: impl FnOnce(&mut Sizing)) {
    keep_position(shape, |shape| {
        if let Geometry::Mesh(mesh) = &mut shape.geometry {
            let mut sizing = mesh.sizing;
            change(&mut sizing);
            *mesh = Mesh::new(mesh.model.clone(), sizing);
        }
    });
}

/// The vector from a mesh's `position` to its local origin. A mesh with map coordinates has its
/// local origin at its centre.
fn shift(shape: &Shape) -> Vec3 {
    match shape.uncut() {
        Geometry::Mesh(mesh) if !mesh.is_terrain() => shape.pose.rotation * mesh.offset,
        _ => Vec3::zeros(),
    }
}

fn keep_position(shape: &mut Shape, change: impl FnOnce(&mut Shape)) {
    let position = shape.pose.translation.vector - shift(shape);
    change(shape);
    shape.pose.translation.vector = position + shift(shape);
}

choices!(Up { Y = "y", Z = "z" });

const CENTER: Parameter<Shape> = Parameter::new("center", "Centre", TRANSLATION)
    .point()
    .required()
    .help("The position of the shape's centre.");
const ROTATION: Parameter<Shape> = Parameter::new("rotation", "Rotation", ROTATION_VECTOR)
    .angles(180.0)
    .help("A rotation vector: [0, 30, 0] rotates the shape by 30° about y.");
const RADIUS: Parameter<Shape> = Parameter::new(
    "radius",
    "Radius",
    field!(Shape: Shape { geometry: Geometry::Sphere { radius } | Geometry::Cylinder { radius, .. }, .. } => radius),
)
.length(0.15)
.required()
.help("The radius, which is half the shape's width.");

const BOX: &[Parameter<Shape>] = &[
    CENTER,
    Parameter::new("size", "Size", BOX_SIZE)
        .extent([0.3; 3])
        .required()
        .help("The lengths of the box's sides. A scene file can give the corners `min` and `max` in place of `center` and `size`."),
    ROTATION,
];

const CYLINDER: &[Parameter<Shape>] = &[
    CENTER,
    RADIUS,
    Parameter::new("height", "Height", CYLINDER_HEIGHT)
        .length(0.3)
        .required()
        .help("The length of the cylinder, which lies along y before it is rotated."),
    ROTATION,
];

const SCALE: Parameter<Shape> = Parameter::new("scale", "Scale", sizing!(scale))
    .vector([1.0; 3], "")
    .limits(1e-9, 1e9)
    .log_slider(0.001, 10.0)
    .fixed()
    .help("Multiplies the file's coordinates. A single number scales all three axes.");
const UP: Parameter<Shape> = Parameter::new("up", "Up", sizing!(up))
    .choice(Up::NAMES)
    .help("The axis that points up in the file. Most CAD programs and maps use z.");

const POSITION: Parameter<Shape> = Parameter::new("position", "Position", MESH_POSITION)
    .point()
    .limits(-MAX_MAP_COORDINATE, MAX_MAP_COORDINATE)
    .slider(-1.0, 5.0)
    .help("The position of the file's origin or, with `fit`, of the mesh's centre.");

/// A still mesh has the first `STILL` of these, and a glTF animation all but the last.
pub const MESH: &[Parameter<Shape>] = &[
    POSITION,
    ROTATION,
    SCALE,
    Parameter::new("fit", "Fit", sizing!(fit))
        .length(0.5)
        .optional()
        .fixed()
        .help("Centres the mesh and scales it so that its longest side has this length, whatever the file's unit."),
    UP,
    Parameter::new("closed", "Closed", sizing!(closed))
        .flag(true)
        .optional()
        .help("Whether the mesh encloses a volume (true) or is a thin sheet (false). Left out: this is decided from the mesh's holes."),
    Parameter::new("speed", "Playing speed", sizing!(playback.speed))
        .number(1.0, "")
        .limits(0.0, 1e3)
        .slider(0.0, 3.0)
        .fixed()
        .help("How fast the mesh's animation plays. At 0 it stays as it begins."),
    Parameter::new("start", "Start", sizing!(playback.start))
        .number(0.0, "s")
        .limits(0.0, 1e9)
        .slider(0.0, 10.0)
        .fixed()
        .help("The time at which the animation starts."),
    Parameter::new("repeat", "Repeat", sizing!(playback.repeat))
        .flag(true)
        .optional()
        .help("Whether the animation repeats. Left out: it does if it ends as it began."),
    Parameter::new("fps", "Frame rate", sizing!(playback.fps))
        .number(24.0, "1/s")
        .limits(1e-3, 1e5)
        .slider(1.0, 120.0)
        .fixed()
        .help("How many files of a sequence there are to a second."),
];
const STILL: usize = 6;

/// `position` is set last, because its meaning can depend on the other parameters.
const TERRAIN: &[Parameter<Shape>] = &[
    Parameter::new("size", "Size", TERRAIN_SIZE)
        .extent([1.0; 3])
        .log_slider(0.1, 1000.0)
        .optional()
        .fixed()
        .help("Stretches the terrain to this width, height and depth. A PNG height map needs a size: black is 0, and white is the full height."),
    SCALE,
    UP,
    Parameter::new("position", "Position", TERRAIN_POSITION)
        .point()
        .limits(-MAX_MAP_COORDINATE, MAX_MAP_COORDINATE)
        .slider(-100.0, 100.0)
        .fixed()
        .help("The position of a grid's north-west corner at a height of 0. For terrain from a mesh, it is the position of the mesh's origin."),
];

pub const EVERY_KIND: [&[Parameter<Shape>]; 4] = [BOX, CYLINDER, MESH, TERRAIN];

impl Described for Shape {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        match (self.uncut(), self.carving.is_some()) {
            // A shape is cut when it is read, so only its file can change its size.
            (Geometry::Sphere { .. }, true) => &[CENTER],
            (Geometry::Mesh(_), true) => &[POSITION, ROTATION],
            (_, true) => &[CENTER, ROTATION],
            (Geometry::Box { .. }, _) => BOX,
            (Geometry::Sphere { .. }, _) => &[CENTER, RADIUS],
            (Geometry::Cylinder { .. }, _) => CYLINDER,
            (Geometry::Mesh(mesh), _) if mesh.is_terrain() => TERRAIN,
            (Geometry::Mesh(mesh), _) => match mesh.model.animation.as_deref() {
                None => &MESH[..STILL],
                Some(Animation::Rig { .. }) => &MESH[..MESH.len() - 1],
                Some(Animation::Sequence { .. }) => MESH,
            },
        }
    }
}
