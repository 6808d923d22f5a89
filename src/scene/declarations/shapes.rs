//! The parameters of shapes. They are what a user thinks in (whole sizes, degrees), so most are
//! converted on their way to the geometry.

use nalgebra::UnitQuaternion;

use crate::scene::mesh::Sizing;
use crate::scene::parameter::{Access, Field, field};
use crate::scene::{Described, Geometry, Mesh, Parameter, Shape, Value};

const PLACE: Access<Shape> = field!(Shape.pose.translation.vector);

const TURN: Access<Shape> = Access {
    get: |shape| Value::Vector(shape.pose.rotation.scaled_axis().map(f64::to_degrees)),
    set: |shape, value| {
        if let Value::Vector(degrees) = value {
            shape.pose.rotation = UnitQuaternion::new(degrees.map(f64::to_radians));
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

const MESH_SCALE: Access<Shape> = Access {
    get: |shape| sizing(shape).scale.value(),
    set: |shape, value| resize(shape, |sizing| sizing.scale.assign(value)),
};

const MESH_FIT: Access<Shape> = Access {
    get: |shape| sizing(shape).fit.value(),
    set: |shape, value| resize(shape, |sizing| sizing.fit.assign(value)),
};

fn sizing(shape: &Shape) -> Sizing {
    match &shape.geometry {
        Geometry::Mesh(mesh) => mesh.sizing,
        _ => Sizing::default(),
    }
}

fn resize(shape: &mut Shape, change: impl FnOnce(&mut Sizing)) {
    if let Geometry::Mesh(mesh) = &mut shape.geometry {
        let mut sizing = mesh.sizing;
        change(&mut sizing);
        *mesh = Mesh::new(mesh.model.clone(), sizing);
    }
}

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

const MESH: &[Parameter<Shape>] = &[
    Parameter::new("position", "Position", PLACE)
        .point()
        .help("Where the file's origin goes or, with `fit`, the mesh's middle."),
    ROTATION,
    Parameter::new("scale", "Scale", MESH_SCALE)
        .vector([1.0; 3], "")
        .limits(1e-9, 1e9)
        .log_slider(0.001, 10.0)
        .help("Multiplies the file's coordinates. One number serves for all three."),
    Parameter::new("fit", "Fit", MESH_FIT)
        .length(0.5)
        .optional()
        .help("Centres it, and makes its longest side this long, whatever the file's unit."),
];

impl Described for Shape {
    fn parameters(&self) -> &'static [Parameter<Self>] {
        match self.geometry {
            Geometry::Box { .. } => BOX,
            Geometry::Sphere { .. } => &[CENTER, RADIUS],
            Geometry::Cylinder { .. } => CYLINDER,
            Geometry::Mesh(_) => MESH,
        }
    }
}
