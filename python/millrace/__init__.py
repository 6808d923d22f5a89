"""Millrace, a liquid simulator that runs on OpenCL.

    import millrace

    scene = millrace.Scene.load("dam-break")
    scene["gravity.y"] = -1.62
    sim = millrace.Simulation(scene, particles=20_000)
    sim.advance(0.5)
    print(sim.positions.mean(axis=0))

Units are SI, angles are in degrees, and y is up.
"""

from ._errors import CheckpointError, DeviceError, Error, MillraceWarning, SceneError, SweepError, UnstableError
from ._image import Image
from ._native import VERSION as __version__
from ._scene import Scene
from ._simulation import Simulation, Solids
from ._sweep import sweep
from ._tables import Table

__all__ = [
    "CheckpointError",
    "DeviceError",
    "Error",
    "Image",
    "MillraceWarning",
    "Scene",
    "SceneError",
    "Simulation",
    "Solids",
    "SweepError",
    "Table",
    "UnstableError",
    "__version__",
    "sweep",
]
