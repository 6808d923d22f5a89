//! A scene with its text. It never changes: an edit gives a new one.

use std::path::PathBuf;
use std::sync::Arc;

use millrace::output::{pack, unpack};
use millrace::scene::{self, SceneFile};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::PyMapping;

use crate::errors::raised;
use crate::messages::{Inbox, collected};
use crate::{fork, values};

#[pyclass(frozen, module = "millrace._native")]
pub struct Scene(pub Arc<SceneFile>);

#[pymethods]
impl Scene {
    #[staticmethod]
    fn built_in_names() -> Vec<&'static str> {
        scene::Scene::built_in_names().collect()
    }

    #[staticmethod]
    fn load(py: Python, source: PathBuf) -> PyResult<Self> {
        collected(py, || Ok(Self(SceneFile::open(source, &[])?.into())))
    }

    #[staticmethod]
    fn parse(py: Python, text: &str) -> PyResult<Self> {
        collected(py, || Ok(Self(SceneFile::parse(text)?.into())))
    }

    #[staticmethod]
    fn of_tables(py: Python, tables: &Bound<PyMapping>) -> PyResult<Self> {
        Self::parse(py, &values::document(tables)?)
    }

    #[staticmethod]
    fn unpack(py: Python, name: &str, packed: &[u8]) -> PyResult<Self> {
        fork::check()?;
        // Its warnings were given when it was first read.
        let file = py.detach(|| Inbox::default().collect(|| unpack(name, packed)));
        Ok(Self(file.map_err(raised)?.into()))
    }

    fn pack(&self, py: Python) -> PyResult<Vec<u8>> {
        collected(py, || Ok(pack(&self.0)?))
    }

    #[getter]
    fn name(&self) -> &str {
        &self.0.name
    }

    #[getter]
    fn text(&self) -> &str {
        self.0.text()
    }

    /// The names of the probes' columns.
    #[getter]
    fn columns(&self) -> Vec<String> {
        self.0.scene.world.channels().into_iter().map(|channel| channel.name).collect()
    }

    fn get<'py>(&self, py: Python<'py>, key: String) -> PyResult<Option<Bound<'py, PyAny>>> {
        let found = self.0.get(&values::checked(key)?);
        let text = found.map_err(|error| PyKeyError::new_err(error.to_string()))?;
        text.map(|text| {
            values::to_python(py, &text.parse().map_err(raised::<toml_edit::TomlError>)?)
        })
        .transpose()
    }

    fn changed(&self, py: Python, values: &Bound<PyMapping>) -> PyResult<Self> {
        let settings = values::settings(values)?;
        collected(py, || {
            let mut file = SceneFile::clone(&self.0);
            file.set(&settings)?;
            warn_of_tracks(&file.scene, &settings);
            Ok(Self(file.into()))
        })
    }

    fn check_ready(&self, py: Python) -> PyResult<()> {
        collected(py, || Ok(self.0.check_ready()?))
    }
}

pub fn warn_of_tracks(scene: &scene::Scene, settings: &[(String, String)]) {
    for (key, _) in settings.iter().filter(|(key, _)| scene.has_track(key)) {
        tracing::warn!("`{key}` follows a track, which overrides the value that it is given");
    }
}
