"""From a path on the command line to a document or a level."""

from pathlib import Path

from compiler.cache import StageCache
from compiler.pipeline import Compiler
from compiler.warm_up import ensure_kernels, ensure_match_kernels
from engine.errors import file_error
from engine.host.lean import lean_package
from engine.match.needs import obstacle_to
from engine.package.codec import encode_level, read_package
from engine.package.level import Level
from library.documents.map import MapDocument
from library.project.map_files import load_map
from library.project.project import stage_cache_folder
from studio.cli.options import require_light, say


def is_package(path: Path) -> bool:
    return path.suffix.lower() == ".sfpak"


def _say_progress(stage: str, done: int, total: int) -> None:
    say(f"{stage}: {done} of {total}")


def prepare_kernels() -> None:
    ensure_kernels(_say_progress)


def document_at(path: Path, textures: Path | None = None) -> MapDocument:
    path.stat()  # A mistyped name should not have to wait for the kernels.
    prepare_kernels()
    loaded = load_map(path, textures)
    for warning in loaded.warnings:
        say(f"warning: {warning}")
    return loaded.document


def compiler_for(path: Path, threads: int | None = None, no_cache: bool = False) -> Compiler:
    cache = StageCache(None if no_cache else stage_cache_folder(path))
    cache.prune()
    return Compiler(cache, threads)


def package_at(path: Path) -> Level:
    path.stat()
    prepare_kernels()
    return read_package(path)[0]


def level_at(
    path: Path, textures: Path | None = None, threads: int | None = None, no_cache: bool = False, light: str = "none"
) -> Level:
    require_light(light)
    if is_package(path):
        return package_at(path)
    document, compiler = document_at(path, textures), compiler_for(path, threads, no_cache)
    return compiler.level(document, compiler.bake(document, light))


def prepare_match_kernels() -> None:
    prepare_kernels()
    ensure_match_kernels(_say_progress)


def level_to_play(
    path: Path, mode: str, textures: Path | None, threads: int | None, no_cache: bool, light: str
) -> Level:
    level = level_at(path, textures, threads, no_cache, light)
    if obstacle := obstacle_to(dict(enumerate(level.markers)), mode):
        raise file_error(path, obstacle)
    return level


def package_of(path: Path, level: Level) -> bytes:
    return path.read_bytes() if is_package(path) else encode_level(level)


def playtest_package_of(path: Path, level: Level) -> bytes:
    """A package that is given is played as it is, so that its hash is the one that guests see."""
    return path.read_bytes() if is_package(path) else lean_package(level)
