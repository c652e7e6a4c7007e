"""`convert`."""

from pathlib import Path
from typing import Annotated

import typer

from engine.errors import StudioError, file_error
from studio.cli.options import Json, Output, Textures, finish, require_suffix, say


def _level(path: Path, output: Path, suffix: str, textures: Path | None) -> None:
    from compiler.layout import Layout
    from engine.collision.outlines import solid_triangles
    from library.importers.obj import encode_obj
    from library.importers.quake.export import encode_quake_map
    from library.project.map_files import save_map
    from library.storage.files import write_file
    from studio.cli.loading import document_at, is_package, package_at

    if suffix == ".sfmap":
        save_map(document_at(path, textures), output)
    elif suffix == ".map":
        text, warnings = encode_quake_map(document_at(path, textures))
        write_file(output, text)
        for warning in warnings:
            say(f"warning: {warning}")
    else:
        world = package_at(path).world if is_package(path) else Layout(document_at(path)).world
        write_file(output, encode_obj(solid_triangles(world)))


def _image(path: Path, output: Path) -> None:
    from library.storage.files import read_file, write_file
    from library.textures.images import decode_image, encode_png

    data = read_file(path)
    try:
        image = decode_image(data)
    except StudioError as error:
        raise file_error(path, error) from error
    write_file(output, encode_png(image))


def convert(
    path: Annotated[Path, typer.Argument(metavar="IN")],
    output: Output,
    textures: Textures = None,
    as_json: Json = False,
) -> None:
    """Write a level as .sfmap or a Valve 220 .map, its collision as .obj, or an image as an RGBA .png."""
    suffix = require_suffix(output, ".sfmap", ".map", ".obj", ".png")
    if output.exists() and output.samefile(path) and suffix != ".sfmap":
        raise StudioError(f"{output}: that would overwrite the file being converted")
    if suffix == ".png":
        _image(path, output)
    else:
        _level(path, output, suffix, textures)
    finish({"path": str(output)}, as_json, [f"Wrote {output}"])
