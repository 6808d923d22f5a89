"""Brings a folder from `millrace run --export FOLDER --format surface` into Blender, as a scene of its own.

    blender --python scripts/blender_import.py -- FOLDER

The timeline then plays it, and F12 renders Millrace's picture with Cycles. Each frame's liquid is read when it is
shown, so the folder must stay. In a saved file, run the script again: it then only reconnects the liquid.
"""

import json
import math
import sys
import zlib
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

Z_UP = Matrix.Rotation(math.pi / 2, 4, "X")
# The properties that mark a scene or a mesh with its export, and a mesh with its part and the frame that it holds.
EXPORT, PART, FRAME = "millrace export", "millrace part", "millrace frame"
# The property that says which of the solids a deforming mesh is.
PROP = "millrace solid"
# How far the liquid reaches into a solid, in spacings. Cycles would see air between surfaces that only touch.
OVERLAP = 0.35
# The light at which Millrace's tone curve is as good as white.
WHITE = 5.0
SPECULAR = "Specular" if bpy.app.version < (4, 0) else "Specular IOR Level"


def read_ply(path: Path) -> tuple[Any, Any]:
    """The vertices of one of Millrace's PLY files, as a table with named columns, and its triangles."""
    header, _, body = path.read_bytes().partition(b"end_header\n")
    lines = [line.split() for line in header.decode().splitlines()]
    count = next(int(line[2]) for line in lines if line[:2] == ["element", "vertex"])
    vertices = np.frombuffer(body, [(line[2], "<f4") for line in lines if line[:2] == ["property", "float"]], count)
    return vertices, np.frombuffer(body[vertices.nbytes :], [("corners", "u1"), ("indices", "<i4", 3)])["indices"]


def vectors(table: Any, prefix: str = "") -> Any:
    return np.column_stack([table[prefix + axis] for axis in "xyz"])


def fill(mesh: Any, points: Any, triangles: Any) -> None:
    """Replaces a mesh's contents with smooth triangles."""
    mesh.clear_geometry()
    mesh.vertices.add(len(points))
    mesh.vertices.foreach_set("co", points.astype("f4").ravel())
    mesh.loops.add(triangles.size)
    mesh.loops.foreach_set("vertex_index", triangles.astype("i4").ravel())
    mesh.polygons.add(len(triangles))
    mesh.polygons.foreach_set("loop_start", np.arange(0, triangles.size, 3, dtype="i4"))
    if bpy.app.version < (4, 0):
        mesh.polygons.foreach_set("loop_total", np.full(len(triangles), 3, "i4"))
    mesh.polygons.foreach_set("use_smooth", np.ones(len(triangles), bool))
    mesh.update(calc_edges=True)


def crease(mesh: Any, degrees: float) -> None:
    """Shades an edge as sharp if the surface bends by more than this."""
    if bpy.app.version < (4, 1):
        mesh.use_auto_smooth, mesh.auto_smooth_angle = True, math.radians(degrees)
    else:
        mesh.set_sharp_from_angle(angle=math.radians(degrees))


def set_velocities(mesh: Any, velocities: Any, shot: Any) -> None:
    """Cycles blurs motion by the attribute of this name, which counts seconds of playback."""
    attribute = mesh.attributes.new("velocity", "FLOAT_VECTOR", "POINT")
    attribute.data.foreach_set("vector", (velocities * shot["film"]["time_scale"]).astype("f4").ravel())


def with_open_water(points: Any, path: Path, shot: Any) -> tuple[Any, Any]:
    """The liquid's points, bent to meet the open water and followed by that water's, and the triangles to add."""
    vertices, faces = read_ply(path)
    sheet, side, reach = vectors(vertices), math.isqrt(len(vertices)), 3 * shot["spacing"]
    grid = sheet.reshape(side, side, 3)
    for axis, lines in [(0, grid.swapaxes(0, 1)), (2, grid)]:
        for wall in [0, shot["tank_size"][axis]]:
            line = lines[np.abs(lines[:, 0, axis] - wall).argmin()]
            rise = np.interp(points[:, 2 - axis], line[:, 2 - axis], line[:, 1]) - points[:, 1]
            points[:, 1] += rise * np.maximum(1 - np.abs(points[:, axis] - wall) / reach, 0) * (np.abs(rise) < reach)
    # A ray must meet a bed, or Cycles forgets that it is under water.
    bed = grid[[0, 0, -1, -1], [0, -1, -1, 0]] * [1, 0, 1] - [0, math.hypot(*shot["tank_size"]), 0]
    triangles = np.vstack([faces, np.array([[0, 1, 2], [0, 2, 3]]) + len(sheet)])
    return np.vstack([points, sheet, bed]), triangles + len(points)


