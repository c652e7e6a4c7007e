"""Rays against a scene's triangles, by embree."""

import numpy as np
from embreex import mesh_construction, rtcore_scene

from engine.arrays import Array


class Occluders:
    """Some of a scene's triangles, which stop rays from both sides. Any thread may use them."""

    def __init__(self, corners: Array, chosen: Array) -> None:
        self.count, self._triangles = len(chosen), np.append(chosen, -1).astype(np.int32)
        self._scene = rtcore_scene.EmbreeScene(robust=True)
        if len(chosen):
            mesh_construction.TriangleMesh(self._scene, np.ascontiguousarray(corners[chosen], np.float32))
        self.block(np.zeros((1, 3)), np.ones((1, 3)))  # The first ray builds the tree.

    def block(self, origins: Array, directions: Array, reaches: Array | None = None) -> Array:
        """A reach is in lengths of its direction."""
        if not len(origins):
            return np.zeros(0, bool)
        starts, ways = (np.ascontiguousarray(own, np.float32) for own in (origins, directions))
        limits = None if reaches is None else np.array(reaches, np.float32)
        return np.asarray(self._scene.run(starts, ways, dists=limits, query="OCCLUDED") >= 0)

    def meet(self, origins: Array, directions: Array) -> tuple[Array, Array, Array, Array]:
        """Each ray's triangle or -1, its distance, and the weights of the triangle's second and third corners."""
        hits = self._scene.run(
            np.ascontiguousarray(origins, np.float32), np.ascontiguousarray(directions, np.float32), output=1
        )
        return self._triangles[hits["primID"]], hits["tfar"], hits["u"], hits["v"]
