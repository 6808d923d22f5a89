//! Making a scene at random. Its lengths are in spacings, until it is written out.

use anyhow::Result;
use nalgebra::UnitQuaternion;

use crate::scene::Vec3;
use crate::validation::case::G;
use crate::validation::trial::{Run, Trial};

pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.f64()
    }

    /// Each doubling is as likely as the next.
    pub fn scale(&mut self, low: f64, high: f64) -> f64 {
        self.between(low.ln(), high.ln()).exp()
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.u32(..choices.len() as u32) as usize]
    }

    /// A box, a ball or a cylinder, turned any way. A ball of this width holds it, and it can be as thin
    /// as 0.3 spacings.
    pub fn shape(&mut self, width: f64) -> Shape {
        let rotation =
            UnitQuaternion::from_scaled_axis(Vec3::from_fn(|_, _| self.between(-1.8, 1.8)));
        let longest = width / 3f64.sqrt();
        let [thin, middle] = [(); 2].map(|()| self.scale(longest.min(0.3), longest));
        let form = match self.one_of(&[0, 1, 2]) {
            0 => Form::Box(Vec3::new(longest, middle.max(thin), middle.min(thin))),
            1 => Form::Ball(width),
            _ => Form::Cylinder { diameter: longest, height: thin },
        };
        Shape { form, rotation }
    }
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub form: Form,
    pub rotation: UnitQuaternion<f64>,
}

#[derive(Clone, Copy)]
pub enum Form {
    Box(Vec3),
    Ball(f64),
    Cylinder { diameter: f64, height: f64 },
}

impl Shape {
    /// A box that is turned by so many degrees about an axis.
    pub fn slab(size: [f64; 3], axis: Vec3, degrees: f64) -> Self {
        let rotation = UnitQuaternion::from_scaled_axis(axis * degrees.to_radians());
        Self { form: Form::Box(size.into()), rotation }
    }
}

pub struct Draft<'a> {
    trial: &'a Trial<'a>,
    text: String,
}

impl<'a> Draft<'a> {
    /// `open` is the tank's key of that name, as TOML.
    pub fn new(trial: &'a Trial<'a>, tank: Vec3, open: &str) -> Self {
        let mut draft = Self { trial, text: String::new() };
        draft.text = format!("[tank]\nsize = {}\nopen = {open}\n", draft.metres(tank));
        draft
    }

    /// In seconds: √(length / g), for so many spacings.
    pub fn time_scale(&self, length: f64) -> f64 {
        (length * self.trial.spacing / G).sqrt()
    }

    pub fn water(&mut self, min: Vec3, max: Vec3) {
        self.text += &format!(
            "[[fluid]]\nbox = {{ min = {}, max = {} }}\n",
            self.metres(min),
            self.metres(max)
        );
    }

    /// All that connects to a point, up to a level.
    pub fn flood(&mut self, from: Vec3, level: f64) {
        let level = level * self.trial.spacing;
        self.text +=
            &format!("[[fluid]]\nfill = {{ from = {}, level = {level} }}\n", self.metres(from));
    }

    /// The speed is in metres a second.
    pub fn nozzle(&mut self, position: Vec3, direction: Vec3, diameter: f64, speed: f64) {
        self.text += &format!(
            "[[emitter]]\nposition = {}\ndirection = {:?}\ndiameter = {}\nspeed = {speed}\n",
            self.metres(position),
            direction.as_slice(),
            diameter * self.trial.spacing
        );
    }

    /// With a density it is a body.
    pub fn solid(&mut self, Shape { form, rotation }: Shape, centre: Vec3, density: Option<f64>) {
        let (spacing, centre) = (self.trial.spacing, self.metres(centre));
        let turned =
            format!("rotation = {:?}", rotation.scaled_axis().map(f64::to_degrees).as_slice());
        let shape = match form {
            Form::Box(size) => {
                format!("box = {{ center = {centre}, size = {}, {turned} }}", self.metres(size))
            }
            Form::Ball(width) => {
                format!("sphere = {{ center = {centre}, radius = {} }}", spacing * width / 2.0)
            }
            Form::Cylinder { diameter, height } => format!(
                "cylinder = {{ center = {centre}, radius = {}, height = {}, {turned} }}",
                spacing * diameter / 2.0,
                spacing * height
            ),
        };
        let density = density.map(|density| format!("density = {density}\n")).unwrap_or_default();
        self.text += &format!("[[solid]]\n{shape}\n{density}");
    }

    /// It keeps the ledger.
    pub fn start(&self) -> Result<Run<'a>> {
        tracing::debug!("the scene is:\nspacing = {}\n{}", self.trial.spacing, self.text);
        let mut run = self.trial.start(&self.text)?;
        run.keep_ledger();
        Ok(run)
    }

    fn metres(&self, spacings: Vec3) -> String {
        format!("{:?}", (spacings * self.trial.spacing).as_slice())
    }
}
