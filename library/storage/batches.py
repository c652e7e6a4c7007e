"""Changes several of a project's files as one, and takes that back.

A batch is a list of (path, digest before, digest after). Its record is written first, as `history/pending.json`, and
gets its number only once every file is in place. So whatever stops a batch, the record says what to put back. The
caller holds the project's lock.
"""

import contextlib
import re
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated

import msgspec

from engine.errors import StudioError, explain, file_error
from library.storage import disk
from library.storage.files import digest_of, file_digest, read_file

FORMAT = 1
_FOLDERS = ("published", "maps", "assets", "materials", "presets", "sounds", "packs")
_RECORD = re.compile(r"\d{6,}\.json")
Digest = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{64}\Z")]


class Change(msgspec.Struct, frozen=True):
    """None is a file that is not there."""

    path: str
    before: Digest | None
    after: Digest | None

    @property
    def verb(self) -> str:
        return "removed" if self.after is None else "replaced" if self.before else "added"


class Batch(msgspec.Struct, frozen=True):
    format: int
    number: int
    kind: str
    label: str
    time: float
    changes: tuple[Change, ...]
    undoes: int | None = None


class ChangedError(StudioError):
    def __init__(self, paths: Sequence[str], since: str) -> None:
        verb = "has" if len(paths) == 1 else "have"
        super().__init__(f"{', '.join(paths)} {verb} changed since {since}, so nothing was replaced")
        self.paths = paths


