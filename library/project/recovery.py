"""Snapshots of unsaved work. Each open document locks a folder, so one that is not locked was left by a crash."""

import contextlib
import json
import secrets
import shutil
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from engine.errors import StudioError, explain
from library.documents.map import MapDocument
from library.documents.text import MapWriter, decode_map
from library.project.map_files import LoadedMap
from library.storage.blobs import Blob, BlobStore
from library.storage.files import read_file, write_files

_DELAY_SECONDS = 0.7
_MAP, _ORIGIN, _LOCK = "map.sfmap", "origin.json", "lock"


class Snapshots:
    """Writes the latest offered state on its own thread, soon after it is offered."""

    def __init__(self, parent: Path, on_failure: Callable[[str], None]) -> None:
        self._folder, self._on_failure = parent / secrets.token_hex(8), on_failure
        self._lock = FileLock(self._folder / _LOCK, thread_local=False)
        self._writer, self._stored = MapWriter(), set[Blob]()
        self._latest: LoadedMap | None = None
        self._offered, self._closing, self._writing = threading.Event(), threading.Event(), threading.Lock()
        self._thread = threading.Thread(target=self._keep_writing, name="recovery", daemon=True)
        self._thread.start()

    def offer(self, unsaved: LoadedMap | None) -> None:
        """None says that there is nothing to lose."""
        self._latest = unsaved
        self._offered.set()

    def close(self, *, keep: bool) -> None:
        self._closing.set()
        self._offered.set()
        self._thread.join()
        self._latest = self._latest if keep else None
        self.write()
        self._lock.release(force=True)

    def write(self) -> bool:
        """Writes the latest state now, and says whether that worked."""
        with self._writing:
            try:
                self._store(self._latest)
            except (StudioError, OSError) as error:
                self._on_failure(f"Unsaved work is not being backed up: {explain(error)}")
                return False
        return True

    def _keep_writing(self) -> None:
        while not self._closing.is_set() and self._offered.wait() and not self._closing.wait(_DELAY_SECONDS):
            self._offered.clear()
            self.write()

    def _store(self, unsaved: LoadedMap | None) -> None:
        if unsaved is None:
            (self._folder / _MAP).unlink(missing_ok=True)
            self._lock.release(force=True)
            shutil.rmtree(self._folder, ignore_errors=True)
            self._stored.clear()
            return
        origin = {"source": unsaved.source and str(unsaved.source.resolve()), "file_digest": unsaved.file_digest}
        blobs = unsaved.document.blobs()
        self._folder.mkdir(parents=True, exist_ok=True)
        self._lock.acquire()
        files = BlobStore(self._folder).files_for(blobs - self._stored)
        write_files(
            files
            | {
                self._folder / _ORIGIN: json.dumps(origin).encode(),
                self._folder / _MAP: self._writer.encode(unsaved.document),
            }
        )
        self._stored |= blobs


@dataclass(frozen=True)
class Orphan:
    folder: Path
    source: Path | None
    file_digest: str | None
    time: float

    def document(self) -> MapDocument:
        return decode_map(read_file(self.folder / _MAP), BlobStore(self.folder).get, self.folder / _MAP)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def find_orphans(parents: Iterable[Path]) -> list[Orphan]:
    """Unsaved work that no running studio holds, the newest first."""
    orphans = []
    for snapshot in (path for parent in set(parents) for path in parent.glob(f"*/{_MAP}")):
        with (
            contextlib.suppress(Timeout, OSError, ValueError, KeyError),
            FileLock(snapshot.with_name(_LOCK), blocking=False),
        ):
            origin = json.loads(snapshot.with_name(_ORIGIN).read_bytes())
            source = origin["source"] and Path(origin["source"])
            orphans.append(Orphan(snapshot.parent, source, origin["file_digest"], snapshot.stat().st_mtime))
    return sorted(orphans, key=lambda orphan: -orphan.time)
