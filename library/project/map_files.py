"""Loading and saving maps."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from engine.errors import StudioError, file_error
from library.documents.map import MapDocument
from library.documents.text import decode_map, encode_map
from library.project.project import Project, blob_folders, blob_reader
from library.storage.blobs import BlobStore
from library.storage.files import Stamp, digest_of, read_file, stamp_of, write_files

MAP_SUFFIX = ".sfmap"
FOREIGN_SUFFIXES = (".map", ".obj", ".glb", ".gltf")


@dataclass(frozen=True)
class LoadedMap:
    document: MapDocument
    source: Path | None = None
    file_digest: str | None = None
    """That of a `.sfmap` as it was read. A foreign level has none, since it is never written back."""
    warnings: tuple[str, ...] = ()
    textures: Path | None = None
    stamp: Stamp = None
    is_as_read: bool = True
    """False where what the file held at that digest is no longer known, as after a crash."""


def load_map(path: Path, textures: Path | None = None) -> LoadedMap:
    """Reads a `.sfmap` or a foreign level. `textures` is a folder of images to match to its roles by name."""
    from library.importers.levels import read_foreign_level
    from library.importers.texture_sets import dress_from_folder

    digest, warnings, stamp = None, list[str](), stamp_of(path)
    if path.suffix.lower() == MAP_SUFFIX:
        if project := Project.holding(path):
            project.settle()
        data = read_file(path)
        document, digest = decode_map(data, blob_reader(path), path), digest_of(data)
    elif path.suffix.lower() in FOREIGN_SUFFIXES:
        document, warnings = read_foreign_level(path)
    else:
        cause = f"it is not a map: the name should end in one of {', '.join([MAP_SUFFIX, *FOREIGN_SUFFIXES])}"
        raise file_error(path, cause if path.exists() else "No such file or directory")
    if textures is not None:
        document, unreadable = dress_from_folder(document, textures)
        warnings += unreadable
    return LoadedMap(document, path, digest, tuple(warnings), textures, stamp)


def files_of(document: MapDocument, path: Path, blob_folder: Path) -> dict[Path, bytes]:
    """What saving writes. The map comes last, so it never names a blob that is not there yet."""
    return BlobStore(blob_folder).files_for(document.blobs()) | {path: encode_map(document)}


def save_map(document: MapDocument, path: Path) -> str:
    """Returns the digest of the file."""
    files = files_of(document, path, blob_folders(path)[0])
    write_files(files)
    return digest_of(files[path])


def create_project(root: Path, maps: Mapping[str, MapDocument]) -> Project:
    project = Project(root)
    files = project.founding_files()
    for name, document in maps.items():
        files |= files_of(document, project.map_path(name), project.blob_folder)
    write_files(files)
    return project


def add_maps(project: Project, maps: Iterable[tuple[str, MapDocument]]) -> list[tuple[str, int, Path]]:
    """Adds every map or none, and returns each one's name, revision and path.

    A map that already has the name is kept, with any edits, as `revisions/NAME/N.sfmap`.
    """
    files: dict[Path, bytes] = {}
    added = []
    for name, document in maps:
        path, earlier = project.map_path(name), project.root / "revisions" / name
        if path in files:
            raise StudioError(f"two of the files would both be called {name!r}: import one with --name")
        revision = 1
        if path.exists():
            revision = 2 + max(
                (int(old.stem) for old in earlier.glob(f"*{MAP_SUFFIX}") if old.stem.isdecimal()), default=0
            )
            files[earlier / f"{revision - 1}{MAP_SUFFIX}"] = read_file(path)
        files |= files_of(document, path, project.blob_folder)
        added.append((name, revision, path))
    write_files(files)
    return added
