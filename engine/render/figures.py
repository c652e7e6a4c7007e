"""Small models of players and gameplay objects. They stand on the origin and face -Z."""

import functools
from collections.abc import Iterable

import numpy as np

from engine.arrays import Array, Vec, unit
from engine.collision.effects import LAUNCH, RING, TELEPORT
from engine.collision.world import World
from engine.render.sketch import Colour, box_triangles, coloured, lathe, placed, polyline, shaded, together

TEAM_COLOURS: dict[str, Colour] = {"": (92, 200, 130, 255), "red": (232, 84, 76, 255), "blue": (80, 140, 245, 255)}
_DARK: Colour = (48, 50, 62, 255)
_NEUTRAL: Colour = (190, 215, 120, 255)
_TIMBER: Colour = (150, 108, 70, 255)
EFFECT_COLOURS: tuple[Colour, ...] = (
    (255, 70, 60, 255),
    (70, 225, 255, 255),
    (200, 120, 255, 255),
    (255, 215, 90, 255),
)
"""By kind of effect."""


def _gem(radius: float, height: float, colour: Colour) -> Array:
    return shaded(lathe([(0, height - 1.3 * radius), (radius, height), (0, height + 1.3 * radius)], 4), colour)


def _boxes(colour: Colour, *boxes: tuple[Vec, Vec]) -> Array:
    return shaded(box_triangles(np.array(boxes)), colour)


def _scroll(colour: Colour) -> Array:
    paper = lathe([(0, -0.34), (0.13, -0.34), (0.13, 0.34), (0, 0.34)])
    rod = lathe([(0, -0.48), (0.06, -0.46), (0.04, 0), (0.06, 0.46), (0, 0.48)], 6)
    lying = [part[..., [1, 2, 0]] + (0, 1.1, 0) for part in (paper, rod)]
    stand = lathe([(0.4, 0), (0.3, 0.12), (0.1, 0.2), (0.1, 0.7), (0.26, 0.8), (0, 0.8)], 8)
    return together(
        [shaded(lying[0], (245, 232, 196, 255)), shaded(lying[1], (190, 60, 50, 255)), shaded(stand, _DARK)]
    )


def _bomb_site(colour: Colour) -> Array:
    ball = lathe([(0.6 * np.sin(angle), 0.6 - 0.6 * np.cos(angle)) for angle in np.linspace(0, np.pi, 8)])
    fuse = lathe([(0.16, 1.12), (0.16, 1.3), (0.03, 1.3), (0.03, 1.65)], 6)
    return together([shaded(ball, _DARK), shaded(fuse, colour), _gem(0.2, 1.85, (255, 130, 40, 255))])


def _settlement(colour: Colour) -> Array:
    tiers = [(0.9, 0.0), (0.7, 0.75), (0.5, 1.45)]
    walls = [lathe([(0.6 * wide, base), (0.6 * wide, base + 0.55)], 4) for wide, base in tiers]
    roofs = [lathe([(0, base + 0.45), (1.2 * wide, base + 0.45), (0, base + 0.95)], 4) for wide, base in tiers]
    return together([shaded(np.concatenate(walls), (236, 228, 210, 255)), shaded(np.concatenate(roofs), colour)])


def _outpost(colour: Colour) -> Array:
    legs = [((x - 0.05, 0, z - 0.05), (x + 0.05, 1.9, z + 0.05)) for x in (-0.35, 0.35) for z in (-0.35, 0.35)]
    roof = lathe([(0, 1.9), (0.75, 1.9), (0, 2.4)], 8)
    return together([_boxes(_TIMBER, *legs, ((-0.5, 1.15, -0.5), (0.5, 1.45, 0.5))), shaded(roof, colour)])


def _camp(colour: Colour) -> Array:
    tent = shaded(lathe([(0.9, 0), (0.85, 0.55), (0, 1.5)], 6), colour)
    return together(
        [tent, _boxes(_TIMBER, ((-0.03, 1.4, -0.03), (0.03, 2.3, 0.03)), ((0, 1.9, -0.01), (0.5, 2.25, 0.01)))]
    )


_SITES = {"scroll": _scroll, "bombsite": _bomb_site, "settlement": _settlement, "outpost": _outpost, "camp": _camp}


