//! All that passes between the window and the solver's thread.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::app::engine::{Advance, Status};
use crate::app::profiler::Phase;
use crate::picture::Picture;
use crate::results::Format;
use crate::scene::{Emitter, Opening, Scene, SceneFile, Vec3};
use crate::sim::{Code, Hand, Ledger, Reading, State, TooSmall};

/// What the window wants of the next frame.
pub struct Request {
    /// The user's scene, as it would be saved.
    pub scene: Arc<Scene>,
    /// A new `Arc` means that the files have changed.
    pub code: Arc<Code>,
    pub restart: Option<Restart>,
    /// The particle count for an automatic spacing. `None` guesses it from the device's size.
    pub particles: Option<usize>,
    /// A time that has been played, to go to in place of advancing.
    pub seek: Option<f64>,
    /// Whether to discard the later history, and go on from here with this scene.
    pub branches: bool,
    /// Whether to record a history. It is only read when the scene starts.
    pub keeps_history: bool,
    pub advance: Advance,
    /// The wall time after which the frame ends early.
    pub budget: Option<Duration>,
    pub hand: Option<Hand>,
    /// The index of the body that is held, and its target position.
    pub held: Option<(usize, Vec3)>,
    pub pour: Option<Pour>,
    /// Whether the plots are shown, and so need measurements.
    pub measure: bool,
    /// A point of the tank to measure at.
    pub inspect: Option<Vec3>,
    /// Whether nothing else has changed, so that the last picture still holds.
    pub only_inspects: bool,
    pub tasks: Vec<Task>,
}

impl Request {
    /// A request for a picture, with nothing moved.
    pub fn still(scene: Arc<Scene>, code: Arc<Code>) -> Self {
        Self {
            scene,
            code,
            restart: None,
            particles: None,
            seek: None,
            branches: false,
            keeps_history: true,
            advance: Advance::None,
            budget: None,
            hand: None,
            held: None,
            pour: None,
            measure: false,
            inspect: None,
            only_inspects: false,
            tasks: Vec::new(),
        }
    }
}

/// The scene without its presentation, which doesn't affect the simulation.
pub fn without_presentation(scene: &Scene) -> Scene {
    scene.shown_like(&Scene::default())
}

/// Whether changing from one scene to the other needs a restart with new particles.
pub fn needs_restart(from: &Scene, to: &Scene) -> bool {
    from.solver.spacing != to.solver.spacing || has_other_liquid(from, to)
}

/// The same, whatever their spacings.
pub fn has_other_liquid(from: &Scene, to: &Scene) -> bool {
    from.world.fluids != to.world.fluids || from.world.tank.periods() != to.world.tank.periods()
}

/// Whether two scenes start with the same particles, given that [`needs_restart`] is false.
pub fn same_initial_fill(one: &Scene, other: &Scene) -> bool {
    let [solids, others] =
        [one, other].map(|scene| scene.world.solids.iter().map(|it| (&it.shape, it.hollow)));
    // An automatic spacing depends on what nozzles, inlets, seas and rain will add.
    let [added, also_added] = [one, other].map(|scene| {
        (
            &scene.world.emitters,
            &scene.world.inlets,
            &scene.world.outlets,
            &scene.world.seas,
            scene.world.rain,
            scene.world.tank.capacity,
        )
    });
    one.world.tank.size == other.world.tank.size
        && solids.eq(others)
        && (one.solver.spacing.is_some() || added == also_added)
}

pub enum Restart {
    Beginning,
    From(Box<State>),
}

impl Restart {
    /// From a checkpoint's state, if there is one.
    pub fn at(state: Option<State>) -> Self {
        state.map_or(Self::Beginning, |state| Self::From(state.into()))
    }
}

/// The Pour tool's jet. It is round, points down, and runs for as long as requests include it.
#[derive(Clone, Debug, PartialEq)]
pub struct Pour {
    pub position: Vec3,
    pub diameter: f64,
    pub speed: f64,
    /// The material's name.
    pub material: String,
    pub dye: Option<[f32; 3]>,
}

impl Pour {
    /// Its material joins the scene's, if need be.
    pub fn nozzle(&self, scene: &mut Scene) -> Emitter {
        Emitter {
            position: self.position,
            direction: -Vec3::y(),
            opening: Opening::Round { diameter: self.diameter },
            speed: self.speed,
            material: scene.world.material_index(&self.material).unwrap_or(0),
            dye: self.dye,
            ..Emitter::default()
        }
    }
}

/// What the liquid does at the point under the pointer, in SI units.
#[derive(Clone, Copy, Debug)]
pub struct Inspection {
    /// Of all the liquid over and under the point.
    pub depth: f64,
    pub speed: f64,
    pub pressure: f64,
}

/// Something for the solver's thread to write.
pub enum Task {
    Checkpoint {
        path: PathBuf,
        file: Box<SceneFile>,
    },
    StartExport(ExportSettings),
    StopExport,
    KeepMaps,
    /// Writes the flood maps that are being kept into a folder.
    Maps(PathBuf),
}

#[derive(Clone)]
pub struct ExportSettings {
    pub folder: PathBuf,
    pub format: Format,
    pub fps: f64,
}

#[derive(Default)]
pub struct Response {
    pub picture: Option<Picture>,
    /// Whether the picture is a new frame, and not the last moment again or a first one.
    pub advanced: bool,
    pub status: Option<Status>,
    pub too_small: Arc<[TooSmall]>,
    /// The interval within which a seek is possible.
    pub seekable: Option<Range<f64>>,
    pub is_replaying: bool,
    /// Whether the state that is shown predates a track edit that affects it. A seek updates it.
    pub is_stale: bool,
    /// The first time at which the run was touched, or edited in a way that a render would have from its start.
    pub departure: Option<f64>,
    /// The time that the flood maps begin at, if they are kept.
    pub maps_since: Option<f64>,
    /// The time from which this request has changed the past.
    pub changed_from: Option<f64>,
    pub samples: Vec<Sample>,
    pub inspection: Option<Inspection>,
    /// Seconds a step, by stage, if this frame was timed.
    pub stage_times: Option<Vec<(String, f64)>>,
    /// When the thread worked on this frame.
    pub spans: Vec<(Phase, Range<Instant>)>,
    pub events: Vec<Event>,
    /// Whether a change waits for a build, so that a later request is needed to apply it.
    pub building: bool,
    pub exporting: bool,
}

impl Response {
    pub fn restarted(&self) -> bool {
        self.events.iter().any(|event| matches!(event, Event::Started))
    }
}

/// One point of each plot.
pub struct Sample {
    pub time: f64,
    /// Kinetic and potential.
    pub energy: Option<[f64; 2]>,
    /// The ledger of the steps since the last sample.
    pub ledger: Option<Ledger>,
    pub compression: f64,
    pub iterations: f64,
    /// By probe's name.
    pub probes: Vec<(String, Reading)>,
}

pub enum Event {
    Started,
    Applied,
    /// A scene or code could not be used. Whatever ran before still runs.
    Refused(anyhow::Error),
    /// The solver blew up, and has gone back to its last good state.
    Unstable(anyhow::Error),
    /// Nothing more can be simulated.
    DeviceLost(anyhow::Error),
    /// A task's outcome, as a message for the user.
    Task(Result<String>),
}
