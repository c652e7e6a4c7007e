"""Image files as materials. Files that differ only by a word such as `_normal` are maps of one material."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from engine.errors import StudioError, file_error
from library.documents.map import MapDocument
from library.documents.materials import Material
from library.importers.quake.space import UNITS
from library.storage.blobs import Blob
from library.storage.files import files_among, read_file
from library.textures.images import SUFFIXES, decode_image

_WORDS = {
    "colour": "color|colour|base[_ -]?(?:colou?r|map)|albedo|diffuse|diff|col(?:_var\\d)?",
    "normal": "(?:normals?|norm|nor|nrm|nrm16|nml|local)(?:[_ -]?(?:gl|opengl|ogl))?",
    "green_down": "(?:normals?|norm|nor|nrm)[_ -]?(?:dx|directx)",
    "roughness": "roughness|rough|rgh",
    "packed": "arm|orm|metallic[_ -]?roughness",
    "gloss": "gloss|glossiness|smoothness",
    "alpha": "alpha|opacity|mask",
    "glow": "glow|emissive|emission|emit|luma",
    "unused": "(?:mixed[_ -])?ao|(?:ambient[_ -]?)?occlusion|height|(?:disp|bump)(?:16)?|displacement|metallic"
    "|metalness|spec|specular|refl|mask[_ -]?map|metallic[_ -]?smoothness|preview",
}
_LETTERS = {"colour": "d|c|bc", "normal": "n", "roughness": "r", "glow": "e", "unused": "h|s|m"}
"""Many plain textures end in a letter, so these count only in a set that has a normal map."""
_SEPARATOR, _RESOLUTION = r"[_ .-]", r"(?P<resolution>[_ .-](?:\d+k|\d{3,4}))?"
_PATTERNS = [
    {
        kind: re.compile(
            rf"(?:(?P<name>.+?)(?:_\d+k-(?:jpg|png))?{_SEPARATOR})?(?:{words}){_RESOLUTION}", re.IGNORECASE
        )
        for kind, words in table.items()
    }
    for table in (_WORDS, _LETTERS)
]
_STANDS_FOR = {"green_down": "normal", "packed": "roughness", "gloss": "roughness"}
_OTHER_IMAGES = (".psd", ".exr", ".hdr", ".dds", ".ktx", ".ktx2", ".kra", ".xcf")
_LARGEST_PIXEL_ART = 256
_USUAL_METRES = 2.0

Progress = Callable[[str, int, int], None]


class TextureSet(NamedTuple):
    name: str
    files: dict[str, Path]
    """By the kind of word that each ends in."""


def _reading(path: Path, patterns: dict[str, re.Pattern[str]]) -> tuple[str, str] | None:
    """A name and a kind: the longest word wins. A file that is only a word takes its folder's name."""
    matches = [(found, kind) for kind, pattern in patterns.items() if (found := pattern.fullmatch(path.stem))]
    found, kind = min(matches, key=lambda own: len(own[0]["name"] or ""), default=(None, ""))
    return found and ((found["name"] or path.absolute().parent.name) + (found["resolution"] or ""), kind)


def _grouped(paths: Iterable[Path], letters: bool) -> Iterator[tuple[str, list[tuple[str, Path]]]]:
    groups: dict[tuple[Path, str], tuple[str, list[tuple[str, Path]]]] = {}
    for path in paths:
        name, kind = _reading(path, _PATTERNS[0]) or (letters and _reading(path, _PATTERNS[1])) or (path.stem, "plain")
        groups.setdefault((path.parent, name.casefold()), (name, []))[1].append((kind, path))
    return iter(groups.values())


def find_sets(paths: Iterable[Path], has_colour: Callable[[str], bool] = lambda name: False) -> list[TextureSet]:
    """A file whose word finds it no colour map, here or by `has_colour`, is a material of its own."""
    sets, rest = [], list(dict.fromkeys(paths))
    for letters in (True, False):
        groups, rest = list(_grouped(rest, letters)), []
        for name, members in groups:
            kinds = {kind for kind, _ in members}
            is_coloured = kinds & {"colour", "plain"} or (not letters and kinds != {"unused"} and has_colour(name))
            is_bare = len(members) == 1 and re.fullmatch(_WORDS["colour"], members[0][1].stem, re.IGNORECASE)
            if (
                not is_coloured
                or (letters and not kinds & {"normal", "green_down"})
                or (is_bare and not has_colour(name))
            ):
                rest += [path for _, path in members]
                continue
            files = dict(sorted(members, key=lambda own: -_preference(own[1])))
            if "colour" in files and "plain" in files and len(files) == 2:  # Two pictures, and not two maps of one.
                rest += [files["colour"], files["plain"]]
            else:
                sets.append(TextureSet(name, files))
    alone = {(path.parent, path.stem.casefold()): path for path in sorted(rest, key=lambda own: -_preference(own))}
    return sorted(
        [*sets, *(TextureSet(path.stem, {"plain": path}) for path in alone.values())], key=lambda own: own.name
    )


