"""Opens the stages of stages.rs with Pixar's USD. The first argument names the check, and the second the folder."""

import csv
import math
import sys
from pathlib import Path

import numpy as np
from check_mesh import volume_of_manifold
from numpy.testing import assert_allclose
from PIL import Image
from pxr import Gf, Sdf, Usd, UsdGeom, UsdLux, UsdShade, UsdUtils, UsdValidation

NAME = 'b"all\\ @./x@ </World> {вода}'


def open_valid(folder):
    stage = Usd.Stage.Open(f"{folder}/scene.usda")
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    errors = [error.GetErrorAsString() for error in UsdValidation.ValidationContext(validators).Validate(stage)]
    assert len(validators) > 20 and not errors, errors
    layers, images, missing = UsdUtils.ComputeAllDependencies(f"{folder}/scene.usda")
    assert not missing and images, missing
    assert all(Sdf.Layer.FindOrOpen(layer.identifier).rootPrims for layer in layers)

    frames = sorted(int(path.stem[6:]) for path in Path(folder).glob("frame_*.usdc"))
    assert frames == list(range(int(stage.GetStartTimeCode()), int(stage.GetEndTimeCode()) + 1))
    assert liquid_of(stage).GetPointsAttr().GetTimeSamples() == frames
    return stage, frames


def liquid_of(stage):
    return UsdGeom.Mesh.Get(stage, "/World/Tank/Liquid")


def arrays(mesh, time):
    assert set(mesh.GetFaceVertexCountsAttr().Get(time)) == {3}
    return np.array(mesh.GetPointsAttr().Get(time)), np.array(mesh.GetFaceVertexIndicesAttr().Get(time)).reshape(-1, 3)


def surface_input(prim, name):
    material, _ = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()
    return material.ComputeSurfaceSource()[0].GetInput(name)


def to_world(prim, time):
    return UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(time)


def table(path):
    return list(csv.DictReader(Path(path).open(encoding="utf-8", newline="")))


def columns(rows, *names):
    return np.array([[float(row[name]) for name in names] for row in rows])


def values(folder):
    """`csv` has the same run's particles and poses."""
    stage, frames = open_valid(folder)
    assert frames == list(range(9)) and stage.GetTimeCodesPerSecond() == 20
    assert UsdGeom.GetStageUpAxis(stage) == "Y" and UsdGeom.GetStageMetersPerUnit(stage) == 1
    liquid, solids = liquid_of(stage), stage.GetPrimAtPath("/World/Tank/Solids").GetChildren()
    assert [solid.GetDisplayName() for solid in solids] == ["1 pier", NAME]

    for frame in frames:
        particles, (points, triangles) = table(f"csv/frame_{frame:05}.csv"), arrays(liquid, frame)
        assert_allclose(volume_of_manifold(points, triangles), len(particles) * 0.025**3, rtol=0.06)
        assert_allclose(liquid.GetExtentAttr().Get(frame), [points.min(axis=0), points.max(axis=0)])
        cones = np.linalg.det(points[triangles])
        centroid = np.average(points[triangles].sum(axis=1) / 4, 0, cones)
        assert_allclose(centroid, columns(particles, "x", "y", "z").mean(axis=0), atol=0.01)
        # A vertex has the mean velocity of the particles within 2.6 spacings.
        distances = np.linalg.norm(points[::50, None] - columns(particles, "x", "y", "z"), axis=2)
        weights = np.maximum(1 - (distances / (2.6 * 0.025)) ** 2, 0) ** 2
        speeds = weights @ columns(particles, "vx", "vy", "vz") / weights.sum(axis=1, keepdims=True)
        assert_allclose(np.array(liquid.GetVelocitiesAttr().Get(frame))[::50], speeds, atol=0.01)

        poses = columns(
            [row for row in table("csv/solids.csv") if int(row["frame"]) == frame], *"x y z qw qx qy qz".split()
        )
        for solid, pose in zip(solids, poses, strict=True):
            expected = Gf.Matrix4d(
                Gf.Rotation(Gf.Quatd(*pose[3:]).GetNormalized()), Gf.Vec3d(*pose[:3]) + Gf.Vec3d(2, 0, 0)
            )
            assert_allclose(to_world(solid, frame), expected, atol=1e-6)

    # Between two frames, the liquid goes on at its velocities and the solids are interpolated.
    later = np.array(liquid.ComputePointsAtTime(3.5, 3)) - arrays(liquid, 3)[0]
    assert_allclose(later, np.array(liquid.GetVelocitiesAttr().Get(3)) / 40, atol=1e-6)
    before, between, after = (to_world(solids[1], time).ExtractTranslation() for time in [3, 3.5, 4])
    assert (after - before).GetLength() > 0.01 and Gf.IsClose(between, (before + after) / 2, 1e-9)

    pier, ball = (UsdGeom.Mesh(solid.GetChild("Shape")) for solid in solids)
    assert_allclose(volume_of_manifold(*arrays(pier, 0)), 0.1 * 0.2 * 0.15, rtol=1e-5)
    assert_allclose(volume_of_manifold(*arrays(ball, 0)), 4 / 3 * math.pi * 0.08**3, rtol=0.01)
    assert_allclose(surface_input(ball, "diffuseColor").Get(), [1, 0.21586, 0], atol=1e-4)
    assert_allclose(surface_input(liquid, "ior").Get(), 1.333)
    floor = stage.GetPrimAtPath("/World/Tank/Scenery/floor/Shape")
    image = UsdShade.Shader(surface_input(floor, "diffuseColor").GetConnectedSources()[0][0].source)
    assert Path(image.GetInput("file").Get().resolvedPath).is_file()
    assert len(UsdGeom.PrimvarsAPI(floor).GetPrimvar("st").Get()) == 36

    spray = UsdGeom.Points.Get(stage, "/World/Tank/Whitewater")
    counts = {len(it.Get(8)) for it in [spray.GetPointsAttr(), spray.GetWidthsAttr(), spray.GetVelocitiesAttr()]}
    assert len(counts) == 1 and min(counts) > 10 and len(spray.GetPointsAttr().Get(0)) == 0

    for frame, eye in [(0, Gf.Vec3d(2.4, 0.6, 2)), (8, Gf.Vec3d(3.4, 0.6, 2))]:
        frustum = UsdGeom.Camera.Get(stage, "/World/Camera").GetCamera(frame).frustum
        assert_allclose(frustum.position, eye, atol=1e-6)
        assert_allclose(frustum.ComputeViewDirection(), (Gf.Vec3d(2.4, 0.2, 0.15) - eye).GetNormalized(), atol=1e-6)
        assert_allclose(frustum.GetPerspective(True)[:2], [25, 16 / 9], rtol=1e-5)
    assert_allclose(
        to_world(stage.GetPrimAtPath("/World/Sun"), 0).TransformDir((0, 0, 1)), [0.75**0.5, 0.5, 0], atol=1e-6
    )
    lamp = UsdLux.RectLight.Get(stage, "/World/Tank/Lamp_0")
    assert_allclose(to_world(lamp, 0).TransformDir((0, 0, -1)), [0, -1, 0], atol=1e-6)
    assert_allclose([lamp.GetIntensityAttr().Get(0), lamp.GetWidthAttr().Get(0)], [10 / math.pi, 0.5], rtol=1e-6)


