//! Builds random scenes. Their lengths are given in spacings.

use anyhow::Result;
use nalgebra::UnitQuaternion;

use crate::scene::{self, Emitter, Opening, Scene, Solid, Vec3};
use crate::validation::case::G;
use crate::validation::setup::{flood, liquid};
use crate::validation::trial::{Run, Trial};

pub struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.f64()
    }

    /// Each doubling is as likely as the next.
    pub fn log_uniform(&mut self, low: f64, high: f64) -> f64 {
        self.uniform(low.ln(), high.ln()).exp()
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.u32(..choices.len() as u32) as usize]
    }

    /// A box, a ball or a cylinder with a random rotation. It fits in a ball of this width, and can
    /// be as thin as 0.3 spacings.
    pub fn shape(&mut self, width: f64) -> Shape {
        let rotation =
            UnitQuaternion::from_scaled_axis(Vec3::from_fn(|_, _| self.uniform(-1.8, 1.8)));
        let longest = width / 3f64.sqrt();
        let [thin, middle] = [(); 2].map(|()| self.log_uniform(longest.min(0.3), longest));
        let primitive = match self.one_of(&[0, 1, 2]) {
            0 => Primitive::Box(Vec3::new(longest, middle.max(thin), middle.min(thin))),
            1 => Primitive::Ball(width),
            _ => Primitive::Cylinder { diameter: longest, height: thin },
        };
        let is_ball = matches!(primitive, Primitive::Ball(_));
        Shape { primitive, rotation: if is_ball { UnitQuaternion::identity() } else { rotation } }
    }
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub primitive: Primitive,
    pub rotation: UnitQuaternion<f64>,
}

#[derive(Clone, Copy)]
pub enum Primitive {
    Box(Vec3),
    Ball(f64),
    Cylinder { diameter: f64, height: f64 },
}

impl Primitive {
    /// The sides of the box around it, before it is rotated.
    pub fn size(self) -> Vec3 {
        match self {
            Self::Box(size) => size,
            Self::Ball(diameter) => Vec3::repeat(diameter),
            Self::Cylinder { diameter, height } => Vec3::new(diameter, height, diameter),
        }
    }

    /// Whether it contains a point of that box, which is given from its centre.
    pub fn contains(self, point: Vec3) -> bool {
        match self {
            Self::Box(_) => true,
            Self::Ball(diameter) => point.norm() < diameter / 2.0,
            Self::Cylinder { diameter, .. } => point.xz().norm() < diameter / 2.0,
        }
    }
}

impl Shape {
    /// A box that is rotated by so many degrees about an axis.
    pub fn slab(size: [f64; 3], axis: Vec3, degrees: f64) -> Self {
        let rotation = UnitQuaternion::from_scaled_axis(axis * degrees.to_radians());
        Self { primitive: Primitive::Box(size.into()), rotation }
    }
}

pub struct SceneBuilder<'a> {
    trial: &'a Trial<'a>,
    pub scene: Scene,
}

impl<'a> SceneBuilder<'a> {
    pub fn new(trial: &'a Trial<'a>, tank: Vec3) -> Self {
        Self { trial, scene: Scene::new(tank * trial.spacing) }
    }

    /// √(length / g) in seconds, for a length in spacings.
    pub fn time_scale(&self, length: f64) -> f64 {
        (length * self.trial.spacing / G).sqrt()
    }

    pub fn water(&mut self, min: Vec3, max: Vec3) {
        let spacing = self.trial.spacing;
        self.scene.world.fluids.push(liquid(min * spacing, max * spacing));
    }

    /// Fills all the space that connects to a point, up to a level.
    pub fn flood(&mut self, from: Vec3, level: f64) {
        let spacing = self.trial.spacing;
        self.scene.world.fluids.push(flood(from * spacing, level * spacing));
    }

    /// The speed is in metres a second.
    pub fn nozzle(&mut self, position: Vec3, direction: Vec3, diameter: f64, speed: f64) {
        let spacing = self.trial.spacing;
        self.scene.world.emitters.push(Emitter {
            position: position * spacing,
            direction,
            opening: Opening::Round { diameter: diameter * spacing },
            speed,
            ..Default::default()
        });
    }

    /// With a density it is a body.
    pub fn solid(
        &mut self,
        Shape { primitive, rotation }: Shape,
        centre: Vec3,
        density: Option<f64>,
    ) {
        let (centre, size) = (centre * self.trial.spacing, primitive.size() * self.trial.spacing);
        let shape = match primitive {
            Primitive::Box(_) => scene::Shape::cuboid_around(centre, size),
            Primitive::Ball(_) => scene::Shape::sphere(centre, size.x / 2.0),
            Primitive::Cylinder { .. } => scene::Shape::cylinder(centre, size.x / 2.0, size.y),
        };
        let shape = shape.rotated(rotation.scaled_axis().map(f64::to_degrees));
        self.scene.world.solids.push(Solid { density, ..Solid::new(shape) });
    }

    /// Starts the scene, with the ledger kept.
    pub fn start(&self) -> Result<Run<'a>> {
        let mut run = self.trial.start(self.scene.clone())?;
        run.keep_ledger();
        Ok(run)
    }
}