def load_liquid(mesh: Any, folder: Path, number: int, shot: Any) -> None:
    vertices, triangles = read_ply(folder / f"frame_{number:05}.ply")
    points, velocities = vectors(vertices), vectors(vertices, "v")
    first, second, third = points[triangles.T]
    areas = np.cross(second - first, third - first)
    normals = np.column_stack([np.bincount(triangles.ravel(), it.repeat(3), len(points)) for it in areas.T])
    normals = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    points = points + OVERLAP * shot["spacing"] * vertices["contact"][:, None] * normals
    slots = np.searchsorted([liquid["index"] for liquid in shot["liquids"]], vertices["material"][triangles[:, 0]])

    open_water = folder / f"open_water_{number:05}.ply"
    if open_water.exists():
        # The liquid loses its sides and its bottom, and so is one body with the water around it.
        gaps = np.minimum(vectors(vertices), shot["tank_size"] - vectors(vertices))
        is_kept = gaps[triangles].max(axis=1).min(axis=1) > 1e-3 * shot["spacing"]
        points, added = with_open_water(points, open_water, shot)
        triangles, slots = np.vstack([triangles[is_kept], added]), np.pad(slots[is_kept], (0, len(added)))
        velocities = np.pad(velocities, [(0, len(points) - len(velocities)), (0, 0)])

    fill(mesh, points, triangles)
    mesh.polygons.foreach_set("material_index", slots.astype("i4"))
    # Flat faces on the walls would look the same, but Cycles takes them for the bounds of another volume.
    crease(mesh, 60)
    set_velocities(mesh, velocities, shot)


def load_whitewater(mesh: Any, folder: Path, number: int, shot: Any) -> None:
    points, faces = read_ply(folder / f"whitewater_{number:05}.ply")
    fill(mesh, vectors(points), faces)
    set_velocities(mesh, vectors(points, "v"), shot)
    mesh.attributes.new("size", "FLOAT", "POINT").data.foreach_set("value", points["radius"].copy())


def fill_shape(mesh: Any, vertices: Any, faces: Any) -> None:
    # The file repeats the vertices on a texture's seams.
    points, merged = np.unique(vectors(vertices), axis=0, return_inverse=True)
    faces = faces[np.diff(np.sort(merged.ravel()[faces]), axis=1).all(axis=1)]
    fill(mesh, points, merged.ravel()[faces])
    if "s" in vertices.dtype.names:
        places = np.column_stack([vertices["s"], vertices["t"]])[faces]
        (mesh.uv_layers.active or mesh.uv_layers.new()).data.foreach_set("uv", places.ravel())
    crease(mesh, 40)


def load_shape(path: Path) -> Any:
    mesh = bpy.data.meshes.new(path.stem)
    fill_shape(mesh, *read_ply(path))
    mesh.materials.append(None)
    return mesh


def load_deforming(mesh: Any, folder: Path, number: int, shot: Any) -> None:
    """A solid that changes its shape. In a frame that lacks it, it is hidden."""
    for index, prop in enumerate(shot["solids"]):
        if prop["deforms"] and f"{prop['copy']} {prop['name']}" == mesh[PROP]:
            vertices, faces = read_ply(folder / f"deforming_{number:05}.ply")
            is_own = vertices["solid"] == index
            fill_shape(mesh, vertices[is_own], faces[is_own[faces[:, 0]]] - is_own.argmax())


