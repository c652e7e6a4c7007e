"""The walk graph beside Recast and Detour, on the same triangles and one thread."""

import json
import math
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.inputs import corpus_map, landscape
from benchmarks.report import Row, seconds
from compiler.answers import answer
from compiler.checks.all import find_problems
from compiler.layout import Layout
from compiler.navigation.proving import Reach
from compiler.pipeline import Compiler
from compiler.questions import Fairness, Journey, Overlay, Question
from engine.arrays import Array, as_vec, triangle_normals, unit
from engine.collision.outlines import solid_triangles
from engine.movement.controller import Controller
from engine.movement.state import make_command, position_of
from engine.navigation.graph import locate_cells
from engine.navigation.routes import Router, snap_reach
from library.documents.map import MapDocument
from library.documents.objects import Brush, Spawn
from library.importers.obj import encode_obj
from library.project.map_files import load_map
from map_studio import edits


def _recast(folder: Path, document: MapDocument, *options: object) -> Any:
    (folder / "level.obj").write_bytes(encode_obj(solid_triangles(Layout(document).world)))
    command = [folder / "peer", folder / "level.obj", "--regions", "monotone", "--slope", 46, *options]
    return json.loads(subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout)


def _build(document: MapDocument) -> Router:
    return Router(Compiler(threads=1).graph(document), document.settings.profile)


def movement_links() -> Iterator[Row]:
    """From the walk graph: the whole map's flights, and then those that the frontier from one place adds."""
    (land, queries), arena = landscape(), load_map(corpus_map("lqdm3")).document
    for name, document, start, target in (
        ("lqdm3", arena, next(arena.of_kind(Spawn))[1].position, 3),
        ("landscape", land, queries[0, :3], 30),
    ):
        prover, began = Compiler().prover(document), time.perf_counter()
        cell = locate_cells(prover.graph.floors, np.array([start]), snap_reach(prover.profile))[0]
        flights = prover.grown(Reach(prover.regions.holding(cell), prover.flights())).flights
        note = f"{len(flights):,} links from {prover.trials.played:,} trials"
        yield Row(f"all movement links proven, {name}", time.perf_counter() - began, "s", target, note=note)


def questions() -> Iterator[Row]:
    document, compiler, random = load_map(corpus_map("lqdm3")).document, Compiler(), np.random.default_rng(0)
    spawns, keys = [spawn.position for _, spawn in document.of_kind(Spawn)], [key for key, _ in document.of_kind(Brush)]
    yield Row("every check, lqdm3, with nothing cached", seconds(lambda: find_problems(Compiler(), document), 3), "s")
    asked: dict[str, Question] = {
        "a route with every move and its ghost": Journey(spawns[0], spawns[-1]),
        "reach by move": Overlay("reach"),
        "reach by seconds": Overlay("reach", by_seconds=True),
        "the balance report": Fairness(),
    }

    def after_an_edit(question: Question) -> None:
        answer(compiler, edits.move(document, [int(random.choice(keys))], (0.5, 0, 0)), question)

    for name, question in asked.items():
        answer(compiler, document, question)
        yield Row(f"one edit to {name}, lqdm3", 1000 * seconds(partial(after_an_edit, question), 9), "ms", 500)


def _hull_can_make_it(controller: Controller, corners: Array) -> bool:
    """Whether the controller gets along one of Recast's paths, running from corner to corner."""
    state = controller.place(as_vec(corners[0]))
    for corner in corners[1:] if state is not None else ():
        for _ in range(int(np.linalg.norm(corner - position_of(state)) * 32) + 64):
            x, _, z = corner - position_of(state)
            if np.hypot(x, z) < 0.05:
                break
            state = controller.run(state, make_command(min(np.hypot(x, z), 0.5), yaw=np.degrees(np.arctan2(-x, -z))))  # type: ignore[arg-type]
    return state is not None and math.dist(position_of(state), corners[-1]) < 0.3


def _routes_that_recast_finds(folder: Path, name: str) -> Row:
    """Between places chosen at random on the mesh's level triangles, at which Recast and the hull both stand."""
    document, random = load_map(corpus_map(name, ".obj")).document, np.random.default_rng(0)
    controller = Controller(Layout(document).world, document.settings.profile)
    triangles = solid_triangles(controller.world)
    areas = np.where(unit(normals := triangle_normals(triangles))[:, 1] > 0.7, normals[:, 1], 0)
    places = np.einsum(
        "nc,ncj->nj",
        random.dirichlet((1, 1, 1), 4000),
        triangles[random.choice(len(areas), 4000, p=areas / areas.sum())],
    )
    queries = np.array([rest[0] for place in places if (rest := controller.stand(as_vec(place))) and rest[1]])[
        :2000
    ].reshape(-1, 6)
    np.savetxt(folder / "queries.txt", queries)
    theirs = _recast(
        folder, document, "--cell", 0.1, "--cell-height", 0.05, "--tile", 256, "--queries", folder / "queries.txt"
    )["queries"]
    is_theirs, is_ours = (
        [own["reachable"] for own in theirs],
        [own.reachable for own in _build(document).routes(queries)],
    )
    missed = np.flatnonzero(np.greater(is_theirs, is_ours))
    possible = sum(
        _hull_can_make_it(controller, np.vstack([queries[index, :3], theirs[index]["corners"], queries[index, 3:]]))
        for index in missed
    )
    note = f"Of {len(queries):,} Recast finds {sum(is_theirs)}, we {sum(is_ours)}, and it alone {len(missed)}"
    return Row(f"Recast's walk routes that the hull can make and we miss, {name}", possible, "routes", note=note)


def beside_recast() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder, source = Path(name), Path(__file__).with_name("recast_peer.cpp")
        build = [
            "g++",
            "-O2",
            "-std=c++17",
            "-pthread",
            "-I/usr/include/recastnavigation",
            source,
            "-lRecast",
            "-lDetour",
            "-o",
            folder / "peer",
        ]
        if subprocess.run(list(map(str, build)), check=False, capture_output=True).returncode:
            print("Skipping Recast, which needs g++ and librecast-dev.")
            return
        yield from (_routes_that_recast_finds(folder, name) for name in ("nav_test", "undulating"))
        arena, (land, queries) = load_map(corpus_map("lqdm3")).document, landscape()
        np.savetxt(folder / "queries.txt", queries)
        for title, document, cell, more in (
            ("lqdm3", arena, 0.05, ()),
            ("landscape", land, 0.5, ("--queries", folder / "queries.txt")),
        ):
            peer, ours = (
                _recast(folder, document, "--cell", cell, "--tile", 256, *more),
                seconds(partial(_build, document), 3),
            )
            note = f"{ours:.2f} s; Recast at cell {cell}: {peer['total_ms'] / 1000:.2f} s"
            yield Row(f"walk graph, {title}", peer["total_ms"] / 1000 / ours, "× Recast", at_least=3, note=note)
        router = _build(land)
        routes, micros = router.routes(queries), seconds(partial(router.routes, queries)) / len(queries) * 1e6
        both = [
            (route.seconds * 10, answer["length"])
            for route, answer in zip(routes, peer["queries"])
            if route.reachable and answer["reachable"]
        ]
        found = sum(answer["reachable"] for answer in peer["queries"])
        note = f"{micros:.0f} µs; Detour {peer['mean_query_us']:.0f} µs. "
        note += f"We find {len(both)} of its {found} routes, {np.divide(*np.sum(both, axis=0)):.2f}× as long"
        yield Row("long route query, landscape", peer["mean_query_us"] / micros, "× Detour", at_least=2, note=note)
