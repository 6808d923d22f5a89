//! The calls on a running simulation, and its results as numpy's arrays.

use std::path::PathBuf;

use millrace::compute::Context;
use millrace::output::Checkpoint;
use millrace::scene::{Measure, SceneFile};
use millrace::sim::{self, Particle, spacing_for};
use numpy::ndarray::{Array2, Array3};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArray3};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyMapping};

use crate::errors::raised;
use crate::probe_log::Stretch;
use crate::scene::{Scene, warn_of_tracks};
use crate::values;
use crate::worker::{Report, Worker};

/// The columns' names, the times, and a row of values for each time.
type Rows<'py> = (Vec<String>, Bound<'py, PyArray1<f64>>, Bound<'py, PyArray2<f32>>);
type Vectors<'py> = Bound<'py, PyArray2<f64>>;

#[pyclass(frozen, module = "millrace._native")]
pub struct Simulation(Worker);

fn context(device: Option<String>) -> anyhow::Result<Context> {
    Ok(Context::new(&crate::device::choose(device.as_deref())?)?)
}

fn rows(py: Python, Stretch { channels, times, values }: Stretch) -> PyResult<Rows> {
    let values = Array2::from_shape_vec((times.len(), channels.len()), values).map_err(raised)?;
    let names = channels.into_iter().map(|channel| channel.name).collect();
    Ok((names, times.into_pyarray(py), values.into_pyarray(py)))
}

#[pymethods]
impl Simulation {
    #[staticmethod]
    fn start(
        py: Python,
        scene: &Scene,
        device: Option<String>,
        particles: Option<usize>,
        report: Report,
    ) -> PyResult<Self> {
        let file = scene.0.clone();
        let open = move || {
            file.check_ready()?;
            let mut scene = file.scene.clone();
            if let Some(particles) = particles {
                scene.solver.spacing = Some(spacing_for(&scene, particles));
            }
            Ok(sim::Simulation::new(&context(device)?, &scene)?)
        };
        Worker::start(py, report, open).map(Self)
    }

    #[staticmethod]
    fn resume(py: Python, path: PathBuf, device: Option<String>, report: Report) -> PyResult<Self> {
        let open = move || Ok(Checkpoint::open(path)?.resume(&context(device)?)?);
        Worker::start(py, report, open).map(Self)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.0.call(py, |it| Ok(Checkpoint::of(&it.simulation)?.save(path)?))
    }

    fn advance(&self, py: Python, seconds: f64, foam: bool, report: Report) -> PyResult<()> {
        self.0.call_long(py, report, move |it, progress| match foam {
            true => it.advance_with_foam(seconds, progress),
            false => it.advance(seconds, progress),
        })
    }

    fn step(&self, py: Python, count: u64, report: Report) -> PyResult<()> {
        self.0.call_long(py, report, move |it, progress| it.step(count, progress))
    }

    fn time(&self, py: Python) -> PyResult<f64> {
        self.0.call(py, |it| Ok(it.simulation.time()))
    }

    fn step_end(&self, py: Python) -> PyResult<f64> {
        self.0.call(py, |it| Ok(it.simulation.step_end()))
    }

    fn spacing(&self, py: Python) -> PyResult<f64> {
        self.0.call(py, |it| Ok(it.simulation.spacing()))
    }

    fn device(&self, py: Python) -> PyResult<String> {
        self.0.call(py, |it| Ok(it.simulation.context().device().name().into()))
    }

    /// With `tracked`, each value that has a track is as it is now.
    fn scene(&self, py: Python, tracked: bool) -> PyResult<Scene> {
        self.0.call(py, move |it| {
            let scene = it.simulation.scene();
            let scene = if tracked { &scene.at(it.simulation.time()) } else { scene };
            Ok(Scene(SceneFile::from_scene(scene)?.into()))
        })
    }

    fn set(&self, py: Python, values: &Bound<PyMapping>, report: Report) -> PyResult<()> {
        let settings = values::settings(values)?;
        self.0.call_long(py, report, move |it, _| {
            let mut scene = it.simulation.scene().clone();
            settings.iter().try_for_each(|(key, value)| scene.set(key, value))?;
            it.simulation.set_scene(&scene)?;
            warn_of_tracks(&scene, &settings);
            for (key, _) in settings.iter().filter(|(key, _)| key.starts_with("fluid")) {
                tracing::warn!("`{key}` has no effect: the fluids are only a scene's start");
            }
            Ok(())
        })
    }