def mixture(folder):
    stage, _ = open_valid(folder)
    points, triangles = arrays(liquid_of(stage), 0)
    subsets = UsdShade.MaterialBindingAPI(liquid_of(stage)).GetMaterialBindSubsets()
    faces = [np.array(subset.GetIndicesAttr().Get(0)) for subset in subsets]
    assert sorted(np.concatenate(faces)) == list(range(len(triangles)))
    particles = table("csv/frame_00000.csv")
    for subset, own in zip(subsets, faces, strict=True):
        name = UsdShade.MaterialBindingAPI(subset).ComputeBoundMaterial()[0].GetPrim().GetDisplayName()
        nearest = np.linalg.norm(
            points[triangles[own[::20], 0], None] - columns(particles, "x", "y", "z"), axis=2
        ).argmin(axis=1)
        assert np.mean([particles[index]["material"] == name for index in nearest]) > 0.98


def deforming(folder):
    stage, frames = open_valid(folder)
    post = UsdGeom.Mesh.Get(stage, "/World/Tank/Solids/post/Shape")
    assert frames == list(range(5)) and len(list(Path(folder).glob("solid_*.usdc"))) < 6
    for time in [0, 1.5, 4]:
        assert_allclose(volume_of_manifold(*arrays(post, time)), 0.12**2 * (0.2 + 0.05 * time), rtol=1e-5)
    image = UsdShade.Shader(surface_input(post, "diffuseColor").GetConnectedSources()[0][0].source)
    pixels = np.array(Image.open(image.GetInput("file").Get().resolvedPath)) / 255
    (points, triangles), places = arrays(post, 4), np.array(UsdGeom.PrimvarsAPI(post).GetPrimvar("st").Get(4))
    for corners, (u, v) in zip(points[triangles], places.reshape(-1, 3, 2).mean(axis=1), strict=True):
        expected = [1, 0, 0] if np.ptp(corners[:, 1]) == 0 else [0, 0, 1] if corners[:, 1].mean() > 0.2 else [0, 1, 0]
        assert_allclose(pixels[int((1 - v) * len(pixels)), int(u * pixels.shape[1])], expected, atol=0.15)


def history(folder):
    """Prints the frames' range, and the last in which the pier is seen."""
    stage, frames = open_valid(folder)
    pier = UsdGeom.Imageable.Get(stage, "/World/Tank/Solids/_1_pier")
    print([frames[0], frames[-1], max(frame for frame in frames if pier.ComputeVisibility(frame) == "inherited")])


{"values": values, "mixture": mixture, "deforming": deforming, "history": history}[sys.argv[1]](sys.argv[2])
