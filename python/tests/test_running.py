import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import assert_same_bits

import millrace
from millrace import MillraceWarning, SceneError, Simulation


def test_the_arrays_show_a_raft_that_floats_on_still_water(pool):
    pool["solid.raft.box.center.y"] = 0.24
    sim = Simulation(pool)
    sim.advance(1)
    assert sim.time == 1 <= sim.step_end and sim.spacing == 0.04
    assert sim.positions.shape == sim.velocities.shape == (len(sim.ids), 3)
    assert (np.diff(sim.ids.astype(int)) > 0).all() and set(sim.materials) == {"water"} and sim.extra == {}
    slope, _ = np.polyfit(sim.positions[:, 1], sim.pressures, 1)
    assert slope == pytest.approx(-9810, rel=0.05)

    solids, table = sim.solids, pd.DataFrame(sim.probes)
    assert solids.names == ["paddle", "raft"] and solids.positions[0].tolist() == [0, 0.28, 0.2]
    # Half as dense as the water, it has its centre at the surface.
    assert solids.positions[1, 1] == pytest.approx(table.level.mean(), abs=0.01)
    assert table.iloc[-1].to_dict() == sim.readings
    assert solids.velocities[1, 1] == pytest.approx(sim.readings["raft_vy"], rel=1e-6)

    sim.positions[:] = 0
    assert sim.positions.any()


def test_a_moved_solid_pushes_the_water_as_a_piston_does(pool):
    speed, depth = 0.15, 0.24
    del pool["probe.raft"], pool["solid.raft"]
    pool.update({"tank.size.x": 2.4, "fluid.0.box.max.x": 2.4, "probe.level.level.x": 0.6})
    sim = Simulation(pool)
    for _ in range(20):
        sim.move("paddle", [speed * (sim.step_end + 0.1), 0.28, 0.2], seconds=0.1)
        sim.advance(0.05)
        assert sim.solids.velocities[0] == pytest.approx([speed, 0, 0])
    assert sim["solid.paddle.box.center.x"] == pytest.approx(speed * sim.time)
    ahead = (0.5 < sim.positions[:, 0]) & (sim.positions[:, 0] < 0.9)
    assert sim.velocities[ahead, 0].mean() == pytest.approx(speed, rel=0.1)
    # The simple wave of shallow water: u = 2 (√(g h) − √(g h₀)).
    height = (np.sqrt(depth) + speed / (2 * np.sqrt(9.81))) ** 2
    assert sim.probes["level"][-20:].mean() - sim.probes["level"][0] == pytest.approx(height - depth, rel=0.2)


def test_a_move_is_a_track_and_goes_on_after_resuming(pool):
    moved = Simulation(pool)
    moved.move(0, [0.04, 0.28, 0.2], [0, 0, 5], seconds=0.3)
    moved.advance(0.125)
    moved.save("half.checkpoint")
    resumed = Simulation.resume("half.checkpoint")
    resumed.advance(0.25)

    pool.add("track", key="solid.paddle.box.center", points=[[0, 0, 0.28, 0.2], [0.3, 0.04, 0.28, 0.2]])
    pool.add("track", key="solid.paddle.box.rotation", points=[[0, 0, 0, 0], [0.3, 0, 0, 5]])
    tracked = Simulation(pool)
    tracked.advance(0.375)
    assert resumed.time == 0.375 and np.array_equal(resumed.positions, tracked.positions)
    assert resumed.solids.rotations[0] == pytest.approx([0, 0, 5])


def test_a_flow_that_is_set_is_delivered(pool):
    sim = Simulation(pool)
    sim.advance(0.1)
    before = len(sim.ids)
    sim["emitter.tap.speed"] = 1.5
    sim.advance(0.5)
    sim["emitter.tap.speed"] = 0
    sim.advance(0.2)
    assert (len(sim.ids) - before) * sim.spacing**3 == pytest.approx(np.pi * 0.08**2 * 1.5 * 0.5, rel=0.1)
    assert sim["emitter.tap.speed"] == sim.scene["emitter.tap.speed"] == 0


def test_a_probe_that_is_added_has_no_readings_from_before(pool):
    sim = Simulation(pool)
    sim.step(2)
    sim.add("probe", name="=deep", pressure={"position": [0.4, 0.05, 0.16]})
    sim.step(2)
    assert np.isnan(sim.probes["=deep"]).tolist() == [True] * 3 + [False] * 2
    sim.add("probe", name="time", level={"x": 0.4, "z": 0.16})
    sim.step()
    with pytest.raises(SceneError, match="two columns would be named `time`"):
        sim.probes


def test_a_refused_call_changes_nothing(pool):
    sim, untouched = Simulation(pool), Simulation(pool)
    Path("notes.txt").write_text("mine")
    for call, error, message in [
        (lambda: sim.advance(-1), ValueError, "can't advance by -1 s"),
        (lambda: sim.advance(float("nan")), ValueError, "can't advance"),
        (lambda: sim.step(1.5), ValueError, "whole number"),
        (lambda: sim.update({"spacing": 0.05}), ValueError, "the spacing can't change"),
        (lambda: sim.update({"gravity.y": -1, "gravity.w": 1}), SceneError, "gravity"),
        (lambda: sim.scene.update({"gravity.y": -1}), TypeError, "read-only"),
        (lambda: sim.move("raft", [0.5, 0.3, 0.1], seconds=1), SceneError, "belongs to a body"),
        (lambda: sim.move("gate", [0.5, 0.3, 0.1], seconds=1), SceneError, "no `solid.gate`"),
        (lambda: sim.move(2, [0.5, 0.3, 0.1], seconds=1), SceneError, "no `solid.2`"),
        (lambda: sim.move(0, [0.5, 0.3, 0.1], seconds=0), SceneError, "a time above 0 s"),
        (lambda: sim.move(0, [0.5, 0.3], seconds=1), ValueError, "three numbers"),
        (lambda: sim.move(0, [0.5, 0.3, 0.1], [0, np.nan, 0], seconds=1), SceneError, "rotation"),
        (lambda: sim.render(64), ValueError, "a width and a height"),
        (lambda: sim.save("notes.txt"), millrace.CheckpointError, "not a checkpoint"),
        (lambda: Simulation(pool, particles=0), ValueError, "whole number"),
    ]:
        with pytest.raises(error, match=message):
            call()
    sim.step(3)
    untouched.step(3)
    assert_same_bits(sim.probes, untouched.probes)
    assert Path("notes.txt").read_text() == "mine"
    with pytest.warns(MillraceWarning, match="has no effect"):
        sim["fluid.0.box.max.y"] = 0.3


def test_a_blow_up_is_an_exception_and_the_readings_remain(pool):
    sim = Simulation(pool)
    sim.step(3)
    sim.move("paddle", [100, 0.28, 0.2], seconds=1e-4)
    sim["solver.time_step"] = 1e-5
    with pytest.raises(millrace.UnstableError, match="became unstable"):
        sim.advance(1)
    assert len(sim.probes["time"]) >= 4


def test_other_threads_run_meanwhile(pool):
    sim = Simulation(pool)
    thread = threading.Thread(target=sim.advance, args=[2])
    thread.start()
    ticks = []
    while thread.is_alive():
        ticks.append(time.perf_counter())
        time.sleep(0.001)
    # A wait that took the GIL would let this thread in only once in 50 ms, if at all.
    assert len(ticks) > 20 and np.median(np.diff(ticks)) < 0.02
    assert sim.time == 2
