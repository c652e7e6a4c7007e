"""`render`."""

import io
import re
import time
from typing import Annotated

import typer

from engine.errors import StudioError
from studio.cli.options import (
    Json,
    Light,
    MapOrPackage,
    NoCache,
    Output,
    Textures,
    Threads,
    finish,
    parse_place,
    require_suffix,
)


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
