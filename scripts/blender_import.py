"""Brings a folder from `millrace run --export FOLDER --format surface` into Blender.

    blender --python scripts/blender_import.py -- FOLDER

The timeline then plays it. Each frame is read when it is shown, so the folder must stay, and the
script must be run again in a saved file.
"""

import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

Z_UP = Matrix.Rotation(math.pi / 2, 4, "X")


def load(mesh: Any, path: Path) -> None:
    """Replaces a mesh's contents with those of one of Millrace's PLY files."""
    header, _, body = path.read_bytes().partition(b"end_header\n")
    lines = [line.split() for line in header.decode().splitlines()]
    counts = {line[1]: int(line[2]) for line in lines if line[0] == "element"}
    columns = sum(line[:2] == ["property", "float"] for line in lines)
    vertices = np.frombuffer(body, "<f4", counts["vertex"] * columns).reshape(-1, columns)
    faces = np.frombuffer(body[vertices.nbytes :], [("corners", "u1"), ("indices", "<i4", 3)])

    mesh.clear_geometry()
    mesh.from_pydata(vertices[:, :3].tolist(), [], faces["indices"].tolist())
    if columns >= 6:
        # Cycles blurs motion by the attribute of this name.
        velocity = mesh.attributes.new("velocity", "FLOAT_VECTOR", "POINT")
        velocity.data.foreach_set("vector", vertices[:, 3:6].ravel())
        mesh.polygons.foreach_set("use_smooth", [True] * len(faces))
    if columns == 7:
        radius = mesh.attributes.new("size", "FLOAT", "POINT")
        radius.data.foreach_set("value", vertices[:, 6].copy())


def material(name: str, color: list[float], roughness: float, metal: float, glass: float) -> Any:
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    inputs = made.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = [channel**2.2 for channel in color] + [1]
    inputs["Roughness"].default_value = roughness
    inputs["Metallic"].default_value = metal
    (inputs.get("Transmission Weight") or inputs["Transmission"]).default_value = glass
    return made


def add(name: str, surface: Any) -> Any:
    made = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    made.data.materials.append(surface)
    bpy.context.scene.collection.objects.link(made)
    return made


def add_liquid() -> Any:
    water = material("water", [1, 1, 1], 0, 0, 1)
    nodes = water.node_tree.nodes
    nodes["Principled BSDF"].inputs["IOR"].default_value = 1.333
    tint = nodes.new("ShaderNodeVolumeAbsorption")
    tint.inputs["Color"].default_value = (0.2, 0.8, 0.9, 1)
    water.node_tree.links.new(tint.outputs[0], nodes["Material Output"].inputs["Volume"])
    return add("liquid", water)


def add_whitewater() -> Any:
    """Its vertices become points, which Cycles draws as spheres."""
    foam = material("foam", [1, 1, 1], 0.6, 0, 0)
    group = bpy.data.node_groups.new("whitewater", "GeometryNodeTree")
    for side, sockets in [("INPUT", "inputs"), ("OUTPUT", "outputs")]:
        if hasattr(group, "interface"):
            group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        else:
            getattr(group, sockets).new("NodeSocketGeometry", "Geometry")
    kinds = ["NodeGroupInput", "GeometryNodeMeshToPoints", "GeometryNodeSetMaterial", "NodeGroupOutput"]
    chain = [group.nodes.new(kind) for kind in kinds]
    for before, after in zip(chain, chain[1:]):
        group.links.new(before.outputs[0], after.inputs[0])
    size = group.nodes.new("GeometryNodeInputNamedAttribute")
    size.inputs["Name"].default_value = "size"
    group.links.new(next(it for it in size.outputs if it.enabled), chain[1].inputs["Radius"])
    chain[2].inputs["Material"].default_value = foam
    made = add("whitewater", foam)
    made.modifiers.new("points", "NODES").node_group = group
    return made


def main(folder: Path) -> None:
    numbers = sorted(int(path.stem.split("_")[1]) for path in folder.glob("solids_*.json"))
    if not numbers:
        sys.exit(f"{folder} holds no export of --format surface")
    liquid, whitewater = add_liquid(), add_whitewater()
    solids: dict[tuple[int, str], Any] = {}

    def show(scene: Any, _: Any = None) -> None:
        number = min(max(scene.frame_current, numbers[0]), numbers[-1])
        poses = json.loads((folder / f"solids_{number:05}.json").read_text())
        tank = Z_UP @ Matrix(poses["tank"])
        for thing, name in [(liquid, "frame"), (whitewater, "whitewater")]:
            load(thing.data, folder / f"{name}_{number:05}.ply")
            thing.matrix_world = tank
        present = {(index, solid["file"]): solid for index, solid in enumerate(poses["solids"])}
        for key, solid in present.items():
            if key not in solids:
                finish = [solid[name] for name in ("color", "roughness", "metal", "glass")]
                solids[key] = add(f"solid {key[0]}", material("solid", *finish))
                load(solids[key].data, folder / solid["file"])
            solids[key].matrix_world = tank @ Matrix(solid["matrix"])
        for key, thing in solids.items():
            thing.hide_render = thing.hide_viewport = key not in present

    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = numbers[0], numbers[-1]
    # Otherwise a render and the viewport would both change the meshes.
    scene.render.use_lock_interface = True
    bpy.app.handlers.frame_change_pre.append(show)
    scene.frame_set(numbers[0])


if __name__ == "__main__":
    if "--" not in sys.argv[:-1]:
        sys.exit(__doc__)
    main(Path(sys.argv[sys.argv.index("--") + 1]))
