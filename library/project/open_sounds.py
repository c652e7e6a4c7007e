"""The project's sounds while they are being edited: their history, their file, and what is published."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from engine.errors import StudioError
from library.documents.history import History, Undoable
from library.documents.sounds import Cue, Sounds
from library.project.open_map import ChangedOnDiskError
from library.project.project import Project
from library.project.recovery import Orphan, Snapshots, find_orphans
from library.project.sound_files import (
    FILE_NAME,
    decode_cues,
    encode_sounds,
    load_sounds,
    published_sounds_path,
    sounds_path,
)
from library.sounds.sources import Sources
from library.sounds.starter.catalogue import starter_sounds
from library.storage.files import read_file, write_file

_BASE = "base.sfcues"


def _with_added_takes(base: Cue | None, ours: Cue | None, theirs: Cue | None) -> Cue | None:
    """Ours with their new takes, if adding those is all that they did."""
    if base and ours and theirs and Cue(theirs.takes[: len(base.takes)], theirs.playback) == base:
        added = (take for take in theirs.takes[len(base.takes) :] if take not in ours.takes)
        return Cue((*ours.takes, *added), ours.playback)
    return None


def merged(base: Sounds, ours: Sounds, theirs: Sounds) -> tuple[Sounds, list[str]]:
    """Cue by cue. Also returns those whose changes cannot both be kept, for which ours is taken."""
    cues: dict[str, Cue | None] = {**theirs}
    clashes = []
    for name in sorted(name for name in {*base, *ours} if base.get(name) != ours.get(name)):
        both = _with_added_takes(base.get(name), ours.get(name), theirs.get(name))
        cues[name] = both or ours.get(name)
        clashes += [name] * (both is None and theirs.get(name) not in (base.get(name), ours.get(name)))
    return {name: cue for name, cue in cues.items() if cue is not None}, clashes


class OpenSounds(Undoable[Sounds]):
    """`on_failure` may be called on another thread."""

    def __init__(self, project: Project, on_failure: Callable[[str], None] = print) -> None:
        self.listeners: list[Callable[[], None]] = []
        self._on_failure = on_failure
        self._snapshots: Snapshots | None = None
        self.open(project)

    def open(self, project: Project) -> None:
        """Drops the present sounds, saved or not. While the file cannot be read, `fault` says why edits are refused."""
        self.close()
        self.project, self.sources, self.fault = project, Sources(project.blob_folder), ""
        self._saved = self.published = starter_sounds()
        self.history = History("Open", self._saved)
        self.reread(as_step=False)

    def close(self, *, keep_unsaved: bool = False) -> None:
        if self._snapshots is not None:
            self._snapshots.close(keep=keep_unsaved)
            self._snapshots = None

    @property
    def sounds(self) -> Sounds:
        return self.history.current

    @property
    def is_unsaved(self) -> bool:
        return self.sounds is not self._saved and self.sounds != self._saved

    def reread(self, as_step: bool = True) -> None:
        """Takes up what other programs have saved, in the cues that have no unsaved changes."""
        try:
            on_disk, published, fault = load_sounds(sounds_path(self.project)), self._read_published(), ""
        except StudioError as error:
            on_disk, published, fault = self._saved, self.published, str(error)
        if (on_disk, published, fault) != (self._saved, self.published, self.fault) or not as_step:
            sounds, clashes = merged(self._saved, self.sounds, on_disk)
            disputed = {name: self._saved.get(name) for name in clashes}  # Saving will find these again, and ask.
            self._saved = {name: cue for name, cue in {**on_disk, **disputed}.items() if cue is not None}
            self.published, self.fault = published, fault
            if not as_step:
                self.history.amend(sounds)
            elif sounds != self.sounds:
                self.history.commit("Reload from disk", sounds)
            self._changed()

    def _read_published(self) -> Sounds:
        try:
            return load_sounds(published_sounds_path(self.project))
        except StudioError:
            return starter_sounds()

    def edit(self, label: str, sounds: Sounds, merge_key: object = None) -> None:
        if self.fault:
            raise StudioError(self.fault)
        if sounds != self.sounds:
            self.history.commit(label, sounds, merge_key)
            self._changed()

    def go_to(self, position: int) -> None:
        self.history.go_to(position)
        self._changed()

    def save(self, winner: Literal["ours", "theirs"] | None = None) -> None:
        """What another program has saved meanwhile is kept. Where that clashes, there must be a winner."""
        with self.project.locked():
            sounds, clashes = merged(self._saved, self.sounds, on_disk := load_sounds(sounds_path(self.project)))
            if winner == "theirs":
                sounds = merged(self._saved, on_disk, sounds)[0]
            elif clashes and winner is None:
                raise ChangedOnDiskError(f"Another program has changed {', '.join(clashes[:6])} too.")
            write_file(sounds_path(self.project), encode_sounds(sounds))
        if sounds != self.sounds:
            self.history.commit("Reload from disk", sounds)
        self._saved = self.sounds
        self.history.end_merging()
        self.close()
        self._changed()

    @property
    def _recovery_folder(self) -> Path:
        return self.project.root / ".studio" / "recovery"

    def orphans(self) -> list[Orphan]:
        return find_orphans([self._recovery_folder], FILE_NAME)

    def recover(self, orphan: Orphan) -> None:
        """Only the cues that had unsaved changes are brought back."""
        base, ours = (
            {**starter_sounds(), **decode_cues(read_file(orphan.folder / name), name)} for name in (_BASE, FILE_NAME)
        )
        self.edit("Recover unsaved work", merged(base, ours, self.sounds)[0])
        if self._snapshots is None or self._snapshots.write():
            orphan.discard()

    def _changed(self) -> None:
        if self._snapshots is None and self.is_unsaved:
            self._snapshots = Snapshots(self._recovery_folder, self._on_failure)
        if self._snapshots is not None:
            texts = {_BASE: self._saved, FILE_NAME: self.sounds}
            self._snapshots.offer(
                (lambda folder: {folder / name: encode_sounds(own) for name, own in texts.items()})
                if self.is_unsaved
                else None
            )
        self._notify()
