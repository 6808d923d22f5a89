"""One run of a sweep, as plain data that any process can be sent."""

import hashlib
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from . import _native
from ._errors import Error
from ._messages import held_warnings
from ._progress import Report
from ._scene import unpacked
from ._simulation import Simulation
from ._tables import Table

T = TypeVar("T")

BUILD = f"{_native.VERSION} ({_native.SOURCE_HASH})"


class Result(NamedTuple):
    probes: Table
    warnings: list[str]


@dataclass(frozen=True)
class Run:
    packed_scene: bytes
    seconds: float
    particles: int | None
    device: str | None
    build: str = BUILD

    def key(self) -> str:
        """A hash of all that the result depends on."""
        options = repr((self.seconds, self.particles, self.device, self.build))
        return hashlib.sha256(options.encode() + self.packed_scene).hexdigest()


def simulate(run: Run, report: Report | None = None) -> Result:
    if run.build != BUILD:
        raise Error(f"the sweep has Millrace {run.build}, and this worker has {BUILD}: install the same on both")
    with held_warnings() as warnings:
        sim = Simulation(
            unpacked("scene", run.packed_scene), device=run.device, particles=run.particles, progress=False
        )
        sim._running.advance(run.seconds, False, report)
        return Result(sim.probes, warnings)


def default_particles(device: str | None) -> int:
    return _native.default_particles(device)


def on_worker(function: Callable[[Any], T], argument: Any) -> T:
    """Calls the function. In a fork that can't use OpenCL, as a process pool may be, a new process does."""
    if not _native.is_fork_unusable():
        return function(argument)
    script = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
    call = pickle.dumps((function, argument))
    child = subprocess.run([sys.executable, "-c", script, *sys.path], input=call, stdout=subprocess.PIPE, check=True)
    outcome: T | Exception = pickle.loads(child.stdout)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def serve() -> None:
    """The other end of `on_worker`'s pipes."""
    answer = os.fdopen(os.dup(1), "wb")
    # Whatever a driver prints goes to standard error.
    os.dup2(2, 1)
    function, argument = pickle.load(sys.stdin.buffer)
    try:
        outcome = function(argument)
    except Exception as error:
        outcome = error
    with answer:
        pickle.dump(outcome, answer)
