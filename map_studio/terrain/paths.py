"""Laying and reshaping roads, rivers, bridges and walls."""

from collections.abc import Iterable

import msgspec
import numpy as np

from engine.arrays import Array, Vec, as_vec
from engine.errors import StudioError
from library.documents.map import MapDocument
from library.documents.objects import AnyPath, Bridge, River, Road, Wall, roles_of
from library.terrain.curves import distances_along
from library.terrain.land import land_of
from map_studio import edits
from map_studio.terrain.making import with_cover, with_looks

KINDS: dict[str, type[AnyPath]] = {"road": Road, "river": River, "bridge": Bridge, "wall": Wall}
STEEPEST_GRADE = 0.2
_SUNKEN = 0.6
"""How far under the ground a new river's water is."""

_replace = msgspec.structs.replace


def downhill(points: Iterable[Vec]) -> tuple[Vec, ...]:
    """A river's points, from places on the ground. It flows from the higher end, and never climbs."""
    places = np.array(list(points), float)
    way = 1 if places[0, 1] >= places[-1, 1] else -1
    places[::way, 1] = np.minimum.accumulate(places[::way, 1]) - _SUNKEN
    return tuple(map(as_vec, places.round(3)))


def graded(points: Iterable[Vec], steepest: float = STEEPEST_GRADE) -> tuple[Vec, ...]:
    """With as much cutting as filling, and the ends kept, so that no stretch is steeper than it need be."""
    places = np.array(list(points), float)
    along, heights = distances_along(places), places[:, 1]
    leeway = np.abs(along[:, None] - along) * max(steepest, abs(heights[-1] - heights[0]) / along[-1])
    even = ((heights + leeway).min(axis=1) + (heights - leeway).max(axis=1)) / 2
    ends, room = heights[[0, -1]], leeway[:, [0, -1]]
    places[:, 1] = np.clip(even, (ends - room).max(axis=1), (ends + room).min(axis=1))
    return tuple(map(as_vec, places.round(3)))


def with_covers(document: MapDocument, paths: Iterable[AnyPath]) -> MapDocument:
    """The terrain gets a cover for each role that the paths paint."""
    for path in paths if land_of(document) else ():
        if isinstance(path, Road | River):
            document = with_cover(document, path.role if isinstance(path, Road) else path.bed)[0]
    return document


def lay(document: MapDocument, path: AnyPath) -> tuple[MapDocument, list[int]]:
    if isinstance(path, Road | River) and not land_of(document):
        raise StudioError("a road or a river needs a terrain")
    return edits.add(with_covers(with_looks(document, roles_of(path)), [path]), path)


def _paths_in(document: MapDocument, keys: Iterable[int]) -> dict[int, AnyPath]:
    items = document.objects.some(document.with_descendants(keys))
    if not (paths := {key: item for key, item in items.items() if isinstance(item, AnyPath)}):
        raise StudioError("select a road, a river, a bridge or a wall first")
    return paths


def set_path_field(document: MapDocument, keys: Iterable[int], name: str, value: object) -> MapDocument:
    keys = list(keys)
    if isinstance(value, str):
        if not value.strip():
            raise StudioError("a role needs a name")
        document = with_looks(document, [value])
    document = edits.set_field(document, keys, name, value)
    return with_covers(document, _paths_in(document, keys).values())


def even_grade(document: MapDocument, keys: Iterable[int]) -> MapDocument:
    changes = {key: _replace(path, points=graded(path.points)) for key, path in _paths_in(document, keys).items()}
    return edits.replace_objects(document, changes)


def _detours(points: Array, place: Vec) -> Array:
    """How much longer a path gets with a place before each of its points, or after them all."""
    gaps = np.linalg.norm((points - place)[:, ::2], axis=1)
    return np.concatenate([gaps[:1], gaps[:-1] + gaps[1:] - np.diff(distances_along(points)), gaps[-1:]])


def insert_point(document: MapDocument, keys: Iterable[int], place: Vec) -> MapDocument:
    """Into whichever of the paths it lengthens least. Between two points, it takes the path's own height."""
    paths = _paths_in(document, keys)
    key = min(paths, key=lambda own: _detours(np.array(paths[own].points), place).min())
    points = paths[key].points
    index = int(_detours(np.array(points), place).argmin())
    if 0 < index < len(points):
        along = distances_along(np.array([points[index - 1], place, points[index]]))
        place = as_vec(
            (place[0], round(np.interp(along[1], along[::2], (points[index - 1][1], points[index][1])), 3), place[2])
        )
    return edits.replace_objects(
        document, {key: _replace(paths[key], points=(*points[:index], place, *points[index:]))}
    )


def remove_point(document: MapDocument, keys: Iterable[int], place: Vec) -> MapDocument:
    """The one that is nearest to a place."""
    paths = _paths_in(document, keys)
    _, key, index = min(
        (float(np.linalg.norm(np.subtract(own, place))), key, index)
        for key, path in paths.items()
        for index, own in enumerate(path.points)
    )
    return edits.replace_objects(
        document, {key: _replace(paths[key], points=paths[key].points[:index] + paths[key].points[index + 1 :])}
    )
