"""The package's exceptions, and its warning."""

from collections.abc import Sequence
from typing import Any


class Error(Exception):
    """The base of Millrace's exceptions. Their messages are those of the command line."""


class SceneError(Error, ValueError):
    """A scene, a file that it names or a change to it has a mistake."""


class DeviceError(Error):
    """OpenCL or OpenGL is missing or has failed, or the scene doesn't fit in the device's memory."""


class UnstableError(Error):
    """The solver has blown up. The message names the likely cause."""


class CheckpointError(Error):
    """A checkpoint can't be read or written."""


class SweepError(Error):
    """Some runs of a sweep have failed.

    Attributes:
        table: The table of the other runs.
        failures: The keys and values of each run that failed, with its exception.
    """

    def __init__(
        self,
        message: str,
        table: dict[str, Any] | None = None,
        failures: Sequence[tuple[dict[str, Any], BaseException]] = (),
    ) -> None:
        super().__init__(message)
        self.table = table or {}
        self.failures = list(failures)


class MillraceWarning(UserWarning):
    """Something is allowed but probably not meant, or a result is not to be trusted."""
