//! Finds the features of a scene that are too small for FLIP to resolve at a given spacing.

use std::fmt;

use super::gaps::narrowest_gaps;
use super::scheme::Scheme;
use super::solids::Unresolved;
use super::sources::critical_flow;
use crate::scene::{Geometry, List, Region, Scene, Shape, Vec3};

/// A kind of thing that can be too small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feature {
    Gap,
    Jet,
    Layer,
    Stream,
    Wave,
    Obstacle,
    Plate,
}

impl Feature {
    /// How many spacings it needs. docs/flip.md has the evidence.
    fn least_spacings(self) -> f64 {
        match self {
            Self::Gap => 4.0,
            Self::Jet | Self::Obstacle => 2.0,
            Self::Layer | Self::Wave | Self::Plate => 1.0,
            Self::Stream => 0.5,
        }
    }

    /// The words before and after its size, and what goes wrong.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Gap => ["leaves a gap", "wide", "it may pass too little, or nothing"],
            Self::Jet => ["is", "across", "its jet is a string of drops"],
            Self::Layer => ["is", "thick", "it starts uneven"],
            Self::Stream => ["runs", "deep", "its water is scattered drops"],
            Self::Wave => ["are", "high", "they lose their shape"],
            Self::Obstacle => ["is", "across", "the force on it is not to be trusted"],
            Self::Plate => ["is", "thick", "it may float when it should sink"],
        }
    }
}

/// A gap, jet, layer or body that is too small for the spacing. It displays as a sentence that names
/// the spacing that would do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TooSmall {
    pub(crate) feature: Feature,
    /// `None` for the waves.
    pub(crate) object: Option<(List, usize)>,
    /// Where it is.
    pub place: Vec3,
    /// Its width, depth or thickness.
    pub size: f64,
}

impl TooSmall {
    /// The largest spacing that resolves it.
    pub fn spacing_needed(&self) -> f64 {
        self.size / self.feature.least_spacings()
    }

    /// The sentence, with another name for the object.
    pub(crate) fn with_name(&self, name: &str) -> String {
        let ([verb, dimension, harm], [x, y, z]) = (self.feature.words(), self.place.into());
        let [size, needed] = [self.size, self.spacing_needed()].map(|it| two_digits(it) as f32);
        format!(
            "{name} {verb} {size} m {dimension} near [{x:.2}, {y:.2}, {z:.2}]. That is too small \
             for the spacing, so {harm}. A spacing of {needed} m would do"
        )
    }
}

/// Rounds down to two significant digits, unless the length is within a thousandth of the next
/// value up.
fn two_digits(length: f64) -> f64 {
    let unit = 10f64.powf(length.log10().floor() - 1.0);
    (1.001 * length / unit).floor() * unit
}

impl fmt::Display for TooSmall {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name =
            self.object.map_or("waves".into(), |(list, index)| format!("{}.{index}", list.key()));
        formatter.write_str(&self.with_name(&format!("`{name}`")))
    }
}

/// Checks the scene as it stands at time 0. The limits are those of a grid, so a method without one
/// has none.
pub fn too_small(scene: &Scene, scheme: Scheme, spacing: f64) -> Vec<TooSmall> {
    if scheme.cell.is_none() {
        return Vec::new();
    }
    let (tank, mut found) = (scene.world.tank.size, Vec::new());
    let mut check = |feature: Feature, object, (place, size): (Vec3, f64)| {
        // A size within 1 % of the limit is taken to meet it.
        if size > 0.0 && size < 0.99 * feature.least_spacings() * spacing {
            found.push(TooSmall { feature, object, place, size });
        }
    };
    for (index, gap) in
        narrowest_gaps(scene, scheme, spacing, Feature::Gap.least_spacings() * spacing)
    {
        check(Feature::Gap, Some((List::Solid, index)), gap);
    }
    for (index, solid) in scene.world.solids.iter().enumerate() {
        let (object, place) = (Some((List::Solid, index)), middle(&solid.shape, tank));
        let [thickness, width, _] = sorted_sides(&solid.shape.geometry);
        if Unresolved::of(scheme, solid, spacing).is_some() {
            continue;
        }
        if !solid.is_body() || solid.joint().is_some() {
            check(Feature::Obstacle, object, (place, width));
        } else {
            check(Feature::Plate, object, (place, thickness));
        }
    }
    for (index, emitter) in scene.world.emitters.iter().enumerate() {
        let width = emitter.sides().into_iter().fold(f64::INFINITY, f64::min);
        check(Feature::Jet, Some((List::Emitter, index)), (emitter.position, width));
    }
    for (index, fluid) in scene.world.fluids.iter().enumerate() {
        if let Region::Shape(shape) = &fluid.region {
            let layer = (middle(shape, tank), sorted_sides(&shape.geometry)[0]);
            check(Feature::Layer, Some((List::Fluid, index)), layer);
        }
    }
    for (index, inlet) in scene.world.inlets.iter().enumerate() {
        check(Feature::Stream, Some((List::Inlet, index)), critical_flow(scene, inlet, spacing));
    }
    if let Some(waves) = &scene.world.waves {
        check(Feature::Wave, None, (Vec3::new(0.0, tank.y, tank.z) / 2.0, waves.height));
    }
    found
}

fn sorted_sides(geometry: &Geometry) -> [f64; 3] {
    let (low, high) = geometry.bounds();
    let mut sides: [f64; 3] = (high - low).into();
    sides.sort_by(f64::total_cmp);
    sides
}

/// The corners of a box around the part that is in the tank.
fn bounds_within(shape: &Shape, tank: Vec3) -> [Vec3; 2] {
    <[Vec3; 2]>::from(shape.bounds()).map(|corner| corner.sup(&Vec3::zeros()).inf(&tank))
}

fn middle(shape: &Shape, tank: Vec3) -> Vec3 {
    bounds_within(shape, tank).iter().sum::<Vec3>() / 2.0
}
