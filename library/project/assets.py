"""The assets of a project. A revision is a small map, and a map that places one keeps its own copy of it."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from engine.errors import file_error
from library.documents.map import MapDocument, Origin
from library.documents.objects import Instance, Pin
from library.documents.text import asset_contents, decode_map
from library.importers.assets import MODEL_SUFFIXES
from library.project.map_files import load_map
from library.project.project import Project
from library.project.shelves import Entry, NewRevision, Shelf
from library.storage.blobs import BlobStore


class AssetLibrary:
    def __init__(self, project: Project) -> None:
        self.shelf = Shelf(project, "asset", ".sfmap")

    def document(self, entry: Entry) -> MapDocument:
        return decode_map(self.shelf.read(entry), BlobStore(self.shelf.project.blob_folder).get, entry.path)

    def pin(self, name: str, revision: int | None = None) -> Pin:
        """The latest revision, unless another is asked for."""
        entry = self.shelf.get(name, revision)
        return Pin(entry.name, entry.revision, asset_contents(self.document(entry)))

    def origin_of(self, name: str) -> Origin:
        """How the latest revision was imported, or the defaults."""
        entry = self.shelf.find(name)
        return (entry and self.document(entry).settings.origin) or Origin()

    def add(self, assets: Iterable[tuple[str, MapDocument]], tags: Iterable[str] = ()) -> list[Entry]:
        """A name that is taken gets a new revision. No map changes."""
        tags = tuple(tags)
        made = ((name, asset_contents(document)) for name, document in assets)
        return self.shelf.add([NewRevision(name, own.text.data, own.blobs, tags) for name, own in made])


def read_model(path: Path) -> MapDocument:
    if path.suffix.lower() not in MODEL_SUFFIXES:
        raise file_error(path, f"it is not a model: the name should end in one of {', '.join(MODEL_SUFFIXES)}")
    return load_map(path).document


def instances_behind(instances: Iterable[tuple[int, Instance]], latest: Mapping[str, int]) -> dict[str, list[int]]:
    """By asset, the ids of those that pin an earlier revision than the latest."""
    behind: dict[str, list[int]] = {}
    for key, item in instances:
        if item.asset.revision < latest.get(item.asset.name, 0):
            behind.setdefault(item.asset.name, []).append(key)
    return behind
