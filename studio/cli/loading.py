"""From a path on the command line to a document or a level."""

from pathlib import Path

from compiler.cache import StageCache
from compiler.pipeline import Compiler
from compiler.warm_up import ensure_kernels
from engine.package.codec import read_package
from engine.package.level import Level
from library.documents.map import MapDocument
from library.project.map_files import load_map
from library.project.project import stage_cache_folder
from studio.cli.options import require_light, say


def is_package(path: Path) -> bool:
    return path.suffix.lower() == ".sfpak"


def prepare_kernels() -> None:
    ensure_kernels(lambda stage, done, total: say(f"{stage}: {done} of {total}"))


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
