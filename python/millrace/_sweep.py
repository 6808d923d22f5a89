"""Running a scene for every combination of some values."""

import itertools
import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from functools import partial
from typing import Any

import numpy as np

from . import _tables
from ._arguments import device_name, particle_count
from ._errors import Error, SceneError, SweepError
from ._kept import KeptRuns
from ._messages import warn
from ._progress import Report, progress_bar
from ._run import Result, Run, default_particles, on_worker, simulate
from ._scene import Scene, as_scene
from ._tables import Table

Case = dict[str, Any]
Summarize = Callable[[Table], Mapping[str, Any]]
Outcome = Result | BaseException
Runs = Mapping[str, Callable[[], Run]]


def sweep(
    scene: Scene | str | os.PathLike[str],
    values: Mapping[str, Iterable[Any]],
    *,
    seconds: float = 1.0,
    summarize: Summarize | None = None,
    executor: Executor | None = None,
    keep: bool | str | os.PathLike[str] = True,
    device: str | int | None = None,
    particles: float | None = None,
    progress: bool = True,
) -> Table:
    """Runs a scene for every combination of some keys' values, and gives its probes in one table.

    Each finished run is kept, so the same call goes on from where an earlier one was stopped.

    Args:
        scene: A scene that has probes, or what `Scene.load` takes. It is left as it is.
        values: For each key of `--set`, the values to try. The last key changes fastest.
        seconds: The simulated time of each run.
        summarize: Turns a run's probes into one row, as a dict. It is called in this process.
        executor: Where the runs are done, such as Dask's `client.get_executor()`. Left out: here,
            one after another.
        keep: The folder for finished runs. True is one in the user's cache, and False keeps none.
        device: As for `Simulation`. Each worker looks for it among its own devices.
        particles: As for `Simulation`.
        progress: Whether a sweep that takes long shows its progress on standard error.

    Returns:
        A column for each key, and then those of `Simulation.probes`, with a row for each step of each
        run. With `summarize` it has that function's columns instead, and a row for each run.

    Raises:
        SceneError: A combination has a mistake. Nothing has been run.
        SweepError: Some runs have failed. The others have been finished and kept.
    """
    if not isinstance(values, Mapping):
        raise TypeError(f"`values` must be a dict of keys and their values to try, not {values!r}")
    if not 0 <= seconds < math.inf:
        raise ValueError(f"a simulation can't advance by {seconds} s")
    if executor is not None and not isinstance(executor, Executor):
        raise TypeError("`executor` must be a concurrent.futures.Executor. For Dask, pass client.get_executor()")
    if particles is not None and "spacing" in values:
        raise ValueError("`particles` picks the spacing, so `spacing` can't be swept with it")
    device, count = device_name(device), particle_count(particles)
    base, cases = as_scene(scene), _combinations(values)
    scenes = [_scene_for(base, case) for case in cases]
    kept = KeptRuns(keep)

    # A run's spacing must not depend on which worker it happens to get.
    default = None
    if count is None and not all("spacing" in it for it in scenes):
        ask = partial(on_worker, default_particles, device)
        default = ask() if executor is None else executor.submit(ask).result()

    def run_of(scene: Scene) -> Run:
        return Run(scene._file.pack(), float(seconds), count or (None if "spacing" in scene else default), device)

    # A run holds a copy of its meshes, so each is made only when it is needed.
    keys = [run_of(it).key() for it in scenes]
    distinct = dict(zip(keys, scenes))
    outcomes: dict[str, Outcome] = {key: result for key in distinct if (result := kept.get(key))}
    waiting = {key: partial(run_of, it) for key, it in distinct.items() if key not in outcomes}
    with progress_bar("Sweeping", progress) as report:
        report = report or (lambda done: None)
        outcomes |= _here(waiting, kept, report) if executor is None else _on_executor(executor, waiting, kept, report)
    return _table(cases, [outcomes[key] for key in keys], summarize)


