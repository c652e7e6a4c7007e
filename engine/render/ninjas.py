"""Ninjas and what they hold, as jointed boxes. A pose is made once, and then only placed."""

import colorsys
import functools
import math
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Vec
from engine.render.figures import TEAM_COLOURS
from engine.render.sketch import Colour, box_triangles, lathe, polyline, shaded, together

FRAMES = 12
"""Of a stride, a flip or a fall."""
_SUIT: Colour = (38, 40, 54, 255)
_SKIN: Colour = (236, 196, 160, 255)
_STEEL: Colour = (205, 214, 226, 255)
_WOOD: Colour = (138, 92, 54, 255)
_GOLD: Colour = (240, 196, 80, 255)
_GLOW: Colour = (110, 235, 255, 255)
_HIP, _SHOULDER = 0.92, 1.42
_Part = tuple[Array, Colour]


class Pose(NamedTuple):
    motion: str
    """stand, run, leap, flip or fall."""
    frame: int = 0
    weapon: str = ""
    pitch: int = 0
    """Of the arms, in tens of degrees."""
    is_armored: bool = False


def colour_of(team: str, slot: int) -> Colour:
    if team:
        return TEAM_COLOURS[team]
    red, green, blue = (round(255 * own) for own in colorsys.hsv_to_rgb((0.08 + slot % 12 * 5 / 12) % 1, 0.72, 0.95))
    return red, green, blue, 255


def _box(low: Vec, high: Vec, colour: Colour) -> _Part:
    return box_triangles(np.array([low, high])), colour


def _tapered(top: tuple[float, float], bottom: tuple[float, float], high: float, low: float, colour: Colour) -> _Part:
    """From half widths and half depths."""
    triangles = box_triangles(np.array([(-1, low, -1), (1, high, 1)]))
    triangles[..., ::2] *= np.where(triangles[..., 1:2] == high, top, bottom)
    return triangles, colour


def moved(
    parts: list[_Part], offset: Vec = (0, 0, 0), pitch: float = 0.0, roll: float = 0.0, yaw: float = 0.0
) -> list[_Part]:
    """Rolled, pitched and turned about the origin, by degrees, and then moved. Pitch swings what hangs down forward."""
    matrix = np.eye(3)
    for (first, second), angle in (((0, 1), roll), ((1, 2), pitch), ((2, 0), yaw)):
        turn, cosine, sine = np.eye(3), math.cos(math.radians(angle)), math.sin(math.radians(angle))
        turn[[first, first, second, second], [first, second, first, second]] = cosine, sine, -sine, cosine
        matrix = matrix @ turn
    return [(triangles @ matrix + offset, colour) for triangles, colour in parts]


def vertices_of(parts: list[_Part]) -> Array:
    return together(shaded(triangles, colour) for triangles, colour in parts)


def _rod(points: list[Vec], radius: float, colour: Colour) -> list[_Part]:
    """Through points that lie in the YZ plane."""
    parts = []
    for start, end in polyline(np.array(points)):
        _, up, back = end - start
        stick = _box((-radius, 0, -radius), (radius, math.hypot(up, back), radius), colour)
        parts += moved([stick], tuple(start), math.degrees(math.atan2(back, up)))
    return parts


def weapon_parts(name: str, drawn: float = 0.0) -> list[_Part]:
    """Held at the origin, and pointing along -Z."""
    if name == "rail":
        coils = [_box((-0.036, 0.004, z), (0.036, 0.076, z + 0.025), _GLOW) for z in (-0.56, -0.46, -0.36)]
        stock = _box((-0.03, -0.03, -0.28), (0.03, 0.06, 0.16), _WOOD)
        return [stock, _box((-0.02, 0.02, -0.72), (0.02, 0.06, -0.2), (78, 84, 100, 255)), *coils]
    if name == "bow":
        tip, nock = 0.56 - 0.05 * drawn, 0.16 + 0.3 * drawn
        limb: list[Vec] = [(0, tip * own, (0.16 + 0.06 * drawn) * own * own) for own in np.linspace(-1, 1, 7)]
        arrow = moved(weapon_parts("arrow"), (0.02, 0.02, nock - 0.76))
        return [*_rod(limb, 0.013, _WOOD), *_rod([limb[0], (0, 0.02, nock), limb[-1]], 0.003, _STEEL), *arrow]
    if name == "arrow":
        head = moved([(lathe([(0.022, 0), (0, 0.09)], 4), _STEEL)], (0, 0, 0.09), -90)
        feathers = _box((-0.002, -0.025, 0.62), (0.002, 0.025, 0.74), (235, 235, 225, 255))
        return [*head, _box((-0.006, -0.006, 0.08), (0.006, 0.006, 0.76), _WOOD), feathers]
    if name == "stars":
        blade = lathe([(0, 0), (0.03, 0.035), (0, 0.12)], 4) * (1, 1, 0.2), _STEEL
        return moved([part for turn in range(4) for part in moved([blade], roll=90 * turn + 20)], (0, 0.05, -0.08), -55)
    if name == "shrapnel":
        ball = lathe([(0.085 * math.sin(turn), -0.085 * math.cos(turn)) for turn in np.linspace(0, math.pi, 6)], 8)
        return moved(
            [(ball, (70, 66, 72, 255)), _box((-0.015, 0.07, -0.015), (0.015, 0.12, 0.015), (255, 140, 40, 255))],
            (0, 0.06, -0.07),
        )
    if name == "melee":
        blade = _tapered((0.003, 0.008), (0.006, 0.02), 0.8, 0.08, _STEEL)
        return moved(
            [
                blade,
                _box((-0.035, 0.06, -0.045), (0.035, 0.08, 0.045), _GOLD),
                _box((-0.016, -0.14, -0.018), (0.016, 0.06, 0.018), _SUIT),
            ],
            pitch=-35,
        )
    return []


