"""The walk graph beside Recast and Detour, on the same triangles and one thread."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.inputs import corpus_map, landscape
from benchmarks.report import Row, seconds
from compiler.layout import Layout
from compiler.pipeline import Compiler
from engine.collision.outlines import solid_triangles
from engine.navigation.routes import Router
from library.documents.map import MapDocument
from library.importers.obj import encode_obj
from library.project.map_files import load_map


def _recast(folder: Path, document: MapDocument, *options: object) -> Any:
    (folder / "level.obj").write_bytes(encode_obj(solid_triangles(Layout(document).world)))
    command = [folder / "peer", folder / "level.obj", "--regions", "monotone", "--slope", 46, *options]
    return json.loads(subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout)


def _build(document: MapDocument) -> Router:
    return Router(Compiler(threads=1).graph(document), document.settings.profile)


def movement_links() -> Iterator[Row]:
    prover = Compiler().prover(load_map(corpus_map("lqdm3")).document)
    note = f"{len(prover.flights()):,} links"
    yield Row("leaps, air steps, chi and warps proven, lqdm3", seconds(prover.flights, 1), "s", 3, note=note)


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
