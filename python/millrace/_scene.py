"""What is to be simulated."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from . import _native
from ._keys import Keyed


class Scene(Keyed):
    """A tank, the liquid in it, solids, sources and probes, as a scene file describes them.

    The arguments are the keys and tables of such a file:

        Scene(spacing=0.02, tank={"size": [1, 0.8, 0.6]},
              fluid=[{"box": {"min": [0, 0, 0], "max": [0.4, 0.5, 0.6]}}])

    `scene[key]` reads and changes it by the keys of `--set`. It holds its meshes and tables as they
    were when it read them, and takes them along when it is pickled.

    Raises:
        SceneError: The scene has a mistake.
    """

    def __init__(self, **tables: Any) -> None:
        self._file = _native.Scene.of_tables(tables)

    @classmethod
    def _of(cls, file: _native.Scene) -> Scene:
        scene = cls.__new__(cls)
        scene._file = file
        return scene

    @staticmethod
    def load(source: str | os.PathLike[str]) -> Scene:
        """Opens a scene file, a SPlisHSPlasH file, or a built-in scene such as `dam-break`."""
        return Scene._of(_native.Scene.load(source))

    @staticmethod
    def parse(text: str) -> Scene:
        """Reads the text of a scene file. Files that it names are looked for from the current folder."""
        return Scene._of(_native.Scene.parse(text))

    @staticmethod
    def built_in_names() -> list[str]:
        """The names of the built-in scenes, which `load` takes."""
        return _native.Scene.built_in_names()

    def to_toml(self) -> str:
        """The text of a scene file that gives this scene, with the comments that it had."""
        return self._file.text

    def copy(self) -> Scene:
        """A scene that can be changed without changing this one."""
        return Scene._of(self._file)

    __copy__ = copy

    def __getitem__(self, key: str) -> Any:
        """The key's value, or its default. It is None if the key is left out and has no default.

        A list or a dict is a copy, so changing it doesn't change the scene.
        """
        return self._file.get(key)

    def update(self, values: Mapping[str, Any]) -> None:
        """Changes several keys at once, so that only the result has to be a sound scene.

        A value of None takes its key out. After an exception the scene is as it was.
        """
        self._file = self._file.changed(values)

    def __reduce__(self) -> tuple[Any, ...]:
        return unpacked, (self._file.name, self._file.pack())

    def __repr__(self) -> str:
        return f"<millrace.Scene {self._file.name!r}>"


class RunningScene(Scene):
    """A copy of a simulation's scene. It refuses a change, which would never reach the simulation."""

    def update(self, values: Mapping[str, Any]) -> None:
        raise TypeError("this scene is read-only: use `sim[key] = value`, or change `sim.scene.copy()`")


def unpacked(name: str, packed: bytes) -> Scene:
    return Scene._of(_native.Scene.unpack(name, packed))


def as_scene(scene: Scene | str | os.PathLike[str]) -> Scene:
    return scene if isinstance(scene, Scene) else Scene.load(scene)
