"""What playtests have told of one map, kept beside its caches and never in the document."""

import contextlib
import hashlib
import time
from collections.abc import Callable
from pathlib import Path

import msgspec

from engine.arrays import Vec
from engine.errors import StudioError
from engine.match.outcomes import Outcomes
from engine.match.setup import Setup
from library.project.project import recovery_folder
from library.storage.files import write_file

_RECORDINGS_KEPT, _RECORDING_BYTES = 20, 1 << 30


class Remark(msgspec.Struct, frozen=True):
    author: str
    place: Vec
    text: str


class Kept(msgspec.Struct, frozen=True):
    setup: Setup | None = None
    outcomes: Outcomes | None = None
    is_simulated: bool = False
    remarks: tuple[Remark, ...] = ()


def playtests_folder(source: Path | None) -> Path:
    return recovery_folder(source).with_name("playtests")


def new_recording_path(source: Path | None) -> Path:
    """Makes room for it: the oldest go, past twenty or a gigabyte."""
    folder, room = playtests_folder(source), _RECORDING_BYTES
    folder.mkdir(parents=True, exist_ok=True)
    for count, path in enumerate(sorted(folder.glob("*.sfdemo"), key=lambda own: -own.stat().st_mtime), start=1):
        if (room := room - path.stat().st_size) < 0 < count - 1 or count >= _RECORDINGS_KEPT:
            path.unlink()
    stem = f"{source.stem[:60] if source else 'untitled'} {time.strftime('%Y-%m-%d %H.%M.%S')}"
    return next(
        path
        for number in range(1000)
        if not (path := folder / f"{stem}{f' ({number})' * bool(number)}.sfdemo").exists()
    )


class PlaytestLog:
    """A map with no file has one in memory, which is stored when the map is."""

    def __init__(self, source: Path | None, on_failure: Callable[[str], None]) -> None:
        self.source, self.kept, self._on_failure = source, Kept(), on_failure
        if source:
            with contextlib.suppress(OSError, ValueError):
                self.kept = msgspec.msgpack.decode(self._path(source).read_bytes(), type=Kept)

    @staticmethod
    def _path(source: Path) -> Path:
        """A project's go with it when it is moved."""
        folder = playtests_folder(source)
        root, whole = folder.parent.parent.resolve(), source.resolve()
        name = whole.relative_to(root) if whole.is_relative_to(root) else whole
        return folder / f"{hashlib.sha256(bytes(name)).hexdigest()[:16]}.log"

    def change(self, **fields: object) -> None:
        self.kept = msgspec.structs.replace(self.kept, **fields)
        try:
            if self.source and (self.kept != Kept() or fields):
                self._path(self.source).parent.mkdir(parents=True, exist_ok=True)
                write_file(self._path(self.source), msgspec.msgpack.encode(self.kept), durable=False)
        except (StudioError, OSError) as error:
            self._on_failure(f"The playtest's notes and results could not be kept: {error}")
