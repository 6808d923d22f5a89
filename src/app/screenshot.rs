//! A screenshot in progress. The device traces it and another thread saves it, so that the window
//! stays responsive.

use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use anyhow::Result;

use super::viewport::Viewport;
use crate::compute::{self, Queue};
use crate::launch::joined;
use crate::picture::{Effort, View};
use crate::results::save_image;

pub struct Screenshot {
    path: PathBuf,
    view: View,
    /// The share of its samples that the device has been given.
    progress: f64,
    /// A thread that waits for the device to finish those samples.
    tracing: Option<JoinHandle<compute::Result<()>>>,
    saving: Option<JoinHandle<Result<()>>>,
}

impl Screenshot {
    pub fn new(path: PathBuf, view: View) -> Self {
        Self { path, view: view.plain(), progress: 0.0, tracing: None, saving: None }
    }

    /// From 0 to 1, while it needs the viewport to itself.
    pub fn progress(&self) -> Option<f64> {
        self.saving.is_none().then_some(self.progress)
    }

    /// Does what can be done without waiting. Returns its path once it is saved.
    pub fn go_on(&mut self, viewport: &mut Viewport, queue: &Queue) -> Result<Option<PathBuf>> {
        if let Some(saving) = self.saving.take_if(|it| it.is_finished()) {
            return joined(saving.join()).map(|()| Some(self.path.clone()));
        }
        if self.saving.is_some() || self.tracing.as_ref().is_some_and(|it| !it.is_finished()) {
            return Ok(None);
        }
        self.tracing.take().map(|it| joined(it.join())).transpose()?;
        if self.progress < 1.0 && viewport.canvas.is_to_be_traced() {
            self.progress = viewport.canvas.accumulate(self.view)?;
            // SAFETY: the handle is that of a queue which is alive.
            let queue = unsafe { Queue::from_raw(queue.context(), queue.as_raw()) }?;
            self.tracing = Some(thread::spawn(move || queue.finish()));
        } else {
            viewport.canvas.draw(self.view, Effort::Accumulated)?;
            let (image, path) =
                (viewport.canvas.read_with_alpha(self.view.size)?, self.path.clone());
            self.saving = Some(thread::spawn(move || save_image(&image, &path)));
        }
        Ok(None)
    }
}

impl Drop for Screenshot {
    /// The thread's queue must be released before the context is.
    fn drop(&mut self) {
        let _ = self.tracing.take().map(JoinHandle::join);
    }
}
