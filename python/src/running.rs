//! A simulation, with its probes' readings and what draws it. It stays on one thread, as OpenGL must.

use std::cell::OnceCell;
use std::ops::ControlFlow;

use anyhow::Result;
use millrace::compute::Queue;
use millrace::egl::Headless;
use millrace::interop::{Interop, Options};
use millrace::picture::Offscreen;
use millrace::sim::Simulation;

use crate::probe_log::{ProbeLog, Stretch};

/// The time between the pictures that foam builds up over, as in `millrace render`.
const FRAME: f64 = 1.0 / 60.0;

/// It is opened for the first picture, so that simulating needs no OpenGL.
pub type Graphics = OnceCell<(Interop, Headless)>;

/// Is told the share of the work that is done, from 0 to 1. Its error ends the work.
pub type Progress<'a> = &'a dyn Fn(f64) -> Result<()>;

pub struct Running<'a> {
    offscreen: Option<Offscreen<'a>>,
    graphics: &'a Graphics,
    pub simulation: Simulation,
    pub record: Record,
}

/// What is noted after each step.
#[derive(Default)]
pub struct Record {
    pub probes: ProbeLog,
    has_warned_of_waiting: bool,
}

impl Record {
    fn note(&mut self, simulation: &Simulation) -> Result<()> {
        self.probes.add(Stretch::of(simulation.probes()?));
        if !self.has_warned_of_waiting && simulation.stats().emitters_waiting {
            let time = simulation.time();
            tracing::warn!(
                "at {time:.2} s the emitters wait for room; tank.capacity sets how much"
            );
            self.has_warned_of_waiting = true;
        }
        Ok(())
    }
}

impl<'a> Running<'a> {
    pub fn new(simulation: Simulation, graphics: &'a Graphics) -> Result<Self> {
        simulation.too_small().iter().for_each(|feature| tracing::warn!("{feature}"));
        let mut record = Record::default();
        // The row for a checkpoint's time belongs to the run that saved it.
        if simulation.time() == 0.0 {
            record.note(&simulation)?;
        }
        Ok(Self { offscreen: None, graphics, simulation, record })
    }

    pub fn step(&mut self, count: u64, progress: Progress) -> Result<()> {
        for done in 0..count {
            progress(done as f64 / count as f64)?;
            self.simulation.step()?;
            self.record.note(&self.simulation)?;
        }
        Ok(self.simulation.finish()?)
    }

    pub fn advance(&mut self, seconds: f64, progress: Progress) -> Result<()> {
        let (began, mut outcome) = (self.simulation.time(), Ok(()));
        self.simulation.advance_with(seconds, |simulation| {
            let done = (simulation.time() - began) / seconds;
            outcome = self.record.note(simulation).and_then(|()| progress(done.min(1.0)));
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        outcome
    }

    pub fn advance_with_foam(&mut self, seconds: f64, progress: Progress) -> Result<()> {
        if !(FRAME..f64::INFINITY).contains(&seconds) {
            self.with_offscreen(|offscreen, simulation| offscreen.skip(simulation))?;
            return self.advance(seconds, progress);
        }
        let mut left = seconds;
        while left >= 1e-6 * FRAME {
            self.with_offscreen(|offscreen, simulation| offscreen.skip(simulation))?;
            self.advance(FRAME.min(left), &|_| progress(1.0 - left / seconds))?;
            left -= FRAME;
        }
        Ok(())
    }

    pub fn with_offscreen<T>(
        &mut self,
        work: impl FnOnce(&mut Offscreen, &mut Simulation) -> millrace::picture::Result<T>,
    ) -> Result<T> {
        let offscreen = self.offscreen.take().map_or_else(|| self.open_offscreen(), Ok)?;
        Ok(work(self.offscreen.insert(offscreen), &mut self.simulation)?)
    }

    fn open_offscreen(&self) -> Result<Offscreen<'a>> {
        let (interop, headless) = match self.graphics.get() {
            Some(opened) => opened,
            None => {
                let (headless, queue) = (Headless::new()?, Queue::new(self.simulation.context())?);
                let interop = Interop::join(&queue, &Options::default())?;
                self.graphics.get_or_init(|| (interop, headless))
            }
        };
        Ok(Offscreen::new(headless.gl(), interop)?)
    }
}
