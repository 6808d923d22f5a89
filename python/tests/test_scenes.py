import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from conftest import POOL, write_cube

import millrace
from millrace import MillraceWarning, Scene, SceneError


def test_a_scene_is_built_from_pythons_and_numpys_values():
    scene = Scene(spacing=np.float64(0.05), tank={"size": np.array([1, 0.8, 0.6]), "sealed": np.True_})
    scene.add("fluid", box={"min": (0, 0, 0), "max": [1, 0.3, 0.6]}, dye=None)
    scene.add("solid", name="ball", sphere={"center": [0.5, 0.5, 0.3], "radius": 0.1}, density=np.int64(400))
    scene.add("track", key="gravity.x", points=np.array([[0, 0], [1, 2.5]]))
    again = Scene.parse(scene.to_toml())
    assert again["tank"] == {"size": [1, 0.8, 0.6], "sealed": True}
    assert again["fluid"] == [{"box": {"min": [0, 0, 0], "max": [1, 0.3, 0.6]}}]
    assert (again["solid.ball.density"], again["track.0.points.1"]) == (400, [1, 2.5])


def test_every_built_in_scene_loads_and_survives_pickling():
    assert "dam-break" in Scene.built_in_names()
    for name in Scene.built_in_names():
        scene = Scene.load(name)
        assert pickle.loads(pickle.dumps(scene))._file.pack() == scene._file.pack(), name


def test_a_key_gives_what_is_written_or_else_its_default(pool):
    assert (pool["solid.raft.density"], pool["solid.1.name"], pool["fluid.0.box.max.y"]) == (500, "raft", 0.24)
    assert (pool["gravity"], pool["gravity.y"], pool["solver.method"]) == ([0, -9.81, 0], -9.81, "flip")
    assert (pool["solid.paddle.density"], pool["drain"]) == (None, [])
    assert "spacing" in pool and "solver.time_step" not in pool and "nonsense" not in pool
    with pytest.raises(KeyError, match="the scene has no `solid.boat.density`"):
        pool["solid.boat.density"]


def test_an_edit_keeps_the_rest_of_the_text_and_no_copy_sees_it(pool):
    copies = [pool.copy(), copy.copy(pool), copy.deepcopy(pool)]
    pool["solid.raft.density"] = 300
    assert pool.to_toml() == POOL.read_text().replace("density = 500", "density = 300")
    assert [it["solid.raft.density"] for it in copies] == [500] * 3
    del pool["emitter.tap"], pool["spacing"]
    assert (pool["emitter"], pool["spacing"]) == ([], None)


def test_a_part_of_a_value_that_the_text_leaves_out_can_be_set(pool):
    pool.update({"gravity.y": -1.62, "solid.raft.box.rotation.z": 10, "solver.smoothing": 0.1 + 0.2})
    again = Scene.parse(pool.to_toml())
    assert (again["gravity"], again["solid.raft.box.rotation"]) == ([0, -1.62, 0], [0, 0, 10])
    assert again["solver.smoothing"] == 0.1 + 0.2


def test_only_the_result_of_several_changes_has_to_be_sound(pool):
    with pytest.raises(SceneError, match="raft"):
        pool["solid.raft.name"] = "boat"
    pool.update({"solid.raft.name": "boat", "probe.raft.motion.solid": "boat"})
    assert pool["solid.boat.density"] == 500


@pytest.mark.parametrize(
    "text", ["", "42", "1, 2, 3", "[x]", "{ a = 1 }", "a\"b'c\\", '"\n[tank]\nsealed = true', "é😀"]
)
def test_text_stays_text(pool, text):
    pool["description"] = text
    assert Scene.parse(pool.to_toml())["description"] == text
    assert Scene(description=text, tank={"size": [1, 1, 1]})["description"] == text


def cycle():
    values = []
    values.append(values)
    return values


@pytest.mark.parametrize(
    ("key", "value", "error", "message"),
    [
        ("solver.tolerence", 0.01, SceneError, "the nearest known one is `tolerance`"),
        ("solid.raft.density", -1, SceneError, "density"),
        ("solid.raft.density", float("nan"), SceneError, "density"),
        ("solid.raft.density", "300", SceneError, "must be a number"),
        ("solid.raft.density", True, SceneError, "must be a number"),
        ("gravity.y", 1e99, SceneError, "must be from"),
        ("gravity", [0, 1], SceneError, "three numbers"),
        ("description=a", "b", SceneError, "not a dotted key"),
        ("gravity", {0, 1, 2}, TypeError, "no set"),
        ("gravity", b"abc", TypeError, "no bytes"),
        ("gravity", cycle(), ValueError, "nested"),
    ],
)
def test_a_refused_change_leaves_the_scene_as_it_was(pool, key, value, error, message):
    with pytest.raises(error, match=message):
        pool.update({"spacing": 0.05, key: value})
    assert pool.to_toml() == POOL.read_text()


def test_files_are_found_beside_the_scene_and_travel_with_it():
    Path("project").mkdir()
    Path("project/pool.toml").write_text(POOL.read_text())
    write_cube("project/cube.obj", 0.2)
    scene = Scene.load("project/pool.toml")
    scene.add("solid", mesh={"file": Path("cube.obj"), "position": [0.3, 0, 0]})
    sent = pickle.dumps(scene)
    Path("project/cube.obj").unlink()
    received = pickle.loads(sent)
    received["solid.2.mesh.position.x"] = 0.35
    assert received["solid.2.mesh"] == {"file": "cube.obj", "position": [0.35, 0, 0]}


def test_a_warning_points_at_the_users_line_and_comes_once(pool):
    with pytest.warns(MillraceWarning, match="outside the tank") as caught:
        pool["emitter.tap.position.y"] = 5
        pool["solid.raft.density"] = 300
    assert [it.filename for it in caught] == [__file__]


def test_a_change_that_a_track_overrides_gets_a_warning(pool):
    pool.add("track", key="emitter.tap.speed", points=[[0, 0], [1, 1]])
    with pytest.warns(MillraceWarning, match="follows a track"):
        pool["emitter.0.speed"] = 2


def test_every_public_name_has_a_docstring():
    for name in set(millrace.__all__) - {"__version__", "Table"}:
        item = getattr(millrace, name)
        assert item.__doc__, name
        for member in vars(item).keys() - set(getattr(item, "_fields", ())):
            assert member.startswith("_") or getattr(item, member).__doc__, f"{name}.{member}"
