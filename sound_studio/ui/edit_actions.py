"""The Sound menu's edits. Each reaches the whole selection."""

from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from engine.audio.bank import BANK_SUFFIX, encode_bank
from engine.audio.events import AMBIENCE, event_of
from engine.errors import StudioError
from library.documents.sounds import Take
from library.project.sound_files import require_cue_name
from library.sounds.decoding import SUFFIXES
from library.sounds.signals import QUIETEST
from library.sounds.sources import Progress
from library.storage.files import files_among, write_file
from library.ui.actions import Action
from library.ui.dialogs import ask_numbers, ask_texts, choose_output, report_left_out
from library.ui.tasks import run_task
from sound_studio import edits
from sound_studio.desk import Desk
from sound_studio.edits import TakeId
from sound_studio.ui.cue_tree import WHOLE_CUE, CueTree

_SOUNDS = f"Sounds ({' '.join(f'*{suffix} *{suffix.upper()}' for suffix in SUFFIXES)});;All files (*)"


def _listed(names: list[str]) -> str:
    return ", ".join(names[:3]) + f" and {len(names) - 3} more" * (len(names) > 3)


def _ambience_named(name: str) -> str:
    return AMBIENCE + require_cue_name(name.removeprefix(AMBIENCE))


class EditActions:
    def __init__(self, desk: Desk, tree: CueTree, tell: Callable[[str], None]) -> None:
        self._desk, self._open, self._tree, self._tell = desk, desk.open, tree, tell
        self._loudness, self._peak, self._folder = -21.0, -1.0, ""

    def actions(self) -> Iterator[Action]:
        def has_take() -> bool:
            return bool(self._desk.places) and not self._desk.on_a

        yield Action("add-takes", "Sound", "Add takes…", lambda: self._choose(WHOLE_CUE), ("Ctrl+I",), "plus")
        yield Action("replace-takes", "Sound", "Replace all the cue's takes…", lambda: self._choose(WHOLE_CUE, True))
        yield Action(
            "replace-take",
            "Sound",
            "Replace the take…",
            lambda: self._choose(self._desk.place[1]),
            ("Ctrl+R",),
            "swap-horizontal",
            has_take,
        )
        yield Action("new-cue", "Sound", "New ambience…", self._new_cue)
        yield Action("rename-take", "Sound", "Rename the take…", self._rename, enabled=has_take)
        yield Action(
            "remove-takes", "Sound", "Remove", self._remove, ("Del",), "delete-outline", lambda: not self._desk.on_a
        )
        yield Action("trim-silence", "Sound|", "Trim silence", self._trim, ("T",), "content-cut", has_take)
        yield Action(
            "normalise", "Sound", "Normalise the loudness…", self._normalise, ("N",), "arrow-expand-vertical", has_take
        )
        yield Action(
            "normalise-peak", "Sound", "Normalise the peak…", self._normalise_peak, ("Shift+N",), enabled=has_take
        )
        yield Action(
            "match-loudness", "Sound", "Match the published loudness", self._match, ("M",), "scale-balance", has_take
        )
        yield Action("reset-takes", "Sound|", "Go back to the original file", self._reset, enabled=has_take)
        yield Action(
            "revert-cues",
            "Sound",
            "Revert to what is published",
            self._revert,
            (),
            "backup-restore",
            lambda: bool(self._changed_cues()),
        )
        yield Action("compile-bank", "File", "Compile a sound bank…", self._compile)

    def _choose(self, index: int, replace: bool = False) -> None:
        if names := QFileDialog.getOpenFileNames(self._tree, f"Takes for {self._desk.cue_name}", self._folder, _SOUNDS)[
            0
        ]:
            self._folder = str(Path(names[0]).parent)
            self.import_files([Path(name) for name in names], (self._desk.cue_name, index), replace)

    def import_files(self, paths: list[Path], place: TakeId, replace: bool = False) -> None:
        """They take a take's place, or else are added to the cue."""
        (name, index), sources = place, self._open.sources
        takes, refusals = run_task(
            self._tree, "Importing", lambda progress: sources.import_files(files_among(paths, SUFFIXES), progress)
        )
        what = takes[0].name if len(takes) == 1 else f"{len(takes):,} takes"
        if index == WHOLE_CUE:
            self._open.edit(
                f"{'Give' if replace else 'Add'} {what} to {name}",
                edits.add_takes(self._open.sounds, name, takes, replace),
            )
            index = len(self._open.sounds[name].takes) - len(takes)
        else:
            self._open.edit(
                f"Replace a take of {name} with {what}", edits.replace_take(self._open.sounds, place, takes)
            )
        self._tree.choose(*((name, index + offset) for offset in range(len(takes))))
        self._tell(f"Imported {what}.")
        report_left_out(self._tree.window(), refusals)

    def _new_cue(self) -> None:
        """Only an ambience can be fired without the game knowing of it."""
        if given := ask_texts(self._tree, "New ambience", {"The cue that a zone gives": "rain"}, _ambience_named):
            name = _ambience_named(given[0].strip())
            self._open.edit(f"Add {name}", edits.add_takes(self._open.sounds, name, ()))
            self._tree.choose((name, WHOLE_CUE))

    def _rename(self) -> None:
        if (take := self._desk.take) and (given := ask_texts(self._tree, "Rename the take", {"Name": take.name})):
            self._open.edit(
                f"Rename {take.name}", edits.set_fields(self._open.sounds, [self._desk.place], name=given[0])
            )

    def _remove(self) -> None:
        chosen = self._tree.chosen()
        sounds = edits.remove_takes(self._open.sounds, [place for place in chosen if place[1] != WHOLE_CUE])
        for name in (name for name, index in chosen if index == WHOLE_CUE):
            sounds = edits.remove_cue(sounds, name)
        count, place = len(self._desk.places), self._desk.place
        self._open.edit(
            label := f"Remove {count:,} take{'s' * (count != 1)} from {_listed(self._desk.cue_names)}", sounds
        )
        self._tree.choose((place[0], min(place[1], len(sounds[place[0]].takes) - 1)) if place[0] in sounds else place)
        self._tell(f"{label}. Undo brings that back.")

    def _change(self, label: str, change: Callable[[Take, TakeId], Take]) -> None:
        sounds, places = self._open.sounds, self._desk.places

        def work(progress: Progress) -> dict[TakeId, Take]:
            changed: dict[TakeId, Take] = {}
            for name, index in places:
                progress(label, len(changed), len(places))
                changed[name, index] = change(sounds[name].takes[index], (name, index))
            return changed

        takes = run_task(self._tree, label, work)
        count = sum(take != sounds[name].takes[index] for (name, index), take in takes.items())
        self._open.edit(label, edits.change_takes(self._open.sounds, places, lambda take, place: takes[place]))
        self._desk.on_a = False
        self._tell(f"{label}: {count:,} of {len(places):,} changed.")

    def _trim(self) -> None:
        self._change("Trim silence", lambda take, place: edits.without_silence(take, self._open.sources))

    def _normalise(self) -> None:
        if given := ask_numbers(
            self._tree, "Normalise", {"Loudness, in LUFS": self._loudness, "With the peak at most, in dB": self._peak}
        ):
            self._loudness, self._peak = given
            self._change("Normalise", lambda take, place: edits.normalised(take, self._open.sources, *given))

    def _normalise_peak(self) -> None:
        if given := ask_numbers(self._tree, "Normalise", {"Peak, in dB": self._peak}):
            self._peak = given[0]
            self._change("Normalise", lambda take, place: edits.normalised(take, self._open.sources, peak=given[0]))

    def _match(self) -> None:
        compiler = self._desk.compiler
        if not any(map(self._desk.published_for, self._desk.places)):
            raise StudioError("this cue has no published take")

        def matched(take: Take, place: TakeId) -> Take:
            model = self._desk.published_for(place)
            loudness = compiler.clip(model, event_of(place[0]).loops).measures.loudness if model else QUIETEST
            return (
                edits.normalised(take, self._open.sources, loudness) if loudness > QUIETEST and model != take else take
            )

        self._change("Match the loudness", matched)

    def _reset(self) -> None:
        self._change("Go back to the original", lambda take, place: Take(take.name, take.source, take.frames))

    def _changed_cues(self) -> list[str]:
        return [name for name in self._desk.cue_names if self._open.sounds[name] != self._open.published.get(name)]

    def _revert(self) -> None:
        """The game hears that at once, unless other changes are waiting to be applied."""
        names, was_applied = self._changed_cues(), self._desk.is_applied
        self._open.edit(f"Revert {_listed(names)}", edits.revert(self._open.sounds, names, self._open.published))
        if was_applied:
            self._desk.apply()

    def _compile(self) -> None:
        sounds, compiler = self._open.sounds, self._desk.compiler
        if path := choose_output(self._tree, "Compile a sound bank", self._open.project.root / f"sounds{BANK_SUFFIX}"):
            run_task(
                self._tree,
                "Compiling",
                lambda progress: write_file(path, encode_bank(compiler.compile(sounds, progress)[0])),
            )
            self._tell(f"Wrote {path}")
