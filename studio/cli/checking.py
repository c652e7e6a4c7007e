"""`validate`, `route` and `balance`."""

import time
from pathlib import Path
from typing import Annotated, Any

import typer

from engine.errors import StudioError, file_error
from studio.cli.options import Json, Map, MapOrPackage, NoCache, Threads, finish, parse_numbers, parse_place, say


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
    from compiler.checks.all import check_in_stages
    from compiler.checks.problem import in_order
    from engine.package.rules import MODES
    from studio.cli.loading import compiler_for, document_at

    if mode not in (None, *MODES):
        raise StudioError(f"--mode {mode}: expected one of {', '.join(MODES)}")
    stages = check_in_stages(compiler_for(path, threads, no_cache), document_at(path), mode)
    found = in_order(problem for stage in stages for problem in stage)
    problems, waived = [own for own in found if not own.waiver], [own for own in found if own.waiver]
    lines = [f"{problem.severity}: {problem.message} [{problem.code}]" for problem in problems] or [
        "No problems found."
    ]
    result = {"problems": [own.summary() for own in problems], "waived": [own.summary() for own in waived]}
    finish(result, as_json, lines + [f"{len(waived)} waived."] * bool(waived))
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

    from compiler.overlays import prover_of
    from compiler.warm_up import load_compiler_kernels
    from engine.arrays import place_name
    from engine.navigation.graph import locate_cells
    from engine.navigation.inputs import MOVES
    from engine.navigation.routes import snap_reach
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
    prover = prover_of(source, threads) if isinstance(source, Level) else compiler.prover(source)
    router = prover.router(np.array(ends), MOVES if "all" in wanted else wanted)
    built = time.perf_counter()
    routes = router.routes(np.array(ends))
    answered = time.perf_counter()
    is_off = locate_cells(router.graph.floors, np.reshape(ends, (-1, 3)), snap_reach(router.profile))[0] < 0
    for place in np.reshape(ends, (-1, 3))[is_off][:5]:
        say(f"warning: a player cannot stand at or near {place_name(place)}")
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


def balance(path: Map, threads: Threads = None, no_cache: NoCache = False, as_json: Json = False) -> None:
    """Give each team's time to each objective, its routes and chokepoints, and the spawns that see each other."""
    import msgspec

    from compiler.balance import balance_of
    from engine.arrays import place_name
    from studio.cli.loading import compiler_for, document_at

    def timed(seconds: float | None) -> str:
        return "no way found" if seconds is None else f"{seconds:.1f} s"

    report = balance_of(compiler_for(path, threads, no_cache), document_at(path))
    lines = [
        f"{own.objective}, for {own.team} team: {timed(own.on_foot)} on foot, "
        f"{timed(own.with_abilities)} with abilities; routes: {own.routes_text}"
        for own in report.access
    ]
    lines += [
        f"The spawns at {' and '.join(map(place_name, own.places))} see each other." for own in report.sight_lines[:20]
    ]
    lines += [f"So do {len(report.sight_lines) - 20:,} more pairs."] * (len(report.sight_lines) > 20)
    finish(msgspec.to_builtins(report), as_json, lines or ["There are no objectives, and no spawns see each other."])
