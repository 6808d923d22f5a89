//! A scene: a world, the solver's settings, and how it is presented.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Lamp, List, Look, Mark, Owner, Shot, Table, Track, Vec3, World};

/// All that describes a simulation before it runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// What is simulated and measured.
    pub world: World,
    /// How it is simulated.
    pub solver: Solver,
    pub(crate) presentation: Presentation,
    /// Values of any of the three parts that follow time.
    pub(crate) tracks: Vec<Track>,
}

/// A numerical method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Method {
    /// Fluid-implicit particles on a grid. It is the fastest, and has every feature.
    Flip,
    /// Divergence-free smoothed particle hydrodynamics.
    Dfsph,
    /// Weakly compressible smoothed particle hydrodynamics.
    Wcsph,
}

/// The solver's settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Solver {
    /// The side of the cube of liquid that one particle stands for. With `None` it is chosen for
    /// the device.
    pub spacing: Option<f64>,
    /// FLIP, unless another is chosen.
    pub method: Method,
    /// The mean compression that a step of FLIP or DFSPH may leave: 0.001 is 0.1 %.
    pub tolerance: f64,
    /// A fixed step, in seconds. With `None` the step adapts to the flow.
    pub time_step: Option<f64>,
    /// How strongly particle noise is damped, from 0 to 1. Unlike viscosity, this is numerical.
    pub smoothing: f64,
    /// The strength of vorticity confinement, from 0 to 1.
    pub vorticity: f64,
    /// WCSPH's bulk modulus, in Pa.
    pub stiffness: f64,
    /// WCSPH's δ, from 0 to 0.5.
    pub density_diffusion: f64,
}

/// How a scene is named and shown. None of it changes a result.
#[derive(Clone, Debug, PartialEq)]
pub struct Presentation {
    pub description: String,
    /// The names of the entries that hold none themselves, as solids and probes do.
    pub names: BTreeMap<(List, usize), String>,
    /// The entries that are hidden or locked. A solid keeps its own `hidden`.
    pub marks: BTreeSet<(List, usize, Mark)>,
    /// Simulated seconds to a second on screen.
    pub time_scale: f64,
    /// With `None`, a camera frames what the tank holds.
    pub camera: Option<Camera>,
    pub look: Look,
    pub lamps: Vec<Lamp>,
    pub shot: Shot,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub position: Vec3,
    pub target: Vec3,
    /// Vertical, in degrees.
    pub fov: f64,
}

impl Method {
    /// Whether it is a kind of smoothed particle hydrodynamics.
    pub fn is_sph(self) -> bool {
        self != Self::Flip
    }

    /// Its name in a scene file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Flip => "flip",
            Self::Dfsph => "dfsph",
            Self::Wcsph => "wcsph",
        }
    }
}

impl Scene {
    /// The most that the `level` of a sea or an outlet ever is.
    pub(crate) fn highest_level(&self, list: List, index: usize, written: f64) -> f64 {
        let is_own = |track: &&Track| {
            track.target.owner == Owner::Entry(list, index) && track.target.key == "level"
        };
        let points = self.tracks.iter().filter(is_own).flat_map(|track| track.points.iter());
        points.map(|(_, value)| value.x).reduce(f64::max).unwrap_or(written)
    }

    pub(crate) fn has_dye(&self) -> bool {
        let World { fluids, emitters, inlets, seas, .. } = &self.world;
        fluids.iter().any(|fluid| fluid.dye.is_some())
            || emitters.iter().any(|emitter| emitter.dye.is_some())
            || inlets.iter().any(|inlet| inlet.dye.is_some())
            || seas.iter().any(|sea| sea.dye.is_some())
            || self.tracks.iter().any(|track| track.target.key == "dye")
    }

    /// Whether any of its picture may be transparent.
    pub(crate) fn has_alpha(&self) -> bool {
        self.presentation.look.transparent || self.world.solids.iter().any(|it| it.finish.holdout)
    }

    pub(crate) fn is_tracked(&self, owner: &Owner) -> bool {
        self.tracks.iter().any(|track| track.target.owner == *owner)
    }

    /// Whether a solid is always where the scene puts it.
    pub(crate) fn stays_put(&self, index: usize) -> bool {
        let solid = &self.world.solids[index];
        let is_tracked = [List::Solid, List::Shape]
            .iter()
            .any(|list| self.is_tracked(&Owner::Entry(*list, index)));
        !solid.is_body()
            && !is_tracked
            && solid.playing().is_none()
            && solid.spin == Vec3::zeros()
            && solid.oscillate.amplitude == Vec3::zeros()
    }

    /// The tables that its tracks follow, with repeats.
    pub(crate) fn tables(&self) -> impl Iterator<Item = &Arc<Table>> {
        self.tracks.iter().filter_map(|track| Some(&track.source.as_ref()?.table))
    }

    /// A copy with the presentation of another scene, and with the tracks on that.
    pub(crate) fn shown_like(&self, other: &Self) -> Self {
        fn moving(scene: &Scene) -> impl Iterator<Item = &Track> {
            scene.tracks.iter().filter(|track| !track.is_for_show())
        }
        let tracks = match moving(self).eq(moving(other)) {
            true => other.tracks.clone(),
            false => moving(self)
                .chain(other.tracks.iter().filter(|it| it.is_for_show()))
                .cloned()
                .collect(),
        };
        let (world, solver) = (self.world.clone(), self.solver.clone());
        Self { world, solver, presentation: other.presentation.clone(), tracks }
    }
}
