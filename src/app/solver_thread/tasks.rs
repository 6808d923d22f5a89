//! The files that the solver's thread writes for the window: checkpoints and exports.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::messages::{ExportSettings, Request, Task};
use crate::output::Checkpoint;
use crate::results::{Bookmark, ExportRequest, Exporter, Maps, MayReplace, Row};
use crate::scene::{Scene, SceneFile};
use crate::sim::{Code, Simulation};

/// A method returns a message or an error for the user, if there is anything to say.
#[derive(Default)]
pub struct Tasks {
    export: Option<(Exporter, PathBuf)>,
}

impl Tasks {
    pub fn run(
        &mut self,
        task: Task,
        simulation: &mut Simulation,
        request: &Request,
    ) -> Option<Result<String>> {
        match task {
            Task::Checkpoint { path, file } => {
                Some(checkpoint(&path, &file, &request.scene, simulation, &request.code))
            }
            Task::StartExport(ExportSettings { folder, format, fps }) => {
                let request = ExportRequest {
                    folder: &folder,
                    format: Some(format),
                    fps: Some(fps),
                    time: simulation.step_end(),
                    saved: None,
                    may_replace: MayReplace::Nothing,
                };
                match Exporter::start(&request, f64::INFINITY) {
                    Ok(exporter) => self.export = Some((exporter, folder)),
                    Err(error) => return Some(Err(error)),
                }
                self.stepped(simulation).or(Some(Ok("Exporting".into())))
            }
            Task::StopExport => self.stop_export(),
            Task::KeepMaps => simulation.keep_maps().err().map(|error| Err(error.into())),
            Task::Maps(folder) => Some(maps(&folder, simulation)),
        }
    }

    pub fn stepped(&mut self, simulation: &mut Simulation) -> Option<Result<String>> {
        let error = self.export.as_mut()?.0.catch_up(simulation).err()?;
        self.export = None;
        Some(Err(error))
    }

    /// Also called after a seek or a restart, so that one folder never mixes two runs.
    pub fn stop_export(&mut self) -> Option<Result<String>> {
        let (exporter, folder) = self.export.take()?;
        Some(
            exporter
                .finish()
                .map(|frames| format!("Exported {frames} frames to {}", folder.display())),
        )
    }

    pub fn is_exporting(&self) -> bool {
        self.export.is_some()
    }
}

fn maps(folder: &Path, simulation: &mut Simulation) -> Result<String> {
    // An edit of the ground may have ended them.
    simulation.keep_maps()?;
    let (since, end) = (Maps::write_kept(folder, simulation)?, simulation.time());
    Ok(format!("Saved the maps of {since:.1} to {end:.1} s in {}", folder.display()))
}

fn checkpoint(
    path: &Path,
    file: &SceneFile,
    edited: &Scene,
    simulation: &mut Simulation,
    code: &Code,
) -> Result<String> {
    let (mut scene, mut state) = (simulation.scene().shown_like(edited), simulation.save()?);
    // The nozzle that pours is no part of the scene.
    scene.world.emitters.truncate(edited.world.emitters.len());
    state.progress.sources.nozzle_travel.truncate(edited.world.emitters.len());
    let bookmark = Bookmark::new(0.0, vec![Row::take(simulation)?], None);
    Checkpoint::new(file, scene, state, code).with_note(&bookmark)?.save(path)?;
    Ok(format!("Saved {}", path.display()))
}
