"""Writes rasters with GDAL, and reads maps with it, for the tests.

    gis.py write JOBS       each job is a file's name and what differs from the usual
    gis.py read FILE        prints its cells, and where they are
"""

import json
import sys

import numpy
import rasterio
from rasterio.transform import Affine


def write(name: str, job: dict[str, object]) -> None:
    """A bowl of 40 by 30 cells. It is lowest, at 100 m, in column 25 and row 10."""
    rows, columns = numpy.mgrid[:30, :40]
    heights = 100 + (abs(columns - 25) + 2 * abs(rows - 10)) / 2
    options = {"driver": "GTiff", "dtype": "float32", "crs": "EPSG:32632", "count": 1, **job}
    scale, offset = options.pop("scale", 1), options.pop("offset", 0)
    values = (heights / options.pop("unit", 1) - offset) / scale
    if "nodata" in options:
        values[29, 0] = options["nodata"] = float(options["nodata"])
    transform = Affine(*options.pop("transform", [2, 0, 600_000, 0, -2, 5_200_060]))
    tags, unit = options.pop("tags", {}), options.pop("unit_name", None)
    with rasterio.open(name, "w", width=40, height=30, transform=transform, **options) as file:
        file.write(values.astype(options["dtype"]), 1)
        file.update_tags(**tags)
        if (scale, offset) != (1, 0):
            file.scales, file.offsets = [scale], [offset]
        if unit:
            file.units = [unit]


def read(name: str) -> None:
    with rasterio.open(name) as file:
        cells = [
            [*file.xy(row, column), float(value)]
            for (row, column), value in numpy.ndenumerate(file.read(1))
            if value != file.nodata
        ]
        print(json.dumps({"crs": str(file.crs), "cells": cells}))


if sys.argv[1] == "write":
    for name, job in json.loads(sys.argv[2]).items():
        write(name, job)
else:
    read(sys.argv[2])
