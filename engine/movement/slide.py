"""Carries the hull through one step's move: along walls, up ramps and over steps."""

from typing import NamedTuple

from engine.arrays import Record, Vec
from engine.collision.nearby import SKIN, Nearby
from engine.collision.sweep import sweep
from engine.geometry.vectors import DOWN, UP, ZERO, along, cross, dot, flat, length, normalised, scale, sub
from engine.kernels import helper, inline

_MOST_BUMPS = 6
_INTO = -1e-10


class Slide(NamedTuple):
    position: Vec
    velocity: Vec
    obstacle_top: float
    """The top of the first wall that was met, or NO_OBSTACLE."""
    supported: bool
    """Whether a floor, or a crease between steep slopes, stopped a fall."""


NO_OBSTACLE = -1e30


@inline
def _deflected(vector: Vec, normal: Vec, floor_normal: float) -> Vec:
    """A floor lifts a move and leaves its speed over the ground alone. Anything else takes what goes into it."""
    into = min(dot(vector, normal), 0.0)
    return along(vector, UP, -into / normal[1]) if normal[1] >= floor_normal else along(vector, normal, -into)


@helper
def slide(near: Nearby, position: Vec, move: Vec, velocity: Vec, floor_normal: float, grounded: bool) -> Slide:
    previous, earlier = ZERO, ZERO
    obstacle_top, supported = NO_OBSTACLE, False
    for _ in range(_MOST_BUMPS):
        hit = sweep(near, position, move)
        position = along(position, move, hit.fraction)
        if hit.fraction == 1.0:
            break
        if length(move) * hit.fraction > 2 * SKIN:
            previous, earlier = ZERO, ZERO  # They have been left behind.
        normal, falling = hit.normal, velocity[1] < 0.0
        if normal[1] >= floor_normal:
            supported |= falling
            velocity = (velocity[0], max(velocity[1], 0.0), velocity[2])
        else:
            if obstacle_top == NO_OBSTACLE:
                obstacle_top = hit.top
            if grounded and normal[1] > 0.0 and move[1] >= 0.0:
                normal = normalised(flat(normal))  # To a runner a steep slope is a wall.
            velocity = _deflected(velocity, normal, floor_normal)
        move = _deflected(scale(move, 1.0 - hit.fraction), normal, floor_normal)
        for other, third in ((previous, earlier), (earlier, previous)):
            if dot(move, other) >= _INTO:
                continue
            second_try = _deflected(move, other, floor_normal)
            if dot(second_try, normal) >= _INTO:
                move = second_try
                if other[1] < floor_normal:
                    velocity = _deflected(velocity, other, floor_normal)
                continue
            crease = normalised(cross(normal, other))
            move, velocity = scale(crease, dot(move, crease)), scale(crease, dot(velocity, crease))
            cornered = dot(move, third) < _INTO
            supported |= falling and max(normal[1], other[1]) > 0.0 and (cornered or abs(crease[1]) < 0.2)
            if cornered:
                return Slide(position, ZERO, obstacle_top, supported)
        previous, earlier = normal, previous
    return Slide(position, velocity, obstacle_top, supported)


@helper
def ground_below(near: Nearby, position: Vec, depth: float, floor_normal: float) -> tuple[bool, Vec]:
    """Lowers the hull by at most `depth`. Says whether it came to rest on a floor, and where it stopped."""
    hit = sweep(near, position, scale(DOWN, depth))
    return hit.normal[1] >= floor_normal, along(position, DOWN, depth * hit.fraction)


@helper
def step_over(
    near: Nearby, start: Vec, move: Vec, velocity: Vec, blocked: Slide, footing: float, profile: Record
) -> Slide:
    """Tries a blocked move again from higher up, and returns whichever went further.

    The result is `supported` when it is part of the way up a kerb with a steep face, which has no floor to stand on.
    """
    level, most = flat(move), footing + profile.step_height - start[1]
    # Just over the obstacle comes first, since a doorway above a sill may have no room for a whole step.
    for wanted in (blocked.obstacle_top + SKIN - start[1], most):
        if wanted <= 0.0 or wanted > most:
            continue
        lift = wanted * sweep(near, start, scale(UP, wanted)).fraction
        raised = slide(near, along(start, UP, lift), level, velocity, profile.floor_normal, most > 0.0)
        if dot(sub(raised.position, blocked.position), level) < 1e-3 * dot(level, level):
            continue
        on_floor, landed = ground_below(near, raised.position, lift + SKIN, profile.floor_normal)
        if on_floor or landed[1] <= start[1]:
            return Slide(landed, raised.velocity, NO_OBSTACLE, False)
        ahead = scale(normalised(level), profile.hull_radius)
        probe = along(raised.position, ahead, sweep(near, raised.position, ahead).fraction)
        on_kerb, kerb = ground_below(near, probe, lift, profile.floor_normal)
        if on_kerb and kerb[1] >= landed[1] - SKIN:
            return Slide(landed, raised.velocity, NO_OBSTACLE, True)
    return Slide(blocked.position, blocked.velocity, blocked.obstacle_top, False)
