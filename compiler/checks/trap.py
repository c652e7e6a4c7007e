"""Somewhere that a player can get into from a spawn, and can neither leave nor die in."""

from collections.abc import Iterator

import numpy as np

from compiler.checks.problem import Fix, Problem, kill_volume_fix
from compiler.checks.subject import Subject
from compiler.navigation.proving import Reach
from engine.arrays import Array, as_vec, box_around, joined_rows, place_name, ranges
from engine.geometry.boxtree import items_touching
from engine.navigation.graph import cell_centres
from engine.navigation.rims import DEADLY, VOID


def check(subject: Subject) -> Iterator[Problem]:
    if not subject.spawn_cells:
        return
    regions, rims, entered = subject.regions, subject.graph.rims, subject.entered
    exits = regions.holding([*subject.spawn_cells.values(), *rims["cell"][np.isin(rims["kind"], (DEADLY, VOID))]])
    # A cranny that only a warp gets into must be larger to matter.
    is_roomy = regions.areas >= np.where(subject.on_foot[0], 1, 4) * subject.hull.radius**2
    out = subject.prover.grown(Reach(exits, entered.flights), backward=True, until=entered.regions & is_roomy)
    ways = joined_rows(regions.exits, out.flights)
    leads_on = regions.holding(regions.exits["source"][is_roomy[regions.of[regions.exits["target"]]]])
    for region in np.flatnonzero(entered.regions & is_roomy & ~out.regions & ~leads_on):  # A ledge is the same trap.
        cells = np.flatnonzero(regions.of == region)
        place = as_vec(cell_centres(subject.graph.floors)[cells[regions.cell_areas[cells].argmax()]])
        way_in = ways[(regions.of[ways["target"]] == region) & entered.regions[regions.of[ways["source"]]]][:1]
        floor = subject.owners_met(np.add(place, (0, 0.1, 0)), (0, -1, 0))
        message = f"A player can get to {place_name(place)} and survive, and no way out was found with any move."
        trail = tuple(as_vec(link[end]) for link in way_in for end in ("start", "end"))
        yield Problem(
            "trap",
            "warning",
            f"{message} Add one, or a kill volume.",
            place,
            (int(floor),) * bool(floor),
            _kill_fix(subject, cells),
            trail,
        )


def _kill_fix(subject: Subject, cells: Array) -> Fix | None:
    """Over the trap's floor, unless that would cover other floor too."""
    floors = subject.graph.floors
    corners = floors.corners[ranges(floors.cells["first"][cells], (floors.cells["end"] - floors.cells["first"])[cells])]
    box = box_around(corners) + np.array([(-0.1, 0, -0.1), (0.1, 0.5, 0.1)])
    touching = box + np.array([(-1, 0, -1), (1, 0, 1)]) * subject.hull.radius - [(0, subject.hull.height, 0), (0, 0, 0)]
    others = np.setdiff1d(items_touching(floors.tree, touching[None]), cells)
    return (
        None if subject.entered.regions[subject.regions.of[others]].any() else kill_volume_fix("Add a kill volume", box)
    )
