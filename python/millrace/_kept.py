"""The folder of a sweep's finished runs: a file for each, named by the hash of what was run."""

import os
import tempfile
from pathlib import Path

import numpy as np

from . import _native
from ._errors import Error
from ._messages import warn
from ._run import Result


class KeptRuns:
    """`keep` is a folder, True for the one in the user's cache, or False to keep nothing."""

    def __init__(self, keep: bool | str | os.PathLike[str]) -> None:
        self._folder = None
        if keep is False:
            return
        # A later change of the current folder must not move it.
        self._folder = _default_folder() if keep is True else Path(keep).absolute()
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self._folder).close()
        except OSError as error:
            cause = f"can't keep runs in {self._folder}: {error.strerror}. Give `keep` another folder, or False"
            raise Error(cause) from error

    def get(self, key: str) -> Result | None:
        if self._folder is None or not (path := self._folder / f"{key}.npz").exists():
            return None
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                probes = {name: arrays[f"arr_{index}"] for index, name in enumerate(arrays["names"].tolist())}
                return Result(probes, arrays["warnings"].tolist())
        # A damaged archive raises any of a dozen types.
        except Exception as error:
            warn(f"{path} is damaged, so its run is done again: {error}")
            return None

    def put(self, key: str, result: Result) -> None:
        if self._folder is None:
            return
        names, warnings = np.array(list(result.probes), np.str_), np.array(result.warnings, np.str_)
        try:
            # The file appears whole or not at all.
            with tempfile.TemporaryDirectory(dir=self._folder) as drafts:
                draft = Path(drafts) / "run.npz"
                np.savez(draft, *result.probes.values(), names=names, warnings=warnings)
                draft.replace(self._folder / f"{key}.npz")
        except OSError as error:
            warn(f"a finished run can't be kept in {self._folder}: {error.strerror}")


def _default_folder() -> Path:
    if (cache := _native.cache_folder()) is None:
        raise Error("this user has no cache folder to keep runs in. Give `keep` a folder, or False")
    return cache / "sweeps"
