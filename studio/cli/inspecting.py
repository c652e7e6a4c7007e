"""`doctor` and `info`."""

from typing import Any

from studio.cli.options import (
    Json,
    MapOrPackage,
    NoCache,
    Threads,
    finish,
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