def site_colour(team: str) -> Colour:
    return TEAM_COLOURS[team] if team else _NEUTRAL


@functools.cache
def figure(kind: str, team: str = "") -> Array:
    colour = TEAM_COLOURS[team]
    if kind == "spawn":
        body = lathe([(0, 0), (0.2, 0), (0.27, 0.85), (0.38, 1.35), (0.1, 1.46), (0.19, 1.58), (0.17, 1.74), (0, 1.8)])
        arrow = np.array([[(-0.28, 0.04, -0.42), (0.28, 0.04, -0.42), (0, 0.04, -0.95)]])
        mask = box_triangles(np.array([(-0.14, 1.58, -0.21), (0.14, 1.67, -0.1)]))
        return together([shaded(body, colour), coloured(arrow, colour), shaded(mask, _DARK)])
    if kind == "flag":
        cloth = box_triangles(np.array([(-0.02, 1.6, 0), (0.02, 2.4, 1.0)]))
        return together(
            [
                shaded(lathe([(0.04, 0.1), (0.04, 2.5), (0, 2.55)], 8), _DARK),
                shaded(cloth, colour),
                shaded(lathe([(0.55, 0), (0.5, 0.08), (0, 0.14)]), colour),
            ]
        )
    if kind == "borne flag":
        return together(
            [_boxes(_DARK, ((-0.02, 0, -0.02), (0.02, 2, 0.02))), _boxes(colour, ((-0.01, 1.25, 0), (0.01, 1.95, 0.8)))]
        )
    if kind == "borne scroll":
        return _boxes((245, 232, 196, 255), ((-0.4, 0.45, -0.1), (0.4, 0.67, 0.12)))
    if kind == "armor":
        return shaded(lathe([(0, 0.3), (0.25, 0.35), (0.38, 0.85), (0.15, 1.0), (0, 1.0)], 6), (240, 196, 80, 255))
    if kind in _SITES:
        return _SITES[kind](site_colour(team))
    if kind == "bookmark":
        boxes = np.array([[(-0.16, -0.16, 0), (0.16, 0.16, 0.45)], [(-0.09, -0.09, -0.2), (0.09, 0.09, 0)]])
        return shaded(box_triangles(boxes), (170, 150, 235, 255))
    if kind == "light":
        return _gem(0.14, 0, (255, 236, 150, 255))
    return _gem(0.12, 0, _DARK if kind == "grenade" else (150, 158, 175, 255))


def figures(entries: Iterable[tuple[str, str, tuple[float, float, float], float]]) -> Array:
    """Vertices for entries of (kind, team, position, yaw)."""
    places: dict[tuple[str, str], list[tuple[float, ...]]] = {}
    for kind, team, position, yaw in entries:
        places.setdefault((kind, team), []).append((*position, yaw))
    return together(
        placed(figure(*model), np.array(rows)[:, :3], np.array(rows)[:, 3]) for model, rows in places.items()
    )


def traversal_hoops(world: World) -> Array:
    """Lines that show players where pads, teleporters and rings are."""
    angles = np.linspace(0, 2 * np.pi, 33)[:, None]
    hoops = []
    for volume in world.convexes[world.convexes["effect"] >= 0]:
        effect, (low, high) = world.effects[volume["effect"]], volume["box"]
        if effect["kind"] == RING:
            axis = unit(effect["target"] - effect["back"] + 1e-9)
            across = unit(np.cross(axis, (1e-3, 1, 0)))
            circle = (across * np.cos(angles) + np.cross(axis, across) * np.sin(angles)) * (high - low).min() / 2
            loops = [effect["centre"] + circle * share for share in (0.9, 0.95, 1.0)]
        elif effect["kind"] in (LAUNCH, TELEPORT):
            circle = (np.cos(angles) * (1, 0, 0) + np.sin(angles) * (0, 0, 1)) * (high - low) / 2
            base = np.array([(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2])
            loops = [base + circle * share + (0, rise, 0) for share, rise in ((1, 0.1), (0.8, 0.35), (0.6, 0.6))]
        else:
            continue
        hoops += [coloured(polyline(loop), EFFECT_COLOURS[effect["kind"]]) for loop in loops]
    return together(hoops)