def sets_among(paths: Iterable[Path], has_colour: Callable[[str], bool]) -> tuple[list[TextureSet], list[str]]:
    """The sets in some files and folders, and why any images there are in none."""
    given = set(paths := list(paths))
    files = files_among(paths, (*SUFFIXES, *_OTHER_IMAGES))
    foreign = {path for path in files if path.suffix.lower() in _OTHER_IMAGES} - given
    sets = find_sets((path for path in files if path not in foreign), has_colour)
    used = {path for found in sets for path in found.files.values()}
    return sets, [
        f"{path}: {'that kind of image cannot be read' if path in foreign else 'another file there serves its purpose'}"
        for path in files
        if path not in used and (path in foreign or (_reading(path, _PATTERNS[0]) or "  ")[1] != "unused")
    ]


def _preference(path: Path) -> int:
    """Lower is better: of one picture in two formats, the lossless is taken."""
    return SUFFIXES.index(path.suffix.lower()) if path.suffix.lower() in SUFFIXES else len(SUFFIXES)


def read_set(found: TextureSet, texels_per_metre: float | None = None) -> Material:
    """Small images are taken for Quake's, at 32 texels to the metre, and large ones are 2 m wide."""
    fields: dict[str, Any] = {}
    for kind in ("colour", "plain", "normal", "green_down", "roughness", "packed", "gloss", "alpha", "glow"):
        field = "colour" if kind == "plain" else _STANDS_FOR.get(kind, kind)
        if kind in found.files and field not in fields:
            fields[field], size = read_image(found.files[kind])
            fields |= {kind: True} if kind in ("green_down", "gloss") else {}
            if field == "colour":
                fields["crisp"] = max(size) <= _LARGEST_PIXEL_ART
                density = texels_per_metre or (UNITS if fields["crisp"] else size[0] / _USUAL_METRES)
                fields["size"] = size[0] / density, size[1] / density
    return Material(found.name, **fields)


def read_image(path: Path) -> tuple[Blob, tuple[int, int]]:
    """The file as it is, once it is known to decode, and its upright size."""
    data = read_file(path)
    try:
        return Blob(data), decode_image(data).size
    except StudioError as error:
        raise file_error(path, error) from error


def read_sets(
    sets: Sequence[TextureSet], progress: Progress | None = None, texels_per_metre: float | None = None
) -> Iterator[Material | StudioError]:
    """For each set, its material or why there is none. Only a few are in memory at a time."""

    def attempt(found: TextureSet) -> Material | StudioError:
        try:
            return read_set(found, texels_per_metre)
        except StudioError as error:
            return error

    with ThreadPoolExecutor(4) as pool:
        for first in range(0, len(sets), 8):
            if progress:
                progress("Reading images", first, len(sets))
            yield from pool.map(attempt, sets[first : first + 8])


def match_name(name: str) -> str:
    """A role's or an image's name, without what file systems and texture tools change."""
    return re.sub(r"(^|/)(\*|#|star_)", r"\1", name.casefold().replace("\\", "/")).replace("plus_", "+")


def dress_from_folder(
    document: MapDocument, folder: Path, progress: Progress | None = None
) -> tuple[MapDocument, list[str]]:
    """Gives each role the images of its name, at 32 texels to the metre. Also returns what could not be read."""
    if not folder.is_dir():
        raise file_error(folder, "it is not a folder")
    paths, named = files_among([folder], SUFFIXES), dict[str, TextureSet]()
    for found in sorted([*find_sets(paths), *(TextureSet(path.stem, {"plain": path}) for path in paths)], key=_depth):
        parts = (*next(iter(found.files.values())).parent.relative_to(folder).parts, found.name)
        for depth in range(len(parts)):
            named.setdefault(match_name("/".join(parts[depth:])), found)
    matches = {
        role: match
        for role in document.roles
        if (match := named.get(match_name(role.name)) or named.get(match_name(role.name).rpartition("/")[2]))
    }
    results = dict(zip(matches, read_sets(list(matches.values()), progress, UNITS)))
    dressed = (
        msgspec.structs.replace(role, material=own, glow=role.glow or float(bool(own.glow)))
        for role, own in results.items()
        if isinstance(own, Material)
    )
    return document.with_roles(dressed), [str(error) for error in results.values() if isinstance(error, StudioError)]


def _depth(found: TextureSet) -> int:
    return len(next(iter(found.files.values())).parts)
