"""A level's overlays."""

import os

import numpy as np

from compiler.navigation.proving import NO_FLIGHTS, Prover, Reach
from compiler.navigation.trials import Trials
from compiler.questions import Overlay, Picture
from engine.arrays import Array, as_vec, joined_rows
from engine.match.spawns import start_points
from engine.navigation.graph import locate_cells, with_flights
from engine.navigation.inputs import MOVES
from engine.navigation.routes import Router, snap_reach
from engine.package.level import Level
from engine.render.overlays import collision_overlay, navigation_overlay
from engine.render.reach import reach_by_move, reach_by_seconds


def prover_of(level: Level, threads: int | None = None) -> Prover:
    return Prover(level.graph, Trials(level.world, level.profile, threads or os.cpu_count() or 1))


def least_moves(prover: Prover, cell: int, moves: tuple[str, ...]) -> tuple[Array, Array]:
    """For each cell, the place in MOVES of the last move that is needed, or -1. And the flights that show it."""
    reach, needs = Reach(prover.regions.holding([cell]), NO_FLIGHTS), np.full(prover.regions.count, -1)
    for index, move in enumerate(MOVES):
        if move in moves or not index:
            reach = prover.grown(reach, [own for own in MOVES[: index + 1] if own in moves])
            needs[reach.regions & (needs < 0)] = index
    return needs[prover.regions.of], reach.flights


def overlay_of(level: Level, overlay: Overlay, prover: Prover | None = None) -> Picture:
    if overlay.name == "collision":
        return Picture(collision_overlay(level.world))
    prover, graph, starts = prover or prover_of(level), level.graph, [spawn.position for spawn in start_points(level)]
    reach = np.multiply(snap_reach(level.profile), (1, 2, 1))
    cells, places = locate_cells(graph.floors, [overlay.origin] if overlay.origin else starts, as_vec(reach))
    if overlay.name == "navigation":
        reached = prover.regions.spread(prover.regions.holding(cells))[prover.regions.of]
        return Picture(navigation_overlay(graph, reached, level.profile.gravity))
    if not (cells >= 0).any():
        return Picture(legend=(("A player cannot stand there", (255, 255, 255, 0)),), origin=overlay.origin)
    origin = as_vec(places[cells >= 0][0])
    needs, flights = least_moves(prover, cells[cells >= 0][0], overlay.moves)
    if not overlay.by_seconds:
        return Picture(*reach_by_move(graph.floors, needs), origin)
    router = Router(with_flights(graph, joined_rows(prover.flights(overlay.moves), flights)), level.profile)
    return Picture(*reach_by_seconds(graph.floors, *router.arrivals(origin), level.profile.run_speed), origin)
