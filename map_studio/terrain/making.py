"""Making a terrain, replacing its base, and choosing what covers it."""

import math
from collections.abc import Iterable

import msgspec
import numpy as np

from engine import limits
from engine.arrays import Array, as_vec
from engine.errors import StudioError
from engine.package.ground import MOST_COVERS, TILE
from library.documents.map import MapDocument
from library.documents.materials import Role
from library.documents.meshes import require_in_range
from library.documents.objects import Cover, Terrain, Tile
from library.documents.soundness import as_stored
from library.documents.tiles import (
    Window,
    bytes_in,
    gathered,
    heights_in,
    packed_bytes,
    packed_heights,
    tiles_across,
    window_of,
)
from library.documents.values import with_field
from library.importers.heights import HeightFile
from library.terrain.land import required_land
from library.terrain.relief import resampled
from library.textures.starter.catalogue import built_in
from map_studio import edits

_replace = msgspec.structs.replace
_LOOKS = {
    "grass": "grass",
    "rock": "cliff",
    "road": "packed earth",
    "river bed": "cobbles",
    "snow": "snow",
    "water": "stream water",
    "timber": "cedar planks",
    "lacquer": "vermilion lacquer",
    "stone": "castle wall",
    "roof": "slate roof tiles",
}
_SEEN_ACROSS, _FURTHEST_SEEN = 5, 100_000.0
"""Fog is thinned until so many widths of a new terrain show through it."""
USUAL_COVERS = (Cover("grass"), Cover("rock", by_rule=True, least_slope=40.0))


def with_looks(document: MapDocument, names: Iterable[str]) -> MapDocument:
    """The roles that terrain starts with get materials, unless the map has them already."""
    return document.with_missing_roles(
        Role(name, "liquid" if name == "water" else "opaque", built_in(_LOOKS[name]))
        for name in names
        if name in _LOOKS
    )


def _tiled(heights: Array) -> list[Tile]:
    require_in_range(np.array([heights.min(), heights.max()]))
    size = heights.shape[1], heights.shape[0]
    padded = np.pad(heights, [(0, -side % TILE) for side in heights.shape], "edge")
    windows = (window_of(size, tile) for tile in range(math.prod(tiles_across(size))))
    return [Tile(packed_heights(padded[own.top : own.bottom, own.left : own.right])) for own in windows]


def add_terrain(
    document: MapDocument, heights: Array, spacing: float, covers: Iterable[Cover] = USUAL_COVERS
) -> tuple[MapDocument, list[int]]:
    """From rows of heights, which run along X. Its middle is over the origin."""
    rows, columns = heights.shape
    corner = as_vec((-(columns - 1) * spacing / 2, 0, -(rows - 1) * spacing / 2))
    terrain = as_stored(Terrain((columns, rows), spacing, corner, own := tuple(covers), ()))
    sky = document.settings.sky
    visibility = min(max(sky.visibility, _SEEN_ACROSS * max(rows, columns) * spacing), _FURTHEST_SEEN)
    document = document.with_settings(sky=_replace(sky, visibility=visibility))
    return edits.add(
        with_looks(document, (cover.role for cover in own)), _replace(terrain, tiles=tuple(_tiled(heights)))
    )


def add_flat_terrain(
    document: MapDocument, width: float, depth: float, spacing: float
) -> tuple[MapDocument, list[int]]:
    if not all(0 < side < math.inf for side in (width, depth, spacing)):
        raise StudioError("a terrain's width, depth and spacing must be above zero")
    columns, rows = (max(round(side / spacing), 1) + 1 for side in (width, depth))
    limits.require_at_most(max(columns, rows), limits.HEIGHTS_SIDE, "heights on a side")
    return add_terrain(document, np.zeros((rows, columns), np.float32), spacing)


def base_of(terrain: Terrain) -> Array:
    return gathered(terrain.size, Window(0, 0, *terrain.size), lambda tile: heights_in(terrain.tiles[tile].base))


