"""Baked light: a lightmap for surfaces, and probes for what has none.

Both hold the light that arrives, less the sun's own, as the square root of its share of BRIGHTEST, and then how much
of the sun is seen. The sun is added when drawing, so that it follows normal maps.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Array

BRIGHTEST = 4.0
TEXEL_PARTS = 8
"""Of a vertex's `light`, where that is a place in the lightmap."""
LARGEST_SIDE = 65536 // TEXEL_PARTS
UNLIT, PROBED, MAPPED = 0, 64, 127
"""The fourth number of a vertex's normal. It says whether its `light` is nothing, a texel itself, or a place."""

PROBE = np.dtype([("code", "<i8"), ("light", "u1", (6, 4))])
"""A texel for a surface that faces along each of AXES. `code` is its place on a lattice."""
AXES = np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)], float)
CORNERS = np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)])
_MIDDLE = 1 << 19
PROBE_PHASE = 0.37
"""Keeps probes off the planes that mappers build on."""


def encoded(light: Array, sun: Array) -> Array:
    texels = np.empty((*sun.shape, 4), np.uint8)
    texels[..., :3], texels[..., 3] = np.sqrt((light / BRIGHTEST).clip(0, 1)) * 255 + 0.5, sun * 255 + 0.5
    return texels


def decoded(texels: Array) -> tuple[Array, Array]:
    return (texels[..., :3] / 255) ** 2 * BRIGHTEST, texels[..., 3] / 255


def probe_codes(cells: Array) -> Array:
    return np.asarray((cells.astype(np.int64) + _MIDDLE) @ np.array([1 << 40, 1 << 20, 1]))


def probe_places(codes: Array, spacing: float) -> Array:
    return np.asarray(((codes[:, None] >> np.array([40, 20, 0]) & 2 * _MIDDLE - 1) - _MIDDLE + PROBE_PHASE) * spacing)


@dataclass(frozen=True, eq=False)
class BakedLight:
    texels: Array
    """Rows of RGBA. The first two rows begin with black."""
    probes: Array
    """In order of code."""
    spacing: float
    exposure: float
    """What the sun must be scaled by, to match."""
    ground: tuple[float, float, float, float] | None = None
    """A scale and an offset from X, and then from Z, to the pixels that light the terrain."""

    @property
    def ground_frame(self) -> Array:
        """The same, to coordinates that run from 0 to 1."""
        return np.asarray(
            np.add(self.ground or (0, 0, 0, 0), (0, 0.5, 0, 0.5)) / np.repeat(self.texels.shape[1::-1], 2)
        )

    def _without_probes(self, points: Array) -> Array:
        if self.ground:
            pixels = np.rint(points[:, ::2] * self.ground[::2] + self.ground[1::2])
            x, y = pixels.clip(0, np.subtract(self.texels.shape[1::-1], 1)).astype(int).T
            return np.asarray(self.texels[y, x])
        if len(self.probes):
            return np.asarray(self.probes["light"][:: len(self.probes) // 256 + 1].mean(axis=(0, 1)))
        return encoded(np.full(points.shape, 0.3), np.ones(len(points)))

    def at(self, points: Array, normals: Array) -> Array:
        """Texels from the probes round some points. With none near, a point gets the terrain's, or their mean."""
        if not len(self.probes):
            return self._without_probes(points)
        lattice = (points + normals * self.spacing / 4) / self.spacing - PROBE_PHASE
        codes = probe_codes(np.floor(lattice)[:, None] + CORNERS)
        found = np.searchsorted(self.probes["code"], codes).clip(0, len(self.probes) - 1)
        weights = (np.abs(1 - CORNERS - lattice[:, None] % 1).prod(axis=2) + 1e-3) * (
            self.probes["code"][found] == codes
        )
        sides = np.arange(3) * 2 + (normals < 0)
        texels = self.probes["light"][found[:, :, None], sides[:, None]].astype(np.float32)
        facing = normals**2 / (normals**2).sum(axis=1, keepdims=True).clip(1e-9)
        sums, totals = (
            np.einsum("pc,ps,pcsk->pk", weights, facing, texels, optimize=True),
            weights.sum(axis=1, keepdims=True),
        )
        usual = self._without_probes(points)
        return np.asarray(np.where(totals > 0, sums / totals.clip(1e-9), usual) + 0.5, np.uint8)
