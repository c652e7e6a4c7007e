"""Compiled terrain: tiles with levels of detail, their paint, and the plants on them."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Array, Vec

if TYPE_CHECKING:
    from engine.package.level import SurfaceMesh

TILE = 64
"""Samples along a tile's side."""
MOST_COVERS = 7
LEVELS = 3
TOLERANCES = (1 / 20, 1 / 4, 1.0)
"""How far each level of a tile may be from the heights, in spacings. The first is also the collision."""

PLANT = np.dtype([("position", "<f4", 3), ("size", "<f4"), ("turn", "<f4", 2), ("shade", "<f4"), ("model", "<u4")])
"""`turn` is the cosine and the sine of its yaw."""


@dataclass(frozen=True, eq=False)
class Model:
    """What a scatter places, about its own origin, from the finest level to the plainest."""

    levels: tuple["SurfaceMesh", ...]

    @functools.cached_property
    def ball(self) -> tuple[float, float]:
        """The height of the middle of a ball that holds it at any yaw, and the radius."""
        middle = float(self.levels[0].box[:, 1].mean())
        return middle, float(
            np.linalg.norm(self.levels[0].vertices["position"] - (0, middle, 0), axis=1).max(initial=0)
        )


@dataclass(frozen=True, eq=False)
class GroundTile:
    levels: tuple["SurfaceMesh", ...]
    """Each has every vertex of the tile's border, so no crack opens between tiles at different levels."""
    texels: Array
    """Two RGBA pictures of its samples: the weights of all covers but the first, and the normal's X and Z."""
    plants: Array


@dataclass(frozen=True, eq=False)
class Ground:
    corner: tuple[float, float]
    """The X and Z of the first sample."""
    spacing: float
    columns: int
    roles: tuple[int, ...]
    """The material of each cover."""
    tiles: tuple[GroundTile, ...]
    """Row by row."""
    models: tuple[Model, ...] = ()

    @functools.cached_property
    def boxes(self) -> Array:
        return np.array([tile.levels[0].box for tile in self.tiles])

    def role_at(self, point: Vec) -> int:
        """That of the cover which shows most there."""
        last = np.array([self.columns, len(self.tiles) // self.columns]) * TILE - 1
        x, z = np.rint(np.subtract(point[::2], self.corner) / self.spacing).clip(0, last).astype(int)
        weights = (
            self.tiles[z // TILE * self.columns + x // TILE]
            .texels[:, z % TILE, x % TILE]
            .ravel()[: len(self.roles) - 1]
        )
        return self.roles[int(np.append(255 - weights.sum(dtype=int), weights).argmax())]
