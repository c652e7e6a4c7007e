"""Sound Studio as the shell sees it."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFileDialog

from compiler.banks import compiler_for
from compiler.export.waves import wave_files
from engine.audio.bank import Bank
from library.project.open_sounds import OpenSounds
from library.project.project import is_project
from library.sounds.decoding import SUFFIXES
from library.storage.files import files_among, write_files
from library.ui.actions import Action, ActionSet, reporting
from library.ui.panel import Dock
from library.ui.tasks import Progress, run_task
from sound_studio.desk import Desk
from sound_studio.ui.cue_form import CueForm
from sound_studio.ui.cue_tree import WHOLE_CUE, CueTree
from sound_studio.ui.edit_actions import EditActions
from sound_studio.ui.editor import Editor
from sound_studio.ui.take_form import TakeForm
from sound_studio.ui.warning_list import WarningList

_IN_THE_TREE = ("play-take", "add-takes", "replace-take", "rename-take", "new-cue", "remove-takes", "revert-cues")


class SoundStudio:
    title = "Sound Studio"
    toolbar: tuple[tuple[str, ...], ...] = (
        ("play-take", "play-cue", "switch-side", "equal-loudness"),
        ("trim-silence", "normalise", "match-loudness", "revert-cues"),
        ("spectrogram", "snap-to-zero", "whole-take"),
    )

    def __init__(
        self,
        sounds: OpenSounds,
        on_apply: Callable[[Bank], None],
        post: Callable[[Callable[[], None]], None],
        tell: Callable[[str], None],
    ) -> None:
        self.desk = desk = Desk(sounds, on_apply, post, tell)
        self.tree, self.editor, self.warnings = CueTree(desk), Editor(desk), WarningList(desk)
        self.take_form, self.cue_form = TakeForm(desk), CueForm(desk)
        self._edits = EditActions(desk, self.tree, tell)
        self._tell = tell
        self.warnings.chosen.connect(self.tree.choose)
        self.tree.view.hinted.connect(tell)
        importing = reporting(self.tree, self._edits.import_files)
        self.tree.view.dropped.connect(lambda *drop: QTimer.singleShot(0, self.tree, partial(importing, *drop)))

    def docks(self) -> list[Dock]:
        return [
            Dock("Cues", self.tree, "left", 280),
            Dock("Take", self.take_form, "right", 330),
            Dock("Cue", self.cue_form, "lower right", 420),
            Dock("Bank warnings", self.warnings, "bottom", 150),
        ]

    def apply_action(self) -> Action:
        """It serves every panel."""
        desk = self.desk
        return Action(
            "apply-sounds",
            "Play",
            "Apply the sounds",
            partial(desk.apply, True),
            ("F9",),
            "volume-source",
            lambda: not desk.is_applied,
        )

    def actions(self) -> Iterator[Action]:
        desk, waveform = self.desk, self.editor.waveform
        yield from self._edits.actions()
        yield Action("export-sounds", "File|", "Export the bank as WAV files…", self._export)
        yield Action(
            "play-take",
            "Sound|",
            "Play or stop the take",
            lambda: desk.stop() if desk.is_playing else desk.play(),
            ("Space",),
            "play-pause",
        )
        yield Action("play-cue", "Sound", "Play the cue as the game does", desk.play_cue, ("C",), "shuffle-variant")
        yield Action(
            "switch-side",
            "Compare",
            "Switch between A and B",
            desk.switch_side,
            ("B",),
            "ab-testing",
            checked=lambda: desk.on_a,
        )
        yield self._switch(desk, "equal_loudness", "equal-loudness", "Compare", "At equal loudness", "E", "equal")
        yield self._switch(waveform, "spectrogram", "spectrogram", "View|", "Spectrogram", "S", "chart-histogram")
        yield self._switch(waveform, "snaps", "snap-to-zero", "View", "Snap to zero crossings", "Z", "magnet")
        yield Action("zoom-in", "View", "Zoom in", partial(waveform.zoom, 2), ("+", "="))
        yield Action("zoom-out", "View", "Zoom out", partial(waveform.zoom, 0.5), ("-",))
        yield Action(
            "whole-take", "View", "Show the whole take", partial(waveform.zoom, 1e-9), ("F",), "arrow-expand-horizontal"
        )

    def _switch(self, owner: object, option: str, name: str, menu: str, title: str, key: str, picture: str) -> Action:
        def toggle() -> None:
            setattr(owner, option, not getattr(owner, option))
            self.editor.waveform.update()

        return Action(name, menu, title, toggle, (key,), picture, checked=lambda: bool(getattr(owner, option)))

    def _export(self) -> None:
        if name := QFileDialog.getExistingDirectory(self.tree, "Choose an empty folder for the sounds"):
            compiler, sounds = compiler_for(self.desk.open.project), self.desk.open.sounds

            def export(progress: Progress) -> None:
                write_files(wave_files(compiler.compile(sounds, progress)[0], Path(name)))

            run_task(self.tree, "Exporting", export)
            self._tell(f"Wrote the sounds and their cue list to {name}")

    def offer(self, commands: ActionSet) -> None:
        self.tree.bar.addWidget(commands.button("add-takes"))
        self.tree.view.addActions([commands.widgets[name] for name in _IN_THE_TREE])
        self.desk.listeners.append(commands.refresh)

    def set_shown(self, shown: bool) -> None:
        self.desk.stop()

    def reread(self) -> None:
        """The shell rereads the sounds, whichever panel is shown."""

    def wants(self, paths: list[Path]) -> bool:
        folders = self.editor.isVisible()
        found = files_among((path for path in paths if folders or not path.is_dir()), SUFFIXES)
        return not any(map(is_project, paths)) and any(path.suffix.lower() in SUFFIXES for path in found)

    def take(self, paths: list[Path]) -> None:
        self._edits.import_files(paths, (self.desk.cue_name, WHOLE_CUE))

    def shut_down(self) -> None:
        self.desk.close()