class Batches:
    def __init__(self, root: Path) -> None:
        self._root, self._history = root, root / "history"
        self._pending, self._store = self._history / "pending.json", self._history / "blobs"

    @property
    def is_interrupted(self) -> bool:
        return self._pending.exists()

    def path_of(self, name: str) -> Path:
        """Records come with a project, and may name only what a batch could have written."""
        top, *rest = parts = name.split("/")
        path = self._root.joinpath(*parts)
        if top not in _FOLDERS or not rest or any(re.search(r"^$|^\.|[\\:\x00]", part) for part in parts):
            raise StudioError(f"{name!r} is not a path that a batch may change")
        if not path.resolve().is_relative_to(self._root.resolve()):
            raise StudioError(f"{name} is a link that leads out of the project")
        return path

    def _records(self) -> list[Path]:
        return [path for path in sorted(self._history.glob("*.json")) if _RECORD.fullmatch(path.name)]

    def _read(self, path: Path) -> Batch:
        try:
            batch = msgspec.json.decode(read_file(path).decode("utf-8-sig"), type=Batch)
        except ValueError as error:
            raise file_error(path, f"it is not a batch's record: {error}") from error
        if batch.format > FORMAT:
            raise file_error(path, f"its format, {batch.format}, is newer than this program's, {FORMAT}")
        return batch

    def history(self) -> list[Batch]:
        """The oldest first."""
        return [self._read(path) for path in self._records()]

    def changes_for(self, files: Mapping[str, bytes | None]) -> list[Change]:
        """What it would take for these files to hold these contents, or with None to be gone."""
        changes = (
            Change(name, file_digest(self.path_of(name)), data if data is None else digest_of(data))
            for name, data in files.items()
        )
        return [change for change in changes if change.before != change.after]

    def commit(
        self, kind: str, label: str, changes: Sequence[Change], contents: Iterable[bytes | None]
    ) -> Batch | None:
        """Replaces the files in order, or none of them. With no changes there is no batch."""
        given = {digest_of(data): data for data in contents if data is not None}
        return self._run(kind, label, changes, given.__getitem__, None, "this was prepared") if changes else None

    def undo(self, number: int) -> Batch:
        """The inverse batch, which is refused if any of its files has changed since."""
        if (batch := next((own for own in self.history() if own.number == number), None)) is None:
            raise file_error(self._root, f"its history has no batch {number}")
        inverse = [Change(change.path, change.after, change.before) for change in batch.changes]
        label = batch.label.removeprefix("Undo: ") if batch.label.startswith("Undo: ") else f"Undo: {batch.label}"
        return self._run(batch.kind, label, inverse, self._stored, number, f"batch {number}")

    def _stored(self, digest: str) -> bytes:
        if digest_of(data := read_file(self._store / digest)) != digest:
            raise file_error(self._store / digest, "it is damaged: its contents do not match its name")
        return data

    def _run(
        self,
        kind: str,
        label: str,
        changes: Sequence[Change],
        contents: Callable[[str], bytes],
        undoes: int | None,
        since: str,
    ) -> Batch:
        self.recover()
        self._require_unchanged(changes, since)
        number = 1 + max((own.number for own in self.history()), default=0)
        batch = Batch(FORMAT, number, kind, label, round(time.time(), 3), tuple(changes), undoes)
        try:
            self._put(self._pending, msgspec.json.format(msgspec.json.encode(batch)) + b"\n")
            disk.sync_folder(self._history)
            self._stage(batch, contents, since)
            self._replace(batch, since)
            disk.rename(self._pending, self._history / f"{number:06}.json")
        except (OSError, StudioError, KeyboardInterrupt) as error:
            try:
                self.recover()
            except StudioError:
                raise StudioError(
                    f"{explain(error)}. What it had replaced is put back when the project is next used"
                ) from error
            if isinstance(error, OSError):
                raise StudioError(f"{explain(error)}. Nothing was replaced") from error
            raise
        with contextlib.suppress(OSError):  # If the number does not last, the batch is taken back whole.
            disk.sync_folder(self._history)
            self._tidy(batch)
        return batch

    def _require_unchanged(self, changes: Iterable[Change], since: str) -> None:
        if changed := [change.path for change in changes if file_digest(self.path_of(change.path)) != change.before]:
            raise ChangedError(changed, since)

    def _create(self, path: Path, data: bytes) -> None:
        for folder in [folder for folder in reversed(path.parents) if not folder.is_dir()]:
            disk.make_folder(folder)
            disk.sync_folder(folder.parent)
        disk.remove(path)
        disk.create(path, data)
        disk.sync_file(path)

    def _put(self, path: Path, data: bytes) -> None:
        self._create(temporary := path.with_name(".incoming.tmp"), data)
        disk.rename(temporary, path)

    def _spare(self, batch: Batch, index: int, side: str) -> Path:
        return self.path_of(batch.changes[index].path).with_name(f".{batch.number}-{index}.{side}")

    def _stage(self, batch: Batch, contents: Callable[[str], bytes], since: str) -> None:
        """Both versions go into the store, and beside the file, so that going on or back needs only renames."""
        for index, change in enumerate(batch.changes):
            old = read_file(self.path_of(change.path)) if change.before else None
            if old is not None and digest_of(old) != change.before:
                raise ChangedError([change.path], since)
            new = contents(change.after) if change.after else None
            for side, digest, data in (("old", change.before, old), ("new", change.after, new)):
                if digest and data is not None:
                    if file_digest(self._store / digest) != digest:
                        self._put(self._store / digest, data)
                    self._create(spare := self._spare(batch, index, side), data)
                    if file_digest(spare) != digest:
                        raise file_error(change.path, "it did not read back as it was written")
        disk.sync_folder(self._store)

    def _replace(self, batch: Batch, since: str) -> None:
        self._require_unchanged(batch.changes, since)
        for index, change in enumerate(batch.changes):
            self._require_unchanged([change], since)
            if change.after:
                disk.rename(self._spare(batch, index, "new"), self.path_of(change.path))
            else:
                disk.remove(self.path_of(change.path))
        for folder in self._folders(batch):
            disk.sync_folder(folder)

    def _spares(self, batch: Batch) -> list[Path]:
        return [self._spare(batch, index, side) for index in range(len(batch.changes)) for side in ("old", "new")]

    def _folders(self, batch: Batch) -> list[Path]:
        """Those that there are on the way to its files, the deepest first."""
        folders = {folder for change in batch.changes for folder in Path(change.path).parents}
        ordered = (self._root / own for own in sorted(folders, key=lambda own: (-len(own.parts), own)))
        return [folder for folder in ordered if folder.is_dir()]

    def _tidy(self, batch: Batch) -> None:
        """Removes the spare files and any folders that are left empty, and makes that last."""
        for spare in filter(Path.exists, self._spares(batch)):
            disk.remove(spare)
        for folder in self._folders(batch):
            disk.sync_folder(folder)
            if folder != self._root and not any(folder.iterdir()):
                disk.remove_folder(folder)

    def recover(self) -> None:
        """Takes back a batch that did not finish. A file that has been changed since is left as it is."""
        try:
            if self.is_interrupted:
                self._take_back(self._read(self._pending))
            for batch in map(self._read, self._records()[-1:]):
                if any(spare.exists() for spare in self._spares(batch)):
                    self._tidy(batch)
            for folder in (self._store, self._history):
                if (folder / ".incoming.tmp").exists():
                    disk.remove(folder / ".incoming.tmp")
        except OSError as error:
            raise StudioError(f"an interrupted batch could not be taken back: {explain(error)}") from error

    def _take_back(self, batch: Batch) -> None:
        for index, change in reversed(list(enumerate(batch.changes))):
            path, spare = self.path_of(change.path), self._spare(batch, index, "old")
            if file_digest(path) != change.after:
                continue
            if change.before is None:
                disk.remove(path)
            elif file_digest(spare) == change.before:
                disk.rename(spare, path)
            elif (self._store / change.before).exists():  # Otherwise the batch never got as far as this file.
                self._create(spare, self._stored(change.before))
                disk.rename(spare, path)
        self._tidy(batch)
        kept = {digest for own in self.history() for change in own.changes for digest in (change.before, change.after)}
        for digest in sorted({own for change in batch.changes for own in (change.before, change.after) if own} - kept):
            disk.remove(self._store / digest)
        if self._store.is_dir():
            disk.sync_folder(self._store)
        disk.remove(self._pending)
        disk.sync_folder(self._history)


def undone_numbers(history: Sequence[Batch]) -> set[int]:
    """The batches whose undo stands."""
    undone: set[int] = set()
    for batch in reversed(history):
        if batch.undoes is not None and batch.number not in undone:
            undone.add(batch.undoes)
    return undone
