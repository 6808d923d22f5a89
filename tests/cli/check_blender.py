"""Imports the export of blender.rs into Blender, and compares its picture with Millrace's own."""

import json
import runpy
import sys
from pathlib import Path

import bpy
import numpy as np
from numpy.testing import assert_allclose


def run_script():
    sys.argv = ["blender", "--", "out"]
    runpy.run_path(str(Path(__file__).parents[2] / "scripts/blender_import.py"), run_name="__main__")
    return bpy.context.scene


def contents():
    return [sorted(it.name for it in kind) for kind in [bpy.data.scenes, bpy.data.objects, bpy.data.materials]]


def count_in(file):
    return int(Path(file).read_bytes().split(b"element vertex ")[1].split()[0])


def blocks(path):
    """A picture's mean colours in squares of ten pixels."""
    pixels = np.array(bpy.data.images.load(str(Path(path).resolve())).pixels)
    return pixels.reshape(9, 10, 16, 10, 4).mean(axis=(1, 3))[..., :3]


if "japanese" in sys.argv:
    bpy.context.preferences.view.language = "ja_JP"
    bpy.context.preferences.view.use_translate_new_dataname = True
    material = bpy.data.materials.new("mine")
    material.use_nodes = True
    assert not any(node.name.isascii() for node in material.node_tree.nodes), material.node_tree.nodes.keys()
own = bpy.context.scene
own.render.fps = 50
own_objects = sorted(own.objects.keys())

scene = run_script()
assert sorted(own.objects.keys()) == own_objects and own.render.fps == 50 and own.render.engine != "CYCLES"
assert not set(own_objects) & set(scene.objects.keys())
assert (scene.frame_start, scene.frame_end, scene.render.engine) == (0, 5, "CYCLES")
assert_allclose(scene.render.fps / scene.render.fps_base, 12.5, rtol=1e-6)
assert (scene.render.resolution_x, scene.render.resolution_y, scene.render.resolution_percentage) == (1280, 720, 100)

scene.frame_set(5)
x, y, z, _ = np.array(json.loads(Path("out/solids_00005.json").read_text())["solids"][1]["matrix"])[:, 3]
assert y < 0.3
ball = scene.objects["ball"].evaluated_get(bpy.context.evaluated_depsgraph_get())
assert_allclose(ball.matrix_world.translation, [x, -z, y], atol=1e-6)
scene.render.resolution_x, scene.render.resolution_y, scene.render.filepath = (
    160,
    90,
    str(Path("blender.png").resolve()),
)
scene.cycles.samples, scene.cycles.device = 32, "CPU"
bpy.ops.render.render(write_still=True)
differences = np.abs(blocks("blender.png") - blocks("ours.png"))
assert differences.mean() < 0.03 and differences.max() < 0.13, (differences.mean(), differences.max())

# In a saved file, the script adds nothing, undoes nothing, and has the liquid move again.
scene.camera.data.lens = 77
bpy.ops.wm.save_as_mainfile(filepath=str(Path("mine.blend").resolve()))
bpy.ops.wm.open_mainfile(filepath=str(Path("mine.blend").resolve()))
before, scene = contents(), run_script()
assert contents() == before and scene.camera.data.lens == 77
for frame in [0, 5]:
    scene.frame_set(frame)
    assert len(scene.objects["liquid"].data.vertices) == count_in(f"out/frame_0000{frame}.ply")
    assert_allclose(max(vertex.co.y for vertex in scene.objects["post"].data.vertices), 0.2 + 0.04 * frame, rtol=1e-5)
assert count_in("out/frame_00000.ply") != count_in("out/frame_00005.ply")
