//! The parameters of shapes. They are what a user thinks in (whole sizes, degrees), so most are
//! converted on their way to the geometry.

use nalgebra::UnitQuaternion;

use super::REACH;
use crate::scene::mesh::{Sizing, Up};
use crate::scene::parameter::{Access, Field, choices, field};
use crate::scene::{Described, Geometry, Mesh, Parameter, Shape, Value, Vec3};

/// No map has coordinates past this, in metres.
const MAP_REACH: f64 = 1e8;

const PLACE: Access<Shape> = field!(Shape.pose.translation.vector);

const TURN: Access<Shape> = Access {
    get: |shape| Value::Vector(shape.pose.rotation.scaled_axis().map(f64::to_degrees)),
    set: |shape, value| {
        if let Value::Vector(degrees) = value {
            keep_place(shape, |shape| {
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

const MESH_PLACE: Access<Shape> = Access {
    get: |shape| Value::Vector(shape.pose.translation.vector - shift(shape)),
    set: |shape, value| {
        if let Value::Vector(position) = value {
            shape.pose.translation.vector = position + shift(shape);
        }
    },
};

const TERRAIN_PLACE: Access<Shape> = Access {
    get: PLACE.get,
    set: |shape, value| {
        let (Value::Vector(position), Some(mesh)) = (value, shape.as_mesh()) else { return };
        // A place on the map lines it up with meshes that have the same coordinates.
        let is_on_map =
            mesh.offset.amax() > REACH && (position + mesh.offset).norm() < position.norm();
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
    ($name:ident) => {
        Access::<Shape> {
            get: |shape| sizing(shape).$name.value(),
            set: |shape, value| resize(shape, |sizing| sizing.$name.assign(value)),
        }
    };
}

fn sizing(shape: &Shape) -> Sizing {
    shape.as_mesh().map_or_else(Sizing::default, |mesh| mesh.sizing)
}

fn resize(shape: &mut Shape, change: impl FnOnce(&mut Sizing)) {
    keep_place(shape, |shape| {
        if let Geometry::Mesh(mesh) = &mut shape.geometry {
            let mut sizing = mesh.sizing;
            change(&mut sizing);
            *mesh = Mesh::new(mesh.model.clone(), sizing);
        }
    });
}

/// From a mesh's `position` to its own origin, which is in its middle if it has map coordinates.
fn shift(shape: &Shape) -> Vec3 {
    let mesh = shape.as_mesh().filter(|mesh| !mesh.is_terrain());
    mesh.map_or_else(Vec3::zeros, |mesh| shape.pose.rotation * mesh.offset)
}

fn keep_place(shape: &mut Shape, change: impl FnOnce(&mut Shape)) {
    let position = shape.pose.translation.vector - shift(shape);
    change(shape);
    shape.pose.translation.vector = position + shift(shape);
}

choices!(Up { Y = "y", Z = "z" });

const CENTER: Parameter<Shape> =
    Parameter::new("center", "Centre", PLACE).point().required().help("Where its middle is.");
const ROTATION: Parameter<Shape> = Parameter::new("rotation", "Rotation", TURN)
    .angles(180.0)
    .help("A rotation vector: [0, 30, 0] turns it by 30° about y.");
const RADIUS: Parameter<Shape> = Parameter::new(
    "radius",
    "Radius",
    field!(Shape: Shape { geometry: Geometry::Sphere { radius } | Geometry::Cylinder { radius, .. }, .. } => radius),
)
.length(0.15)
.required()
.help("Half its width.");

const BOX: &[Parameter<Shape>] = &[
    CENTER,
    Parameter::new("size", "Size", BOX_SIZE)
        .extent([0.3; 3])
        .required()
        .help("Its sides. The corners `min` and `max` can stand for `center` and `size`."),
    ROTATION,
];

const CYLINDER: &[Parameter<Shape>] = &[
    CENTER,
    RADIUS,
    Parameter::new("height", "Height", CYLINDER_HEIGHT)
        .length(0.3)
        .required()
        .help("Its length, along y before it is turned."),
    ROTATION,
];

const SCALE: Parameter<Shape> = Parameter::new("scale", "Scale", sizing!(scale))
    .vector([1.0; 3], "")
    .limits(1e-9, 1e9)
    .log_slider(0.001, 10.0)
    .fixed()
    .help("Multiplies the file's coordinates. One number serves for all three.");
const UP: Parameter<Shape> = Parameter::new("up", "Up", sizing!(up))
    .choice(Up::NAMES)
    .help("The file's axis that points up. CAD programs and maps mostly take z.");

const MESH: &[Parameter<Shape>] = &[
    Parameter::new("position", "Position", MESH_PLACE)
        .point()
        .limits(-MAP_REACH, MAP_REACH)
        .slider(-1.0, 5.0)
        .help("Where the file's origin goes or, with `fit`, the mesh's middle."),
    ROTATION,
    SCALE,
    Parameter::new("fit", "Fit", sizing!(fit))
        .length(0.5)
        .optional()
        .fixed()
        .help("Centres it, and makes its longest side this long, whatever the file's unit."),
    UP,
    Parameter::new("closed", "Closed", sizing!(closed))
        .flag(true)
        .optional()
        .help("Whether it has an inside, or is a sheet. Left out: decided from its holes."),
];

/// Its place comes last, as that can depend on the others.
const TERRAIN: &[Parameter<Shape>] = &[
    Parameter::new("size", "Size", TERRAIN_SIZE)
        .extent([1.0; 3])
        .log_slider(0.1, 1000.0)
        .optional()
        .fixed()
        .help("Stretches it to this width, height and depth. A picture needs it: black is 0, and white the height."),
    SCALE,
    UP,
    Parameter::new("position", "Position", TERRAIN_PLACE)
        .point()
        .limits(-MAP_REACH, MAP_REACH)
        .slider(-100.0, 100.0)
        .fixed()
        .help("Where a grid's north-west corner goes at a height of 0, or a sheet's origin."),
];

pub const EVERY_KIND: [&[Parameter<Shape>]; 4] = [BOX, CYLINDER, MESH, TERRAIN];

impl Described for Shape {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        match &self.geometry {
            Geometry::Box { .. } => BOX,
            Geometry::Sphere { .. } => &[CENTER, RADIUS],
            Geometry::Cylinder { .. } => CYLINDER,
            Geometry::Mesh(mesh) if mesh.is_terrain() => TERRAIN,
            Geometry::Mesh(_) => MESH,
        }
    }
}