class Nodes:
    """Builds a node tree from nothing. Blender translates nodes' names, so none is looked up by its name."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree
        tree.nodes.clear()

    def add(self, kind: str, inputs: dict[str | int, Any] | None = None, **settings: Any) -> Any:
        """An input is given by its place or its identifier, and gets a value or another node's output."""
        node = self.tree.nodes.new(kind)
        node.location = (220 * (len(self.tree.nodes) // 3), -320 * (len(self.tree.nodes) % 3))
        for name, value in settings.items():
            setattr(node, name, value)
        for key, value in (inputs or {}).items():
            socket = node.inputs[key] if isinstance(key, int) else by_identifier(node.inputs, key)
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, socket)
            else:
                socket.default_value = value
        return node

    def shader(self, kind: str, inputs: dict[str | int, Any] | None = None, **settings: Any) -> Any:
        """The first output of a new shader node."""
        return self.add(f"ShaderNode{kind}", inputs, **settings).outputs[0]

    def math(self, operation: str, *values: Any) -> Any:
        return self.shader("Math", dict(enumerate(values)), operation=operation)

    def mix(self, share: Any, one: Any, other: Any) -> Any:
        return self.shader("MixShader", {0: share, 1: one, 2: other})

    def ray(self, output: str) -> Any:
        return by_identifier(self.add("ShaderNodeLightPath").outputs, output)

    def letting_light_in(self, glass: Any) -> Any:
        """Light passes it straight, since a path tracer can't find the sun through a surface that bends it."""
        is_lighting = self.math("MAXIMUM", self.ray("Is Shadow Ray"), self.ray("Is Diffuse Ray"))
        return self.mix(is_lighting, glass, self.shader("BsdfTransparent", {"Color": (0.95, 0.95, 0.95, 1)}))


def by_identifier(sockets: Any, identifier: str) -> Any:
    return next(socket for socket in sockets if socket.identifier == identifier)


def nodes_of(owner: Any) -> Nodes:
    if owner.node_tree is None:
        owner.use_nodes = True
    return Nodes(owner.node_tree)


def new_material(name: str, color: list[float]) -> tuple[Any, Nodes]:
    material = bpy.data.materials.new(name)
    material.diffuse_color = [*color, 1]
    return material, nodes_of(material)


def linear(srgb: list[float]) -> list[float]:
    return [it / 12.92 if it <= 0.04045 else ((it + 0.055) / 1.055) ** 2.4 for it in srgb]


def image(path: Path, is_data: bool = False) -> Any:
    loaded = bpy.data.images.load(str(path))
    # A new export into the same folder would have other images under the same names.
    loaded.pack()
    loaded.colorspace_settings.is_data = is_data
    return loaded


def prop_material(prop: Any, folder: Path) -> Any:
    material, nodes = new_material(prop["name"], linear(prop["color"]))
    color, roughness = nodes.shader("RGB"), prop["roughness"]
    color.default_value = material.diffuse_color
    if prop["texture"]:
        colors, finish = (folder / name for name in prop["texture"])
        color = nodes.shader("TexImage", image=image(colors), extension="EXTEND")
        channels = nodes.shader("TexImage", image=image(finish, is_data=True), extension="EXTEND")
        roughness, opacity, _ = nodes.add("ShaderNodeSeparateColor", {0: channels}).outputs
    # In Millrace, a very rough surface scatters its 4 % of reflection evenly, and has no sheen at a slant.
    sheen = nodes.math("MINIMUM", nodes.math("SUBTRACT", 1, roughness), 0.5)
    base = nodes.shader("VectorMath", {0: color, 1: nodes.math("MULTIPLY_ADD", sheen, -0.04, 0.02)}, operation="ADD")
    surface = nodes.shader(
        "BsdfPrincipled", {"Base Color": base, "Roughness": roughness, "Metallic": prop["metal"], SPECULAR: sheen}
    )
    if prop["thin"]:
        # Fresnel's node would reflect everything at a slant from the inside.
        slant = nodes.add("ShaderNodeLayerWeight").outputs[1]
        mirror = nodes.shader("BsdfPrincipled", {"Base Color": (1, 1, 1, 1), "Roughness": 0, "Metallic": 1})
        reflected = nodes.math("MULTIPLY_ADD", nodes.math("POWER", slant, 5), 0.25, 0.01)
        tint = [0.9 + 0.1 * channel for channel in material.diffuse_color]
        surface = nodes.mix(
            prop["glass"], surface, nodes.mix(reflected, nodes.shader("BsdfTransparent", {0: tint}), mirror)
        )
    elif prop["glass"] > 0:
        # A ray is tinted twice, as it enters and as it leaves.
        tint = [math.sqrt(channel) for channel in material.diffuse_color]
        glass = nodes.shader("BsdfGlass", {"Color": tint, "Roughness": 0, "IOR": 1.5})
        surface = nodes.mix(prop["glass"], surface, nodes.letting_light_in(glass))
    if prop["fades"]:
        surface = nodes.mix(opacity, nodes.shader("BsdfTransparent"), surface)
    nodes.add("ShaderNodeOutputMaterial", {"Surface": surface})
    return material


def liquid_material(liquid: Any, shot: Any, is_sea: bool) -> Any:
    material, nodes = new_material(liquid["name"], liquid["color"])
    finish: dict[str | int, Any] = {"Roughness": liquid["roughness"], "IOR": liquid["refractive_index"]}
    if liquid["opaque"]:
        surface = nodes.shader("BsdfPrincipled", {"Base Color": tuple(material.diffuse_color), **finish})
        nodes.add("ShaderNodeOutputMaterial", {"Surface": surface})
        return material
    if is_sea:
        # Without the wind's waves, it would be a mirror to the horizon.
        length, place = 0.05 * math.hypot(*shot["tank_size"]), nodes.add("ShaderNodeNewGeometry").outputs[0]
        waves = nodes.add(
            "ShaderNodeTexNoise", {"Vector": place, "Scale": 1 / length, "Detail": 3}, noise_dimensions="4D"
        )
        by_identifier(waves.inputs, "W").driver_add("default_value").driver.expression = f"frame / {shot['fps']}"
        finish["Normal"] = nodes.shader(
            "Bump", {"Height": waves.outputs[0], "Distance": 0.2 * length * shot["ripples"]}
        )
    surface = nodes.letting_light_in(nodes.shader("BsdfGlass", {"Color": (1, 1, 1, 1), **finish}))
    if bpy.app.version >= (4, 5):
        volume = nodes.shader(
            "VolumeCoefficients",
            {"Absorption Coefficients": liquid["absorption"], "Scatter Coefficients": [liquid["scattering"]] * 3},
        )
    else:
        most = max(*liquid["absorption"], 1e-9)
        passed = [1 - channel / most for channel in liquid["absorption"]]
        absorption = nodes.shader("VolumeAbsorption", {"Color": [*passed, 1], "Density": most})
        scattering = nodes.shader("VolumeScatter", {"Color": (1, 1, 1, 1), "Density": liquid["scattering"]})
        volume = nodes.shader("AddShader", {0: absorption, 1: scattering})
    if len(shot["liquids"]) > 1:
        # A ray that leaves through another liquid's surface stays in this volume, and would never reach the sun.
        volume = nodes.shader("MixShader", {0: nodes.ray("Is Shadow Ray"), 1: volume})
    nodes.add("ShaderNodeOutputMaterial", {"Surface": surface, "Volume": volume})
    return material


def whitewater_points() -> Any:
    """Turns vertices into points, which Cycles draws as spheres."""
    foam, nodes = new_material("foam", [0.9, 0.9, 0.9])
    white = nodes.shader("BsdfDiffuse", {"Color": tuple(foam.diffuse_color)})
    nodes.add("ShaderNodeOutputMaterial", {"Surface": white})
    group = bpy.data.node_groups.new("whitewater", "GeometryNodeTree")
    for side, sockets in [("INPUT", "inputs"), ("OUTPUT", "outputs")]:
        if hasattr(group, "interface"):
            group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        else:
            getattr(group, sockets).new("NodeSocketGeometry", "Geometry")
    nodes = Nodes(group)
    size = next(it for it in nodes.add("GeometryNodeInputNamedAttribute", {"Name": "size"}).outputs if it.enabled)
    points = nodes.add("GeometryNodeMeshToPoints", {0: nodes.add("NodeGroupInput").outputs[0], "Radius": size})
    painted = nodes.add("GeometryNodeSetMaterial", {0: points.outputs[0], "Material": foam})
    nodes.add("NodeGroupOutput", {0: painted.outputs[0]})
    return group


class Importer:
    """Makes a scene from an export's descriptions. All that they change from frame to frame gets keyframes."""

    def __init__(self, folder: Path, shots: dict[int, Any], export: str) -> None:
        self.folder, self.shots, self.first = folder, shots, shots[min(shots)]
        self.scene = bpy.data.scenes.new(folder.name)
        self.scene[EXPORT] = export
        self.collection = bpy.data.collections.new(folder.name)
        self.scene.collection.children.link(self.collection)
        self.origin = self.add("origin", None)
        self.origin.matrix_basis = Z_UP
        self.tank = self.add("tank", None, self.origin)
        self.move(self.tank, self.each("tank"))
        self.add_water()
        for group, parent in [("solids", self.tank), ("scenery", self.tank), ("ground", self.origin)]:
            self.add_props(group, parent)
        self.add_camera()
        self.add_sky()
        self.add_lights()
        self.set_up_render()

    def each(self, *keys: str | int) -> dict[int, Any]:
        """One value of the descriptions, by frame."""
        values = self.shots
        for key in keys:
            values = {number: value[key] for number, value in values.items()}
        return values

    def add(self, name: str, data: Any, parent: Any = None) -> Any:
        made = bpy.data.objects.new(name, data)
        made.parent = parent
        self.collection.objects.link(made)
        return made

    @staticmethod
    def animate(owner: Any, name: str, values: dict[int, Any]) -> None:
        """Sets a property, with keyframes only around its changes."""
        for number, value in values.items():
            setattr(owner, name, value)
            if any(values.get(number + step, value) != value for step in (-1, 1)):
                owner.keyframe_insert(name, frame=number)

    def move(self, thing: Any, matrices: dict[int, Any]) -> None:
        poses = {number: Matrix(rows).decompose() for number, rows in matrices.items()}
        for (_, before, _), (_, turn, _) in zip(poses.values(), list(poses.values())[1:]):
            turn.make_compatible(before)
        thing.rotation_mode = "QUATERNION"
        for part, name in enumerate(["location", "rotation_quaternion", "scale"]):
            self.animate(thing, name, {number: tuple(pose[part]) for number, pose in poses.items()})

    def add_water(self) -> None:
        liquid, whitewater = (self.add(it, bpy.data.meshes.new(it), self.tank) for it in ["liquid", "whitewater"])
        for thing, part in [(liquid, "liquid"), (whitewater, "whitewater")]:
            thing.data[EXPORT], thing.data[PART] = self.scene[EXPORT], part
        is_sea = any(self.folder.glob("open_water_*.ply"))
        for description in self.first["liquids"]:
            liquid.data.materials.append(liquid_material(description, self.first, is_sea))
        whitewater.modifiers.new("points", "NODES").node_group = whitewater_points()

    def add_props(self, group: str, parent: Any) -> None:
        props: dict[tuple[str, int, str], dict[int, Any]] = {}
        for number, present in self.each(group).items():
            for prop in present:
                props.setdefault((prop["name"], prop["copy"], prop["file"]), {})[number] = prop
        meshes = {file: load_shape(self.folder / file) for file in {file for *_, file in props}}
        for (name, copy, file), frames in props.items():
            first, thing = frames[min(frames)], self.add(name, meshes[file], parent)
            if first["deforms"]:
                thing.data = mesh = thing.data.copy()
                mesh[EXPORT], mesh[PART], mesh[PROP] = self.scene[EXPORT], "deforming", f"{copy} {name}"
            thing.material_slots[0].link = "OBJECT"
            thing.material_slots[0].material = prop_material(first, self.folder)
            thing.is_holdout, thing.is_shadow_catcher = first["holdout"], first["shadow_catcher"]
            if first["thin"]:
                thing.visible_shadow, thing.display_type = False, "WIRE"
            self.move(thing, {number: prop["matrix"] for number, prop in frames.items()})
            for switch in ["hide_render", "hide_viewport"]:
                self.animate(thing, switch, {number: number not in frames for number in self.shots})

    def add_camera(self) -> None:
        camera, first, cameras = bpy.data.cameras.new("camera"), self.first["camera"], self.each("camera")
        self.scene.camera = self.add("camera", camera, self.origin)
        self.move(self.scene.camera, self.each("camera", "matrix"))
        camera.type = "ORTHO" if first["orthographic"] else "PERSP"
        camera.sensor_fit, camera.sensor_height = "VERTICAL", 24
        camera.clip_start, camera.clip_end = first["range"]
        camera.dof.use_dof = any(it["aperture"] > 0 for it in cameras.values())
        slopes = {number: 2 * math.tan(math.radians(it["fov"]) / 2) for number, it in cameras.items()}
        self.animate(camera, "lens", {number: 24 / slope for number, slope in slopes.items()})
        self.animate(camera, "ortho_scale", {number: slopes[number] * it["focus"] for number, it in cameras.items()})
        self.animate(camera.dof, "focus_distance", self.each("camera", "focus"))
        stops = {number: 0.024 / slopes[number] / max(it["aperture"], 1e-9) for number, it in cameras.items()}
        self.animate(camera.dof, "aperture_fstop", stops)
        if self.first["film"]["vignette"] > 0:
            self.add_vignette(2 * first["range"][0], 8 * max(slopes.values()) * first["focus"])

    def add_vignette(self, distance: float, reach: float) -> None:
        """A filter in front of the lens, which darkens the picture's corners."""
        material, nodes = new_material("vignette", [1, 1, 1])
        place = by_identifier(nodes.add("ShaderNodeTexCoord").outputs, "Window")
        away = nodes.add("ShaderNodeVectorMath", {0: place, 1: (0.5, 0.5, 0)}, operation="DISTANCE").outputs[1]
        passed = nodes.math("MULTIPLY_ADD", nodes.math("POWER", away, 2), -self.first["film"]["vignette"], 1)
        nodes.add("ShaderNodeOutputMaterial", {"Surface": nodes.shader("BsdfTransparent", {"Color": passed})})
        mesh = bpy.data.meshes.new("vignette")
        fill(mesh, np.array([[-1, -1, 0], [1, -1, 0], [0, 1, 0]]) * reach - [0, 0, distance], np.array([[0, 1, 2]]))
        mesh.materials.append(material)
        glass = self.add("vignette", mesh, self.scene.camera)
        glass.hide_viewport = True
        for rays in ["diffuse", "glossy", "transmission", "volume_scatter", "shadow"]:
            setattr(glass, f"visible_{rays}", False)

    def add_sky(self) -> None:
        self.scene.world = bpy.data.worlds.new(self.folder.name)
        # The sky has no sun, so a coarse map finds its light, and takes less time to make.
        self.scene.world.cycles.sampling_method, self.scene.world.cycles.sample_map_resolution = "MANUAL", 256
        nodes = nodes_of(self.scene.world)
        turned = nodes.add("ShaderNodeMapping", {"Vector": nodes.shader("TexCoord")}, vector_type="TEXTURE")
        light = nodes.shader(
            "TexEnvironment", {0: turned.outputs[0]}, image=image(self.folder / self.first["sky"]["file"])
        )
        sky = nodes.add("ShaderNodeBackground", {"Color": light})
        # The middle of Blender's panorama lies towards +x.
        turns = {number: (0, 0, math.radians(90 + turn)) for number, turn in self.each("sky", "turn").items()}
        self.animate(by_identifier(turned.inputs, "Rotation"), "default_value", turns)
        self.animate(by_identifier(sky.inputs, "Strength"), "default_value", self.each("sky", "strength"))
        seen = sky.outputs[0]
        if not self.first["film"]["filmic"]:
            seen = nodes.mix(nodes.ray("Is Camera Ray"), seen, nodes.shader("Background", {"Color": (1, 1, 1, 1)}))
        nodes.add("ShaderNodeOutputWorld", {"Surface": seen})

    def add_lights(self) -> None:
        sun, colors = bpy.data.lights.new("sun", "SUN"), self.each("sun", "irradiance")
        sun.angle = math.radians(self.first["sun"]["angle"])
        self.move(self.add("sun", sun, self.origin), self.each("sun", "matrix"))
        self.animate(sun, "energy", {number: max(color) for number, color in colors.items()})
        self.animate(sun, "color", {number: [it / max(*rgb, 1e-9) for it in rgb] for number, rgb in colors.items()})
        for index, first in enumerate(self.first["lamps"]):
            lamp = bpy.data.lights.new("lamp", first["kind"].upper())
            thing = self.add(f"lamp {index}", lamp, self.tank)
            thing.visible_camera = False
            self.move(thing, self.each("lamps", index, "matrix"))
            if first["kind"] == "area":
                lamp.shape = "RECTANGLE"
            if first["kind"] == "spot":
                lamp.spot_blend = 0.3
                angles = self.each("lamps", index, "angle")
                self.animate(lamp, "spot_size", {number: math.radians(angle) for number, angle in angles.items()})
            names = {
                "power": "energy",
                "color": "color",
                "radius": "shadow_soft_size",
                "width": "size",
                "height": "size_y",
            }
            for key in names.keys() & first.keys():
                self.animate(lamp, names[key], self.each("lamps", index, key))

    def set_up_render(self) -> None:
        scene, render, film = self.scene, self.scene.render, self.first["film"]
        scene.frame_end, scene.frame_start, scene.frame_current = max(self.shots), min(self.shots), min(self.shots)
        fps = self.first["fps"] * film["time_scale"]
        render.fps = min(math.ceil(fps - 1e-6), 32767)
        render.fps_base = render.fps / fps
        (render.resolution_x, render.resolution_y), render.resolution_percentage = film["size"], 100
        render.film_transparent = film["transparent"]
        render.image_settings.color_mode = "RGBA" if film["transparent"] else "RGB"
        render.use_motion_blur, render.motion_blur_shutter = film["shutter"] > 0, film["shutter"] * fps
        # Otherwise a render and the viewport would both change the meshes.
        render.use_lock_interface = True
        render.engine = "CYCLES"
        cycles = scene.cycles
        cycles.samples, cycles.device = 128, "GPU"
        # Debian's Blender has no denoiser, and would refuse to render.
        cycles.use_denoising = bool(cycles.denoiser)
        cycles.max_bounces = cycles.transmission_bounces = 24
        cycles.glossy_bounces, cycles.volume_bounces, cycles.transparent_max_bounces = 12, 8, 64

        view = scene.view_settings
        view.view_transform = "Standard"
        if not film["filmic"]:
            self.animate(view, "exposure", self.each("film", "exposure"))
            return
        # Blender applies the curve before its exposure, so the curve's range stands in for that.
        view.use_curve_mapping = True
        view.curve_mapping.white_level = [WHITE / 2 ** film["exposure"]] * 3
        points = view.curve_mapping.curves[3].points
        for share in np.linspace(0, 1, 25)[1:] ** 3:
            raised = (WHITE * share) ** 1.5
            point = points.new(share, 0) if share < 1 else points[-1]
            point.location = (share, 1.015 * raised / (raised + 0.36))
        view.curve_mapping.update()


def read_shot(folder: Path, number: int) -> Any:
    shot = json.loads((folder / f"solids_{number:05}.json").read_text(encoding="utf-8"))
    if "camera" not in shot:
        sys.exit(f"{folder} is from an older Millrace, and has no camera or lights. Export it again")
    return shot


def connect(folder: Path, numbers: list[int], export: str) -> None:
    """Has the meshes that change follow the timeline of whichever scene they are in."""
    loaders = {"liquid": load_liquid, "whitewater": load_whitewater, "deforming": load_deforming}

    def show(scene: Any, _: Any = None) -> None:
        # Motion blur visits the moments around a frame.
        number = min(max(round(scene.frame_current_final), numbers[0]), numbers[-1])
        for mesh in (thing.data for thing in scene.objects if thing.type == "MESH"):
            if mesh.get(EXPORT) == export and mesh.get(FRAME) != number:
                loaders[mesh[PART]](mesh, folder, number, read_shot(folder, number))
                mesh[FRAME] = number

    show.__name__ = f"millrace {folder}"
    handlers = bpy.app.handlers.frame_change_pre
    handlers[:] = [handler for handler in handlers if handler.__name__ != show.__name__] + [show]


def main(folder: Path) -> None:
    folder = folder.resolve()
    # A frame's surface is written last.
    numbers = sorted(int(path.stem[6:]) for path in folder.glob("frame_*.ply") if path.stem[6:].isdigit())
    if not numbers or not (folder / f"solids_{numbers[0]:05}.json").exists():
        sys.exit(f"{folder} holds no export of --format surface")
    # It stays the same if the folder is moved, and changes if the folder is exported into again.
    last = [f"frame_{numbers[-1]:05}.ply", f"solids_{numbers[-1]:05}.json"]
    export = f"{len(numbers)} frames, {zlib.crc32(b''.join((folder / name).read_bytes() for name in last)):08x}"
    scene = next((it for it in bpy.data.scenes if it.get(EXPORT) == export), None)
    if scene is None:
        scene = Importer(folder, {number: read_shot(folder, number) for number in numbers}, export).scene
    connect(folder, numbers, export)
    for window in bpy.context.window_manager.windows:
        window.scene = scene
    scene.frame_set(scene.frame_current)


if __name__ == "__main__":
    if "--" not in sys.argv[:-1]:
        sys.exit(__doc__)
    main(Path(sys.argv[sys.argv.index("--") + 1]))
