"""The options and the output that commands share."""

import json
import math
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from engine.errors import StudioError

Map = Annotated[Path, typer.Argument(metavar="MAP", help="A .sfmap, .map, .obj, .glb or .gltf file.")]
MapOrPackage = Annotated[Path, typer.Argument(metavar="MAP", help="A .sfmap, .map, .obj, .glb, .gltf or .sfpak file.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]
InProject = Annotated[Path, typer.Option("--project", metavar="DIR", help="The project.")]
Light = Annotated[str, typer.Option(help="none, draft or final.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Threads = Annotated[
    int | None, typer.Option(min=1, max=1024, help="How many threads build. The default is one to a core.")
]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Build everything, and store nothing.")]
Textures = Annotated[Path | None, typer.Option(metavar="DIR", help="A folder of images to match to roles by name.")]


def say(text: str, *, result: bool = False) -> None:
    """To standard error, unless it is the result. A name cannot smuggle in a terminal's control codes."""
    stream = sys.stdout if result else sys.stderr
    plain = "".join(symbol if symbol.isprintable() else ascii(symbol)[1:-1] for symbol in text)
    print(plain.encode(stream.encoding, "backslashreplace").decode(stream.encoding), file=stream, flush=True)


def finish(result: Mapping[str, Any], as_json: bool, lines: Iterable[str] | None = None) -> None:
    if as_json:
        print(json.dumps(result, allow_nan=False))
        return
    for line in (f"{key.replace('_', ' ')}: {value}" for key, value in result.items()) if lines is None else lines:
        say(line, result=True)


def parse_numbers(text: str, count: int) -> list[float]:
    try:
        numbers = [float(word) for word in text.replace(",", " ").split()]
    except ValueError:
        numbers = []
    if len(numbers) != count or not all(math.isfinite(number) and abs(number) < 1e9 for number in numbers):
        raise StudioError(f"expected {count} finite numbers, and found {text.strip()[:80]!r}")
    return numbers


def parse_place(text: str, option: str) -> tuple[float, float, float]:
    try:
        x, y, z = parse_numbers(text, 3)
    except StudioError as error:
        raise StudioError(f"{option}: {error}") from error
    return x, y, z


def require_suffix(output: Path, *suffixes: str) -> str:
    """Also keeps a mistyped output from overwriting a source file."""
    if output.suffix.lower() not in suffixes:
        raise StudioError(f"{output}: the output's name must end in {' or '.join(suffixes)}")
    return output.suffix.lower()


def require_light(light: str) -> None:
    if light not in ("none", "draft", "final"):
        raise StudioError(f"--light {light}: expected none, draft or final")
