"""A finished bake, and how it is put on meshes. The window imports this, so it must stay light."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from engine.arrays import Array, joined, rows_at
from engine.package.level import SurfaceMesh
from engine.package.light import MAPPED, PROBE, PROBED, TEXEL_PARTS, BakedLight

GROUND_KEY = 0x67726F756E6401
"""That of all the terrain's triangles, which are one chart, seen from above."""


@dataclass(frozen=True, eq=False)
class Bake:
    light: BakedLight
    keys: Array
    """Of the faces and triangles that have texels, in order. It can light any later map that still has them."""
    matrices: Array
    """For each key, from a place in the world to the lightmap's pixels."""
    texel: float
    texels: int

    def find(self, keys: Array) -> Array:
        """Each one's place among `self.keys`, or -1."""
        places = np.searchsorted(self.keys, keys)
        return (
            np.where(np.append(self.keys, 0)[places] == keys, places, -1) if len(self.keys) else np.full(len(keys), -1)
        )

    def pixels_of(self, places: Array, points: Array) -> Array:
        matrices = self.matrices[places]
        return np.asarray(np.einsum("nj,naj->na", points, matrices[..., :3]) + matrices[..., 3])

    def packed(self) -> list[bytes]:
        light = self.light
        figures = msgspec.json.encode(
            [light.texels.shape[1], light.spacing, light.exposure, light.ground, self.texel, self.texels]
        )
        return [figures, *(table.tobytes() for table in (light.texels, light.probes, self.keys, self.matrices))]

    def patched(self, patch: "Bake") -> "Bake":
        """With another's texels below its own, and used in their place."""
        (top, width), (height, other_width) = self.light.texels.shape[:2], patch.light.texels.shape[:2]
        texels, matrices = np.zeros((top + height, max(width, other_width), 4), np.uint8), patch.matrices.copy()
        texels[:top, :width], texels[top:, :other_width] = self.light.texels, patch.light.texels
        matrices[:, 1, 3] += top
        keys, firsts = np.unique(np.append(patch.keys, self.keys), return_index=True)
        return replace(
            self,
            light=replace(self.light, texels=texels),
            keys=keys,
            matrices=np.concatenate([matrices, self.matrices])[firsts],
        )


def unpacked(tables: Sequence[bytes]) -> Bake:
    width, spacing, exposure, ground, texel, count = msgspec.json.decode(tables[0])
    light = BakedLight(
        joined(tables[1:2], "u1", width, 4), joined(tables[2:3], PROBE), spacing, exposure, ground and tuple(ground)
    )
    return Bake(light, joined(tables[3:4], "<i8"), joined(tables[4:5], "<f8", 2, 4), texel, count)


def lit_mesh(mesh: SurfaceMesh, keys: Array, bake: Bake) -> SurfaceMesh:
    """The same triangles in the same order. Those that the bake does not know are lit by its probes."""
    places = bake.find(keys)
    # A vertex is split only where its triangles have different charts, and a chart is known by its offset.
    offsets = np.append(bake.matrices[places[places >= 0], :, 3] @ (1.0, 65_537.0), np.inf)
    charts = np.zeros(len(places), np.int64)
    charts[places >= 0] = np.unique(offsets, return_inverse=True)[1][:-1] + 1
    _, firsts, triangles = np.unique(
        (charts[:, None] << 32 | mesh.triangles).ravel(), return_index=True, return_inverse=True
    )
    vertices, places = rows_at(mesh.vertices, mesh.triangles.ravel()[firsts]), places[firsts // 3]
    mapped, probed = np.flatnonzero(places >= 0), np.flatnonzero(places < 0)
    vertices["normal"][:, 3] = np.where(places >= 0, MAPPED, PROBED)
    vertices["light"][mapped] = np.rint(
        (bake.pixels_of(places[mapped], vertices["position"][mapped]) + 0.5) * TEXEL_PARTS
    ).clip(0, 65535)
    vertices["light"][probed] = bake.light.at(vertices["position"][probed], vertices["normal"][probed, :3] / 127).view(
        "<u2"
    )
    return SurfaceMesh(vertices, triangles.reshape(-1, 3).astype("<u4"), mesh.pass_starts, mesh.box)
