"""Small terrains."""

import numpy as np

from library.documents.map import MapDocument
from library.documents.objects import Scatter
from library.documents.tiles import Window
from library.terrain.land import required_land
from library.terrain.relief import noise
from map_studio.terrain import making, painting
from studio.starter import nature
from studio.starter.kit import pin_of


def hills(rise=8.0, size=(150, 100), spacing=2.0):
    return making.add_terrain(
        MapDocument(), rise * noise(np.arange(size[0] * 1.0), np.arange(size[1] * 1.0)[:, None], 45), spacing
    )[0]


def plain():
    return hills(0.0)


def heights_of(document):
    land = required_land(document)
    return land.heights(Window(0, 0, *land.size))


def height_at(document, *places):
    return required_land(document).height_at(places)


def wooded(document, maker=nature.tall_pine, **fields):
    document, (key,) = painting.add_scatter(
        document, Scatter((painting.species_of(pin_of(maker)),), **{"everywhere": True} | fields)
    )
    return document, key
