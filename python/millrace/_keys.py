"""What a scene and a running simulation have in common: they are read and changed by keys."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any


class Keyed(ABC):
    """Takes the dotted keys of `--set`, such as `solid.wheel.density` or `gravity.y`."""

    # Python would otherwise iterate by asking for the keys 0, 1, 2 and so on.
    __iter__ = None

    @abstractmethod
    def __getitem__(self, key: str) -> Any: ...

    @abstractmethod
    def update(self, values: Mapping[str, Any]) -> None: ...

    def __setitem__(self, key: str, value: Any) -> None:
        """Sets a key to a number, a text, a boolean, a path, a list, an array or a dict."""
        self.update({key: value})

    def __delitem__(self, key: str) -> None:
        """Takes out an entry such as `solid.wheel`, or a key, which brings its default back."""
        self.update({key: None})

    def __contains__(self, key: str) -> bool:
        """Whether the key has a value, even if that is its default."""
        try:
            return self[key] is not None
        except KeyError:
            return False

    def add(self, kind: str, /, **keys: Any) -> None:
        """Adds an entry to a list such as `fluid`, `solid`, `emitter`, `probe` or `track`.

        For example: `add("solid", sphere={"center": [0.5, 0.6, 0.3], "radius": 0.1}, density=500)`.
        """
        self[f"{kind}.{len(self[kind])}"] = keys
