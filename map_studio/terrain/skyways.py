"""A skyway between two places: a pad at each, and rings that carry a player from either to land by the other."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
import numpy as np

from compiler.layout import Layout
from engine.arrays import Array, Vec, as_vec, unit
from engine.errors import StudioError
from engine.movement.controller import Controller
from engine.movement.profile import STEPS_PER_SECOND, Profile
from engine.movement.state import COMMAND, FALLING, GROUNDED, QUANTA, Event
from library.documents.bounds import box_of
from library.documents.map import MapDocument
from library.documents.objects import Brush, Launch, Rings
from library.terrain.land import Land, land_of
from map_studio import arranging, edits

SHORTEST = 80.0
_SPEED, _RADIUS, _RING_SPACING = 60.0, 3.0, 30.0
_PAD_ASIDE, _PAD_HALF = 7.0, 1.5
_ATTEMPTS = ((18.0, 20.0), (30.0, 28.0), (50.0, 45.0), (90.0, 80.0))
"""How high the end rings are, and how far the rest clear the ground."""
_NEAR_THE_END = 12.0
_SPARE_SECONDS = 12


class Skyway(NamedTuple):
    pads: tuple[Brush, Brush]
    rings: Rings


def _over(along: Array, least: Array) -> Array:
    """The lowest line that is nowhere under `least`, and never bends upward."""
    hull: list[int] = []
    for index in range(len(along)):
        while (
            len(hull) > 1
            and np.interp(along[hull[-1]], along[[hull[-2], index]], least[[hull[-2], index]]) >= least[hull[-1]]
        ):
            hull.pop()
        hull.append(index)
    return np.asarray(np.interp(along, along[hull], least[hull]))


def _glide(inner: Array, last: Array, fall: float, profile: Profile) -> float:
    """How far past the last ring a player lands, with `fall` to go."""
    seconds = math.dist(inner, last) / _SPEED
    rise = (last[1] - inner[1]) / seconds - profile.gravity * seconds / 2
    return float(
        math.dist(inner[::2], last[::2])
        / seconds
        * (rise + math.sqrt(rise**2 + 2 * profile.gravity * fall))
        / profile.gravity
    )


def _centres(ends: Array, land: Land | None, profile: Profile, height: float, clearance: float) -> Array:
    length, way = math.dist(ends[0, ::2], ends[1, ::2]), unit((ends[1] - ends[0]) * (1, 0, 1))
    glides = np.zeros(2)
    for _ in range(9):
        glides = glides.clip(0, (length - _RING_SPACING / 2) / 2)
        along = np.linspace(glides[0], length - glides[1], max(round((length - glides.sum()) / _RING_SPACING), 1) + 1)
        centres = ends[0] + np.outer(along, way)
        least = np.interp(along, along[[0, -1]], ends[:, 1] + height)
        if land:
            spots = centres[:, None, ::2] + np.outer(np.linspace(-0.5, 0.5, 5) * _RING_SPACING, way[::2])
            least = np.maximum(least, land.height_at(spots).max(axis=1) + clearance)
        centres[:, 1] = _over(along, least)
        falls = centres[[0, -1], 1] - ends[:, 1] - profile.hull_height / 2
        glides = (
            glides
            + [
                _glide(centres[inner], centres[last], fall, profile)
                for inner, last, fall in zip((1, -2), (0, -1), falls)
            ]
        ) / 2
    return np.asarray(centres.round(2))


def _pad(end: Array, ring: Array, land: Land | None, profile: Profile) -> Brush:
    """Beside the place where players land, so that it does not throw them back."""
    x, y, z = end + np.cross(unit((ring - end) * (1, 0, 1)), (0, 1, 0)) * _PAD_ASIDE
    low, high = y - 0.1, y
    if land and abs(float(land.height_at(end[::2])) - y) < 1:
        heights = land.height_at(np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)]) * _PAD_HALF + (x, z))
        low, high = float(heights.min()) - 0.2, float(heights.max())
    box = edits.box(
        as_vec(np.round((x - _PAD_HALF, low, z - _PAD_HALF), 2)),
        as_vec(np.round((x + _PAD_HALF, high + 0.25, z + _PAD_HALF), 2)),
        "jump pad",
    )
    seconds = (
        math.sqrt(2 * max(ring[1] - high, 2) / profile.gravity) * 1.1
    )  # It gets there just past the top of its arc.
    return msgspec.structs.replace(
        box, solid=False, effect=Launch(as_vec(ring - (0, profile.hull_height / 2, 0)), round(seconds, 3))
    )


def solutions(document: MapDocument, start: Vec, end: Vec) -> Iterator[Skyway]:
    """From the lowest to the highest. They clear the terrain, and know of nothing else."""
    ends, land, profile = np.array([start, end], float), land_of(document), document.settings.profile
    if math.dist(start[::2], end[::2]) < SHORTEST:
        raise StudioError(f"a skyway is at least {SHORTEST:g} m long")
    for height, clearance in _ATTEMPTS:
        centres = _centres(ends, land, profile, height, clearance)
        pads = _pad(ends[0], centres[0], land, profile), _pad(ends[1], centres[-1], land, profile)
        yield Skyway(pads, Rings(tuple(map(as_vec, centres)), _RADIUS, _SPEED))


def add_skyway(document: MapDocument, skyway: Skyway, name: str = "Skyway") -> tuple[MapDocument, list[int]]:
    return arranging.group(*edits.add(document, *skyway.pads, skyway.rings), name)


def landings(controller: Controller, skyway: Skyway) -> list[Vec | None]:
    """Where a player who steps on each pad, and does nothing more, comes down alive."""
    seconds = len(skyway.rings.centres) * _RING_SPACING / skyway.rings.speed * 2 + _SPARE_SECONDS
    found: list[Vec | None] = []
    for pad in skyway.pads:
        box = box_of(pad)
        if (state := controller.place(as_vec((box[:, 0].mean(), box[1, 1] - 0.05, box[:, 2].mean())))) is None:
            return [None, None]
        state["stance"] = FALLING
        states = controller.run(state, np.zeros(int(seconds * STEPS_PER_SECOND), COMMAND))
        is_down = (
            (states["stance"] == GROUNDED)
            & (states["dead"] == 0)
            & np.logical_or.accumulate(states["events"] & Event.RING > 0)
        )
        found.append(as_vec(states["position"][is_down.argmax()] / QUANTA) if is_down.any() else None)
    return found


def lay_skyway(
    document: MapDocument, start: Vec, end: Vec, layout: Layout | None = None
) -> tuple[MapDocument, list[int]]:
    """The lowest that the controller flies both ways. `layout` is that of any version of the map, to save time."""
    for skyway in solutions(document, start, end):
        laid, keys = add_skyway(document, skyway)
        layout = Layout(laid, layout)
        there, back = landings(Controller(layout.world, document.settings.profile), skyway)
        if there and back and max(math.dist(there, end), math.dist(back, start)) < _NEAR_THE_END:
            return laid, keys
    raise StudioError("no skyway between those places flies both ways: each end needs open sky and room to land")
