"""Light that comes straight from the sun and from lamps."""

import math

import numpy as np

from compiler.light.hemisphere import frame_of
from compiler.light.rays import Occluders
from engine.arrays import Array, Record, Vec, as_vec
from engine.geometry.vectors import along, dot, length, load, normalised, row, scale, set_row, sub
from engine.kernels import helper, kernel

SUN_RADIUS = math.radians(1.1)
_THROUGH_CUTOUTS = 0.45
"""A bake cannot look at a cut-out's picture, or a reskin would need another."""
_FAINTEST, _NEAREST = 0.002, 0.5
_DISC = np.array(
    [(math.sqrt((i + 0.5) / 16) * math.cos(2.4 * i), math.sqrt((i + 0.5) / 16) * math.sin(2.4 * i)) for i in range(16)]
)
_LINEAR_PEAK, _LINEAR_CURVE = 2.2, 2.0
_CORNERS = np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]) / math.sqrt(3)


def sunlit(
    samples: Array, toward: Array, blockers: tuple[Occluders, Occluders], rays: int = 1, spread: Array | None = None
) -> Array:
    """How much of the sun each sample sees. Several rays are spread over its disc, and over so much of the surface."""
    origins, directions = (np.empty((len(samples) * rays, 3), np.float32) for _ in range(2))
    _aim_at_sun(
        samples, as_vec(toward), rays, np.zeros(len(samples)) if spread is None else spread, origins, directions
    )
    seen = (~blockers[0].block(origins, directions)).astype(np.float32)
    if blockers[1].count:
        lit = np.flatnonzero(seen)
        seen[lit[blockers[1].block(origins[lit], directions[lit])]] = _THROUGH_CUTOUTS
    return np.asarray(seen.reshape(-1, rays).mean(axis=1))


@kernel
def _aim_at_sun(samples: Array, toward: Vec, rays: int, spread: Array, origins: Array, directions: Array) -> None:
    side, up = frame_of(toward)
    for index in range(len(samples)):
        across, down = frame_of(load(samples[index].normal))
        for ray in range(rays):
            disc, shift = _DISC[ray * 16 // rays], _DISC[(ray * 7 + 3) % 16]
            radius = SUN_RADIUS if rays > 1 else 0.0
            place = along(
                along(load(samples[index].position), across, shift[0] * spread[index]), down, shift[1] * spread[index]
            )
            set_row(origins, index * rays + ray, place)
            set_row(directions, index * rays + ray, along(along(toward, side, disc[0] * radius), up, disc[1] * radius))


def lamplight(samples: Array, lamps: Array, occluders: Occluders, light: Array) -> None:
    """Adds what each sample gets. Each of four samples side by side aims at its own part of a lamp."""
    places = np.ascontiguousarray(samples["position"].T)
    gaps = np.clip(lamps["position"], places.min(axis=1), places.max(axis=1)) - lamps["position"]
    near = lamps[np.linalg.norm(gaps, axis=1) < lamps["reach"]]
    for first in range(0, len(near), 16):
        room = len(samples) * len(near[first : first + 16])
        origins, directions, gains = (np.empty((room, 3), np.float32) for _ in range(3))
        lit = np.empty(room, np.int64)
        count = _aim_at_lamps(samples, near[first : first + 16], origins, directions, gains, lit)
        _add_unblocked(occluders.block(origins[:count], directions[:count], np.ones(count)), lit, gains, light)


@helper
def _gain(lamp: Record, offset: Vec, normal: Vec) -> float:
    distance = length(offset)
    facing = dot(offset, normal) / max(distance, 1e-9)
    if facing <= 0.0:
        return 0.0
    aim = -dot(offset, load(lamp.direction)) / max(distance, 1e-9)
    cone: float = min(max((aim - lamp.outer) / (lamp.inner - lamp.outer), 0.0), 1.0)
    share: float = distance / lamp.reach
    if lamp.is_linear:  # As Quake's, which is linear once encoded, and softer at a slant.
        return float(cone * _LINEAR_PEAK * (1.0 - share) ** _LINEAR_CURVE * min(0.35 + 0.65 * facing, 6 * facing))
    return float(cone * facing * (1.0 - share**4) / max(distance * distance, lamp.radius * lamp.radius, _NEAREST**2))


@kernel
def _aim_at_lamps(samples: Array, lamps: Array, origins: Array, directions: Array, gains: Array, lit: Array) -> int:
    count = 0
    for lamp in lamps:
        brightest = max(abs(lamp.colour[0]), abs(lamp.colour[1]), abs(lamp.colour[2]))
        for index in range(len(samples)):
            sample = samples[index]
            offset = sub(load(lamp.position), load(sample.position))
            gain = _gain(lamp, offset, load(sample.normal)) if dot(offset, offset) < lamp.reach * lamp.reach else 0.0
            if gain * brightest > _FAINTEST:
                # A ray stops at the lamp's surface, so a lantern's shade inside that does not hide it.
                aim = along(offset, row(_CORNERS, (sample.phase >> 1 & 2) + (sample.phase & 1)), lamp.radius * 0.6)
                set_row(origins, count, load(sample.position))
                set_row(directions, count, scale(normalised(aim), max(length(offset) - lamp.radius, 1e-4)))
                set_row(gains, count, scale(load(lamp.colour), gain))
                lit[count], count = index, count + 1
    return count


@kernel
def _add_unblocked(blocked: Array, lit: Array, gains: Array, light: Array) -> None:
    for ray in range(len(blocked)):
        for channel in range(0 if blocked[ray] else 3):
            light[lit[ray], channel] += gains[ray, channel]


def intensity_of(lamp: Record) -> Array:
    """Of a lamp that falls with the square of distance. A linear one is matched at a third of its reach."""
    scale = _LINEAR_PEAK * (2 / 3) ** _LINEAR_CURVE * (float(lamp["reach"]) / 3) ** 2 if lamp["is_linear"] else 1.0
    return np.asarray(lamp["colour"].astype(float) * scale)