    fn move_solid(
        &self,
        py: Python,
        index: usize,
        position: Option<[f64; 3]>,
        rotation: Option<[f64; 3]>,
        seconds: f64,
    ) -> PyResult<()> {
        self.0.call(py, move |it| {
            let (mut scene, start) = (it.simulation.scene().clone(), it.simulation.step_end());
            let [position, rotation] = [position, rotation].map(|it| it.map(Into::into));
            scene.move_solid(index, position, rotation, start..start + seconds)?;
            Ok(it.simulation.set_scene(&scene)?)
        })
    }

    /// The particles' arrays, by name.
    fn particles<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (particles, extra, materials) = self.0.call(py, |it| {
            let materials = it.simulation.scene().world.materials.iter().map(|it| it.name.clone());
            Ok((
                it.simulation.particles()?,
                it.simulation.extra_columns(),
                Vec::from_iter(materials),
            ))
        })?;
        fn each<T>(particles: &[Particle], value: impl Fn(&Particle) -> T) -> Vec<T> {
            particles.iter().map(value).collect()
        }
        let vectors = |value: fn(&Particle) -> [f32; 3]| Array2::from(each(&particles, value));
        let (arrays, others) = (PyDict::new(py), PyDict::new(py));
        arrays.set_item("ids", each(&particles, |it| it.id).into_pyarray(py))?;
        arrays.set_item("positions", vectors(|it| it.position).into_pyarray(py))?;
        arrays.set_item("velocities", vectors(|it| it.velocity).into_pyarray(py))?;
        arrays.set_item("densities", each(&particles, |it| it.density).into_pyarray(py))?;
        arrays.set_item("pressures", each(&particles, |it| it.pressure).into_pyarray(py))?;
        arrays.set_item("materials", each(&particles, |it| it.material).into_pyarray(py))?;
        for (index, name) in extra {
            others.set_item(name, each(&particles, |it| it.extra()[index]).into_pyarray(py))?;
        }
        arrays.set_item("extra", others)?;
        arrays.set_item("material_names", materials)?;
        Ok(arrays)
    }

    fn solid_names(&self, py: Python) -> PyResult<Vec<Option<String>>> {
        self.0.call(py, |it| {
            Ok(it.simulation.scene().world.solids.iter().map(|it| it.name.clone()).collect())
        })
    }

    /// The solids' positions, rotations and velocities.
    fn solids<'py>(&self, py: Python<'py>) -> PyResult<(Vectors<'py>, Vectors<'py>, Vectors<'py>)> {
        let columns = self.0.call(py, |it| {
            let mut columns: [Vec<[f64; 3]>; 3] = Default::default();
            for (solid, pose) in it.simulation.poses().into_iter().enumerate() {
                let motion = it.simulation.measure(&Measure::Motion { solid })?;
                columns[0].push(pose.translation.vector.into());
                columns[1].push(pose.rotation.scaled_axis().map(f64::to_degrees).into());
                columns[2].push(motion.values()[3..6].try_into()?);
            }
            Ok(columns)
        })?;
        Ok(columns.map(|column| Array2::from(column).into_pyarray(py)).into())
    }

    /// Every row, in stretches that have the same columns.
    fn probes<'py>(&self, py: Python<'py>) -> PyResult<Vec<Rows<'py>>> {
        let stretches = self.0.call(py, |it| Ok(it.record.probes.0.clone()))?;
        stretches.into_iter().map(|stretch| rows(py, stretch)).collect()
    }

    /// The last row.
    fn readings<'py>(&self, py: Python<'py>) -> PyResult<Rows<'py>> {
        let row = self.0.call(py, |it| match it.record.probes.last_row() {
            Some(row) => Ok(row),
            None => Ok(Stretch::of(it.simulation.probes()?)),
        })?;
        rows(py, row)
    }

    fn render<'py>(
        &self,
        py: Python<'py>,
        size: [u32; 2],
        samples: u32,
        alpha: bool,
        report: Report,
    ) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let pixels = self.0.call_long(py, report, move |it, _| {
            it.with_offscreen(|offscreen, simulation| {
                offscreen.set_samples(samples)?;
                if alpha {
                    offscreen.draw_rgba(simulation, size)
                } else {
                    offscreen.draw(simulation, size)
                }
            })
        })?;
        let shape = (size[1] as usize, size[0] as usize, 3 + usize::from(alpha));
        Ok(Array3::from_shape_vec(shape, pixels).map_err(raised)?.into_pyarray(py))
    }
}
