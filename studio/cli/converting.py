"""`convert`."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import StudioError, file_error
from studio.cli.options import Json, Light, Output, Textures, finish, require_light, require_suffix, say

_SUFFIXES = (".sfmap", ".map", ".glb", ".obj", ".png", ".wav", ".r16")


def _level(path: Path, output: Path, suffix: str, textures: Path | None, light: str) -> None:
    from compiler.layout import Layout
    from engine.collision.outlines import solid_triangles
    from library.importers.obj import encode_obj
    from library.importers.quake.export import encode_quake_map
    from library.project.map_files import save_map
    from library.storage.files import write_file
    from studio.cli.loading import compiler_for, document_at, is_package, package_at

    if suffix == ".sfmap":
        save_map(document_at(path, textures), output)
    elif suffix == ".glb":
        from compiler.export.gltf import encode_gltf

        require_light(light)
        write_file(output, encode_gltf(compiler_for(path), document_at(path, textures), light))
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


def _sounds(paths: list[Path], outputs: list[Path]) -> tuple[list[Path], list[str]]:
    """The files that were written, and why any were not."""
    from library.sounds.decoding import Source
    from library.sounds.rendering import encode_wav, render
    from library.sounds.sources import read_sounds, take_of
    from library.storage.files import write_files

    def converted(path: Path, data: bytes, source: Source) -> bytes:
        return encode_wav(render(take_of(path, "", source), source.samples, loops=source.loop is not None))

    def files() -> Iterator[tuple[Path, bytes]]:
        for output, result in zip(outputs, read_sounds(paths, converted)):
            if isinstance(result, StudioError):
                refusals.append(str(result))
            else:
                written.append(output)
                yield output, result

    written, refusals = list[Path](), list[str]()
    write_files(files())
    if not written:
        raise StudioError("; ".join(refusals[:5]))
    return written, refusals


def _bank(path: Path, folder: Path) -> list[str]:
    from compiler.export.waves import wave_files
    from engine.audio.bank import read_bank
    from library.storage.files import write_files

    if folder.suffix.lower() in _SUFFIXES:
        raise StudioError(f"{folder}: a bank's sounds go into a folder")
    write_files(files := dict(wave_files(read_bank(path)[0], folder)))
    return list(map(str, files))


def _outputs_in(folder: Path, paths: list[Path]) -> list[Path]:
    """Files that share a name keep their suffixes in it, and then get numbers."""
    counts, taken, outputs = Counter(path.stem.casefold() for path in paths), Counter[str](), []
    for path in paths:
        name = path.name if counts[path.stem.casefold()] > 1 and path.suffix.lower() != ".wav" else path.stem
        while taken[name.casefold()]:
            taken[name.casefold()] += 1
            name = f"{name} ({taken[name.casefold()]})"
        taken[name.casefold()] = 1
        outputs.append(folder / f"{name}.wav")
    return outputs


def convert(
    paths: Annotated[list[Path], typer.Argument(metavar="IN...")],
    output: Output,
    base: Annotated[bool, typer.Option("--base", help="Of a terrain's heights, only the imported base.")] = False,
    light: Light = "final",
    textures: Textures = None,
    as_json: Json = False,
) -> None:
    """By OUT's suffix: a level to .sfmap, .map or .glb, its collision to .obj, an image to .png, a sound to .wav.

    A map's terrain goes to .png or .r16. If OUT is a folder, any number of sounds, or a bank, go into it.
    """
    from library.sounds.decoding import SUFFIXES
    from library.storage.files import files_among

    if len(paths) == 1 and paths[0].suffix.lower() == ".sfbank":
        files = _bank(paths[0], output)
        finish(
            {"path": str(output), "files": files, "refused": []}, as_json, [f"Wrote {len(files):,} files in {output}"]
        )
        return
    is_folder = output.is_dir() or not output.suffix or (len(paths) > 1 and output.suffix.lower() not in _SUFFIXES)
    suffix, refusals = ".wav" if is_folder else require_suffix(output, *_SUFFIXES), list[str]()
    paths = files_among(paths, SUFFIXES) if is_folder else paths
    if not paths or (len(paths) > 1 and not is_folder):
        raise StudioError(f"{output}: several sounds go into a folder" if paths else "there is no sound file there")
    outputs, originals = (
        _outputs_in(output, paths) if is_folder else [output],
        {os.path.realpath(path) for path in paths},
    )
    for own in outputs if suffix != ".sfmap" else ():
        if os.path.realpath(own) in originals or (own.exists() and own.samefile(paths[0])):
            raise StudioError(f"{own}: that would overwrite a file that is being converted")
    if suffix == ".wav":
        outputs, refusals = _sounds(paths, outputs)
    elif suffix == ".r16" or (suffix == ".png" and paths[0].suffix.lower() == ".sfmap"):
        from studio.cli.terrain import export_heights

        export_heights(paths[0], output, base)
    elif suffix == ".png":
        _image(paths[0], output)
    else:
        _level(paths[0], output, suffix, textures, light)
    for refusal in refusals:
        say(f"warning: not converted: {refusal}")
    result = {"path": str(output), "files": list(map(str, outputs)), "refused": refusals}
    finish(result, as_json, [f"Wrote {len(outputs):,} files in {output}" if is_folder else f"Wrote {output}"])
