"""The document that the panels share: its history, its selection and its file."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import msgspec

from engine.errors import StudioError
from library.documents.history import History, Undoable
from library.documents.map import MapDocument
from library.documents.naming import kind_of
from library.documents.renumbering import numbered_like
from library.project.map_files import LoadedMap, load_map, save_map
from library.project.project import Project, recovery_folder
from library.project.recovery import MapSnapshot, Snapshots
from library.project.teamwork import merged_with_file
from library.storage.files import Stamp, file_digest

_FREE_WHILE_LOCKED = ("locked", "hidden", "parent", "twin")


class ChangedOnDiskError(StudioError):
    """Saving would overwrite what another program wrote."""


class Version(NamedTuple):
    document: MapDocument
    selection: frozenset[int] = frozenset()


class OpenMap(Undoable[Version]):
    """`on_failure` may be called on another thread."""

    def __init__(self, on_failure: Callable[[str], None] = print) -> None:
        self.listeners: list[Callable[[], None]] = []
        self.amenders: list[Callable[[MapDocument, MapDocument], MapDocument]] = []
        """Each is given the document before and after an edit, and adds what follows from it."""
        self.project = Project.personal()
        """The one whose library the map uses. A new map stays in that of the map before it."""
        self._on_failure, self._snapshot = on_failure, MapSnapshot()
        self._snapshots: Snapshots | None = None
        self._adopt(LoadedMap(MapDocument()))

    def _adopt(self, loaded: LoadedMap) -> None:
        self._set_saved(loaded)
        self.history = History(f"Open {loaded.source.name}" if loaded.source else "New map", Version(loaded.document))
        self._draft: Version | None = None
        self._taken_in: list[tuple[MapDocument, LoadedMap]] = []
        """For each step that took in another program's changes: its document, and the file as it was before."""
        self.close()

    def _set_saved(self, loaded: LoadedMap) -> None:
        self._saved = loaded
        if loaded.source:
            self.project = Project.holding(loaded.source) or Project.personal()

    def open(self, loaded: LoadedMap) -> None:
        """Drops the present document, saved or not."""
        self._adopt(loaded)
        self._changed()

    def enter(self, project: Project) -> None:
        """For a map that has no file yet."""
        self.project = project
        self._notify()

    def reload(self, loaded: LoadedMap) -> bool:
        """Takes the file's new contents as an undoable step, unless that would displace work that was done here.

        A foreign level keeps the looks and the settings that it has been given, since its file cannot hold those.
        """
        old, ours, new = self._saved.document, self.history.current.document, loaded.document
        if self.is_unsaved and (self.path or not ours.objects.holds_the_same_as(old.objects)):
            return False
        if not self.path:
            loaded = replace(loaded, document=(new := numbered_like(new, old)))
        fields = msgspec.structs.asdict(ours.settings).items()
        new = new.with_settings(**{name: own for name, own in fields if own != getattr(old.settings, name)})
        self._take_in("Reload from disk", loaded, new.with_roles(own for own in ours.roles if own not in old.roles), ())
        return True

    def _take_in(self, label: str, file: LoadedMap, document: MapDocument, selection: Iterable[int] | None) -> None:
        earlier, self._taken_in = self._base, self._still_taken_in()
        self._saved, position = file, self.history.position
        self.replace(label, document, selection)
        self._taken_in += [(document, earlier)] * (self.history.position != position)

    def _still_taken_in(self) -> list[tuple[MapDocument, LoadedMap]]:
        done = {id(step.value.document) for step in self.history.steps[: self.history.position + 1]}
        return list(takewhile(lambda own: id(own[0]) in done, self._taken_in))

    @property
    def _base(self) -> LoadedMap:
        """The latest version of the file that the document grew from. Undoing a merge or a reload goes behind it."""
        undone = self._taken_in[len(self._still_taken_in()) :]
        return undone[0][1] if undone else self._saved

    def back_up_now(self) -> bool:
        """Whether there is now nothing that a crash would lose."""
        return self._snapshots is None or self._snapshots.write()

    def close(self, *, keep_unsaved: bool = False) -> None:
        """With `keep_unsaved`, any unsaved work is on disk for recovery by the time this returns."""
        if self._snapshots is not None:
            self._snapshots.close(keep=keep_unsaved)
            self._snapshots = None

    @property
    def document(self) -> MapDocument:
        """What is shown: during a drag, the drag's result so far."""
        return (self._draft or self.history.current).document

    @property
    def selection(self) -> frozenset[int]:
        return (self._draft or self.history.current).selection

    @property
    def revision(self) -> int:
        return self.history.revision

    @property
    def is_dragging(self) -> bool:
        return self._draft is not None

    @property
    def source(self) -> Path | None:
        """The file that it came from or was last saved to."""
        return self._saved.source

    @property
    def path(self) -> Path | None:
        """Where Save writes. A new or foreign map has nowhere yet."""
        return self._saved.source if self._saved.file_digest else None

    @property
    def stamp(self) -> Stamp:
        """The file's, when it was read."""
        return self._saved.stamp

    @property
    def textures(self) -> Path | None:
        """The folder that a foreign level was dressed from."""
        return self._saved.textures

    @property
    def name(self) -> str:
        return self.source.name if self.source else "Untitled"

    @property
    def is_unsaved(self) -> bool:
        return not self.history.current.document.holds_the_same_as(self._saved.document)

    def _version(self, document: MapDocument, selection: Iterable[int] | None) -> Version:
        return Version(document, frozenset(document.objects.some(self.selection if selection is None else selection)))

    def _completed(self, document: MapDocument) -> MapDocument:
        before, given = self.history.current.document, document.objects
        for amend in self.amenders:
            document = amend(before, document)
        changes = document.objects.changes_since(before.objects)
        for key, old in before.objects.some(changes).items():
            if old.locked:
                new, free = changes[key], {name: getattr(old, name) for name in _FREE_WHILE_LOCKED}
                if new is None or msgspec.structs.replace(new, **free) != old:
                    whose = (
                        "its twin in the other half"
                        if given.get(key) is old
                        else f"the {kind_of(old).lower()} {old.name}"
                    )
                    raise StudioError(f"{whose.rstrip()} is locked")
        return document

    def edit(
        self, label: str, document: MapDocument, selection: Iterable[int] | None = None, merge_key: object = None
    ) -> None:
        """One undo step, unless nothing changed. It may not change a locked object."""
        if self._draft is None or document is not self._draft.document:
            document = self._completed(document)
        self.replace(label, document, selection, merge_key)

    def replace(
        self, label: str, document: MapDocument, selection: Iterable[int] | None = None, merge_key: object = None
    ) -> None:
        """Like `edit`, for a document that comes whole from elsewhere, which locks do not stop."""
        version, self._draft = self._version(document, selection), None
        if document.holds_the_same_as(self.history.current.document):
            self.history.touch()
        else:
            self.history.commit(label, version, merge_key)
        self._changed()

    def show_draft(self, document: MapDocument | None, selection: Iterable[int] | None = None) -> None:
        """Shows a drag in progress, outside the history. None takes it back."""
        self._draft = None if document is None else self._version(self._completed(document), selection)
        self.history.touch()
        self._notify()

    def select(self, keys: Iterable[int]) -> None:
        version = self._version(self.history.current.document, keys)
        if version.selection != self.history.current.selection:
            self.history.amend(version)
            self.history.end_merging()
            self._notify()

    def go_to(self, position: int) -> None:
        self._draft = None
        self.history.touch()
        self.history.go_to(position)
        self._changed()

    def changed_on_disk(self) -> bool:
        return self.path is not None and file_digest(self.path) not in (self._saved.file_digest, None)

    @property
    def can_merge(self) -> bool:
        return self._base.is_as_read

    def merge_with_file(self) -> None:
        """Takes in what another program has saved, as an undoable step."""
        assert self.path
        theirs, ours = load_map(self.path), self.history.current.document
        self._take_in("Merge with the file", theirs, merged_with_file(self._base.document, ours, self.path), None)

    def save(self, path: Path | None = None, *, overwrite: bool = False) -> None:
        target, document = path or self.path, self.history.current.document
        if target is None:
            raise StudioError("this map has no file yet")
        is_same_file = self.path and target.resolve() == self.path.resolve()
        if is_same_file and not overwrite:
            if self.changed_on_disk():
                raise ChangedOnDiskError(f"{target.name} has been changed by another program since it was opened.")
            if self._base is not self._saved:
                raise ChangedOnDiskError(f"{target.name} holds another program's changes, which Undo took back here.")
        self._set_saved(LoadedMap(document, target, save_map(document, target)))
        self._taken_in = self._still_taken_in() if is_same_file else []
        self.history.end_merging()
        self.close()
        self._notify()

    def _changed(self) -> None:
        unsaved = LoadedMap(self.document, self.source, self._saved.file_digest) if self.is_unsaved else None
        if self._snapshots is None and unsaved:
            self._snapshots = Snapshots(recovery_folder(self.path), self._on_failure)
        if self._snapshots is not None:
            self._snapshots.offer(partial(self._snapshot.files, unsaved) if unsaved else None)
        self._notify()
