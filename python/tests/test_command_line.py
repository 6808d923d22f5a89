"""The package against the program itself."""

import csv
import io
import json
import warnings
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from conftest import POOL, assert_same_bits, program

import millrace
from millrace import Scene, Simulation


def read_csv(path, **types):
    with open(path, newline="") as file:
        names, *rows = csv.reader(file)
    return {name: np.array(cells, types.get(name, np.float32)) for name, cells in zip(names, zip(*rows))}


def exported(sim):
    """The columns of `--export`."""
    vectors = zip(["x", "y", "z", "vx", "vy", "vz"], np.hstack([sim.positions, sim.velocities]).T)
    return {
        "id": sim.ids,
        **dict(vectors),
        "density": sim.densities,
        "pressure": sim.pressures,
        "material": sim.materials,
    }


@pytest.mark.parametrize("resolution", ["written", "counted", "default"])
def test_particles_probes_and_warnings_are_the_programs(resolution):
    settings = {"solid.raft.density": 300, "emitter.tap.speed": 1.1, "fluid.0.box.max.y": 0.21}
    # It leaves gaps that are too narrow, and so gives a warning.
    settings |= {"solid.paddle.box.size.z": 0.28}
    settings |= {"spacing": None} if resolution == "default" else {}
    particles = 300 if resolution == "counted" else None
    options = [f"--set={key}={value or ''}" for key, value in settings.items()]
    options += [f"--particles={particles}"] if particles else []
    outputs = "--probes probes.csv --export frames --fps 8 --report report.json".split()
    program("run", POOL, "--seconds", 0.125, *options, *outputs)
    report = json.loads(Path("report.json").read_text())

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        scene = Scene.load(POOL)
        scene.update(settings)
        sim = Simulation(scene, particles=particles)
        # Neither reading nor the way that the time is divided changes a bit.
        for _ in range(4):
            sim.advance(1 / 32)
            assert len(sim.ids) and sim.solids.names
        swept = millrace.sweep(scene, {}, seconds=0.125, particles=particles)
    assert_same_bits(sim.probes, read_csv("probes.csv", time=np.float64))
    assert_same_bits(swept, sim.probes)
    frame = sorted(Path("frames").glob("*.csv"))[1]
    assert_same_bits(exported(sim), read_csv(frame, id=np.uint32, material=np.str_))
    assert {str(it.message) for it in caught} == set(report["warnings"])
    assert report["warnings"] or resolution == "default"


def test_each_goes_on_from_the_others_checkpoint(pool):
    whole = Simulation(pool)
    whole.step(5)
    whole.save("first.checkpoint")
    whole.step(10)
    program("run", "first.checkpoint", "--steps", 5, "--checkpoint", "second.checkpoint")
    resumed = Simulation.resume("second.checkpoint")
    assert len(resumed.probes["time"]) == 0
    resumed.step(5)
    assert_same_bits(exported(resumed), exported(whole))
    assert_same_bits(resumed.probes, {name: column[-5:] for name, column in whole.probes.items()})


def test_the_picture_is_the_programs_and_a_notebook_can_show_it(pool):
    program("render", POOL, "--set=emitter.tap.speed=4", "--seconds", 0.25, "--size", "96x54", "-o", "pool.png")
    pool["emitter.tap.speed"] = 4
    sim = Simulation(pool)
    sim.advance(0.25, foam=True)
    picture = sim.render((96, 54))
    assert np.array_equal(picture, PIL.Image.open("pool.png"))
    red, green, _ = np.moveaxis(picture.astype(int), 2, 0)
    assert (red > green + 40).any(), "the paddle is red"

    crop = picture[10:30, ::2]
    assert np.array_equal(PIL.Image.open(io.BytesIO(crop._repr_png_())), crop)
    assert picture[..., 0]._repr_png_() is None and isinstance(picture.mean(), float)

    sim.update({"look.transparent": True, "look.floor": "none"})
    alpha = sim.render((96, 54), alpha=True)[..., 3]
    assert (alpha.min(), alpha.max()) == (0, 255)
    with pytest.raises(ValueError, match="`size` must be a whole number"):
        sim.render((0, 54))


@pytest.mark.parametrize(
    ("arguments", "call", "error"),
    [
        (["dam-brake"], lambda: Scene.load("dam-brake"), millrace.SceneError),
        (["wrong.toml"], lambda: Scene.load("wrong.toml"), millrace.SceneError),
        (["dry.toml"], lambda: Simulation("dry.toml"), millrace.SceneError),
        ([POOL, "--set=spacing=-1"], lambda: Scene.load(POOL).update({"spacing": -1}), millrace.SceneError),
        ([POOL, "--device=abacus"], lambda: Simulation(POOL, device="abacus"), millrace.DeviceError),
        ([POOL, "--particles=4e9"], lambda: Simulation(POOL, particles=4e9), millrace.DeviceError),
        (["cut.checkpoint"], lambda: Simulation.resume("cut.checkpoint"), millrace.CheckpointError),
    ],
)
def test_an_exception_has_the_programs_message(arguments, call, error):
    Path("wrong.toml").write_text("[tank]\nsize = [1, 1, 1]\nsealed = 3\n")
    Path("dry.toml").write_text("[tank]\nsize = [1, 1, 1]\n")
    Path("cut.checkpoint").write_bytes(b"MILLRACE")
    with pytest.raises(error) as caught:
        call()
    assert program("run", *arguments, fails=True) == f"error: {caught.value}\n"
