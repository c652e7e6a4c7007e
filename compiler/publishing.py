"""Prepares a publication: all that will be installed, each read back as the game would, and what that changes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec

from compiler.atlas import contact_sheet
from compiler.banks import compiler_for
from compiler.cache import StageCache
from compiler.checks.problem import Problem
from compiler.minimap import thumbnail_of
from compiler.pipeline import Compiler, Progress
from engine.audio.bank import BANK_SUFFIX, decode_bank, encode_bank
from engine.errors import StudioError, file_error
from engine.package.codec import decode_level, encode_level
from library.documents.text import decode_map, encode_map
from library.project.map_files import load_map
from library.project.materials import MaterialLibrary, decode_preset
from library.project.packs import PACK_SUFFIX, read_pack
from library.project.project import LOOSE_BLOBS, Project, require_file_name
from library.project.sound_files import FILE_NAME, decode_cues, encode_sounds, load_sounds, originals_of, sounds_path
from library.project.teamwork import conflict_files
from library.storage.batches import Batch, Batches, Change, undone_numbers
from library.storage.blobs import Blob, BlobStore
from library.storage.files import digest_of, read_file
from library.textures.images import encode_png

KIND = "publish"
_PUBLISHED, _CATALOG = "published/", "published/catalog/"


class Item(NamedTuple):
    """Something that can be published."""

    kind: str
    name: str
    path: Path


class _Staged(NamedTuple):
    path: str
    data: bytes
    facts: dict[str, object] | None
    """For its catalog entry. A blob, whose name is its digest, has none."""


@dataclass(frozen=True)
class Publication:
    project: Project
    label: str
    files: dict[str, bytes]
    """By path in the project, the catalog last."""
    owned_folders: tuple[str, ...]
    """Blobs in these that are not among the files are removed."""
    errors: dict[str, list[Problem]]
    """By map."""
    notes: Sequence[str] = ()

    def changes(self) -> list[Change]:
        found = (
            self.project.relative(path)
            for own in self.owned_folders
            for path in (self.project.root / own).glob("[!.]*")
        )
        stale: dict[str, bytes | None] = {name: None for name in sorted(found) if name not in self.files}
        return Batches(self.project.root).changes_for(stale | self.files)

    def warnings(self, changes: Sequence[Change]) -> list[str]:
        """For each file to be replaced that is not as its catalog entry has it, and then the others."""

        def is_as_published(change: Change) -> bool:
            entry = self.project.root / f"{_CATALOG}{change.path.removeprefix(_PUBLISHED)}.json"
            return entry.exists() and str(change.before).encode() in read_file(entry)

        return [
            f"{change.path} was changed outside the studio. Undoing this publication brings that version back."
            for change in changes
            if change.before and not is_supporting(change) and not is_as_published(change)
        ] + list(self.notes)

    def install(self, shown: Sequence[Change] | None = None, allow_errors: bool = False) -> Batch | None:
        """Given the changes that the user was shown, it is refused if those files have changed since."""
        if self.errors and not allow_errors:
            found = (f"{name}: {problems[0].message}" for name, problems in self.errors.items())
            raise StudioError(f"nothing was published, since a map has errors. {' '.join(found)}")
        with self.project.locked():
            changes = self.changes() if shown is None else shown
            return Batches(self.project.root).commit(KIND, self.label, changes, self.files.values())


def publishable(project: Project) -> list[Item]:
    maps = [Item("map", path.stem, path) for path in project.maps()]
    presets = [Item("preset", entry.name, entry.path) for entry in MaterialLibrary(project).presets.entries()]
    packs = sorted(path for path in (project.root / "packs").glob("[!.]*") if path.suffix.lower() == PACK_SUFFIX)
    sounds = [Item("sounds", "sounds", sounds_path(project))] * sounds_path(project).exists()
    return [*maps, *presets, *sounds, *(Item("pack", path.stem, path) for path in packs)]


def _source(folder: str, name: str, text: bytes, blobs: Iterable[Blob], kind: str) -> Iterator[_Staged]:
    """In a folder of its own, so that undoing one publication takes no blob from another."""
    for blob in sorted(blobs, key=lambda blob: blob.digest):
        yield _Staged(f"{folder}/{LOOSE_BLOBS}/{blob.digest}", blob.data, None)
    yield _Staged(f"{folder}/{name}", text, {"kind": kind})


def _compiler(project: Project, threads: int | None, cached: bool, report: Callable[[], None]) -> Compiler:
    return Compiler(StageCache(project.cache_folder if cached else None), threads, lambda stage, done, total: report())


def _map(item: Item, compiler: Compiler, errors: dict[str, list[Problem]]) -> Iterator[_Staged]:
    from compiler.checks.all import find_errors  # Slow to import, and not needed to open the window.

    document = load_map(item.path).document
    if problems := find_errors(compiler, document):
        errors[item.name] = problems
    package, text, blobs = (
        encode_level(compiler.level(document, compiler.bake(document))),
        encode_map(document),
        document.blobs(),
    )
    level = decode_level(package)
    decode_map(text, {blob.digest: blob for blob in blobs}.__getitem__, item.path)
    yield from _source(f"sources/{item.name}", f"{item.name}.sfmap", text, blobs, "source")
    hashes: dict[str, object] = {
        "geometry_hash": level.geometry_hash,
        "gameplay_fingerprint": level.gameplay_fingerprint,
    }
    yield _Staged(
        f"atlases/{item.name}.png", encode_png(contact_sheet(level.scenery.materials)), {"kind": "atlas", **hashes}
    )
    if level.minimap:
        yield _Staged(f"thumbnails/{item.name}.png", thumbnail_of(level.minimap), {"kind": "thumbnail", **hashes})
    yield _Staged(
        f"maps/{item.name}.sfpak",
        package,
        {"kind": "package", **hashes, "source": digest_of(text), "errors": len(problems)},
    )


def _preset(item: Item, project: Project) -> Iterator[_Staged]:
    text, blobs = read_file(item.path), MaterialLibrary(project).preset(item.name).blobs()
    decode_preset(text, {blob.digest: blob for blob in blobs}.__getitem__, item.path)
    yield from _source(f"presets/{item.name}", f"{item.name}.sfpreset", text, blobs, "preset")


def _sounds(
    item: Item, project: Project, threads: int | None, cached: bool, progress: Progress, notes: list[str]
) -> Iterator[_Staged]:
    sounds = load_sounds(item.path)
    (bank, warnings), text = compiler_for(project, threads, cached).compile(sounds, progress), encode_sounds(sounds)
    notes += [warning.message for warning in sorted(warnings, key=lambda warning: warning.code != "silence")]
    decode_bank(data := encode_bank(bank))
    originals = map(BlobStore(project.blob_folder).get, originals_of(decode_cues(text, item.path)))
    yield from _source("sounds", FILE_NAME, text, originals, "source")
    yield _Staged(f"sounds/bank{BANK_SUFFIX}", data, {"kind": "bank", "source": digest_of(text)})


def _pack(item: Item) -> Iterator[_Staged]:
    data = read_file(item.path)
    if read_pack(item.path)[1] != digest_of(data):
        raise file_error(item.path, "it changed while it was being read")
    yield _Staged(f"packs/{item.name}{PACK_SUFFIX}", data, {"kind": "pack"})


def prepare(
    project: Project,
    items: Sequence[Item],
    progress: Progress | None = None,
    threads: int | None = None,
    cached: bool = True,
) -> Publication:
    """Changes nothing."""
    if not items:
        raise file_error(project.root, "it has nothing to publish")
    project.settle()
    notes: list[str] = []
    staged, errors, tell = list[_Staged](), dict[str, list[Problem]](), progress or (lambda stage, done, total: None)
    for done, item in enumerate(items):
        require_file_name(item.name, item.kind)
        report = partial(tell, f"Preparing {item.name}", done, len(items))
        report()
        if item.kind == "map":
            staged += _map(item, _compiler(project, threads, cached, report), errors)
            notes += [f"{item.name} has a merge that is not settled: {own.name}." for own in conflict_files(item.path)]
        elif item.kind == "sounds":
            staged += _sounds(item, project, threads, cached, tell, notes)
        else:
            staged += _preset(item, project) if item.kind == "preset" else _pack(item)
    files = {_PUBLISHED + own.path: own.data for own in staged}
    for path, data, facts in staged:
        if facts is not None:
            entry = {"format": 1, "path": path, "sha256": digest_of(data), "bytes": len(data), **facts}
            files[f"{_CATALOG}{path}.json"] = msgspec.json.format(msgspec.json.encode(entry)) + b"\n"
    sources = (own.path for own in staged if own.facts and own.facts["kind"] in ("source", "preset"))
    folders = tuple(f"{_PUBLISHED}{PurePosixPath(path).parent}/{LOOSE_BLOBS}" for path in sources)
    names = ", ".join(item.name for item in items[:4]) + f" and {len(items) - 4} more" * (len(items) > 4)
    return Publication(project, f"Publish {names}", files, folders, errors, notes)


def is_supporting(change: Change) -> bool:
    """Whether it is a catalog entry or a blob, and not what a user thinks of as published."""
    return change.path.startswith(_CATALOG) or f"/{LOOSE_BLOBS}/" in change.path


def undo_batch(project: Project, number: int | None = None) -> Batch:
    """By default, the latest publication that still stands."""
    with project.locked():
        batches = Batches(project.root)
        if number is None:
            history = batches.history()
            undone = undone_numbers(history)
            standing = [
                own.number for own in history if own.kind == KIND and own.undoes is None and own.number not in undone
            ]
            if not standing:
                raise file_error(project.root, "it has no publication to undo")
            number = standing[-1]
        return batches.undo(number)
