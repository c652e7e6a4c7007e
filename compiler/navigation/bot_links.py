"""The flights that bots are given. As a process, it is sent a package, and its graph if that is lean."""

import os
from dataclasses import replace

import numpy as np

from compiler.navigation.proving import Reach
from compiler.overlays import prover_of
from engine.arrays import Array
from engine.navigation.graph import locate_cells
from engine.package.codec import decode_level
from engine.package.level import Level
from engine.processes import Parent


def flights_in(level: Level, threads: int | None = None) -> Array:
    """The map's climbs and crossings, and whatever else it takes to join its spawns and objectives both ways."""
    prover, places = prover_of(level, threads), [marker.position for marker in level.markers]
    cells = locate_cells(prover.graph.floors, np.reshape(places, (-1, 3)), (1.0, 4.0, 1.0))[0]
    flights, wanted = prover.flights(), prover.regions.holding(cells)
    for backward in (False, True) if wanted.any() else ():
        first = prover.regions.holding(cells[cells >= 0][:1])
        flights = prover.grown(Reach(first, flights), backward=backward, until=wanted).flights
    return flights


if __name__ == "__main__":
    _parent = Parent(grace=0)
    os.nice(10)  # The match has begun without them.
    if _given := _parent.inbox.get():
        _level = decode_level(_given[0])
        _level = replace(_level, graph=_given[1] or _level.graph)
        _parent.send({"fingerprint": _level.gameplay_fingerprint, "flights": flights_in(_level)})