def holds_sculpting(terrain: Terrain, heights: Array) -> bool:
    """Whether some heights have the terrain's sculpting in them already, as a full export of it has."""
    sculpt = gathered(terrain.size, Window(0, 0, *terrain.size), lambda tile: heights_in(terrain.tiles[tile].sculpt))
    change = resampled(heights, terrain.size) - base_of(terrain)
    return bool(sculpt.any() and np.abs(change - sculpt)[sculpt != 0].sum() < np.abs(sculpt).sum() / 2)


def replace_base(document: MapDocument, heights: Array, keeps_sculpting: bool = True) -> MapDocument:
    """They are stretched over the terrain. Its paint, holes, paths and scatters stay."""
    land = required_land(document)
    tiles = tuple(
        _replace(old, base=new.base, sculpt=old.sculpt if keeps_sculpting else None)
        for old, new in zip(land.terrain.tiles, _tiled(resampled(heights, land.size)))
    )
    return edits.replace_objects(document, {land.key: _replace(land.terrain, tiles=tiles)})


def respaced(document: MapDocument, width: float) -> MapDocument:
    """The terrain is stretched about its middle, with its sculpting and paint. Paths and objects stay put."""
    land = required_land(document)
    spacing, (x, y, z) = round(width / (land.size[0] - 1), 6), land.terrain.position
    east, south = np.subtract(land.size, 1) * (land.spacing - spacing) / 2
    return edits.replace_objects(
        document, {land.key: _replace(land.terrain, spacing=spacing, position=as_vec((x + east, y, z + south)))}
    )


def with_cover(document: MapDocument, role: str) -> tuple[MapDocument, int]:
    """Adds a cover for a role if there is none, and returns its place."""
    land = required_land(document)
    covers = land.terrain.covers
    if role in (roles := [cover.role for cover in covers]):
        return document, roles.index(role)
    if not role.strip():
        raise StudioError("a role needs a name")
    if len(covers) == MOST_COVERS:
        raise StudioError(
            f"the terrain has {MOST_COVERS} covers, which is the most: remove one to make room for {role}"
        )
    return with_looks(document, [role]).updated({land.key: _replace(land.terrain, covers=(*covers, Cover(role)))}), len(
        covers
    )


def set_cover(document: MapDocument, slot: int, name: str, value: object) -> MapDocument:
    land = required_land(document)
    if name == "role" and not str(value).strip():
        raise StudioError("a role needs a name")
    cover = with_field(land.terrain.covers[slot], name, value)
    if cover == Cover(cover.role, by_rule=True) and name == "by_rule":  # With no limits, it would cover everything.
        cover = _replace(cover, least_slope=25.0, most_slope=40.0)
    covers = (*land.terrain.covers[:slot], cover, *land.terrain.covers[slot + 1 :])
    return with_looks(document, [covers[slot].role]).updated({land.key: _replace(land.terrain, covers=covers)})


def remove_cover(document: MapDocument, slot: int) -> MapDocument:
    """Its paint goes with it."""
    land = required_land(document)
    if len(covers := land.terrain.covers) == 1:
        raise StudioError("a terrain needs a cover")

    def without(tile: Tile) -> Tile:
        paint = np.delete(bytes_in(tile.paint, MOST_COVERS), slot, axis=2)
        return _replace(tile, paint=packed_bytes(np.pad(paint, [(0, 0), (0, 0), (0, 1)])))

    tiles = tuple(without(tile) if tile.paint else tile for tile in land.terrain.tiles)
    return document.updated({land.key: _replace(land.terrain, covers=covers[:slot] + covers[slot + 1 :], tiles=tiles)})


def usual_span(file: HeightFile, spacing: float, terrain: Terrain | None) -> tuple[float, float]:
    """The heights of a file's lowest and highest samples: its own, or else those of the base that it replaces."""
    if terrain and not file.span and np.ptp(base := base_of(terrain)):
        return float(base.min()), float(base.max())
    return file.usual_span(spacing)