def _combinations(values: Mapping[str, Iterable[Any]]) -> list[Case]:
    lists = {}
    for key, tried in values.items():
        if isinstance(tried, str | bytes | Mapping) or not isinstance(tried, Iterable):
            raise TypeError(f"`{key}` needs a list of values to try, not {tried!r}")
        lists[key] = list(tried)
        if not lists[key]:
            raise ValueError(f"`{key}` has no values to try")
    return [dict(zip(lists, combination)) for combination in itertools.product(*lists.values())]


def _scene_for(base: Scene, case: Case) -> Scene:
    scene = base.copy()
    scene.update(case)
    scene._file.check_ready()
    if not scene._file.columns:
        raise SceneError(f"{scene._file.name} has no [[probe]] to read")
    _tables.check_distinct([*case, "time", *scene._file.columns])
    return scene


def _here(runs: Runs, kept: KeptRuns, report: Report) -> dict[str, Outcome]:
    outcomes: dict[str, Outcome] = {}
    for key, run in runs.items():
        try:
            result = simulate(run(), lambda done: report((len(outcomes) + done) / len(runs)))
        except Error as error:
            # Its traceback would hold on to the simulation, and so to the device's memory.
            outcomes[key] = error.with_traceback(None)
        else:
            kept.put(key, result)
            outcomes[key] = result
    return outcomes


def _on_executor(executor: Executor, runs: Runs, kept: KeptRuns, report: Report) -> dict[str, Outcome]:
    outcomes: dict[str, Outcome] = {}
    pending: dict[Future[Result], str] = {}

    def collect(future: Future[Result]) -> None:
        key = pending[future]
        outcome = CancelledError() if future.cancelled() else future.exception() or future.result()
        if isinstance(outcome, Result):
            kept.put(key, outcome)
        outcomes[key] = outcome
        del pending[future]

    try:
        for key, run in runs.items():
            pending[executor.submit(on_worker, simulate, run())] = key
        while pending:
            wait(pending, timeout=0.2, return_when=FIRST_COMPLETED)
            for future in [future for future in pending if future.done()]:
                collect(future)
            report(len(outcomes) / len(runs))
    finally:
        # After Ctrl-C no more runs start. Those that can't be stopped are kept when they end.
        for future in reversed(list(pending)):
            if not future.cancel():
                future.add_done_callback(collect)
    return outcomes


def _table(cases: Sequence[Case], outcomes: Sequence[Outcome], summarize: Summarize | None) -> Table:
    failures = [(case, it) for case, it in zip(cases, outcomes) if isinstance(it, BaseException)]
    finished = [(case, it) for case, it in zip(cases, outcomes) if isinstance(it, Result)]
    for text in dict.fromkeys(text for _, result in finished for text in result.warnings):
        warned = [case for case, result in finished if text in result.warnings]
        warn(text if len(warned) == len(finished) else f"with {'; '.join(map(_spelt, warned))}: {text}")

    if summarize:
        rows = [_row(case, result, summarize) for case, result in finished]
        names = dict.fromkeys(name for row in rows for name in row)
        table = {name: _tables.column([row.get(name, math.nan) for row in rows]) for name in names}
    else:
        lengths = [len(result.probes["time"]) for _, result in finished]
        table = {key: np.repeat(_tables.column([case[key] for case, _ in finished]), lengths) for key in cases[0]}
        table |= _tables.stacked([result.probes for _, result in finished])
    if failures:
        lines = [f"\n  {_spelt(case)}: {str(error) or type(error).__name__}" for case, error in failures]
        message = f"{len(failures)} of {len(cases)} runs failed:{''.join(lines)}"
        raise SweepError(message, table, failures) from failures[0][1]
    return table


def _row(case: Case, result: Result, summarize: Summarize) -> Case:
    # Equal runs share their arrays, and the function may change them.
    summary = summarize({name: column.copy() for name, column in result.probes.items()})
    if not isinstance(summary, Mapping):
        raise TypeError(f"`summarize` must return a dict of a row's values by name, not {summary!r}")
    _tables.check_distinct([*case, *summary])
    return {**case, **summary}


def _spelt(case: Case) -> str:
    return ", ".join(f"{key}={value}" for key, value in case.items())
