"""`doctor`, `info`, `validate` and `route`."""

import os
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from engine.errors import StudioError, file_error
from studio.cli.options import (
    Json,
    Map,
    MapOrPackage,
    NoCache,
    Threads,
    finish,
    parse_numbers,
    parse_place,
)


def doctor(as_json: Json = False) -> None:
    """Report the version, the Vulkan and audio devices, and anything that is missing."""
    from studio.doctor import examine

    found = examine()
    lines = [
        f"SHADOWFRAG Studio {found['version']} on Python {found['python']}",
        f"Vulkan device: {found['vulkan_device'] or 'none'}",
        f"Audio device: {found['audio_device'] or 'none, so nothing can be heard'}",
        *([f"Missing: {entry}" for entry in found["missing"]] or ["Nothing is missing."]),
    ]
    finish(found, as_json, lines)


def info(path: MapOrPackage, threads: Threads = None, no_cache: NoCache = False, as_json: Json = False) -> None:
    """Say what is in a map or a package."""
    from compiler.markers import markers_of
    from compiler.pipeline import contents_of
    from engine.collision.world import solid_bounds
    from studio.cli.loading import compiler_for, document_at, is_package, package_at

    skipped: list[dict[str, Any]] = []
    if is_package(path):
        level = package_at(path)
        contents, world, markers = level.contents, level.world, list(level.markers)
    else:
        document = document_at(path)
        preview = compiler_for(path, threads, no_cache).preview(document)
        contents, world, markers = contents_of(preview), preview.layout.world, list(markers_of(document).values())
        skipped = [{"line": entry.line, "reason": entry.reason} for entry in document.settings.skipped]
    bounds = solid_bounds(world)
    result = {
        "brushes": contents.brushes,
        "patches": contents.patches,
        "triangles": contents.triangles,
        "bounds": None if bounds is None else bounds.round(6).tolist(),
        "spawns": [marker.position for marker in markers if marker.kind == "spawn"],
        "roles": list(contents.roles),
        "skipped": skipped,
    }
    brief = {"spawns": len(result["spawns"]), "roles": ", ".join(contents.roles), "skipped": len(skipped)}  # type: ignore[arg-type]
    finish(result if as_json else result | brief, as_json)


def validate(
    path: Map,
    mode: Annotated[
        str | None, typer.Option(help="Check for ffa, duel, ctf, demolition, scroll or shogun too.")
    ] = None,
    threads: Threads = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Run every check. Exits with 1 if there are errors."""
    import msgspec

    from compiler.checks.all import find_problems
    from compiler.checks.mode_incomplete import MODES
    from studio.cli.loading import compiler_for, document_at

    if mode not in (None, *MODES):
        raise StudioError(f"--mode {mode}: expected one of {', '.join(MODES)}")
    problems = find_problems(compiler_for(path, threads, no_cache), document_at(path), mode)
    lines = [f"{problem.severity}: {problem.message} [{problem.code}]" for problem in problems]
    finish({"problems": msgspec.to_builtins(problems)}, as_json, lines or ["No problems found."])
    if any(problem.severity == "error" for problem in problems):
        raise typer.Exit(1)


def _read_queries(path: Path) -> list[list[float]]:
    from library.storage.files import read_file

    queries = []
    for number, line in enumerate(read_file(path).decode("utf-8-sig", "replace").splitlines(), start=1):
        try:
            queries += [parse_numbers(text, 6)] if (text := line.partition("#")[0].strip()) else []
        except StudioError as error:
            raise file_error(path, error, number) from error
    return queries


def route(
    path: MapOrPackage,
    queries: Annotated[Path | None, typer.Option(metavar="FILE", help="A line is `x y z x y z`.")] = None,
    start: Annotated[str | None, typer.Option("--from", metavar="X,Y,Z")] = None,
    goal: Annotated[str | None, typer.Option("--to", metavar="X,Y,Z")] = None,
    moves: Annotated[
        str,
        typer.Option(
            metavar="LIST", help="From walk, leap, air-step, chi and warp. Walking includes drops and traversal aids."
        ),
    ] = "all",
    threads: Threads = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Find routes between places."""
    import numpy as np

    from compiler.navigation.proving import Prover
    from compiler.warm_up import load_compiler_kernels
    from engine.arrays import Array
    from engine.navigation.flights import MOVES
    from engine.navigation.graph import Graph
    from engine.navigation.routes import Router
    from engine.package.level import Level
    from studio.cli.loading import compiler_for, document_at, is_package, package_at

    wanted = {move.strip() for move in moves.split(",")}
    for move in sorted(wanted.difference(MOVES, ["all"])):
        raise StudioError(f"--moves: {move!r} is not one of {', '.join(MOVES)} or all")
    if queries is not None and start is None and goal is None:
        ends = _read_queries(queries)
    elif queries is None and start is not None and goal is not None:
        ends = [[*parse_place(start, "--from"), *parse_place(goal, "--to")]]
    else:
        raise StudioError("give either --queries, or both --from and --to")

    source = package_at(path) if is_package(path) else document_at(path)
    compiler = compiler_for(path, threads, no_cache)
    load_compiler_kernels()
    began = time.perf_counter()
    if isinstance(source, Level):
        profile, prover = (
            source.profile,
            Prover(source.graph, source.world, source.profile, threads or os.cpu_count() or 1),
        )
    else:
        profile, prover = source.settings.profile, compiler.prover(source)
    pairs = np.reshape(ends, (-1, 6))

    def doubts(graph: Graph) -> Array:
        return pairs[[not found.reachable for found in Router(graph, profile).routes(pairs)]].reshape(-1, 3)

    graph = prover.graph if wanted == {"walk"} else prover.settled(doubts, MOVES if "all" in wanted else wanted)
    router = Router(graph, profile)
    built = time.perf_counter()
    routes = router.routes(np.array(ends))
    answered = time.perf_counter()
    answers: list[dict[str, Any]] = [
        {
            "reachable": True,
            "moves": found.moves,
            "length": round(found.length, 3),
            "seconds": round(found.seconds, 3),
            "links": found.uses,
        }
        if found.reachable
        else {"reachable": False, "moves": [], "length": None, "seconds": None, "links": []}
        for found in routes
    ]
    lines = (
        f"{found.length:.1f} m in {found.seconds:.2f} s ({', '.join(found.uses)})"
        if found.reachable
        else "no route was found"
        for found in routes
    )
    finish({"routes": answers, "build_seconds": built - began, "query_seconds": answered - built}, as_json, lines)
