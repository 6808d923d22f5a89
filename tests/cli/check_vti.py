"""Reads the grids of grids.rs with VTK, and compares them with what is known of their scenes."""

import json
from pathlib import Path

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkCellCenters
from vtkmodules.vtkIOXML import vtkXMLImageDataReader


def last_grid(folder, time):
    """The image, and its cells' centres, velocities, pressures and volumes of liquid."""
    last = json.loads(Path(folder, "frames.vti.series").read_text())["files"][-1]
    assert last["time"] == time
    reader = vtkXMLImageDataReader(file_name=f"{folder}/{last['name']}")
    reader.Update()
    image, centres = reader.GetOutput(), vtkCellCenters(input_connection=reader.GetOutputPort())
    centres.Update()
    velocity, pressure, fill = (
        vtk_to_numpy(image.GetCellData().GetArray(it)) for it in ["velocity", "pressure", "fill"]
    )
    return (
        image,
        vtk_to_numpy(centres.GetOutput().GetPoints().GetData()),
        velocity,
        pressure,
        fill * np.prod(image.GetSpacing()),
    )


image, centres, velocity, pressure, volumes = last_grid("still", 0.2)
np.testing.assert_allclose(image.GetBounds(), [0, 0.6, 0, 1, 0, 0.4], atol=1e-9)
np.testing.assert_allclose(volumes.sum(), 0.6 * 0.6 * 0.4, rtol=1e-5)
np.testing.assert_allclose(volumes[centres[:, 1] < 0.5], 0.1**3, rtol=0.01)
np.testing.assert_allclose(pressure, 1000 * 9.81 * np.maximum(0.6 - centres[:, 1], 0), atol=0.005 * 9810 * 0.6)
assert np.abs(velocity).max() < 1e-3

# The grid is that of the step that the frame lies in, and a step is 5 ms.
image, centres, velocity, pressure, volumes = last_grid("thrown", 0.2)
assert image.GetNumberOfCells() > 2**16, "it should have several compressed blocks"
np.testing.assert_allclose(volumes.sum(), 0.4**3, rtol=1e-5)
start, speed, gravity = np.array([1.2, 3.2, 4.2]), np.array([1, 0, -2]), np.array([0, -9.81, 0])
np.testing.assert_allclose(np.average(centres, 0, volumes), start + 0.2 * speed + 0.02 * gravity, atol=0.015)
assert np.abs(velocity[volumes > 0] - (speed + 0.2 * gravity)).max() < 0.05
assert not velocity[volumes == 0].any() and np.abs(pressure).max() < 10
