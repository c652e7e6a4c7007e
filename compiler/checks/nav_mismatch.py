"""Places where the graph and the controller disagree. Bots plan on the first, and players are moved by the second."""

from collections.abc import Iterator

import numpy as np

from compiler.checks.problem import Problem, object_name
from compiler.checks.subject import Subject
from compiler.navigation.trials import links_of, trials_of
from compiler.trails import trail_of
from engine.arrays import Array, as_vec, firsts_of, place_name, rows_at, unit
from engine.collision.probes import Hull, probe
from engine.navigation.following import follow
from engine.navigation.graph import DROP, locate_cells
from engine.navigation.inputs import ON_FOOT
from engine.navigation.rims import FALL, middles_of, outwards_of
from library.documents.transforms import rotation

_PAST = 0.15
_STRIDES = np.array([rotation(1, turn) * distance for turn in (0, 35, -35) for distance in (2.0, 5.0)])
_AROUND = np.array([rotation(1, turn)[0] for turn in range(0, 360, 30)])
_MOST_SUSPECTS, _MOST_ROUTES = 300, 16
_MOST_SECONDS = 300.0
"""Of running, in all."""


def _problem(subject: Subject, text: str, trail: Array, culprits: Array) -> Problem:
    keys, place = tuple(dict.fromkeys(culprits[culprits > 0].tolist()))[:2], as_vec(trail[-1])
    cause = "".join(f" {' and '.join(object_name(subject.document, key, True) for key in keys)}." for _ in keys[:1])
    return Problem(
        "nav-mismatch",
        "warning",
        text + " Look at" * bool(keys) + cause,
        place,
        keys,
        trail=tuple(map(as_vec, trail.round(2))),
    )


def _walked_off_the_graph(subject: Subject) -> Iterator[Problem]:
    """The controller walks on from where the graph ends, to somewhere that the graph does not get to."""
    graph, hull, step = subject.graph, subject.hull, subject.profile.step_height
    rims = rows_at(
        graph.rims,
        np.flatnonzero((graph.rims["kind"] == FALL) & subject.entered.regions[subject.regions.of[graph.rims["cell"]]]),
    )
    edges, outwards = middles_of(rims), outwards_of(rims)
    floor = probe(subject.world, edges + outwards * _PAST + (0, 0.02, 0), (0, -step, 0), hull)
    suspects = np.flatnonzero(
        (floor["fraction"] > 0) & (floor["normal"][:, 1] >= subject.profile.record()["floor_normal"])
    )
    suspects = suspects[locate_cells(graph.floors, (edges + outwards * _PAST)[suspects], (0.02, step, 0.02))[0] < 0][
        :_MOST_SUSPECTS
    ]
    offsets = np.einsum("sij,nj->nsi", _STRIDES, outwards[suspects]).reshape(-1, 3)
    links = links_of(
        subject.prover.trials.run(trials_of(np.repeat(edges[suspects], len(_STRIDES), axis=0), offsets, ON_FOOT)),
        graph.floors,
    )
    links = links[
        (links["target"] >= 0) & (links["kind"] == DROP) & (np.abs(links["end"] - links["start"])[:, 1] < step)
    ]
    links = links[np.argsort(np.linalg.norm(links["end"] - links["start"], axis=1), kind="stable")]
    told: list[Array] = []
    for link in links[firsts_of(links["source"], links["target"])]:
        ends = np.array([link["start"], link["end"]], float)
        if all(np.linalg.norm(ends[0] - other) > 6 for other in told) and subject.detour(
            as_vec(ends[0]), as_vec(ends[1])
        ):
            told.append(ends[0])
            along = np.linspace(ends[0], ends[1], 5)[:, None] + (0, step, 0)
            hits = probe(
                subject.world, along, _AROUND * 2 * hull.radius, Hull(hull.radius / 2, hull.height - step)
            ).ravel()
            nearest = np.append(subject.layout.owners, 0)[hits["item"][np.argsort(hits["fraction"], kind="stable")]]
            way = f"from {place_name(ends[0])} to {place_name(ends[1])}"
            yield _problem(
                subject,
                f"A player can walk {way}, and the graph has no way between them.",
                ends,
                nearest,
            )


def _routes_not_followed(subject: Subject) -> Iterator[Problem]:
    """The graph has a way on foot between two places that matter, and the controller does not get there."""
    places = [item.position for item in subject.goals.values()] + [place for place, _ in subject.starts[1:]]
    seconds = 0.0
    for done, goal in enumerate(places[:_MOST_ROUTES] if subject.starts else ()):
        if seconds > _MOST_SECONDS:
            break
        subject.report_progress(done, _MOST_ROUTES)
        run = follow(subject.controller, subject.walker, subject.starts[0][0], goal)
        seconds += run.seconds if run else 0.0
        if run and not run.arrived:
            feet, way = (
                run.feet[run.states["dead"] == 0][-1],
                unit(np.subtract(run.heading_for, run.feet[-1]) * (1, 0, 1)),
            )
            culprits = subject.owners_met(feet + (0, 0.02, 0), np.array([way * subject.hull.radius, (0, -1, 0)]))
            text = (
                f"The graph has a way on foot past {place_name(run.heading_for)}, and the controller cannot follow it."
            )
            yield _problem(subject, text, trail_of(run.states, subject.layout)[0], culprits[culprits > 0][:1])


def check(subject: Subject) -> Iterator[Problem]:
    yield from _walked_off_the_graph(subject)
    yield from _routes_not_followed(subject)
