"""Compiles the terrain, its scatters and the paths, a tile at a time. An edit redoes only the tiles that it changes."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import msgspec
import numpy as np

from compiler.models import Collider, collision_parts, compiled_species
from compiler.parts import Part, Styles, apart_part, parts_of
from engine.arrays import Array, joined_rows, starts_of
from engine.package.ground import PLANT, TILE, TOLERANCES, Ground, GroundTile, Model
from engine.package.level import VERTEX, SurfaceMesh
from library.documents.map import MapDocument
from library.documents.objects import AnyPath, Mesh, Scatter
from library.documents.tiles import tiles_across, window_of
from library.terrain.growth import plants_on
from library.terrain.land import Land, gradients_of, land_of, slopes_of
from library.terrain.structures import meshes_of
from library.terrain.triangles import SIDE, triangulated

_NO_PLANTS = np.zeros(0, PLANT)


class _Sowing(NamedTuple):
    """A scatter without its mask, and its species as they are compiled."""

    rules: Scatter
    first_model: int
    colliders: tuple[Collider | None, ...]


class _Grove(NamedTuple):
    inputs: object
    plants: Array
    parts: list[Part]


class _Built(NamedTuple):
    inputs: object
    shape: bytes
    """All that its triangles depend on."""
    tile: GroundTile
    parts: list[Part]
    groves: dict[int, _Grove]


def _shape_tile(land: Land, index: int, heights: Array, missing: Array) -> tuple[tuple[SurfaceMesh, ...], list[Part]]:
    window, points = window_of(land.size, index), np.empty((SIDE, SIDE, 3), "<f4")
    points[..., 0], points[..., 2] = land.places_in(window._replace(right=window.right + 1, bottom=window.bottom + 1))
    points[..., 1] = heights
    box = np.array(
        [(points[0, 0, 0], heights.min(), points[0, 0, 2]), (points[-1, -1, 0], heights.max(), points[-1, -1, 2])],
        float,
    )
    levels, parts, rows = list[SurfaceMesh](), list[Part](), points.reshape(-1, 3)
    for tolerance in TOLERANCES:
        triangles, starts = triangulated(heights, missing, tolerance * land.spacing)
        if not levels:
            corners = rows.take(triangles, axis=0)
            parts = [
                apart_part(land.key, corners[first:end].tobytes()) for first, end in pairwise(starts) if end > first
            ]
        is_used = np.bincount(triangles.ravel(), minlength=len(rows)) > 0
        vertices = np.zeros(is_used.sum(), VERTEX)
        vertices["position"] = rows[is_used]
        faces = (is_used.cumsum() - 1).astype("<u4")[triangles]
        levels.append(SurfaceMesh(vertices, faces, starts_of([len(faces), 0, 0, 0]), box))
    return tuple(levels), parts


def _texels(land: Land, index: int, around: Array) -> Array:
    gradients = gradients_of(around[1:-1, 1:-1], land.spacing)
    normals = -gradients / np.sqrt(1 + gradients[0] ** 2 + gradients[1] ** 2)
    planes = np.concatenate([land.weights(index, slopes_of(gradients))[1:], normals / 2 + 0.5]) * 255 + 0.5
    return np.ascontiguousarray(planes.clip(0, 255).astype(np.uint8).reshape(2, 4, TILE, TILE).transpose(0, 2, 3, 1))


def _grow(land: Land, index: int, key: int, scatter: Scatter, sowing: _Sowing) -> tuple[Array, list[Part]]:
    """Collision comes a quarter of a tile at a time, since a chunk takes whole parts."""
    plants, parts = plants_on(land, index, scatter), []
    quarters = (land.in_samples(plants["position"][:, ::2]) % TILE // (TILE // 2)) @ (1, 2)
    for model, collider in enumerate(sowing.colliders):
        for quarter in range(4 if collider else 0):
            if collider and len(own := plants[(plants["model"] == model) & (quarters == quarter)]):
                parts += collision_parts(key, own, collider)
    plants["model"] += sowing.first_model
    return plants, parts


def _with_neighbours(tiles: Iterable[int], across: tuple[int, int]) -> set[int]:
    places = [divmod(tile, across[0]) for tile in tiles]
    near = ((row + down, column + right) for row, column in places for down in (-1, 0, 1) for right in (-1, 0, 1))
    return {row * across[0] + column for row, column in near if 0 <= row < across[1] and 0 <= column < across[0]}


class Landscape:
    """Immutable. `earlier` must have had the same styles."""

    def __init__(self, document: MapDocument, styles: Styles, earlier: "Landscape | None", conceal: bool) -> None:
        items, self._conceal = document.objects.of_the_land, conceal
        self.land: Land | None = land_of(document)
        self.ground: Ground | None = None
        self.parts: dict[int, list[Part]] = {key: [] for key in items}
        self._scatters = {key: item for key, item in items.items() if isinstance(item, Scatter)}
        self._sowings: dict[int, _Sowing] = {}
        self._built: list[_Built] = []
        self._paths: dict[int, tuple[AnyPath, list[Mesh]]] = {}
        was = earlier.land if earlier else None
        changed = self.land.tiles_changed_since(was) if self.land else []
        touched = {id(path) for tile in changed for path in self.land.paths_at.get(tile, ())} if self.land else set()
        for key, path in items.items():
            if isinstance(path, AnyPath):
                is_settled = id(path) not in touched and (was is None) == (self.land is None)
                self._lay_path(key, path, styles, earlier, is_settled)
        if self.land:
            self._lay_ground(self.land, styles, earlier, changed)

    def _lay_path(self, key: int, path: AnyPath, styles: Styles, earlier: "Landscape | None", is_settled: bool) -> None:
        old, meshes = earlier._paths.get(key, (None, [])) if earlier else (None, [])
        self._paths[key] = path, meshes if is_settled and old is path else meshes_of(path, self.land)
        if earlier and (old, meshes) == self._paths[key]:
            self.parts[key] = earlier.parts[key]
            return
        for mesh in self._paths[key][1]:
            self.parts[key] += parts_of(
                {key: msgspec.structs.replace(mesh, hidden=path.hidden)}, styles, self._conceal
            ).get(key, [])

    def _stale_tiles(self, land: Land, earlier: "Landscape", changed: list[int]) -> set[int]:
        assert earlier.land
        rules, old_rules = ({key: own[:2] for key, own in side._sowings.items()} for side in (self, earlier))
        if rules != old_rules or land.terrain.covers != earlier.land.terrain.covers:
            return set(range(len(land.terrain.tiles)))
        stale = _with_neighbours(changed, tiles_across(land.size))
        for key, scatter in self._scatters.items():
            if scatter.mask is not (old := earlier._scatters[key].mask):
                stale.update(
                    tile
                    for tile in range(len(land.terrain.tiles))
                    if scatter.mask[tile : tile + 1] != old[tile : tile + 1]
                )
        return stale

    def _lay_ground(self, land: Land, styles: Styles, earlier: "Landscape | None", changed: list[int]) -> None:
        models, terrain = list[Model](), land.terrain
        for key, scatter in self._scatters.items():
            compiled = [compiled_species(own, styles) for own in scatter.species]
            self._sowings[key] = _Sowing(
                msgspec.structs.replace(scatter, mask=()), len(models), tuple(own[1] for own in compiled)
            )
            models += [own[0] for own in compiled]
        was = earlier.land if earlier else None
        if (
            earlier
            and was
            and (was.key, was.size, was.spacing, was.terrain.position)
            == (land.key, land.size, land.spacing, terrain.position)
        ):
            self._built = list(earlier._built)
            for index in self._stale_tiles(land, earlier, changed):
                self._built[index] = self._build(land, index, self._built[index])
        else:
            self._built = [self._build(land, index, None) for index in range(len(terrain.tiles))]
        self.parts[land.key] = [part for built in self._built for part in built.parts]
        for key in self._scatters:
            self.parts[key] = [part for built in self._built for part in built.groves[key].parts]
        if not (self._conceal and terrain.hidden):
            roles, tiles = (
                tuple(styles[cover.role][0] for cover in terrain.covers),
                tuple(built.tile for built in self._built),
            )
            self.ground = Ground(
                terrain.position[::2], land.spacing, tiles_across(land.size)[0], roles, tiles, tuple(models)
            )

    def _build(self, land: Land, index: int, old: _Built | None) -> _Built:
        window = window_of(land.size, index)
        around, missing = land.heights(window.grown(2)), land.missing_cells(index)
        shape, site = (
            around[2:-1, 2:-1].tobytes() + missing.tobytes(),
            hash((around.tobytes(), missing.tobytes(), land.clearance(window.grown(1)).tobytes())),
        )
        masks = [
            (key, self._sowings[key][:2], scatter.mask[index : index + 1]) for key, scatter in self._scatters.items()
        ]
        everything = site, land.terrain.tiles[index].paint, land.terrain.covers, land.paths_at.get(index), masks
        if old and old.inputs == everything:
            return old
        levels, parts = (
            (old.tile.levels, old.parts)
            if old and old.shape == shape
            else _shape_tile(land, index, around[2:-1, 2:-1], missing)
        )
        groves = {}
        for key, scatter in self._scatters.items():
            inputs, grove = (
                (site, self._sowings[key][:2], scatter.mask[index : index + 1]),
                old.groves.get(key) if old else None,
            )
            groves[key] = (
                grove
                if grove and grove.inputs == inputs
                else _Grove(inputs, *_grow(land, index, key, scatter, self._sowings[key]))
            )
        shown = (grove.plants for key, grove in groves.items() if not (self._conceal and self._scatters[key].hidden))
        tile = GroundTile(levels, _texels(land, index, around), joined_rows(_NO_PLANTS, *shown))
        if (
            old
            and levels is old.tile.levels
            and (tile.texels.tobytes(), tile.plants.tobytes()) == (old.tile.texels.tobytes(), old.tile.plants.tobytes())
        ):
            tile = old.tile
        return _Built(everything, shape, tile, parts, groves)
