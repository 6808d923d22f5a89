//! The history of a run, for rewinding and replaying it.
//!
//! A run is deterministic, so it is enough to save a state now and then, and the user's inputs in
//! between. A seek restores the state before its time, and steps on from there. A change to a track
//! also applies to the past, so the states after it become stale and are simulated again.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::track_edit::TrackEdit;
use crate::app::engine::{Advance, Engine};
use crate::compute::{Device, DeviceKind};
use crate::scene::{Scene, Vec3};
use crate::sim::{Code, Hand, Mark, Simulation};

/// The states may take this share of the device's memory.
pub const MEMORY_SHARE: f64 = 0.1;
/// A CPU device shares its memory with every other program, so it has a lower limit.
const MAX_HOST_BYTES: u64 = 1 << 30;
/// A state is saved after this much stepping, which bounds how long a seek takes.
const WORK_BETWEEN_STATES: Duration = Duration::from_millis(200);

/// A step reads its tracks up to this many seconds ahead.
const LOOK_AHEAD: f64 = 1.0 / 30.0;

/// Everything besides the state that determines the next step.
#[derive(Clone, PartialEq)]
struct Input {
    scene: Arc<Scene>,
    hand: Option<Hand>,
    held: Option<(usize, Vec3)>,
}

struct Segment {
    mark: Mark,
    bytes: u64,
    /// Whether its state was computed before a track edit that affects it.
    is_stale: bool,
    /// The inputs, each with the time from which it applies. The first has the time of `mark`.
    inputs: Vec<(f64, Input)>,
}

impl Segment {
    fn start(&self) -> f64 {
        self.inputs[0].0
    }

    /// Replaces the stale state with the simulation's. Its time may be later, because a track edit
    /// can change where steps end.
    fn refresh(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.inputs.iter_mut().for_each(|(from, _)| *from = from.max(simulation.step_end()));
        self.is_stale = false;
        save_state(&mut self.mark, simulation)
    }
}

fn save_state(mark: &mut Mark, simulation: &mut Simulation) -> Result<()> {
    simulation.swap_mark(mark);
    let outcome = simulation.mark();
    simulation.swap_mark(mark);
    Ok(outcome?)
}

pub struct History {
    segments: VecDeque<Segment>,
    budget: u64,
    code: Arc<Code>,
    /// The input that the simulation has now.
    input: Input,
    /// During a replay, the indices of the segment and of its next input.
    cursor: Option<(usize, usize)>,
    /// The end of the last step that was played.
    end: f64,
    /// The engine's total stepping time when the last state was saved.
    worked: Duration,
    /// Whether the simulation's current state was computed before a track edit that affects it.
    is_stale: bool,
    departure: Option<f64>,
}

impl History {
    /// The bytes that the states may take on a device.
    pub fn budget_on(device: &Device) -> u64 {
        let share = (MEMORY_SHARE * device.memory() as f64) as u64;
        if device.kind() == DeviceKind::Cpu { share.min(MAX_HOST_BYTES) } else { share }
    }

    /// `budget` is in bytes. It keeps nothing unless two states fit.
    pub fn new(scene: Arc<Scene>, code: Arc<Code>, budget: u64) -> Self {
        let input = Input { scene, hand: None, held: None };
        Self {
            segments: VecDeque::new(),
            budget,
            code,
            input,
            cursor: None,
            end: 0.0,
            worked: Duration::ZERO,
            is_stale: false,
            departure: None,
        }
    }

    /// The first time at which the water was touched or the scene edited, but for its tracks and probes.
    pub fn departure(&self) -> Option<f64> {
        self.departure
    }

    fn depart(&mut self, time: f64) {
        self.departure = Some(self.departure.map_or(time, |earlier| earlier.min(time)));
    }

    /// The interval within which a seek is possible.
    pub fn seekable(&self) -> Option<Range<f64>> {
        Some(self.segments.front()?.start()..self.end)
    }

    pub fn is_replaying(&self) -> bool {
        self.cursor.is_some()
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.input.scene
    }

