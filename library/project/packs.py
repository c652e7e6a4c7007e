"""Asset packs: chosen things from a library, with every revision and all that they use, in one hashed file."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from engine.errors import StudioError, file_error
from engine.package.container import DamagedError, pack, read_container, unpack
from library.documents.materials import Material
from library.documents.sounds import Sounds
from library.documents.text import asset_contents, decode_map
from library.project.assets import AssetLibrary
from library.project.materials import MaterialLibrary, decode_material, decode_preset
from library.project.project import Project, require_file_name
from library.project.records import GetBlob
from library.project.shelves import Shelf
from library.project.sound_files import (
    decode_cues,
    encode_cues,
    encode_sounds,
    joined,
    load_sounds,
    originals_of,
    sounds_path,
)
from library.storage.batches import Batches
from library.storage.blobs import Blob, BlobStore
from library.storage.files import read_file, write_files
from library.textures.images import image_size
from library.textures.starter.catalogue import built_in

PACK_SUFFIX = ".sfassets"
FORMAT = 1
_INDEX = "pack.json"
CUE = "cue"
"""A cue has no revisions, and is packed as if it had one."""


class ClashError(StudioError):
    """The project has a different revision of the same name and number."""


class _Kind(NamedTuple):
    shelf: Callable[[Project], Shelf]
    materials: Callable[[bytes, GetBlob, object], Iterable[Material]]
    """Reads a revision, asking for each blob that it needs, and gives the materials in it."""


def _asset_materials(data: bytes, get_blob: GetBlob, source: object) -> list[Material]:
    return [role.material for role in asset_contents(decode_map(data, get_blob, source)).roles if role.material]


KINDS = {
    "asset": _Kind(lambda project: AssetLibrary(project).shelf, _asset_materials),
    "material": _Kind(lambda project: MaterialLibrary(project).materials, lambda *given: [decode_material(*given)]),
    "preset": _Kind(
        lambda project: MaterialLibrary(project).presets, lambda *given: decode_preset(*given).materials.values()
    ),
}


class Packed(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    kind: str
    name: str
    revisions: dict[Annotated[int, msgspec.Meta(ge=1, le=10**9)], str]
    """The digest of each one's text."""
    tags: tuple[str, ...] = ()

    def paths_in(self, project: Project) -> list[Path]:
        if self.kind == CUE:
            return [sounds_path(project)]
        return [KINDS[self.kind].shelf(project).path_of(self.name, revision) for revision in self.revisions]


class Pack(NamedTuple):
    things: list[Packed]
    blobs: dict[str, Blob]


def _member(digest: str) -> str:
    return f"blobs/{digest}.bin"


def _resolved(project: Project, names: Iterable[str]) -> list[tuple[str, str]]:
    found = []
    for name in names:
        kind, _, rest = name.partition(":")
        kinds, own = ([kind], rest) if kind in (*KINDS, CUE) and rest else ([*KINDS, CUE], name)
        shelved = (kind for kind in kinds if kind != CUE)
        matches = [(kind, entry.name) for kind in shelved if (entry := KINDS[kind].shelf(project).find(own))]
        matches += [(CUE, own)] if CUE in kinds and own in load_sounds(sounds_path(project)) else []
        if not matches:
            raise file_error(
                project.root, f"its library has no {' or '.join(kinds)} called {own!r}. Built-in ones need no pack"
            )
        found += matches
    return found


def export_pack(project: Project, names: Iterable[str]) -> bytes:
    """A name means all that have it, unless it is written as `kind:name`."""
    wanted, things, blobs, store = _resolved(project, names), {}, dict[str, Blob](), BlobStore(project.blob_folder)
    library = MaterialLibrary(project).materials

    def get_blob(digest: str) -> Blob:
        return blobs.get(digest) or blobs.setdefault(digest, store.get(digest))

    while wanted:
        kind, name = key = wanted.pop()
        if key in things:
            continue
        if kind == CUE:
            text = Blob(encode_cues(cues := {name: load_sounds(sounds_path(project))[name]}))
            blobs |= {own.digest: own for own in (text, *map(store.get, originals_of(cues)))}
            things[key] = Packed(kind, name, {1: text.digest})
            continue
        shelf, revisions = KINDS[kind].shelf(project), {}
        for revision in shelf.revisions(name):
            text = Blob(read_file(path := shelf.path_of(name, revision)))
            revisions[revision], blobs[text.digest] = text.digest, text
            used = KINDS[kind].materials(text.data, get_blob, path)
            wanted += [("material", own.name) for own in used if own.revision in library.revisions(own.name)]
        things[key] = Packed(kind, name, revisions, shelf.get(name).tags)
    index = msgspec.json.format(msgspec.json.encode([things[key] for key in sorted(things)]))
    return pack({_INDEX: index} | {_member(digest): blob.data for digest, blob in blobs.items()}, FORMAT, {})


