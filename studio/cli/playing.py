"""`render` and `playtest`."""

import io
import math
import re
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import StudioError, file_error
from studio.cli.options import (
    Json,
    Light,
    MapOrPackage,
    Mode,
    NoCache,
    Output,
    Textures,
    Threads,
    finish,
    parse_place,
    require_mode,
    require_suffix,
)

if TYPE_CHECKING:
    from engine.audio.bank import Bank

_DEFAULT_HEADLESS_SECONDS = 5.0


def render(
    path: MapOrPackage,
    output: Output,
    eye: Annotated[str | None, typer.Option(metavar="X,Y,Z", help="The default is the first spawn's eyes.")] = None,
    look: Annotated[str | None, typer.Option(metavar="X,Y,Z", help="A point to look at.")] = None,
    size: Annotated[str, typer.Option(metavar="WxH")] = "1280x720",
    overlay: Annotated[str | None, typer.Option(help="`collision`, `navigation` or `reach`.")] = None,
    origin: Annotated[str | None, typer.Option("--from", metavar="X,Y,Z", help="Where reach is measured from.")] = None,
    by_seconds: Annotated[bool, typer.Option("--seconds", help="Colour reach by time, and not by move.")] = False,
    top: Annotated[bool, typer.Option("--top", help="The whole map from above, labelled.")] = False,
    light: Light = "final",
    textures: Textures = None,
    threads: Threads = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Draw a picture."""
    from contextlib import closing

    from PIL import Image, PngImagePlugin

    from compiler.overview import labelled
    from compiler.questions import Overlay
    from engine.render.driver import open_renderer
    from library.storage.files import write_file
    from studio.cli.loading import level_at
    from studio.pictures import picture_frame

    require_suffix(output, ".png")
    if not (sides := re.fullmatch(r"([1-9]\d{0,4})[xX×]([1-9]\d{0,4})", size)):
        raise StudioError(f"--size {size}: expected a width and a height, such as 1280x720")
    if overlay not in (None, "collision", "navigation", "reach"):
        raise StudioError(f"--overlay {overlay}: expected collision, navigation or reach")
    places = [
        None if text is None else parse_place(text, option)
        for text, option in ((eye, "--eye"), (look, "--look"), (origin, "--from"))
    ]
    with closing(open_renderer()) as renderer:
        level = level_at(path, textures, threads, no_cache, light)
        frame = picture_frame(
            level,
            (int(sides[1]), int(sides[2])),
            places[0],
            places[1],
            Overlay(overlay, places[2], by_seconds=by_seconds) if overlay else None,  # type: ignore[arg-type]
            top,
        )
        renderer.draw(frame)  # The first frame also uploads the map and builds pipelines.
        start = time.perf_counter()
        pixels = renderer.draw(frame)
        milliseconds = (time.perf_counter() - start) * 1000
    picture, encoded, notes = Image.fromarray(pixels[..., 2::-1]), io.BytesIO(), PngImagePlugin.PngInfo()
    notes.add_text("geometry_hash", level.geometry_hash)
    (labelled(picture, level, frame.camera) if top else picture).save(encoded, "PNG", compress_level=2, pnginfo=notes)
    write_file(output, encoded.getvalue())
    finish(
        {"device": renderer.gpu.name, "frame_ms": round(milliseconds, 3), "geometry_hash": level.geometry_hash},
        as_json,
        [f"Wrote {output}, drawn by {renderer.gpu.name}"],
    )


def _bank_for(path: Path) -> "Bank":
    from compiler.banks import compiler_for
    from library.project.project import Project
    from library.project.sound_files import load_sounds, sounds_path

    project = Project.holding(path) or Project.personal()
    return compiler_for(project).compile(load_sounds(sounds_path(project)))[0]


def playtest(
    path: MapOrPackage,
    mode: Mode = "ffa",
    bots: Annotated[int, typer.Option(min=0, help="Only 0 so far.")] = 0,
    headless: Annotated[bool, typer.Option("--headless", help="Play a scripted client, with no window.")] = False,
    seconds: Annotated[
        float | None, typer.Option(min=0.01, help="How long to play. Headless, the default is 5.")
    ] = None,
    textures: Textures = None,
    threads: Threads = None,
    no_cache: NoCache = False,
    as_json: Json = False,
) -> None:
    """Start a host and a client on this machine."""
    from engine.package.codec import encode_level
    from studio.cli.loading import is_package, level_at, prepare_kernels
    from studio.playtest import Playtest

    require_mode(mode)
    if bots:
        raise StudioError("--bots: there are no bots yet")
    if seconds is not None and not math.isfinite(seconds):
        raise StudioError("--seconds must be a finite number")
    if not headless:
        from engine.display import require_display

        require_display()
    path.stat()
    prepare_kernels()
    session = Playtest(headless=headless, seconds=seconds or (_DEFAULT_HEADLESS_SECONDS if headless else math.inf))
    try:
        level = level_at(path, textures, threads, no_cache, "none" if headless else "draft")
        session.play(path.read_bytes() if is_package(path) else encode_level(level))
        if not headless:
            session.hear(_bank_for(path))
        session.ended.wait()
    finally:
        session.join()
    if session.failure:
        raise file_error(path, f"the playtest failed: {session.failure}")
    finish(session.report, as_json)
