"""The maps that a new project starts with, built through the public edits."""

from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np

from engine.arrays import Vec, as_vec
from library.documents.faces import faces_through
from library.documents.map import MapDocument
from library.documents.objects import Armor, Bookmark, Brush, Launch, MapObject, Spawn
from library.project.map_files import create_project
from library.project.project import Project
from map_studio import edits


def _wedge(low: Vec, high: Vec, rising: int, role: str) -> Brush:
    """A box cut by a slope that rises along Z, toward +Z if `rising` is 1 and toward -Z if it is -1."""
    foot, head = (low[2], high[2])[::rising]
    slope = np.array([(low[0], low[1], foot), (low[0], high[1], head), (high[0], high[1], head)])[::rising]
    sides = edits.box(low, high).faces.table["points"]
    kept = [face for face in sides if not ((face[:, 1] == high[1]).all() or (face[:, 2] == foot).all())]
    return Brush(faces_through(np.array([*kept, slope]), role))


def _dojo_half(side: int) -> Iterator[MapObject]:
    """The other half is this one turned about the middle."""

    def at(x: float, y: float, z: float) -> Vec:
        return as_vec((x * side, y, z * side))

    def block(role: str, *corners: float) -> Brush:
        return edits.box(at(*corners[:3]), at(*corners[3:]), role)

    yield block("plaster", -25, 0, 18, 24, 6, 19)
    yield block("plaster", 24, 0, -18, 25, 6, 19)
    yield block("roof", -25.5, 6, 17.5, 23.5, 6.5, 19.5)
    yield block("roof", 23.5, 6, -17.5, 25.5, 6.5, 19.5)
    yield block("stone", 16, 0, -8, 24, 2.75, 8)
    yield block("timber", 15.5, 2.75, -8, 24, 3, 8)
    for step in range(1, 12):
        yield block("stone", 19, 0, 14 - step / 2, 24, step / 4, 13.5 - step / 2)
    corners = np.array([at(19, 0, -16), at(24, 3, -8)])
    yield _wedge(as_vec(corners.min(axis=0)), as_vec(corners.max(axis=0)), side, "timber")
    for z in (-4, 4):
        yield block("timber", 4.25, 0.5, z - 0.25, 4.75, 5, z + 0.25)
    yield block("stone", 8, 0, 9, 13, 1.25, 10)
    yield block("timber", -2, 0, 12, 0, 1.5, 14)
    yield block("timber", 0, 0, 12, 2.5, 3, 14.5)
    pad = block("jump pad", 10, 0, -12, 12, 0.125, -10)
    yield msgspec.structs.replace(pad, solid=False, effect=Launch(at(2.5, 5.5, -2), 1.45))
    yield Spawn(at(21, 3, 0), 90.0 if side > 0 else 270.0)
    yield Spawn(at(14, 0, 14), 45.0 if side > 0 else 225.0)


def dojo() -> MapDocument:
    middle = (
        edits.box((-25, -1, -19), (25, 0, 19), "paving"),
        edits.box((-5.5, 0, -5), (5.5, 0.5, 5), "timber"),
        edits.box((-6.5, 5, -6), (6.5, 5.5, 6), "roof"),
        Armor((0.0, 5.5, 0.0)),
        Bookmark((-17.0, 11.0, 16.0), yaw=-46.0, pitch=-22.0, name="Overview"),
    )
    return edits.add(MapDocument().with_settings(title="Dojo"), *middle, *_dojo_half(1), *_dojo_half(-1))[0]


def create_starter_project(root: Path) -> Project:
    return create_project(root, {"dojo": dojo()})
