"""The materials and presets that a map can use: its project's, and the built-in ones."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from engine.errors import StudioError
from library.documents.materials import Material
from library.importers.texture_sets import Progress, TextureSet, find_sets, read_set, read_sets, sets_among
from library.project.project import Project, blob_reader, require_file_name
from library.project.records import GetBlob, decode_record, encode_record
from library.project.shelves import Entry, NewRevision, Shelf
from library.storage.blobs import BlobStore
from library.storage.files import read_file
from library.textures.images import SUFFIXES, image_size
from library.textures.presets import BUILT_IN_PRESETS, Preset
from library.textures.starter.catalogue import PATTERNS, built_in

PRESET_SUFFIX = ".sfpreset"
BUILT_IN = " (built in)"
"""After a name, it means the built-in material, even if the project has one too."""


class Imported(NamedTuple):
    entries: list[Entry]
    refusals: list[str]


def decode_material(data: bytes, get_blob: GetBlob, source: object) -> Material:
    return decode_record("sfmaterial", Material, data, get_blob, source)


def decode_preset(data: bytes, get_blob: GetBlob, source: object) -> Preset:
    return decode_record("sfpreset", Preset, data, get_blob, source)


def _revision_of(name: str, material: Material, tags: Iterable[str] = ()) -> NewRevision:
    text = encode_record("sfmaterial", msgspec.structs.replace(material, name="", revision=0))  # Its path says those.
    return NewRevision(name, text, material.images().values(), tuple(tags))


class MaterialLibrary:
    """Where a name is both the project's and built in, the project's is meant."""

    def __init__(self, project: Project) -> None:
        self.project, self._get_blob = project, BlobStore(project.blob_folder).get
        self.materials, self.presets = (
            Shelf(project, "material", ".sfmaterial"),
            Shelf(project, "preset", PRESET_SUFFIX),
        )

    def read(self, entry: Entry) -> Material:
        material = decode_material(self.materials.read(entry), self._get_blob, entry.path)
        return msgspec.structs.replace(material, name=entry.name, revision=entry.revision)

    def material(self, name: str) -> Material:
        """By its name, or else from the path of an image, with the maps that lie beside it."""
        if entry := self.materials.find(name):
            return self.read(entry)
        if (plain := name.removesuffix(BUILT_IN).casefold().replace("_", " ").replace("-", " ")) in PATTERNS:
            return built_in(plain)
        if (path := Path(name)).suffix.lower() in SUFFIXES:
            beside = [own for own in path.parent.glob("*") if own.suffix.lower() in SUFFIXES]
            wanted = (own for own in find_sets(beside) if path in (own.files.get("colour"), own.files.get("plain")))
            return read_set(next(wanted, TextureSet(path.stem, {"plain": path})))
        raise StudioError(f"there is no material called {name!r}, in the project or built in")

    def add(self, name: str, material: Material, tags: Iterable[str] = ()) -> Material:
        return self.read(self.materials.add([_revision_of(name, material, tags)])[0])

    def import_images(
        self, paths: Iterable[Path], name: str | None = None, tags: Iterable[str] = (), progress: Progress | None = None
    ) -> Imported:
        """Files and folders. One that cannot be read is refused and the rest come in."""
        known, tags = {own.casefold() for own in self.materials.names()}, tuple(tags)
        sets, refusals = sets_among(paths, lambda found: (name or found).casefold() in known)
        if not sets or (name is not None and len(sets) > 1):
            raise StudioError(f"one name cannot serve {len(sets)} materials" if sets else "there is no image there")

        def revisions() -> Iterator[NewRevision]:
            for found, own_name, result in zip(
                sets, [name] if name is not None else _names_of(sets), read_sets(sets, progress)
            ):
                try:
                    if isinstance(result, StudioError):
                        raise result
                    kept = self._kept(own_name, result) if own_name.casefold() in known else result
                    yield _revision_of(require_file_name(own_name, "material"), kept, tags)
                except StudioError as error:
                    refusals.append(str(error) if error is result else f"{next(iter(found.files.values()))}: {error}")

        entries = self.materials.add(revisions())
        if not entries:
            raise StudioError("; ".join(refusals[:5]))
        return Imported(entries, refusals)

    def _kept(self, name: str, new: Material) -> Material:
        """A new revision keeps the last one's width, tint and adjustments, and the maps that it does not replace."""
        if not (entry := self.materials.find(name)):
            return new
        old, fields = self.read(entry), dict[str, object](new.images().items())
        if new.colour:
            shape = image_size(old.colour.data) if old.colour else (1, 1)
            stretch = new.size[1] / new.size[0] * shape[0] / shape[1]
            fields |= {"crisp": new.crisp, "pattern": "", "size": (old.size[0], round(old.size[1] * stretch, 6))}
        fields |= {"green_down": new.green_down} if new.normal else {}
        fields |= {"gloss": new.gloss} if new.roughness else {}
        return msgspec.structs.replace(old, **fields)

    def preset_names(self) -> list[str]:
        own = [entry.name for entry in self.presets.entries()]
        return own + [name for name in BUILT_IN_PRESETS if name not in map(str.casefold, own)]

    def preset(self, name: str) -> Preset:
        """By its name, or else from a file."""
        if entry := self.presets.find(name):
            return decode_preset(self.presets.read(entry), self._get_blob, entry.path)
        if (plain := name.casefold().replace("_", " ").replace("-", " ")) in BUILT_IN_PRESETS:
            return BUILT_IN_PRESETS[plain]
        if (path := Path(name)).suffix.lower() == PRESET_SUFFIX:
            return decode_preset(read_file(path), blob_reader(path), path)
        raise StudioError(f"there is no preset called {name!r}: there are {', '.join(self.preset_names())}")

    def add_preset(self, name: str, preset: Preset) -> Entry:
        return self.presets.add([NewRevision(name, encode_record("sfpreset", preset), preset.blobs())])[0]


def _names_of(sets: list[TextureSet]) -> list[str]:
    """Sets of one name in different folders are told apart by those."""
    folders = [next(iter(found.files.values())).absolute().parent.parts for found in sets]
    names = [found.name.replace("*", "#") for found in sets]
    for depth in range(1, max(map(len, folders))):
        counts = Counter(map(str.casefold, names))
        names = [
            f"{folder[-depth]} {name}" if counts[name.casefold()] > 1 and depth < len(folder) else name
            for name, folder in zip(names, folders)
        ]
    return names
