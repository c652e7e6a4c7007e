"""A terrain as its paths leave it: heights, holes and paint, for any window or place."""

import functools

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Array, Vec, as_vec
from engine.errors import StudioError
from engine.package.ground import MOST_COVERS, TILE
from library.documents.bounds import box_of
from library.documents.map import MapDocument
from library.documents.objects import AnyPath, Cover, River, Road, Terrain, Tile
from library.documents.tiles import Window, bytes_in, gathered, tiles_across, window_of
from library.terrain.curves import curve_through
from library.terrain.shaping import Shaped, curve_of, reach_of, shaped

_PATHS_REACH = 500.0
"""How far above or below the rest a path may have taken the ground, and still be pointed at."""
_SLOPE_BLEND, _HEIGHT_BLEND = 7.0, 3.0
"""Degrees and spacings over which a rule's cover comes in."""


@functools.lru_cache(1024)
def _tiles_near(path: AnyPath, corner: tuple[float, ...], spacing: float, across: tuple[int, int]) -> list[int]:
    curve, reach = (curve_of(path, spacing)[:, ::2] - corner) / spacing, reach_of(path, spacing) / spacing
    lows = ((np.minimum(curve[1:], curve[:-1]) - reach) // TILE).clip(0, across)
    highs = ((np.maximum(curve[1:], curve[:-1]) + reach) // TILE + 1).clip(0, across)
    is_near = np.zeros(across[::-1], bool)
    for left, top, right, bottom in set(map(tuple, np.hstack([lows, highs]).astype(int).tolist())):
        is_near[top:bottom, left:right] = True
    return list(np.flatnonzero(is_near).tolist())


def bilinear(values: Array, places: Array) -> Array:
    """At rows of (column, row), which need not be whole."""
    last = np.array(values.shape[1::-1]) - 1
    low = np.floor(places).clip(0, np.maximum(last - 1, 0)).astype(int)
    (x, z), (right, down), (across, along) = low.T, np.minimum(low + 1, last).T, (places - low).clip(0, 1).T
    near, far = (values[row, x] * (1 - across) + values[row, right] * across for row in (z, down))
    return np.asarray(near * (1 - along) + far * along)


def gradients_of(heights: Array, spacing: float) -> Array:
    """Along X and Z, for all but the outermost samples."""
    rises = [heights[1:-1, 2:] - heights[1:-1, :-2], heights[2:, 1:-1] - heights[:-2, 1:-1]]
    return np.asarray(np.stack(rises) / np.float32(2 * spacing))


def slopes_of(gradients: Array) -> Array:
    return np.asarray(np.degrees(np.arctan(np.hypot(*gradients))))


def _by_rule(cover: Cover, heights: Array, slopes: Array, spacing: float) -> Array:
    least, most = cover.least_slope or -90, cover.most_slope if cover.most_slope < 90 else 180
    by_slope = np.minimum(slopes - least, most - slopes) / _SLOPE_BLEND
    by_height = np.minimum(heights - cover.lowest, cover.highest - heights) / (_HEIGHT_BLEND * spacing)
    return np.asarray((np.minimum(by_slope, by_height) + 0.5).clip(0, 1))


class Land:
    def __init__(self, key: int, terrain: Terrain, paths: tuple[AnyPath, ...]) -> None:
        self.key, self.terrain, self.size, self.spacing = key, terrain, terrain.size, terrain.spacing
        self.corner = np.array(terrain.position[::2])
        self.paths_at: dict[int, tuple[AnyPath, ...]] = {}
        """By tile. Rivers come last, so that no road dams one."""
        for path in sorted(paths, key=lambda path: isinstance(path, River)):
            for tile in _tiles_near(path, terrain.position[::2], self.spacing, tiles_across(self.size)):
                self.paths_at[tile] = (*self.paths_at.get(tile, ()), path)
        self._shaped: dict[int, Shaped] = {}

    def shaped(self, index: int) -> Shaped:
        if index not in self._shaped:
            tile, window = self.terrain.tiles[index], window_of(self.size, index)
            corner = as_vec(np.add(self.terrain.position, (window.left * self.spacing, 0, window.top * self.spacing)))
            self._shaped[index] = shaped(
                Tile(tile.base, tile.sculpt), corner, self.spacing, self.paths_at.get(index, ())
            )
        return self._shaped[index]

    def tiles_changed_since(self, earlier: "Land | None") -> list[int]:
        ours = self.terrain
        if not earlier or (earlier.size, earlier.spacing, earlier.terrain.position) != (
            self.size,
            self.spacing,
            ours.position,
        ):
            return list(range(len(ours.tiles)))
        return [
            index
            for index, (old, new) in enumerate(zip(earlier.terrain.tiles, ours.tiles))
            if (old is not new and old != new) or earlier.paths_at.get(index) != self.paths_at.get(index)
        ]

    def in_samples(self, places: ArrayLike) -> Array:
        """From rows of (x, z)."""
        return np.asarray((np.asarray(places, float) - self.corner) / self.spacing)

    def tiles_at(self, places: ArrayLike) -> Array:
        samples = self.in_samples(places).clip(0, np.subtract(self.size, 1))
        return np.asarray((samples // TILE).astype(int) @ (1, tiles_across(self.size)[0]))

    def holds(self, places: ArrayLike) -> Array:
        samples = self.in_samples(places)
        return np.asarray(((samples >= 0) & (samples <= np.subtract(self.size, 1))).all(axis=-1))

    def window_around(self, places: ArrayLike, reach: float = 0.0) -> Window:
        samples = self.in_samples(places).reshape(-1, 2)
        low, high = (
            np.floor(samples.min(axis=0) - reach / self.spacing),
            np.ceil(samples.max(axis=0) + reach / self.spacing),
        )
        return Window(*np.append(low, high + 1).astype(int).tolist()).within(self.size)

    def places_in(self, window: Window) -> tuple[Array, Array]:
        """The X of each column, and the Z of each row as a column."""
        xs, zs = np.arange(window.left, window.right), np.arange(window.top, window.bottom)[:, None]
        return self.corner[0] + xs * self.spacing, self.corner[1] + zs * self.spacing

    def heights(self, window: Window) -> Array:
        return gathered(self.size, window, lambda tile: self.shaped(tile).heights)

    def clearance(self, window: Window) -> Array:
        return gathered(self.size, window, lambda tile: self.shaped(tile).clearance)

    def height_at(self, places: ArrayLike) -> Array:
        """For rows of (x, z). On smooth ground, the collision is within a twentieth of the spacing of this."""
        samples = self.in_samples(places).reshape(-1, 2).clip(0, np.subtract(self.size, 1))
        tiles, found = self.tiles_at(places).ravel(), np.empty(len(samples))
        for tile in set(tiles.tolist()):
            own = np.flatnonzero(tiles == tile)
            window = Window(
                *samples[own].min(axis=0).astype(int).tolist(), *(samples[own].max(axis=0).astype(int) + 2).tolist()
            )
            found[own] = bilinear(self.heights(window), samples[own] - window[:2])
        return found.reshape(np.shape(places)[:-1])

    def on_ground(self, places: ArrayLike, lift: float = 0.0) -> Array:
        """Rows of (x, z) as rows of (x, y, z)."""
        return np.insert(np.asarray(places, float), 1, self.height_at(places) + lift, axis=-1)

    def met_by(self, origin: Vec, direction: Vec) -> Vec | None:
        """Where a ray first goes under the ground. Holes do not stop it from meeting that."""
        (low, high), ways = (
            box_of(self.terrain) + np.array([[0, -_PATHS_REACH, 0], [0, _PATHS_REACH, 0]]),
            np.where(np.abs(direction) < 1e-9, 1e-9, direction),
        )
        entries = np.sort([(low - origin) / ways, (high - origin) / ways], axis=0)
        near, far = max(entries[0].max(), 0.0), entries[1].min()
        distances = np.linspace(near, far, int(max(far - near, 0) * np.hypot(*direction[::2]) / self.spacing) + 2)
        for first in range(0, len(distances) - 1 if near < far else 0, 2 * TILE):
            points = origin + np.outer(distances[first : first + 2 * TILE + 1], direction)
            gaps = points[:, 1] - self.height_at(points[:, ::2])
            for index in np.flatnonzero((gaps[:-1] >= 0) & (gaps[1:] < 0))[:1]:
                return as_vec(
                    points[index] + (points[index + 1] - points[index]) * gaps[index] / (gaps[index] - gaps[index + 1])
                )
        return None

    def road_at(self, place: Vec) -> Road | None:
        for path in self.paths_at.get(int(self.tiles_at(place[::2])), ())[::-1]:
            if isinstance(path, Road):
                gaps = curve_through(path.points, path.width / 4)[:, ::2] - place[::2]
                if np.linalg.norm(gaps, axis=1).min() < 0.6 * path.width:
                    return path
        return None

    def missing_cells(self, index: int) -> Array:
        """Of a tile: its holes, and what lies past the terrain's edge."""
        missing, window = bytes_in(self.terrain.tiles[index].holes)[..., 0] > 0, window_of(self.size, index)
        missing[self.size[1] - 1 - window.top :] = missing[:, self.size[0] - 1 - window.left :] = True
        return missing

    def weights(self, index: int, slopes: Array) -> Array:
        """How much each cover shows at each of a tile's samples: by the rules, then by hand, then by paths."""
        covers, own = self.terrain.covers, self.shaped(index)
        weights, roles = np.zeros((MOST_COVERS, TILE, TILE), np.float32), [cover.role for cover in covers]
        weights[0] = 1

        def lay(slot: int, share: Array) -> None:
            np.multiply(weights, 1 - share, out=weights)
            weights[slot] += share

        for slot, cover in enumerate(covers):
            if slot and cover.by_rule:
                lay(slot, _by_rule(cover, own.heights, slopes, self.spacing))
        if paint := self.terrain.tiles[index].paint:
            by_hand = bytes_in(paint, MOST_COVERS).transpose(2, 0, 1) / np.float32(255)
            weights = weights * (1 - by_hand.sum(axis=0)).clip(0) + by_hand
        for role, share in own.paint:
            if role in roles:
                lay(roles.index(role), share.astype(np.float32))
        return weights


def land_of(document: MapDocument) -> Land | None:
    items = document.objects.of_the_land
    key = next((key for key, item in items.items() if isinstance(item, Terrain)), 0)
    paths = tuple(item for item in items.values() if isinstance(item, AnyPath))
    return Land(key, items[key], paths) if key else None  # type: ignore[arg-type]


def required_land(document: MapDocument) -> Land:
    if (land := land_of(document)) is None:
        raise StudioError("the map has no terrain")
    return land
