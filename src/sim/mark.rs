//! A copy of a simulation's state that stays on the device, to go back to.

use super::error::{Error, Result};
use super::particles::Backup;
use super::state::Progress;
use super::stepper::Stepper;

/// It is empty at first. It serves only under the scene that it was taken with.
#[derive(Default)]
pub struct Mark(Option<(Progress, Backup)>);

impl Mark {
    pub(super) fn take(&mut self, stepper: &Stepper) -> Result<()> {
        let reused = self.0.take().map(|(_, backup)| backup);
        self.0 = Some((
            stepper.progress()?,
            stepper.particles.back_up(&stepper.launcher.queue, reused)?,
        ));
        Ok(())
    }

    pub(super) fn restore(&self, stepper: &mut Stepper) -> Result<()> {
        let Some((progress, backup)) = &self.0 else {
            return Err(Error::BadCall("there is no earlier state to go back to".into()));
        };
        stepper.particles.restore(&stepper.launcher.queue, backup)?;
        (stepper.audit.last_step, stepper.audit.total) = Default::default();
        stepper.settle(progress, &[])
    }

    /// Takes it again in new memory, unless it is empty.
    pub(super) fn renew(&mut self, stepper: &Stepper) -> Result<()> {
        if self.0.take().is_some() { self.take(stepper) } else { Ok(()) }
    }

    pub(super) fn progress(&mut self) -> Option<&mut Progress> {
        self.0.as_mut().map(|(progress, _)| progress)
    }
}
