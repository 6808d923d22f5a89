//! What has been played, kept so that it can be played again.
//!
//! A run repeats to the bit, so it is enough to keep a state now and then, and all that the user did
//! in between. Any moment is reached by going back to the state before it, and stepping on.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::app::engine::{Advance, Engine};
use crate::compute::{Device, DeviceKind};
use crate::scene::{Scene, Vec3};
use crate::sim::{Code, Hand, Mark, Simulation};

/// The states may take this share of the device's memory.
pub const MEMORY_SHARE: f64 = 0.1;
/// A CPU's memory is everyone's.
const MOST_HOST_BYTES: u64 = 1 << 30;
/// A state is kept after this much work, which is then the longest that a seek takes.
const WORK_BETWEEN_STATES: Duration = Duration::from_millis(200);

/// All that decides the next step, beside the state.
#[derive(Clone, PartialEq)]
struct Input {
    scene: Arc<Scene>,
    hand: Option<Hand>,
    held: Option<(usize, Vec3)>,
}

struct Segment {
    mark: Mark,
    bytes: u64,
    /// Each from its time on. The first is of the mark's own time.
    inputs: Vec<(f64, Input)>,
}

impl Segment {
    fn start(&self) -> f64 {
        self.inputs[0].0
    }
}

pub struct History {
    segments: VecDeque<Segment>,
    budget: u64,
    code: Arc<Code>,
    /// What the simulation has now.
    input: Input,
    /// In the past, the segment and the place of the next input to replay.
    cursor: Option<(usize, usize)>,
    /// The end of the last step that was played.
    end: f64,
    /// The engine's time spent on steps, at the last state.
    worked: Duration,
}

impl History {
    /// The bytes that the states may take on a device.
    pub fn budget_on(device: &Device) -> u64 {
        let share = (MEMORY_SHARE * device.memory() as f64) as u64;
        if device.kind() == DeviceKind::Cpu { share.min(MOST_HOST_BYTES) } else { share }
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
        }
    }

    /// The times that can be gone back to.
    pub fn kept(&self) -> Option<Range<f64>> {
        Some(self.segments.front()?.start()..self.end)
    }

    pub fn is_replaying(&self) -> bool {
        self.cursor.is_some()
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.input.scene
    }

    /// Follows a change that has been applied. In the past, what lay ahead is forgotten.
    pub fn changed(
        &mut self,
        engine: &mut Engine,
        scene: Arc<Scene>,
        code: Arc<Code>,
    ) -> Result<()> {
        // A state holds materials by their places, and other code would not repeat it.
        let (old, new) = (&self.input.scene.materials, &scene.materials);
        let keeps_places =
            old.len() <= new.len() && old.iter().zip(new).all(|(a, b)| a.name == b.name);
        let has_jumped = self.is_replaying() || !keeps_places || !Arc::ptr_eq(&code, &self.code);
        if !keeps_places || !Arc::ptr_eq(&code, &self.code) {
            self.segments.clear();
        }
        (self.input.scene, self.code) = (scene, code);
        if has_jumped {
            return self.branch(engine);
        }
        self.note(&engine.simulation);
        Ok(())
    }

    /// Gives the simulation the pointer, unless it has an earlier one replayed.
    pub fn touch(
        &mut self,
        simulation: &mut Simulation,
        hand: Option<Hand>,
        held: Option<(usize, Vec3)>,
    ) {
        if !self.is_replaying() && (hand, held) != (self.input.hand, self.input.held) {
            (self.input.hand, self.input.held) = (hand, held);
            simulation.set_hand(hand);
            simulation.hold(held);
            self.note(simulation);
        }
    }

    fn note(&mut self, simulation: &Simulation) {
        if let Some(segment) = self.segments.back_mut() {
            segment.inputs.push((simulation.time(), self.input.clone()));
        }
    }

    /// Forgets all that lies ahead, and makes this the present.
    pub fn branch(&mut self, engine: &mut Engine) -> Result<()> {
        let time = engine.simulation.time();
        self.segments.retain(|segment| segment.start() < time);
        if let Some(last) = self.segments.back_mut() {
            last.inputs.retain(|(from, _)| *from < time);
        }
        (self.cursor, self.end) = (None, time);
        self.keep_state(engine)
    }

    /// Call it after each frame.
    pub fn played(&mut self, engine: &mut Engine) -> Result<()> {
        if self.is_replaying() {
            return Ok(());
        }
        let has_moved =
            engine.simulation.time() > std::mem::replace(&mut self.end, engine.simulation.time());
        if has_moved && engine.status().stepping > self.worked + WORK_BETWEEN_STATES {
            self.keep_state(engine)?;
        }
        Ok(())
    }

    fn keep_state(&mut self, engine: &mut Engine) -> Result<()> {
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
        simulation.swap_mark(&mut mark);
        simulation.mark()?;
        simulation.swap_mark(&mut mark);
        self.segments.push_back(Segment {
            mark,
            bytes,
            inputs: vec![(simulation.time(), self.input.clone())],
        });
        Ok(())
    }

    /// Goes to a state no later than `time`, unless stepping on is the shorter way. Returns what is
    /// left to replay.
    pub fn seek(&mut self, engine: &mut Engine, time: f64) -> Result<Advance> {
        let Some(kept) = self.kept() else { return Ok(Advance::None) };
        let (time, now) = (time.clamp(kept.start, kept.end), engine.status().time);
        let index = self.segments.partition_point(|segment| segment.start() <= time) - 1;
        if !(self.segments[index].start()..=time).contains(&now) {
            self.take_up(&mut engine.simulation, self.segments[index].inputs[0].1.clone())?;
            let mark = &mut self.segments[index].mark;
            engine.simulation.swap_mark(mark);
            let outcome = engine.rewind();
            engine.simulation.swap_mark(mark);
            outcome?;
            // A blow-up must not go back to the future.
            engine.simulation.mark()?;
            self.cursor = Some((index, 0));
            self.replay(&mut engine.simulation)?;
        }
        Ok(Advance::To(time))
    }

    /// Call it after each step. In the past, it does again what the user did at this time.
    pub fn replay(&mut self, simulation: &mut Simulation) -> Result<()> {
        while let Some((index, place)) = self.cursor {
            match self.segments[index].inputs.get(place).cloned() {
                Some((from, _)) if from > simulation.time() => break,
                Some((_, input)) => {
                    self.cursor = Some((index, place + 1));
                    self.take_up(simulation, input)?;
                }
                None if index + 1 < self.segments.len() => self.cursor = Some((index + 1, 0)),
                None if simulation.time() < self.end => break,
                None => self.cursor = None,
            }
        }
        Ok(())
    }

    fn take_up(&mut self, simulation: &mut Simulation, mut input: Input) -> Result<()> {
        // Later states hold particles of the materials that were added since.
        let added = &self.input.scene.materials[input.scene.materials.len()..];
        if !added.is_empty() {
            Arc::make_mut(&mut input.scene).materials.extend_from_slice(added);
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