    /// Records a change that has been applied. During a replay, this discards the later history.
    pub fn changed(
        &mut self,
        engine: &mut Engine,
        scene: Arc<Scene>,
        code: Arc<Code>,
    ) -> Result<()> {
        // Saved states refer to materials by index, and can only be replayed with the same code.
        let (old, new) = (&self.input.scene.world.materials, &scene.world.materials);
        let keeps_places =
            old.len() <= new.len() && old.iter().zip(new).all(|(a, b)| a.name == b.name);
        let has_jumped = self.is_replaying() || !keeps_places || !Arc::ptr_eq(&code, &self.code);
        if !keeps_places || !Arc::ptr_eq(&code, &self.code) {
            self.segments.clear();
        }
        let mut with_same_probes = Scene::clone(&scene);
        with_same_probes.world.probes.clone_from(&self.input.scene.world.probes);
        if with_same_probes != *self.input.scene && engine.simulation.step_end() > 0.0 {
            self.depart(engine.simulation.step_end());
        }
        (self.input.scene, self.code) = (scene, code);
        if has_jumped {
            return self.branch(engine);
        }
        self.record_input(&engine.simulation);
        Ok(())
    }

    /// Whether a seek to the present time would lead to another state.
    pub fn is_stale(&self) -> bool {
        self.is_stale && !self.segments.is_empty()
    }

    /// Applies a track edit to the simulation and to the whole history. Returns the earliest time
    /// that it affects.
    pub fn edit_tracks(&mut self, simulation: &mut Simulation, edit: &TrackEdit) -> Result<f64> {
        let scene = edit.applied_to(&self.input.scene).into();
        self.apply_input(simulation, Input { scene, ..self.input.clone() })?;

        // The oldest state can't be computed again. So it keeps its scene, and the edit follows as
        // a second input at the same time.
        if let Some(Segment { inputs, .. }) = self.segments.front_mut()
            && inputs.get(1).is_none_or(|second| second.0 > inputs[0].0)
        {
            inputs.insert(1, inputs[0].clone());
        }
        let (mut changed_from, mut last) = (f64::INFINITY, None::<(Arc<Scene>, Arc<Scene>, f64)>);
        for (from, input) in self.segments.iter_mut().flat_map(|it| &mut it.inputs).skip(1) {
            // Most inputs share the scene of the one before, so the edited scene is reused.
            let known = last.take().filter(|(old, ..)| Arc::ptr_eq(old, &input.scene));
            let old = input.scene.clone();
            let (_, new, until) = last.insert(known.unwrap_or_else(|| {
                (old.clone(), edit.applied_to(&old).into(), edit.unchanged_until(&old))
            }));
            (input.scene, changed_from) = (new.clone(), changed_from.min(from.max(*until)));
        }
        let is_after = |time: f64| time > changed_from - LOOK_AHEAD;
        self.segments.iter_mut().skip(1).for_each(|it| it.is_stale |= is_after(it.start()));
        self.is_stale |= is_after(simulation.step_end());
        Ok(changed_from)
    }

    /// Passes the hand and the held body to the simulation, and records them. A replay ignores
    /// them.
    pub fn set_pointer(
        &mut self,
        simulation: &mut Simulation,
        hand: Option<Hand>,
        held: Option<(usize, Vec3)>,
    ) {
        if !self.is_replaying() && (hand, held) != (self.input.hand, self.input.held) {
            (self.input.hand, self.input.held) = (hand, held);
            simulation.set_hand(hand);
            simulation.hold(held);
            self.depart(simulation.step_end());
            self.record_input(simulation);
        }
    }

    fn record_input(&mut self, simulation: &Simulation) {
        if let Some(segment) = self.segments.back_mut() {
            segment.inputs.push((simulation.step_end(), self.input.clone()));
        }
    }

    /// Discards the history after the current time, and ends the replay.
    pub fn branch(&mut self, engine: &mut Engine) -> Result<()> {
        let time = engine.simulation.step_end();
        self.segments.retain(|segment| segment.start() < time);
        if let Some(last) = self.segments.back_mut() {
            last.inputs.retain(|(from, _)| *from < time);
        }
        (self.cursor, self.end) = (None, time);
        self.start_segment(engine)
    }

