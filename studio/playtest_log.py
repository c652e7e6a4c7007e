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
from library.storage.files import Stamp, stamp_of, write_file

_RECORDINGS_KEPT, _RECORDING_BYTES = 20, 1 << 30


class Remark(msgspec.Struct, frozen=True):
    author: str
    place: Vec
    text: str


class Kept(msgspec.Struct, frozen=True):
    setup: Setup | None = None
    outcomes: Outcomes | None = None
    is_simulated: bool = False
    other: Outcomes | None = None
    """The latest that were simulated, if those are played, and the reverse."""
    remarks: tuple[Remark, ...] = ()


def playtests_folder(source: Path | None) -> Path:
    return recovery_folder(source).with_name("playtests")


def _stem_of(source: Path | None) -> str:
    return source.stem[:60] if source else "untitled"


def new_recording_path(source: Path | None) -> Path:
    """Makes room for it: the oldest go, past twenty or a gigabyte."""
    folder, room = playtests_folder(source), _RECORDING_BYTES
    folder.mkdir(parents=True, exist_ok=True)
    for count, path in enumerate(sorted(folder.glob("*.sfdemo"), key=lambda own: -own.stat().st_mtime), start=1):
        if (room := room - path.stat().st_size) < 0 < count - 1 or count >= _RECORDINGS_KEPT:
            path.unlink()
    stem = f"{_stem_of(source)} {time.strftime('%Y-%m-%d %H.%M.%S')}"
    return next(
        path
        for number in range(1000)
        if not (path := folder / f"{stem}{f' ({number})' * bool(number)}.sfdemo").exists()
    )


def latest_recording(source: Path | None) -> Path | None:
    own = (path for path in playtests_folder(source).glob("*.sfdemo") if path.name.startswith(f"{_stem_of(source)} 2"))
    return max(own, key=lambda path: path.stat().st_mtime, default=None)


class PlaytestLog:
    """A map with no file has one in memory, which is stored when the map is. A dedicated host may add to it."""

    def __init__(self, source: Path | None, on_failure: Callable[[str], None]) -> None:
        self.source, self.kept, self._on_failure = source, Kept(), on_failure
        self._stamp: Stamp = None
        self.reread()

    def reread(self) -> None:
        if self.source and (stamp := stamp_of(self._path(self.source))) != self._stamp:
            with contextlib.suppress(OSError, ValueError):
                self._stamp, self.kept = stamp, msgspec.msgpack.decode(self._path(self.source).read_bytes(), type=Kept)

    def add_remarks(self, remarks: list[Remark]) -> None:
        if remarks:
            self.reread()
            self.change(remarks=(*self.kept.remarks, *remarks))

    def add_outcomes(self, outcomes: Outcomes, is_simulated: bool) -> None:
        self.reread()
        other = self.kept.other if is_simulated == self.kept.is_simulated else self.kept.outcomes
        self.change(outcomes=outcomes, is_simulated=is_simulated, other=other)

    def show_other(self) -> None:
        if self.kept.other:
            self.add_outcomes(self.kept.other, not self.kept.is_simulated)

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
                self._stamp = stamp_of(self._path(self.source))
        except (StudioError, OSError) as error:
            self._on_failure(f"The playtest's notes and results could not be kept: {error}")
