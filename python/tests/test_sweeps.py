import dataclasses
import multiprocessing
import os
import signal
import time
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import POOL, assert_same_bits, write_cube
from distributed import Client, LocalCluster

import millrace
from millrace import MillraceWarning, Scene, SceneError, Simulation, SweepError, _run, _sweep, sweep

DENSITIES = {"solid.raft.density": [300, 700]}


class Counting(Executor):
    """Counts the runs that it is given, and answers each with its number, without simulating."""

    count = 0

    def submit(self, function, *arguments):
        self.count += 1
        future = Future()
        future.set_result(_run.Result({"time": np.zeros(1), "number": np.array([self.count])}, []))
        return future


def test_the_table_holds_every_combination_and_a_second_call_runs_nothing(pool):
    values = {"gravity": [[0, -9.81, 0], np.array([0, -2, 0])], "solid.raft.density": np.array([300, 700])}
    table = sweep(pool, values, seconds=0.1)
    runs = pd.DataFrame(table).groupby(list(values), sort=False)
    assert [key for key, _ in runs] == [((0, g, 0), density) for g in (-9.81, -2) for density in (300, 700)]
    assert pool["solid.raft.density"] == 500

    pool.update({"gravity": [0, -2, 0], "solid.raft.density": 300})
    sim = Simulation(pool)
    sim.advance(0.1)
    third = runs.get_group(((0, -2, 0), 300))
    assert_same_bits({name: third[name].to_numpy() for name in sim.probes}, sim.probes)

    executor = Counting()
    last = sweep(POOL, values, seconds=0.1, executor=executor, summarize=lambda run: {"y": run["raft_y"][-1]})
    assert executor.count == 0 and len(list(Path("cache/sweeps").iterdir())) == 4
    assert list(last) == [*values, "y"] and last["y"].tolist() == runs.raft_y.last().tolist()


def test_a_kept_run_is_used_only_for_the_same_work(monkeypatch):
    def is_run(scene="scene.toml", values={"solid.raft.density": [300]}, **options):
        before = executor.count
        sweep(scene, values, executor=executor, **options)
        return executor.count > before

    executor = Counting()
    text = POOL.read_text() + '[[solid]]\nmesh.file = "cube.obj"\n[[track]]\nkey = "gravity.x"\nfile = "g.csv"\n'
    Path("scene.toml").write_text(text)
    write_cube("cube.obj", 0.2)
    Path("g.csv").write_text("time,g\n0,0\n1,1\n")
    loaded = Scene.load("scene.toml")
    assert is_run() and not is_run()
    for options in [{"seconds": 2}, {"particles": 900}, {"device": "cpu"}, {"keep": False}, {"keep": "other"}]:
        assert is_run(**options), options
    assert is_run(values={"solid.raft.density": [np.nextafter(300, 400)]})
    write_cube("cube.obj", 0.21)
    assert is_run()
    Path("g.csv").write_text("time,g\n0,0\n1,2\n")
    assert is_run()
    Path("scene.toml").write_text(text.replace("spacing = 0.04", "spacing = 0.05"))
    assert is_run() and not is_run()
    # It still holds the first mesh and table.
    assert not is_run(loaded)
    monkeypatch.setattr(_sweep, "Run", lambda *fields: _run.Run(*fields, build="0.0.1"))
    assert is_run()


def test_after_ctrl_c_an_executor_starts_no_more_runs_and_those_that_end_are_kept(pool):
    class Interrupted(Executor):
        def submit(self, function, *arguments):
            if not futures:
                raise KeyboardInterrupt
            return futures.pop()

    futures = [Future(), Future()]
    waiting, running = futures
    running.set_running_or_notify_cancel()
    values = {"solid.raft.density": [300, 500, 700]}
    with pytest.raises(KeyboardInterrupt):
        sweep(pool, values, executor=Interrupted())
    assert waiting.cancelled()
    running.set_result(_run.Result({"time": np.zeros(1), "number": np.zeros(1)}, []))
    assert sweep(pool, values, executor=Counting())["number"].tolist() == [0, 1, 2]


def test_a_worker_with_another_build_refuses(pool):
    run = _run.Run(pool._file.pack(), 0.1, None, None)
    with pytest.raises(millrace.Error, match="install the same on both"):
        _run.simulate(dataclasses.replace(run, build="0.0.1"))


class MakesAFolder:
    def __reduce__(self):
        return os.mkdir, ("unpickled",)


