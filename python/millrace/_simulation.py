"""A scene that is running."""

from __future__ import annotations

import atexit
import os
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _tables
from ._arguments import device_name, particle_count, whole_number
from ._errors import SceneError
from ._image import Image
from ._keys import Keyed
from ._progress import BAR, CLOCK, Report, progress_bar
from ._scene import RunningScene, Scene, as_scene
from ._tables import Table


class Solids(NamedTuple):
    """Every solid of a scene, bodies included, in the scene's order. Each array has the shape (n, 3).

    Attributes:
        names: Each solid's name, or None.
        positions: The centre of a box, a sphere or a cylinder, or a mesh's origin, in m.
        rotations: Vectors along the axis of rotation, whose length is the angle in degrees.
        velocities: In m/s, at the end of the last step.
    """

    names: list[str | None]
    positions: NDArray[np.float64]
    rotations: NDArray[np.float64]
    velocities: NDArray[np.float64]


class Simulation(Keyed):
    """A scene that is running on an OpenCL device.

    The same scene gives the same bits as `millrace run`, however it is advanced, read and drawn.
    Every call lets other threads run, and Ctrl-C interrupts it.

    Args:
        scene: A scene, or what `Scene.load` takes. Later changes to it don't reach the simulation.
        device: An index, a part of a device's name or vendor, `gpu` or `cpu`. Left out: the fastest.
        particles: Picks the spacing that gives about this many, in place of the scene's own.
        progress: Whether a call that takes long shows its progress on standard error.

    Raises:
        SceneError: The scene can't run.
        DeviceError: There is no such device, or the scene doesn't fit in its memory.
    """

    def __init__(
        self,
        scene: Scene | str | os.PathLike[str],
        *,
        device: str | int | None = None,
        particles: float | None = None,
        progress: bool = True,
    ) -> None:
        file, count = as_scene(scene)._file, particle_count(particles)
        with progress_bar("Starting", progress, CLOCK) as report:
            self._adopt(_native.Simulation.start(file, device_name(device), count, report), progress)

    @classmethod
    def resume(
        cls, path: str | os.PathLike[str], *, device: str | int | None = None, progress: bool = True
    ) -> Simulation:
        """Goes on from a checkpoint that `save` or `millrace run` wrote.

        Its time is the end of the saved step. The next `advance` makes up for that, and ends where the
        saved simulation's would have. Its `probes` begin with the next step.
        """
        sim = cls.__new__(cls)
        with progress_bar("Starting", progress, CLOCK) as report:
            sim._adopt(_native.Simulation.resume(path, device_name(device), report), progress)
        return sim

    def _adopt(self, running: _native.Simulation, progress: bool) -> None:
        self._running = running
        self._shows_progress = progress
        self._last_read: tuple[tuple[float, object], _native.Particles] | None = None
        self._last_edit = object()

    def _bar(self, label: str, layout: str = BAR) -> AbstractContextManager[Report | None]:
        return progress_bar(label, self._shows_progress, layout)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a checkpoint. It replaces an older checkpoint, and refuses to replace any other file."""
        self._running.save(path)

    def advance(self, seconds: float, *, foam: bool = False) -> None:
        """Moves the time on by so many seconds, and takes as many steps as that needs.

        After Ctrl-C the simulation is at the end of a step, and can go on.

        Args:
            seconds: Simulated time.
            foam: Whether spray and foam build up meanwhile, for `render` to draw. It takes longer.

        Raises:
            UnstableError: The solver has blown up.
        """
        with self._bar("Simulating") as report:
            self._running.advance(seconds, foam, report)

    def step(self, count: int = 1) -> None:
        """Takes so many of the solver's steps, and moves the time to the end of the last."""
        with self._bar("Simulating") as report:
            self._running.step(whole_number("count", count, least=0), report)

    @property
    def time(self) -> float:
        """The present time, in seconds. It usually lies inside the last step."""
        return self._running.time()

    @property
    def step_end(self) -> float:
        """The time at the end of the last step, from which a change acts."""
        return self._running.step_end()

    @property
    def spacing(self) -> float:
        """The side of the cube of liquid that one particle stands for, in m."""
        return self._running.spacing()

    @property
    def device(self) -> str:
        """The name of the OpenCL device."""
        return self._running.device()

    @property
    def scene(self) -> Scene:
        """The scene with its latest changes. It is read-only, but its `copy()` is not."""
        return RunningScene._of(self._running.scene(tracked=False))

    def __getitem__(self, key: str) -> Any:
        """The value of a key of the scene. If it follows a track, this is its present value."""
        return self._running.scene(tracked=True).get(key)

    def update(self, values: Mapping[str, Any]) -> None:
        """Changes the scene's keys in their order, from the next step on. If one is refused, none is changed.

        A solid that is given a new position jumps there. Use `move` to have it push the water.
        """
        self._last_edit = object()
        with self._bar("Building kernels", CLOCK) as report:
            self._running.set(values, report)

    def move(
        self,
        solid: str | int,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        *,
        seconds: float,
    ) -> None:
        """Sets a solid on its way to a position, a rotation or both, so that it pushes the water.

        It sets off with the next step, travels at a steady rate, and stays where it arrives. A later
        call takes over from wherever it has got to. It replaces the solid's own tracks of those keys.

        Args:
            solid: The name or the index of a solid that is not a body.
            position: The `center` of a box, a sphere or a cylinder, or the `position` of a mesh.
            rotation: A vector along the axis of rotation, whose length is the angle in degrees.
            seconds: How long it takes to get there.
        """
        if position is None and rotation is None:
            raise TypeError("`move` needs a position, a rotation or both")
        if isinstance(solid, str):
            names = self._running.solid_names()
            if solid not in names:
                raise SceneError(f"the scene has no `solid.{solid}`")
            solid = names.index(solid)
        index = whole_number("solid", solid, least=0)
        self._last_edit = object()
        self._running.move_solid(index, _vector("position", position), _vector("rotation", rotation), seconds)

    def _particles(self) -> _native.Particles:
        """One copy from the device serves all the arrays."""
        state = (self.time, self._last_edit)
        if self._last_read is None or self._last_read[0] != state:
            self._last_read = (state, self._running.particles())
        return self._last_read[1]

    @property
    def ids(self) -> NDArray[np.uint32]:
        """Each particle's id, in ascending order. It stays the same while the particle is in the tank."""
        return self._particles()["ids"].copy()

    @property
    def positions(self) -> NDArray[np.float32]:
        """The particles' positions in m: an (n, 3) array, in the order of `ids`."""
        return self._particles()["positions"].copy()

    @property
    def velocities(self) -> NDArray[np.float32]:
        """The particles' velocities in m/s: an (n, 3) array, in the order of `ids`."""
        return self._particles()["velocities"].copy()

    @property
    def pressures(self) -> NDArray[np.float32]:
        """Each particle's pressure during the last step, in Pa above the atmosphere's."""
        return self._particles()["pressures"].copy()

    @property
    def densities(self) -> NDArray[np.float32]:
        """Each particle's density during the last step, in kg/m³."""
        return self._particles()["densities"].copy()

    @property
    def materials(self) -> NDArray[np.str_]:
        """The name of each particle's material."""
        particles = self._particles()
        return np.array(particles["material_names"], np.str_)[particles["materials"]]

    @property
    def extra(self) -> Table:
        """The particles' further values that this scene has, such as `temperature`, named as in an export."""
        return {name: values.copy() for name, values in self._particles()["extra"].items()}

    @property
    def solids(self) -> Solids:
        """The names, positions, rotations and velocities of the solids and the bodies."""
        return Solids(self._running.solid_names(), *self._running.solids())

    @property
    def probes(self) -> Table:
        """What the probes read at every step so far, with the columns of `millrace run --probes`."""
        stretches = self._running.probes()
        if not stretches:
            names, times, rows = self._running.readings()
            stretches = [(names, times[:0], rows[:0])]
        return _tables.stacked([_tables.of_readings(*stretch) for stretch in stretches])

    @property
    def readings(self) -> dict[str, float]:
        """What the probes read at the end of the last step, by the names of the columns of `probes`."""
        return {name: float(last) for name, [last] in _tables.of_readings(*self._running.readings()).items()}

    def render(self, size: tuple[int, int] = (1280, 720), *, samples: int = 32, alpha: bool = False) -> Image:
        """Draws the present moment with the scene's `look` and `camera`. It needs EGL, but no display.

        Args:
            size: The width and the height, in pixels.
            samples: The rays for each pixel, if the picture is traced. `look.renderer` decides that.
            alpha: Whether the array has a fourth channel, which `look.transparent` clears.

        Raises:
            DeviceError: There is no EGL, as on Windows and macOS.
        """
        if np.shape(size) != (2,):
            raise ValueError(f"`size` must be a width and a height, such as (1920, 1080), not {size!r}")
        width, height = (whole_number("size", side, most=16384) for side in size)
        with self._bar("Drawing", CLOCK) as report:
            pixels = self._running.render((width, height), whole_number("samples", samples), alpha, report)
        return pixels.view(Image)

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a simulation can't be copied or pickled: use `save` and `Simulation.resume`")

    def __repr__(self) -> str:
        return f"<millrace.Simulation at {self.time:.3f} s on {self.device}>"


def _vector(name: str, value: ArrayLike | None) -> list[float] | None:
    if value is None:
        return None
    vector = np.asarray(value, np.float64)
    if vector.shape != (3,):
        raise ValueError(f"`{name}` must be three numbers, [x, y, z], not {value!r}")
    return list(vector)


@atexit.register
def _leave_drivers_idle() -> None:
    # After an unhandled Ctrl-C, Python ends by that signal, and no driver is unloaded.
    if not isinstance(getattr(sys, "last_value", None), KeyboardInterrupt):
        _native.wait_for_workers()
