"""`compile` and `verify`."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from engine import limits
from engine.errors import StudioError
from studio.cli.options import (
    Json,
    Light,
    Map,
    NoCache,
    Output,
    Textures,
    Threads,
    finish,
    require_light,
    require_suffix,
    say,
)


def compile_map(
    path: Map,
    output: Output,
    light: Light = "final",
    texels: Annotated[
        int | None, typer.Option(min=1, max=limits.TEXELS, help="The least number of lit texels.")
    ] = None,
    textures: Textures = None,
    threads: Threads = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Make a package. Problems in the map are reported, and do not stop it."""

    from compiler.checks.all import find_problems
    from compiler.warm_up import load_compiler_kernels, load_light_kernels
    from engine.package.codec import encode_level
    from library.storage.files import digest_of, write_file
    from studio.cli.loading import compiler_for, document_at

    require_suffix(output, ".sfpak")
    require_light(light)
    document, compiler = document_at(path, textures), compiler_for(path, threads, no_cache)
    load_compiler_kernels()
    if light != "none":
        load_light_kernels()
    start = time.perf_counter()
    bake = compiler.bake(document, light, texels)
    level, problems = compiler.level(document, bake), find_problems(compiler, document)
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
        "lightmap_texels": bake.texels if bake else 0,
        "problems": [problem.summary() for problem in problems],
    }
    finish(
        result,
        as_json,
        [f"Wrote {output} ({len(package) / 1e6:.1f} MB) in {seconds:.2f} s", f"Package hash: {package_hash}"],
    )


def verify(path: Annotated[Path, typer.Argument(metavar="FILE")], as_json: Json = False) -> None:
    """Check that a package, a bank, an asset pack or a recording is whole and valid. Exits with 1 if it is damaged."""
    from engine.audio.bank import read_bank
    from engine.package.codec import read_package
    from engine.package.container import DamagedError
    from engine.recording.playback import verify_recording
    from library.project.packs import read_pack
    from library.storage.files import digest_of

    readers: dict[str, tuple[str, Callable[[Path], tuple[object, str]]]] = {
        ".sfpak": ("package", read_package),
        ".sfbank": ("bank", read_bank),
        ".sfassets": ("pack", read_pack),
        ".sfdemo": ("recording", lambda own: (verify_recording(own), digest_of(own.read_bytes()))),
    }
    if path.suffix.lower() not in readers:
        raise StudioError(f"{path}: only files whose names end in {' or '.join(readers)} can be verified")
    noun, read = readers[path.suffix.lower()]
    try:
        digest = read(path)[1]
    except DamagedError as error:
        say(str(error))
        finish({"ok": False, "reason": str(error)}, as_json, [])
        raise typer.Exit(1) from error
    finish({"ok": True, f"{noun}_hash": digest}, as_json, [f"{path} is whole. {noun.capitalize()} hash: {digest}"])