    /// Call it after each frame.
    pub fn played(&mut self, engine: &mut Engine) -> Result<()> {
        if self.is_replaying() {
            return Ok(());
        }
        let has_moved = engine.simulation.step_end()
            > std::mem::replace(&mut self.end, engine.simulation.step_end());
        if has_moved && engine.status().stepping > self.worked + WORK_BETWEEN_STATES {
            self.start_segment(engine)?;
        }
        Ok(())
    }

    fn start_segment(&mut self, engine: &mut Engine) -> Result<()> {
        self.worked = engine.status().stepping;
        let (simulation, mut mark) = (&mut engine.simulation, Mark::default());
        let bytes = simulation.mark_bytes();
        if 2 * bytes > self.budget {
            self.segments.clear();
            return Ok(());
        }
        while bytes + self.segments.iter().map(|segment| segment.bytes).sum::<u64>() > self.budget {
            self.segments.pop_front();
        }
        save_state(&mut mark, simulation)?;
        // The oldest state is the reference for all the others, so it is never stale.
        self.is_stale &= !self.segments.is_empty();
        self.segments.push_back(Segment {
            mark,
            bytes,
            is_stale: self.is_stale,
            inputs: vec![(simulation.step_end(), self.input.clone())],
        });
        Ok(())
    }

    /// Restores the last state before `time`, unless stepping on is shorter. Returns the advance
    /// that remains.
    pub fn seek(&mut self, engine: &mut Engine, time: f64) -> Result<Advance> {
        let Some(seekable) = self.seekable() else { return Ok(Advance::None) };
        let (time, now) = (time.clamp(seekable.start, seekable.end), engine.status().time);
        let is_usable = |segment: &Segment| !segment.is_stale && segment.start() <= time;
        let index = self.segments.iter().rposition(is_usable).unwrap_or(0);
        if self.is_stale || !(self.segments[index].start()..=time).contains(&now) {
            self.apply_input(&mut engine.simulation, self.segments[index].inputs[0].1.clone())?;
            let mark = &mut self.segments[index].mark;
            engine.simulation.swap_mark(mark);
            let outcome = engine.rewind();
            engine.simulation.swap_mark(mark);
            outcome?;
            // Renew the state for error recovery, or an instability would rewind to a later time.
            engine.simulation.mark()?;
            (self.cursor, self.is_stale, self.segments[index].is_stale) =
                (Some((index, 0)), false, false);
            self.replay(&mut engine.simulation)?;
        }
        Ok(Advance::To(time))
    }

    /// Call this after each step. During a replay, it applies the inputs recorded for this time.
    pub fn replay(&mut self, simulation: &mut Simulation) -> Result<()> {
        while let Some((index, place)) = self.cursor {
            match self.segments[index].inputs.get(place).cloned() {
                Some((from, _)) if from > simulation.step_end() => break,
                Some((_, input)) => {
                    self.cursor = Some((index, place + 1));
                    self.apply_input(simulation, input)?;
                    if place == 0 && self.segments[index].is_stale && !self.is_stale {
                        self.segments[index].refresh(simulation)?;
                    }
                }
                None if index + 1 < self.segments.len() => self.cursor = Some((index + 1, 0)),
                None if simulation.step_end() < self.end => break,
                None => self.cursor = None,
            }
        }
        Ok(())
    }

    fn apply_input(&mut self, simulation: &mut Simulation, mut input: Input) -> Result<()> {
        // Later states hold particles of the materials that were added since.
        let added = &self.input.scene.world.materials[input.scene.world.materials.len()..];
        if !added.is_empty() {
            Arc::make_mut(&mut input.scene).world.materials.extend_from_slice(added);
        }
        if input.scene != self.input.scene {
            simulation.apply(simulation.prepare(&input.scene, &self.code))?;
        }
        simulation.set_hand(input.hand);
        simulation.hold(input.held);
        self.input = input;
        Ok(())
    }
}