def _cues_in(things: Iterable[Packed], get_blob: GetBlob) -> Sounds:
    texts = ((thing.name, digest) for thing in things if thing.kind == CUE for digest in thing.revisions.values())
    return {name: cue for own, digest in texts for name, cue in decode_cues(get_blob(digest).data, own).items()}


def _require_whole(things: list[Packed], blobs: Mapping[str, Blob]) -> None:
    def get_blob(digest: str) -> Blob:
        if digest not in blobs:
            raise StudioError(f"it lacks the blob {digest[:64]!r}")
        return blobs[digest]

    if len({(thing.kind, thing.name.casefold()) for thing in things}) != len(things):
        raise StudioError("it lists a name twice")
    for digest in originals_of(_cues_in(things, get_blob)):
        get_blob(digest)
    for thing in (thing for thing in things if thing.kind != CUE):
        if thing.kind not in KINDS or not thing.revisions:
            raise StudioError(f"it holds something that is not known here: {thing.kind[:40]!r}")
        require_file_name(thing.name, thing.kind)
        for digest in thing.revisions.values():
            for material in KINDS[thing.kind].materials(get_blob(digest).data, get_blob, f"{thing.kind} {thing.name}"):
                if material.pattern:
                    built_in(material.pattern)
                for image in material.images().values():
                    image_size(image.data)


def decode_pack(data: bytes) -> Pack:
    members = unpack(data, FORMAT)
    blobs = {blob.digest: blob for name, own in members.items() if name == _member((blob := Blob(own)).digest)}
    try:
        things = msgspec.json.decode(members.get(_INDEX, b""), type=list[Packed])
        _require_whole(things, blobs)
    except (ValueError, StudioError) as error:
        raise DamagedError(f"it is not a valid asset pack: {error}") from error
    return Pack(things, blobs)


def read_pack(path: Path) -> tuple[Pack, str]:
    """A checked pack, and its hash."""
    return read_container(path, decode_pack)


def _same_text(path: Path, data: bytes) -> bool:
    return read_file(path).decode("utf-8-sig", "replace").split() == data.decode("utf-8-sig", "replace").split()


def install_pack(project: Project, contents: Pack, label: str, prefix: str = "") -> list[Path]:
    """Adds the revisions that the project lacks, as one batch. If one clashes with its own, nothing is added."""
    files: dict[Path, bytes] = {}
    clashes = []
    with project.locked():
        if cues := _cues_in(contents.things, contents.blobs.__getitem__):
            sounds = load_sounds(sounds_path(project))
            files |= {sounds_path(project): encode_sounds(new)} if (new := joined(sounds, cues)) != sounds else {}
        for thing in (thing for thing in contents.things if thing.kind != CUE):
            shelf = KINDS[thing.kind].shelf(project)
            name = entry.name if (entry := shelf.find(prefix + thing.name)) else prefix + thing.name
            for revision, digest in thing.revisions.items():
                if not (path := shelf.path_of(name, revision)).exists():
                    files[path] = contents.blobs[digest].data
                elif not _same_text(path, contents.blobs[digest].data):
                    clashes.append(f"revision {revision} of the {thing.kind} {name!r}")
            files |= shelf.tags_file(name, thing.tags) if thing.tags and not entry else {}
        if clashes:
            raise ClashError(
                f"the project has a different {', '.join(clashes[:8])}. Install the pack with a prefix for its names"
            )
        batches, named = Batches(project.root), {project.relative(path): data for path, data in files.items()}
        changes, texts = (
            batches.changes_for(named),
            {digest for thing in contents.things for digest in thing.revisions.values()},
        )
        # Blobs are not part of the batch: once they are there, any map may come to rely on them.
        write_files(
            BlobStore(project.blob_folder).files_for(
                blob for blob in contents.blobs.values() if blob.digest not in texts
            )
        )
        batches.commit("install", f"Install {label}", changes, named.values())
    return list(files)
