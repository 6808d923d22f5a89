//! The exception that stands for each of the library's errors.

use millrace::{compute, egl, interop, output, picture, scene, sim};
use pyo3::exceptions::PyValueError;
use pyo3::{PyErr, import_exception};

import_exception!(millrace._errors, CheckpointError);
import_exception!(millrace._errors, DeviceError);
import_exception!(millrace._errors, Error);
import_exception!(millrace._errors, SceneError);
import_exception!(millrace._errors, UnstableError);

type Class = fn(String) -> PyErr;

/// Its message is the one that the program prints.
pub fn raised<E: Into<anyhow::Error>>(error: E) -> PyErr {
    let error = error.into();
    class_of(&error)(format!("{error:#}"))
}

fn class_of(error: &anyhow::Error) -> Class {
    if let Some(error) = error.downcast_ref() {
        class_of_simulation(error)
    } else if let Some(error) = error.downcast_ref() {
        match error {
            output::Error::Scene(_) => SceneError::new_err,
            output::Error::Simulation(error) => class_of_simulation(error),
            _ => CheckpointError::new_err,
        }
    } else if let Some(error) = error.downcast_ref() {
        match error {
            picture::Error::BadCall(_) => PyValueError::new_err,
            picture::Error::Simulation(error) => class_of_simulation(error),
            _ => DeviceError::new_err,
        }
    } else if error.is::<scene::Error>() {
        SceneError::new_err
    } else if error.is::<compute::Error>()
        || error.is::<interop::Error>()
        || error.is::<egl::Unavailable>()
    {
        DeviceError::new_err
    } else {
        Error::new_err
    }
}

fn class_of_simulation(error: &sim::Error) -> Class {
    match error {
        sim::Error::BadCall(_) => PyValueError::new_err,
        sim::Error::BadState(_) => CheckpointError::new_err,
        sim::Error::Device(_) | sim::Error::TooLarge(_) => DeviceError::new_err,
        sim::Error::Unstable { .. } => UnstableError::new_err,
        _ => SceneError::new_err,
    }
}
