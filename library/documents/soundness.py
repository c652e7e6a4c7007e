"""What must hold of a document's objects, whether they were read from a file or made by an edit."""

import functools
import math
from collections.abc import Mapping

import msgspec
import numpy as np

from engine import limits
from engine.arrays import box_around
from engine.errors import StudioError
from engine.geometry.brushes import FAULTS
from engine.package.ground import MOST_COVERS
from library.documents.bounds import box_of
from library.documents.faces import face_table, solids_of
from library.documents.meshes import mesh_data, require_in_range, require_sound
from library.documents.objects import (
    Brush,
    Group,
    Instance,
    MapObject,
    Mesh,
    OfTheLand,
    Patch,
    PinnedRoute,
    Point,
    Rings,
    Scatter,
    Spline,
    Terrain,
)
from library.documents.recordings import decode_commands
from library.documents.tiles import bytes_in, tiles_across

_LARGEST_PATCH = 255
_LEAST_SCALE = 1e-3
_MOST_SOWN = 2 * limits.INSTANCES
"""Counted before slopes, heights and paths have thinned them."""


class UnsoundError(StudioError):
    def __init__(self, key: int, cause: object) -> None:
        super().__init__(f"object {key}: {cause}")
        self.key, self.cause = key, cause


def require_patch_shape(rows: int, columns: int) -> None:
    if not all(3 <= count <= _LARGEST_PATCH and count % 2 for count in (rows, columns)):
        raise StudioError(
            f"a patch needs odd numbers of rows and columns from 3 to {_LARGEST_PATCH}, not {rows}×{columns}"
        )


def _require_sound(item: MapObject) -> None:
    match item:
        case Brush():
            limits.require_at_most(len(item.faces.roles), limits.BRUSH_FACES, "faces")
        case Patch():
            for row in item.controls or [()]:
                require_patch_shape(len(item.controls), len(row) if len(row) == len(item.controls[0]) else 0)
            require_in_range(np.array(item.controls))
        case Mesh():
            mesh = mesh_data(item.blob)
            require_sound(mesh, len(item.roles))
            require_in_range(box_around(mesh.positions) + item.position)
        case Instance():
            if np.linalg.svd(item.matrix, compute_uv=False).min() < _LEAST_SCALE:
                raise StudioError("the asset would be flat")
            require_in_range(box_of(item))
        case Rings():
            require_in_range(np.array(item.centres))
        case Spline():
            require_in_range(points := np.array(item.points))
            if len(points) < 2 or np.abs(np.diff(points[:, ::2], axis=0)).max(axis=1).min() < 0.01:
                raise StudioError("a path needs two points, and none may be directly above the one before it")
        case Terrain():
            if len(item.tiles) != math.prod(tiles_across(item.size)):
                raise StudioError("the terrain's tiles do not match its size")
            for tile in item.tiles:
                bytes_in(tile.paint, MOST_COVERS), bytes_in(tile.holes)
            require_in_range(box_of(item))
        case Scatter():
            for mask in item.mask:
                bytes_in(mask)
        case PinnedRoute():
            if len(item.supports) != len(item.trail):
                raise StudioError("a route needs one support for each place of its trail")
            if item.inputs:
                decode_commands(item.inputs)
        case Point():
            require_in_range(np.array(item.position))


def require_sound_objects(objects: Mapping[int, MapObject]) -> None:
    for key, item in objects.items():
        try:
            _require_sound(item)
        except StudioError as error:
            raise UnsoundError(key, error) from error
    brushes = {key: item.faces for key, item in objects.items() if isinstance(item, Brush)}
    limits.require_at_most(len(brushes), limits.BRUSHES, "brushes")
    keys, faces = list(brushes), list(brushes.values())
    solids = solids_of(faces)
    for index in np.flatnonzero(solids.faults)[:1]:
        raise UnsoundError(keys[index], f"the brush is not a solid: {FAULTS[solids.faults[index]]}")
    for face in np.flatnonzero((face_table(faces)["scale"] == 0).any(axis=1))[:1]:
        raise UnsoundError(keys[np.searchsorted(solids.face_starts, face, "right") - 1], "a texture's scale is zero")


def require_sound_land(land: Mapping[int, OfTheLand]) -> None:
    terrains = [(key, item) for key, item in land.items() if isinstance(item, Terrain)]
    if len(terrains) > 1:
        raise UnsoundError(terrains[1][0], "a map has only one terrain")
    count = 0.0
    for key, scatter in land.items():
        if isinstance(scatter, Scatter) and terrains:
            size, spacing = terrains[0][1].size, terrains[0][1].spacing
            masked = sum(map(_mask_area, scatter.mask))
            count += (math.prod(size) - masked if scatter.everywhere else masked) * spacing**2 * scatter.density / 1e4
            if count > _MOST_SOWN:
                raise UnsoundError(key, f"about {count:,.0f} scattered instances is past the limit of {_MOST_SOWN:,}")


@functools.lru_cache(16_384)
def _mask_area(mask: bytes) -> float:
    return float(bytes_in(mask).sum() / 255)


def require_sound_groups(objects: Mapping[int, MapObject]) -> None:
    rooted = {0}
    for key, item in objects.items():
        trail, parent = {key}, item.parent
        while parent not in rooted:
            if parent in trail or not isinstance(objects.get(parent), Group):
                raise UnsoundError(key, f"its parent, {parent}, is not a group that can hold it")
            trail.add(parent)
            parent = objects[parent].parent
        rooted |= trail - {key}


def _plain(value: object) -> object:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def as_stored(item: MapObject) -> MapObject:
    """With its numbers as floats, and within the ranges that its fields declare."""
    if isinstance(item, Brush) and item.effect is None:
        return item
    large = {
        name: getattr(item, name) for name in ("faces", "blob", "asset", "tiles", "species") if hasattr(item, name)
    }
    fields = msgspec.to_builtins(msgspec.structs.replace(item, name="", **dict.fromkeys(large)), enc_hook=_plain)
    try:
        return msgspec.structs.replace(msgspec.convert(fields | large, type(item)), name=item.name)
    except msgspec.ValidationError as error:
        raise StudioError(f"a value is not possible: {error}") from error
