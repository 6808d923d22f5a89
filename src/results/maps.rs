//! A run's flood maps: the files that they may replace, and how they are written.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::consent::MayReplace;
use super::geotiff::{self, Layout};
use super::kind::{FileKind, check_writable};
use super::saved_maps::{Run, SavedMaps};
use super::start::Start;
use crate::scene::{MapFrame, Vec3};
use crate::sim::{FloodMaps, Peaks, Simulation};

struct Map {
    file: &'static str,
    title: &'static str,
    value: fn(Peaks, &MapFrame) -> f64,
}

const MAPS: [Map; 4] = [
    Map { file: "depth.tif", title: "The greatest depth in m", value: |peaks, _| peaks.depth },
    Map {
        file: "level.tif",
        title: "The highest level in the terrain's heights",
        value: |peaks, frame| frame.to_map(peaks.level * Vec3::y()).z,
    },
    Map { file: "speed.tif", title: "The greatest speed in m/s", value: |peaks, _| peaks.speed },
    Map { file: "arrival.tif", title: "The time of arrival in s", value: |peaks, _| peaks.arrival },
];

pub struct Maps {
    run: Run,
}

impl Maps {
    pub fn paths(folder: &Path) -> [PathBuf; 4] {
        MAPS.map(|map| folder.join(map.file))
    }

    /// Refuses a folder in which the maps would replace anything but an earlier part of themselves.
    pub fn check(folder: &Path, start: &Start, may_replace: MayReplace) -> Result<()> {
        let method = start.file.scene.solver.method;
        ensure!(
            !method.is_sph(),
            "--maps needs the solver \"flip\", and not \"{}\"",
            method.name()
        );
        ensure!(
            folder.is_dir() || !folder.exists(),
            "--maps needs a folder, and {} is a file",
            folder.display()
        );
        for path in Self::paths(folder).iter().filter(|_| folder.exists()) {
            check_writable(path, FileKind::Map)?;
            let is_earlier = |description: String| {
                start
                    .bookmark
                    .maps
                    .as_ref()
                    .is_some_and(|saved| saved.run.includes(&description, start.time()))
            };
            ensure!(
                may_replace == MayReplace::Anything
                    || geotiff::description_of(path).is_none_or(is_earlier),
                "{} is the map of another run, or of a later time. Choose another folder, or have it replaced with \
                 --overwrite",
                path.display()
            );
        }
        Ok(())
    }

    /// Makes the folder, so that a run doesn't find out at its end that it can't.
    pub fn make_folder(folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)
            .with_context(|| format!("can't make the folder {}", folder.display()))
    }

    pub fn start(simulation: &mut Simulation, saved: Option<SavedMaps>) -> Result<Self> {
        simulation.keep_maps()?;
        let (mut maps, began) = (maps_of(simulation)?, simulation.time());
        if let Some(saved) = saved.filter(|saved| saved.size == maps.size) {
            saved.copy_to(&mut maps);
            simulation.restore_maps(&maps)?;
            return Ok(Self { run: saved.run });
        }
        if began > 0.0 {
            tracing::warn!(
                "the checkpoint holds no maps of this tank, so they begin at {began:.3} s"
            );
        }
        Self::since(began, simulation)
    }

    fn since(began: f64, simulation: &Simulation) -> Result<Self> {
        let scene = simulation.scene().to_toml()?;
        let id = crc32fast::hash(format!("{scene}{}", simulation.spacing()).as_bytes());
        Ok(Self { run: Run { id, began } })
    }

    /// Writes the maps that a simulation keeps, in the place of any earlier ones. Returns the time at
    /// which they began.
    pub fn write_kept(folder: &Path, simulation: &Simulation) -> Result<f64> {
        let since = maps_of(simulation)?.since;
        Self::make_folder(folder)?;
        Self::paths(folder).iter().try_for_each(|path| check_writable(path, FileKind::Map))?;
        Self::since(since, simulation)?.write(folder, simulation).map(|()| since)
    }

    pub fn save(&self, simulation: &Simulation) -> Result<SavedMaps> {
        Ok(SavedMaps::new(self.run, &maps_of(simulation)?))
    }

    pub fn write(&self, folder: &Path, simulation: &Simulation) -> Result<()> {
        let frame = &simulation.scene().world.map_frame().unwrap_or_else(MapFrame::local);
        let FloodMaps { size, cell, peaks, .. } = maps_of(simulation)?;
        let layout = Layout { size, cell, frame };
        for Map { file, title, value } in MAPS {
            let values = peaks.iter().map(|peaks| peaks.map(|it| value(it, frame)));
            geotiff::write(
                &folder.join(file),
                &layout,
                &self.run.description(title, simulation.time()),
                values,
            )?;
        }
        Ok(())
    }
}

fn maps_of(simulation: &Simulation) -> Result<FloodMaps> {
    simulation.maps()?.context("the simulation keeps no maps")
}
