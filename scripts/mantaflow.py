"""Times Blender's Mantaflow on `millrace bench laboratory-coarse`'s scene, with the same grid.

    blender --background --factory-startup --python scripts/mantaflow.py
"""

import tempfile
import time
from typing import Any

import bpy

Point = tuple[float, float, float]

SECONDS = 4
FPS = 60


def add_box(kind: str, low: Point, high: Point) -> Any:
    """Returns its fluid modifier. In Blender z is up."""
    bpy.ops.mesh.primitive_cube_add(size=1, location=[(a + b) / 2 for a, b in zip(low, high)])
    bpy.context.object.scale = [b - a for a, b in zip(low, high)]
    bpy.ops.object.transform_apply(location=False, rotation=False, scale=True)
    modifier = bpy.context.object.modifiers.new("Fluid", "FLUID")
    modifier.fluid_type = kind
    return modifier


def main() -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FPS
    add_box("FLOW", (1.992, 0, 0), (3.22, 1, 0.55)).flow_settings.flow_type = "LIQUID"
    add_box("EFFECTOR", (0.6635, 0.2985, 0), (0.8245, 0.7015, 0.161))
    domain = add_box("DOMAIN", (0, 0, 0), (3.22, 1, 2)).domain_settings
    domain.domain_type = "LIQUID"
    domain.resolution_max = 64
    domain.cfl_condition = 3
    domain.use_mesh = False
    domain.cache_type = "MODULAR"
    domain.cache_frame_end = SECONDS * FPS
    # Every frame is written, and this is the quickest way.
    domain.cache_resumable = False
    domain.openvdb_cache_compress_type = "NONE"
    with tempfile.TemporaryDirectory() as folder:
        domain.cache_directory = folder
        start = time.monotonic()
        bpy.ops.fluid.bake_data()
        seconds = time.monotonic() - start
        bpy.context.scene.frame_set(SECONDS * FPS)
        baked = bpy.context.object.evaluated_get(bpy.context.evaluated_depsgraph_get())
        count = len(baked.particle_systems[0].particles)
    print(f"{count} particles at the end, {seconds / SECONDS:.2f} s a simulated second")


main()
