"""The maps that a new project starts with, built through the public edits."""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from library.documents.map import MapDocument
from library.documents.objects import Armor, Bookmark, Kill, Launch, MapObject, Spawn
from library.project.map_files import create_project
from library.project.project import Project
from library.textures.stand_ins import material_of
from map_studio import edits
from map_studio.arranging import opposite_copy
from map_studio.shapes import Shape, shape_brushes
from texture_workshop.edits import assign


def _dojo_half() -> Iterator[MapObject]:
    """The other half is this one turned about the middle."""
    yield edits.box((-25, 0, 18), (24, 6, 19), "plaster")
    yield edits.box((24, 0, -18), (25, 6, 19), "plaster")
    yield edits.box((-25.5, 6, 17.5), (23.5, 6.5, 19.5), "roof")
    yield edits.box((23.5, 6, -17.5), (25.5, 6.5, 19.5), "roof")
    yield edits.box((16, 0, -8), (24, 2.75, 8), "stone")
    yield edits.box((15.5, 2.75, -8), (24, 3, 8), "timber")
    yield from shape_brushes(Shape("stairs"), (19, 0, 13.5), (24, 2.75, 8), "stone")
    yield from shape_brushes(Shape("wedge"), (19, 0, -16), (24, 3, -8), "timber")
    for z in (-4, 4):
        yield from shape_brushes(Shape("cylinder", sides=8), (4.125, 0.5, z - 0.375), (4.875, 5, z + 0.375), "timber")
    yield edits.box((8, 0, 9), (13, 1.25, 10), "stone")
    yield edits.box((-2, 0, 12), (0, 1.5, 14), "timber")
    yield edits.box((0, 0, 12), (2.5, 3, 14.5), "timber")
    pad = edits.box((10, 0, -12), (12, 0.125, -10), "jump pad")
    yield msgspec.structs.replace(pad, solid=False, effect=Launch((2.5, 5.5, -2), 1.45))
    yield Spawn((21, 3, 0), 90)
    yield Spawn((14, 0, 14), 45)


def dojo() -> MapDocument:
    middle = (
        edits.box((-25, -1, -19), (25, 0, 19), "paving"),
        edits.box((-5.5, 0, -5), (5.5, 0.5, 5), "timber"),
        edits.box((-6.5, 5, -6), (6.5, 5.5, 6), "roof"),
        Armor((0.0, 5.5, 0.0)),
        Bookmark((-17.0, 11.0, 16.0), yaw=-46.0, pitch=-22.0, name="Overview"),
    )
    document = edits.add(MapDocument().with_settings(title="Dojo"), *middle)[0]
    depths = edits.box((-224, -12, -224), (224, -4, 224), "stone")
    kill = msgspec.structs.replace(depths, solid=False, seen=False, effect=Kill(), name="Over the wall", hidden=True)
    return edits.add(opposite_copy(*edits.add(document, *_dojo_half()))[0], kill)[0]


def create_starter_project(root: Path) -> Project:
    plain = dojo()
    return create_project(root, {"dojo": assign(plain, {role.name: material_of(role) for role in plain.roles})})
