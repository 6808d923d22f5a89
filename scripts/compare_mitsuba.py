"""Draws one splash of water and one of milk with Millrace's tracer and with Mitsuba 3, and prints the difference.

    pip install mitsuba numpy
    python scripts/compare_mitsuba.py PICTURE.jpg     # MILLRACE names the program, if it is not on the PATH

Mitsuba gets the exported surface, the same panorama and camera, and the optics that docs/looks.md gives.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np

SIZE = (320, 200)
TANK = [0.09, 0.06, 0.04]
EYE, TARGET, FOV = [0.1, 0.075, 0.16], [0.047, 0.025, 0.02], 26
SECONDS = 0.15
# Both pictures are averaged over squares of this side, to take out Mitsuba's noise.
BLOCK = 4
# The colour in sRGB, the refractive index, and the opacity in metres.
LIQUIDS: dict[str, tuple[list[float], float, float | None]] = {
    "water": ([0.16, 0.66, 0.82], 1.333, None),
    "milk": ([0.96, 0.95, 0.91], 1.35, 0.001),
}


def panorama() -> Any:
    """A blue sky with a broad lamp at an azimuth of -60°, over a chequered ground. It has no sun, since a path
    tracer can't find one through a refracting surface."""
    across, down = np.meshgrid((np.arange(512) + 0.5) / 512, (np.arange(256) + 0.5) / 256)
    azimuth, polar = 2 * np.pi * (across - 0.5), np.pi * down
    x, y, z = np.sin(azimuth) * np.sin(polar), np.cos(polar), -np.cos(azimuth) * np.sin(polar)
    lamp = 6 * np.exp(8 * (0.766 * (-0.866 * x + 0.5 * z) + 0.643 * y - 1))
    ground = 0.1 + 0.25 * (np.sin(9 * azimuth) * np.sin(18 * polar) > 0)
    light = np.where(y[..., None] > 0, [0.45, 0.55, 0.75] + lamp[..., None], ground[..., None] * [1, 0.85, 0.7])
    # Millrace scales a panorama so that a white floor has this radiance.
    on_floor = (light.mean(axis=2) * np.maximum(y, 0) * np.sin(polar)).mean() * 2 * np.pi
    return (light * 1.6 / on_floor).astype(np.float32)


def medium(color: list[float], opacity: float | None) -> dict[str, Any]:
    linear = ((np.array(color) + 0.055) / 1.055) ** 2.4
    scale = 10.8 / float(np.linalg.norm(TANK))
    if opacity is None:
        foaminess = 1 - np.sqrt(0.001 / 0.05)
        absorption, scattering = scale * (1 + 3.5 * (1 - foaminess) ** 2) * -np.log(linear) / 7, 0.0
    else:
        half = (1.139 + 1.17 * linear / (0.53 + 0.47 * linear)) / 0.278
        s = half - np.sqrt(half**2 - (1 - linear / (0.53 + 0.47 * linear)) / 0.139)
        absorption, scattering = s**2 / (1 - s**2) / opacity, 1 / opacity
    scattering += 0.014 * scale
    extinction = absorption + scattering
    return {
        "type": "homogeneous",
        "sigma_t": {"type": "rgb", "value": list(extinction / extinction.max())},
        "scale": float(extinction.max()),
        "albedo": {"type": "rgb", "value": list(scattering / extinction)},
    }


def millrace(folder: Path, *arguments: str) -> None:
    command = [os.environ.get("MILLRACE", "millrace"), *arguments, "--quiet", "--seconds", str(SECONDS)]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def draw_both(folder: Path, name: str) -> tuple[Any, Any, Any]:
    """Millrace's picture, Mitsuba's, and the liquid's mask."""
    color, index, opacity = LIQUIDS[name]
    (folder / "scene.toml").write_text(f"""
        spacing = 0.001
        tank.size = {TANK}
        fluid = [{{ material = "{name}", box = {{ min = [0, 0, 0], max = [0.035, 0.045, 0.04] }} }}]
        camera = {{ position = {EYE}, target = {TARGET}, fov = {FOV} }}
        [look]
        environment = "sky.exr"
        sun_azimuth = -60
        walls = "none"
        floor = "none"
        quality = "high"
        foam = 0
        ripples = 0
        shutter = 0
        aperture = 0
    """)
    size = "{}x{}".format(*SIZE)
    millrace(folder, "render", "scene.toml", "--size", size, "--samples", "16", "--passes", "masks", "-o", "ours.exr")
    millrace(folder, "run", "scene.toml", "--export", name, "--format", "surface", "--fps", str(1 / SECONDS))
    bitmap = mi.Bitmap(str(folder / "ours.exr"))
    channels = {field.name: np.array(bitmap)[..., at] for at, field in enumerate(bitmap.struct_())}

    scene = mi.load_dict({
        "type": "scene",
        "integrator": {"type": "volpath", "max_depth": -1, "rr_depth": 2000},
        "sky": {"type": "envmap", "bitmap": mi.Bitmap(np.roll(panorama(), 256, axis=1))},
        "camera": {
            "type": "perspective",
            "fov": FOV,
            "fov_axis": "y",
            "near_clip": 0.001,
            "to_world": mi.ScalarTransform4f().look_at(EYE, TARGET, [0, 1, 0]),
            "film": {"type": "hdrfilm", "width": SIZE[0], "height": SIZE[1], "rfilter": {"type": "box"}},
        },
        "liquid": {
            "type": "ply",
            "filename": str(folder / name / "frame_00001.ply"),
            "bsdf": {"type": "dielectric", "int_ior": index, "ext_ior": 1.0},
            "interior": medium(color, opacity),
        },
    })
    theirs = np.array(mi.render(scene, spp=int(os.environ.get("SAMPLES", "128"))))
    return np.dstack([channels[it] for it in "RGB"]), theirs, channels["mask_liquid.A"]


def blocks(picture: Any) -> Any:
    return picture.reshape(SIZE[1] // BLOCK, BLOCK, SIZE[0] // BLOCK, BLOCK, -1).mean(axis=(1, 3))


def main() -> None:
    mi.set_variant("scalar_rgb")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        mi.Bitmap(panorama()).write(f"{folder}/sky.exr")
        for name in LIQUIDS:
            ours, theirs, mask = draw_both(Path(folder), name)
            rows.append(np.hstack([ours, theirs]))
            wet = blocks(mask)[..., 0] > 0.5
            own, other = blocks(ours)[wet], blocks(theirs)[wet]
            bias = ", ".join(f"{it:+.1%}" for it in own.mean(axis=0) / other.mean(axis=0) - 1)
            difference = np.abs(own - other).mean() / other.mean()
            print(f"{name}: red, green and blue are off by {bias}; the mean difference is {difference:.1%}")
    sheet = mi.Bitmap(0.55 * np.vstack(rows)).convert(mi.Bitmap.PixelFormat.RGB, mi.Struct.Type.UInt8, True)
    sheet.write(sys.argv[1])


if __name__ == "__main__":
    main()
