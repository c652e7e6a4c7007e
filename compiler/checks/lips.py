"""Small things that take a runner's speed: a wall that juts out a little, and a step that is just too high."""

from collections.abc import Iterator

import numpy as np

from compiler.checks.problem import Problem, object_name, sentence
from compiler.checks.subject import Subject
from compiler.checks.survey import Site, each_once, findings_of
from engine.arrays import Array, place_name, unit
from engine.collision.probes import Hull
from engine.navigation.rims import middles_of, outwards_of

_DEEPEST = 0.2
"""Anything that juts out further is plainly meant."""
_LEAST_LOSS = 0.3
_JUST_TOO_HIGH = 1.2
_RUN_UP = 1.0


def _long_rims(site: Site) -> Array:
    return np.asarray(site.ledges[np.linalg.norm(site.ledges["end"] - site.ledges["start"], axis=1) > _RUN_UP])


def in_walls(site: Site) -> Array:
    """The size is the share of their speed that a runner along the wall loses."""
    rims, lift = _long_rims(site), np.array([0, site.profile.step_height, 0])
    body = Hull(site.hull.radius, site.hull.height - lift[1])
    rims = rims[site.solid.probe(middles_of(rims) + lift, outwards_of(rims) * 0.02, body)["item"] >= 0]
    ways, outwards = unit((rims["end"] - rims["start"]) * (1.0, 0, 1)), np.tile(outwards_of(rims), (2, 1))
    ways, ends = np.concatenate([ways, -ways]), np.concatenate([rims["end"], rims["start"]])
    starts = ends - ways * 0.1 - outwards * 0.002
    hits = site.solid.probe(starts + lift, ways * _RUN_UP, body)
    is_shallow = site.solid.probe(starts + lift - outwards * _DEEPEST, ways * 2.5 * _RUN_UP, body)["item"] < 0
    losses = (hits["normal"] * ways).sum(axis=1) ** 2
    return findings_of(
        is_shallow & (losses > _LEAST_LOSS) & (hits["fraction"] > 0),
        starts + ways * hits["fraction"][:, None] * _RUN_UP,
        hits["item"],
        size=losses,
    )


def in_floors(site: Site) -> Array:
    """The size is the step's height."""
    rims, step = _long_rims(site), site.profile.step_height
    outwards, depth = outwards_of(rims), step * _JUST_TOO_HIGH
    along = np.linspace(rims["start"].astype(float), rims["end"], 5)[1:-1] + outwards * 0.05
    heights = site.solid.probe(along, (0, -2 * depth, 0), site.hull)["fraction"] * 2 * depth
    is_even = (np.ptp(heights, axis=0) < 0.01) & (heights[1] > step) & (heights[1] < depth)
    tops = middles_of(rims) - outwards * 0.05
    under = site.solid.probe(tops + (0, 0.02, 0), (0, -0.1, 0), site.hull)["item"]
    return findings_of(is_even & (under >= 0), along[1] - heights[1][:, None] * (0, 1, 0), under, -1, heights[1], tops)


SURVEYS = (in_walls, in_floors)


def check(subject: Subject) -> Iterator[Problem]:
    for place, top, objects, size in each_once(subject.findings(in_floors)):
        if subject.detour(place, top):
            text = f"{object_name(subject.document, objects[0])} makes a step of {size:.2f} m at {place_name(place)}"
            yield Problem(
                "lip",
                "note",
                sentence(f"{text}, and a runner climbs only {subject.profile.step_height:g} m."),
                place,
                objects,
            )
    for place, _, objects, size in each_once(subject.findings(in_walls, built=True)):
        text = f"{object_name(subject.document, objects[0])} juts out of the wall at {place_name(place)}"
        yield Problem(
            "lip", "note", sentence(f"{text}, and takes {size:.0%} of the speed of a runner along it."), place, objects
        )
