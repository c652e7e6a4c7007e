"""What is drawn and what blocks should agree: no surface that a player passes through, and no invisible wall."""

from collections.abc import Iterator

import numpy as np

from compiler.checks.problem import Fix, Problem, object_name, sentence
from compiler.checks.subject import Subject
from compiler.checks.survey import Site, each_once, findings_of
from compiler.navigation.ledges import cut_ledges
from compiler.parts import DRAWN_FACE, Part
from engine.arrays import Array, as_vec, fan_triangles, firsts_of, place_name, starts_of, triangle_normals
from engine.collision.probes import Hull
from engine.navigation.graph import cell_areas, cell_centres
from engine.navigation.rims import middles_of, outwards_of
from engine.package.level import Pass
from library.documents.objects import roles_of

_FAR_FROM_DRAWN = 1.0
"""Clip that lies nearer than this to something drawn is only smoothing it."""
_LEAST_SIDE, _LEAST_FILLED = 1.0, 0.6


def invisible(site: Site) -> Array:
    """Walls and floors. The size is 1 for a floor."""
    rims = cut_ledges(site.ledges[np.abs(site.ledges["end"] - site.ledges["start"]).max(axis=1, initial=0) > 0.5], 4.0)
    centres = cell_centres(site.floors)[cell_areas(site.floors) > 0.5] if len(site.floors.cells) else np.zeros((0, 3))
    places = np.concatenate([middles_of(rims), centres]) + (0, 0.05, 0)
    ways = np.concatenate([outwards_of(rims), np.tile((0, -1, 0), (len(centres), 1))])
    parts = site.solid.probe(places, ways * 0.1, site.hull)["item"]
    unseen = np.flatnonzero((parts >= 0) & (site.layout.summary["passes"][parts] == 0))
    is_bare = site.drawn.probe(places[unseen], ways[unseen] * _FAR_FROM_DRAWN, site.hull)["item"] < 0
    return findings_of(is_bare, places[unseen], parts[unseen], size=unseen >= len(rims))


SURVEYS = (invisible,)


def _fills_its_box(part: Part, sides: Array) -> bool:
    """Turned rails, ridges, finials and branches have a large box, and stop nobody."""
    triangles = np.frombuffer(part.collision, "<f4").reshape(-1, 3, 3)
    if not len(triangles):
        starts = starts_of(np.frombuffer(part.faces, DRAWN_FACE)["corners"])
        triangles = np.frombuffer(part.corners, "<f8").reshape(-1, 3)[fan_triangles(starts)[0]]
    areas = triangle_normals(triangles) / 2
    shadow = max(areas.clip(0).sum(axis=0).max(), (-areas).clip(0).sum(axis=0).max())
    return bool(shadow > _LEAST_FILLED * sides[1] * sides[2])


def _passed_through(subject: Subject) -> Iterator[Problem]:
    summary, hull = subject.layout.summary, subject.hull
    sides = np.sort(summary["box"][:, 1] - summary["box"][:, 0], axis=1)
    chosen = np.flatnonzero(
        ~subject.layout.tangible & (summary["passes"] == 1 << Pass.OPAQUE) & (sides[:, 1] >= _LEAST_SIDE)
    )
    parts = summary[[index for index in chosen.tolist() if _fills_its_box(subject.layout.parts[index], sides[index])]]
    middles = parts["box"].mean(axis=1)
    is_backed = subject.owners_met(middles - (0, hull.radius, 0), (0, 0, 0), Hull(hull.radius, 2 * hull.radius)) > 0
    lowest = np.column_stack([middles[:, 0], parts["box"][:, 0, 1], middles[:, 2]])
    found = np.flatnonzero(~is_backed & subject.is_entered(lowest, (2 * hull.height, hull.height, 2 * hull.height)))
    for index in found[firsts_of(parts["owner"][found])]:
        key, place = int(parts["owner"][index]), as_vec(middles[index])
        message = sentence(
            f"{object_name(subject.document, key)} at {place_name(place)} looks solid, and players pass through it."
        )
        is_own = not getattr(subject.document.objects[key], "solid", True)
        yield Problem(
            "no-collision",
            "note",
            message,
            place,
            (key,),
            Fix("Make it solid", "set", (key,), ("solid", True)) if is_own else None,
        )


def check(subject: Subject) -> Iterator[Problem]:
    document = subject.document
    yield from _passed_through(subject)
    skies = {role.name for role in document.roles if role.surface == "sky"}
    for place, _, objects, is_floor in each_once(subject.findings(invisible)):
        if not skies.intersection(roles_of(document.objects[objects[0]])):
            what = (
                f"{'stand on' if is_floor else 'run into'} {object_name(document, objects[0])} at {place_name(place)}"
            )
            yield Problem("invisible-collision", "note", f"Players {what}, and nothing is drawn there.", place, objects)