def test_a_damaged_run_is_done_again_and_no_pickle_is_loaded(pool):
    executor = Counting()
    sweep(pool, DENSITIES, executor=executor, keep="runs")
    cut, pickled = Path("runs").iterdir()
    cut.write_bytes(cut.read_bytes()[:-30])
    np.savez(pickled, names=np.array([MakesAFolder()]))
    with pytest.warns(MillraceWarning, match="is damaged"):
        table = sweep(pool, DENSITIES, executor=executor, keep="runs")
    assert table["number"].tolist() == [3, 4] and not Path("unpickled").exists()


@pytest.mark.parametrize(
    ("values", "options", "error", "message"),
    [
        ({"solid.raft.density": [300, -1]}, {}, SceneError, "density=-1"),
        ({"solid.raft.density": 300}, {}, TypeError, "needs a list"),
        ([300, 700], {}, TypeError, "must be a dict"),
        ({"solver.method": "flip"}, {}, TypeError, "needs a list"),
        ({"spacing": []}, {}, ValueError, "no values"),
        ({"spacing": [0.04]}, {"particles": 500}, ValueError, "picks the spacing"),
        ({"probe": [None]}, {}, SceneError, r"has no \[\[probe\]\] to read"),
        ({"spacing": [0.04], "probe.0.name": ["spacing"]}, {}, SceneError, "two columns"),
        (DENSITIES, {"seconds": -1}, ValueError, "can't advance"),
        (DENSITIES, {"keep": POOL}, millrace.Error, "can't keep runs"),
    ],
)
def test_a_mistake_is_found_before_any_run(pool, values, options, error, message):
    executor = Counting()
    with pytest.raises(error, match=message):
        sweep(pool, values, executor=executor, **options)
    assert executor.count == 0


def test_a_failed_run_loses_no_other_and_a_kept_run_warns_again(pool):
    pool["solid.paddle.box.size.z"] = 0.28
    values = {"spacing": [1e-5, 0.04]}
    for _ in range(2):
        with pytest.warns(MillraceWarning, match="a gap"), pytest.raises(SweepError, match="1 of 2 runs") as caught:
            sweep(pool, values, seconds=0.05, keep="runs")
        [(case, error)] = caught.value.failures
        assert case == {"spacing": 1e-5} and isinstance(error, millrace.DeviceError)
        assert set(caught.value.table["spacing"]) == {0.04} and len(list(Path("runs").iterdir())) == 1


def start_a_simulation():
    Simulation(POOL)


def test_threads_and_forked_processes_give_the_same_table(pool):
    here = sweep(pool, DENSITIES, seconds=0.1, keep=False)
    with ThreadPoolExecutor(2) as threads:
        assert_same_bits(sweep(pool, DENSITIES, seconds=0.1, keep=False, executor=threads), here)
    # This process has used OpenCL, so its forks can't.
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as forks:
        assert_same_bits(sweep(pool, DENSITIES, seconds=0.1, keep=False, executor=forks), here)
        with pytest.raises(millrace.Error, match="spawn"):
            forks.submit(start_a_simulation).result(60)
    assert not Path("cache").exists()


def test_a_dask_cluster_finishes_though_a_worker_is_killed():
    pool = Scene.parse(POOL.read_text())
    write_cube("cube.obj", 0.2)
    pool.add("solid", mesh={"file": "cube.obj", "position": [0.2, -0.1, 0]})
    # The workers get the mesh from the sweep.
    Path("cube.obj").unlink()
    values, options = {"solid.raft.density": [300, 500, 700]}, {"seconds": 0.3, "keep": False}
    here = sweep(pool, values, **options)

    def running(dask_worker):
        """The worker's process, if it is in the middle of a simulation."""
        names = [path.read_text() for path in Path("/proc/self/task").glob("*/comm")]
        return os.getpid() if "millrace\n" in names and dask_worker.state.executing_count else None

    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster, Client(cluster) as client:
        with pytest.raises(TypeError, match="get_executor"):
            sweep(pool, values, executor=client)
        with ThreadPoolExecutor(1) as thread:
            swept = thread.submit(sweep, pool, values, executor=client.get_executor(), **options)
            while not (busy := {address: pid for address, pid in client.run(running).items() if pid}):
                assert not swept.done(), swept.result()
                time.sleep(0.02)
            address, pid = busy.popitem()
            os.kill(pid, signal.SIGKILL)
            assert_same_bits(swept.result(120), here)
        [removal] = [event for _, event in client.get_events(address) if event["action"] == "remove-worker"]
        assert removal["processing-tasks"]
