"""Checks that PLY files are closed, oriented manifolds, and prints each one's volume."""

import sys

import meshio
import numpy as np


def volume_of_manifold(points, triangles):
    # Each corner of a triangle is also the edge that leaves it.
    here, after, before = (np.roll(triangles, -step, axis=1).ravel().astype(np.int64) for step in range(3))
    edges = here * len(points) + after
    assert len(np.unique(edges)) == len(edges), "more than two triangles share an edge, or two disagree on the outside"
    assert np.array_equal(np.sort(edges), np.sort(after * len(points) + here)), "there is a hole"

    # Going from each corner to the next around its vertex must give one ring for each vertex.
    order = np.argsort(edges)
    following, rings = order[np.searchsorted(edges[order], here * len(points) + before)], np.arange(len(edges))
    for _ in range(12):
        rings, following = np.minimum(rings, rings[following]), following[following]
    assert len(np.unique(rings)) == len(np.unique(here)) == len(points), "a vertex is pinched or unused"
    assert len(np.unique(points, axis=0)) == len(points), "two vertices coincide"
    return float(np.linalg.det(points[triangles].astype(float)).sum() / 6)


if __name__ == "__main__":
    meshes = map(meshio.read, sys.argv[1:])
    print([volume_of_manifold(mesh.points, mesh.cells_dict["triangle"]) for mesh in meshes])
