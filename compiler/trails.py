"""Makes the object that keeps a route in a map, with what it passed over, so that a later break can be explained."""

from collections.abc import Collection
from itertools import pairwise

import msgspec
import numpy as np

from compiler.layout import Layout
from engine.arrays import Array, Vec, as_vec
from engine.collision.effects import SOLID
from engine.collision.probes import Hull, probe
from engine.movement.profile import STEP_SECONDS
from engine.movement.state import GROUNDED, QUANTA, Event
from library.documents.objects import JUMPED, THROWN, PinnedRoute
from library.documents.recordings import encode_commands

_TOLERANCE = 0.05
_SPARE_TIME = 1.2


def _corners(points: Array, is_kept: Array) -> Array:
    """The indices of the points that are marked, and of enough more to stay near the line through them all."""
    kept = np.flatnonzero(is_kept).tolist()
    spans = list(pairwise(kept))
    while spans:
        first, last = spans.pop()
        offsets, line = points[first:last] - points[first], points[last] - points[first]
        gaps = np.linalg.norm(offsets - (offsets @ line / max(line @ line, 1e-12)).clip(0, 1)[:, None] * line, axis=1)
        if gaps.max() > _TOLERANCE:
            kept.append(middle := first + int(gaps.argmax()))
            spans += [(first, middle), (middle, last)]
    return np.sort(kept)


def _supports_of(states: Array, layout: Layout) -> Array:
    profile, owners, effects = layout.document.settings.profile, layout.owners, layout.world.convexes["effect"]
    hull = Hull(profile.hull_width / 2, profile.hull_height)
    under = probe(layout.world, states["position"] / QUANTA, (0, -0.05, 0), hull)["item"]
    supports = np.where(states["stance"] == GROUNDED, np.append(owners, 0)[under], 0)
    volumes = np.append(0, owners[np.flatnonzero(effects != SOLID)])[states["touching"]]
    return np.where(volumes > 0, volumes, supports)


def trail_of(states: Array, layout: Layout) -> tuple[Array, Array]:
    """A run's corners, and a PinnedRoute's `supports` for them. A warp is shown by its grenade's flight."""
    points, supports = states["position"] / QUANTA, _supports_of(states, layout)
    for end in np.flatnonzero(states["events"] & Event.WARP):
        thrown = slice(np.flatnonzero(states["fuse"][:end] == 0)[-1] + 1, end)
        points[thrown], supports[thrown] = states["grenade_position"][thrown] / QUANTA, THROWN
    supports[1:][np.diff(states["jumps_in_space"]) > 0] = JUMPED
    changes = np.diff(supports, prepend=JUMPED - 1, append=JUMPED - 1) != 0
    kept = _corners(points, changes[:-1] | changes[1:])
    return points[kept], supports[kept]


def pinned(states: Array, layout: Layout, moves: Collection[str]) -> PinnedRoute:
    """From a run of a route, with a fifth more time than it took."""
    points, supports = trail_of(states, layout)
    trail = [as_vec(point) for point in points.round(2)]
    trail[0], trail[-1:] = as_vec(points[0]), [as_vec(points[-1])] * (1 + (len(trail) == 1))
    return PinnedRoute(
        tuple(trail),
        tuple(np.resize(supports, len(trail)).tolist()),
        tuple(moves),  # type: ignore[arg-type]
        round(len(states) * STEP_SECONDS * _SPARE_TIME + 0.15, 1),
        layout.document.settings.profile,
    )


def recorded(start: Vec, states: Array, commands: Array, layout: Layout) -> PinnedRoute:
    """`states` begins with the player as they are placed at `start`, before the first command."""
    route = pinned(states, layout, ())
    return msgspec.structs.replace(route, trail=(start, *route.trail[1:]), inputs=encode_commands(commands))