def _limb(
    upper: float, lower: float, width: float, bend: float, colours: tuple[Colour, Colour], end: _Part
) -> list[_Part]:
    """It hangs from the origin."""
    shin = [_tapered((0.85 * width,) * 2, (0.62 * width,) * 2, 0.03, -lower, colours[1]), *moved([end], (0, -lower, 0))]
    return [_tapered((width,) * 2, (0.9 * width,) * 2, 0.03, -upper, colours[0]), *moved(shin, (0, -upper, 0), bend)]


def arm_parts(colour: Colour, bend: float = 0.0) -> list[_Part]:
    return _limb(0.28, 0.26, 0.062, bend, (colour, _SUIT), _box((-0.04, -0.08, -0.04), (0.04, 0, 0.04), _SKIN))


def _upper_body(colour: Colour, pose: Pose, swing: float, streaming: float) -> list[_Part]:
    """From the hips."""
    chest, head = _SHOULDER - _HIP + 0.06, _SHOULDER - _HIP + 0.1
    parts = [
        _tapered((0.22, 0.125), (0.16, 0.105), chest, 0.08, colour),
        _tapered((0.175, 0.12), (0.185, 0.125), 0.1, -0.06, _SUIT),
        _tapered((0.1, 0.11), (0.115, 0.12), head + 0.27, head - 0.04, _SUIT),
        _box((-0.09, head + 0.115, -0.122), (0.09, head + 0.17, -0.05), _SKIN),
        _box((-0.112, head + 0.18, -0.122), (0.112, head + 0.225, 0.122), colour),
        *(_box((x - 0.016, head + 0.128, -0.126), (x + 0.016, head + 0.156, -0.1), _SUIT) for x in (-0.045, 0.045)),
        *moved([_box((-0.035, -0.42, -0.005), (0.035, 0, 0.005), colour)], (0, head + 0.2, 0.125), -streaming, 8),
        *moved([_box((-0.018, -0.42, -0.012), (0.018, 0.46, 0.012), _WOOD)], (0, 0.34, 0.145), roll=-32),
        *([_tapered((0.245, 0.15), (0.185, 0.13), chest + 0.01, 0.2, _GOLD)] * pose.is_armored),
    ]
    armed = [*moved(arm_parts(colour, 25), pitch=68), *moved(weapon_parts(pose.weapon), (0, -0.08, -0.56))]
    parts += moved(armed, (0.27, chest - 0.06, 0), 10 * pose.pitch, yaw=9)
    return parts + moved(arm_parts(colour, 55), (-0.27, chest - 0.06, 0), swing, -7)


@functools.lru_cache(2048)
def ninja(colour: Colour, pose: Pose) -> Array:
    """1.8 tall, standing on the origin and facing -Z."""
    share, hip = pose.frame / FRAMES, _HIP
    stride, lift = math.sin(2 * math.pi * share), math.cos(2 * math.pi * share)
    lean, swing, streaming, legs = 0.0, 12.0, 14.0, [(16.0, -20.0), (-6.0, -10.0)]
    if pose.motion == "run":
        lean, swing, streaming, hip = -16, -55 * stride, 80 + 10 * lift, _HIP - 0.08 + 0.04 * abs(stride)
        legs = [(12 + 48 * way * stride, -48 - 40 * way * lift) for way in (1, -1)]
    elif pose.motion in ("leap", "flip"):
        lean, swing, streaming, legs = -12, -50, 105, [(78, -115), (-18, -55) if pose.motion == "leap" else (88, -125)]
    parts = moved(_upper_body(colour, pose._replace(pitch=pose.pitch - round(lean / 10)), swing, streaming), pitch=lean)
    for side, (thigh, knee) in zip((-0.1, 0.1), legs):
        foot = _box((-0.05, -0.06, -0.15), (0.05, 0.01, 0.05), _SUIT)
        parts += moved(_limb(0.44, 0.42, 0.095, knee, (_SUIT, colour), foot), (side, 0, 0), thigh)
    parts = moved(parts, (0, hip, 0), -360 * share * (pose.motion == "flip"))
    return vertices_of(moved(parts, (0, 0.14 * share, 0), 96 * share) if pose.motion == "fall" else parts)
