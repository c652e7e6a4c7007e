"""`compile`, `verify` and `convert`."""

import time
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import StudioError
from studio.cli.options import Json, Map, NoCache, Output, Textures, Threads, finish, require_suffix, say


def compile_map(
    path: Map,
    output: Output,
    light: Annotated[
        str, typer.Option(help="Only `none` so far: maps are lit by the sun and sky as they are drawn.")
    ] = "none",
    textures: Textures = None,
    threads: Threads = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Make a package. Problems in the map are reported, and do not stop it."""
    import msgspec

    from compiler.checks.all import find_problems
    from compiler.warm_up import load_compiler_kernels
    from engine.package.codec import encode_level
    from library.storage.files import digest_of, write_file
    from studio.cli.loading import compiler_for, document_at

    require_suffix(output, ".sfpak")
    if light not in ("none", "draft", "final"):
        raise StudioError(f"--light {light}: expected none, draft or final")
    if light != "none":
        say("warning: light cannot be baked yet, so the package has no lightmap")
    document, compiler = document_at(path, textures), compiler_for(path, threads, no_cache)
    load_compiler_kernels()
    start = time.perf_counter()
    level, problems = compiler.level(document), find_problems(compiler, document)
    with compiler.timed("package"):
        package = encode_level(level)
        package_hash = digest_of(package)
        write_file(output, package)
    seconds = time.perf_counter() - start
    for problem in problems:
        say(f"{problem.severity}: {problem.message} [{problem.code}]")
    result = {
        "package_hash": package_hash,
        "geometry_hash": level.geometry_hash,
        "gameplay_fingerprint": level.gameplay_fingerprint,
        "seconds": round(seconds, 4),
        "stages": {stage: round(spent, 4) for stage, spent in compiler.seconds.items()},
        "lightmap_texels": 0,
        "problems": msgspec.to_builtins(problems),
    }
    finish(
        result,
        as_json,
        [f"Wrote {output} ({len(package) / 1e6:.1f} MB) in {seconds:.2f} s", f"Package hash: {package_hash}"],
    )


def verify(path: Annotated[Path, typer.Argument(metavar="FILE")], as_json: Json = False) -> None:
    """Check that a package is whole and valid. Exits with 1 if it is damaged."""
    from engine.package.codec import read_package
    from engine.package.container import DamagedError

    if path.suffix.lower() != ".sfpak":
        raise StudioError(f"{path}: only packages, whose names end in .sfpak, can be verified")
    try:
        package_hash = read_package(path)[1]
    except DamagedError as error:
        say(str(error))
        finish({"ok": False, "reason": str(error)}, as_json, [])
        raise typer.Exit(1) from error
    finish({"ok": True, "package_hash": package_hash}, as_json, [f"{path} is whole. Package hash: {package_hash}"])


def convert(
    path: Annotated[Path, typer.Argument(metavar="IN")],
    output: Output,
    textures: Textures = None,
    as_json: Json = False,
) -> None:
    """Write a level as .sfmap or as a Valve 220 .map, or its collision as .obj."""
    from compiler.layout import Layout
    from engine.collision.outlines import solid_triangles
    from library.importers.obj import encode_obj
    from library.importers.quake.export import encode_quake_map
    from library.project.map_files import save_map
    from library.storage.files import write_file
    from studio.cli.loading import document_at, is_package, package_at

    suffix = require_suffix(output, ".sfmap", ".map", ".obj")
    if output.exists() and output.samefile(path) and suffix != ".sfmap":
        raise StudioError(f"{output}: that would overwrite the file being converted")
    if suffix == ".sfmap":
        save_map(document_at(path, textures), output)
    elif suffix == ".map":
        text, warnings = encode_quake_map(document_at(path))
        write_file(output, text)
        for warning in warnings:
            say(f"warning: {warning}")
    else:
        world = package_at(path).world if is_package(path) else Layout(document_at(path)).world
        write_file(output, encode_obj(solid_triangles(world)))
    finish({"path": str(output)}, as_json, [f"Wrote {output}"])
