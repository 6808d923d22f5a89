//! Converting between Python's values and those of a scene file.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyMapping, PySequence};
use toml_edit::{DocumentMut, InlineTable, Item, Value};

use crate::errors::SceneError;

/// Deeper than any key of a scene. It ends a list that holds itself.
const DEEPEST: usize = 16;

/// Each key with its value as TOML. `None` becomes the empty value, which takes a key out.
pub fn settings(values: &Bound<PyMapping>) -> PyResult<Vec<(String, String)>> {
    let setting = |pair: Bound<PyAny>| {
        let (key, value): (String, Option<Bound<PyAny>>) = pair.extract()?;
        let value = value.map(|value| to_toml(&value, 0)).transpose()?;
        Ok((checked(key)?, value.map(|value| value.to_string()).unwrap_or_default()))
    };
    values.items()?.iter().map(setting).collect()
}

/// A setting is split at its first `=`, so the rest of such a key would pass for its value.
pub fn checked(key: String) -> PyResult<String> {
    match key.contains('=') {
        true => Err(SceneError::new_err(format!("`{key}` is not a dotted key"))),
        false => Ok(key),
    }
}

/// The text of a scene file with these keys and tables.
pub fn document(tables: &Bound<PyMapping>) -> PyResult<String> {
    let mut document = DocumentMut::new();
    for (key, value) in table(tables, 0)? {
        let headed = match value {
            Value::InlineTable(table) => table.into_table().into(),
            value => {
                Item::Value(value).into_array_of_tables().map_or_else(|plain| plain, Item::from)
            }
        };
        document.insert(&key, headed);
    }
    Ok(document.to_string())
}

fn table(mapping: &Bound<PyMapping>, depth: usize) -> PyResult<InlineTable> {
    let mut table = InlineTable::new();
    for pair in mapping.items()? {
        if let (key, Some(value)) = pair.extract::<(String, Option<Bound<PyAny>>)>()? {
            table.insert(key, to_toml(&value, depth + 1)?);
        }
    }
    Ok(table)
}

fn to_toml(value: &Bound<PyAny>, depth: usize) -> PyResult<Value> {
    if depth > DEEPEST {
        return Err(PyValueError::new_err("a scene can't hold a value that is nested so deeply"));
    }
    Ok(if value.hasattr("tolist")? {
        // An array or a number of numpy or pandas.
        to_toml(&value.call_method0("tolist")?, depth + 1)?
    } else if let Ok(flag) = value.extract::<bool>() {
        flag.into()
    } else if let Ok(whole) = value.extract::<i64>() {
        whole.into()
    } else if let Ok(number) = value.extract::<f64>() {
        number.into()
    } else if let Ok(text) = value.extract::<String>() {
        text.into()
    } else if value.hasattr("__fspath__")? {
        value.extract::<PathBuf>()?.to_string_lossy().as_ref().into()
    } else if let Ok(mapping) = value.cast::<PyMapping>() {
        table(mapping, depth)?.into()
    } else if value.cast::<PySequence>().is_ok() && !value.is_instance_of::<PyBytes>() {
        value.try_iter()?.map(|item| to_toml(&item?, depth + 1)).collect::<PyResult<_>>()?
    } else {
        let kind = value.get_type().name()?;
        return Err(PyTypeError::new_err(format!(
            "a scene holds numbers, text, booleans, paths, lists and dicts, and no {kind}"
        )));
    })
}

pub fn to_python<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::String(text) => text.value().into_bound_py_any(py),
        Value::Integer(whole) => whole.value().into_bound_py_any(py),
        Value::Float(number) => number.value().into_bound_py_any(py),
        Value::Boolean(flag) => flag.value().into_bound_py_any(py),
        Value::Datetime(time) => time.value().to_string().into_bound_py_any(py),
        Value::Array(items) => {
            let items = items.iter().map(|item| to_python(py, item));
            items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Value::InlineTable(table) => {
            let dict = PyDict::new(py);
            table.iter().try_for_each(|(key, item)| dict.set_item(key, to_python(py, item)?))?;
            Ok(dict.into_any())
        }
    }
}
