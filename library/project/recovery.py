"""Snapshots of unsaved work. Each open document locks a folder, so one that is not locked was left by a crash."""

import contextlib
import json
import secrets
import shutil
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from engine.errors import StudioError, explain
from library.documents.map import MapDocument
from library.documents.text import MapWriter, decode_map
from library.project.map_files import LoadedMap
from library.storage.blobs import BlobStore
from library.storage.files import read_file, write_files

_DELAY_SECONDS = 0.7
_MAP, _ORIGIN, _LOCK = "map.sfmap", "origin.json", "lock"


Contents = Callable[[Path], Mapping[Path, bytes]]
"""Gives the files to write in a folder."""


class Snapshots:
    """Writes the latest offered state on its own thread, soon after it is offered."""

    def __init__(self, parent: Path, on_failure: Callable[[str], None]) -> None:
        self._folder, self._on_failure = parent / secrets.token_hex(8), on_failure
        self._lock = FileLock(self._folder / _LOCK, thread_local=False)
        self._latest: Contents | None = None
        self._offered, self._closing, self._writing = threading.Event(), threading.Event(), threading.Lock()
        self._thread = threading.Thread(target=self._keep_writing, name="recovery", daemon=True)
        self._thread.start()

    def offer(self, unsaved: Contents | None) -> None:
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

    def _store(self, contents: Contents | None) -> None:
        if contents is None:
            for path in self._folder.glob("*.sf*"):  # First, so that what is left is never taken for a crash's.
                path.unlink()
            self._lock.release(force=True)
            shutil.rmtree(self._folder, ignore_errors=True)
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        self._lock.acquire()
        write_files(contents(self._folder))


class MapSnapshot:
    """The files that hold an unsaved map."""

    def __init__(self) -> None:
        self._writer = MapWriter()

    def files(self, unsaved: LoadedMap, folder: Path) -> dict[Path, bytes]:
        origin = {"source": unsaved.source and str(unsaved.source.resolve()), "file_digest": unsaved.file_digest}
        blobs = {path: blob.data for blob in unsaved.document.blobs() if not (path := folder / blob.digest).exists()}
        return blobs | {
            folder / _ORIGIN: json.dumps(origin).encode(),
            folder / _MAP: self._writer.encode(unsaved.document),
        }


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


def find_orphans(parents: Iterable[Path], name: str = _MAP) -> list[Orphan]:
    """Unsaved work that no running studio holds, the newest first."""
    orphans = []
    for snapshot in (path for parent in set(parents) for path in parent.glob(f"*/{name}")):
        with (
            contextlib.suppress(Timeout, OSError, ValueError, KeyError),
            FileLock(snapshot.with_name(_LOCK), blocking=False),
        ):
            origin = json.loads(snapshot.with_name(_ORIGIN).read_bytes()) if name == _MAP else {}
            source = origin.get("source") and Path(origin["source"])
            orphans.append(Orphan(snapshot.parent, source, origin.get("file_digest"), snapshot.stat().st_mtime))
    return sorted(orphans, key=lambda orphan: -orphan.time)
