"""The Play menu, beyond walking."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from engine.errors import StudioError
from engine.ui.controls_dialog import ControlsDialog
from library.project.open_map import OpenMap
from library.ui.actions import Action
from library.ui.tasks import run_task
from studio.playtest_log import playtests_folder
from studio.simulations import await_match_kernels
from studio.ui.figures_dialog import FiguresDialog
from studio.ui.match_dialog import PLAY, MatchDialog
from studio.ui.playtester import WindowPlaytester
from studio.ui.results_dock import ResultsDock

_FIGURES = {
    "Rail, bow and stars": ("rail", "bow", "star", "projectile"),
    "Shrapnel, melee and net": ("shrapnel", "melee", "net"),
    "Lives and rounds": (
        "respawn",
        "spawn",
        "armor",
        "pickup",
        "aura",
        "warm",
        "intermission",
        "flag",
        "bomb",
        "scroll",
    ),
    "Shogun": ("tickets", "drain", "outpost", "settlement", "gold", "price"),
}
"""By the first word of each figure's name."""


class PlayActions:
    def __init__(self, window: QWidget, open_map: OpenMap, playtester: WindowPlaytester, results: ResultsDock) -> None:
        self._window, self._map, self._playtester, self._results = window, open_map, playtester, results
        self.viewers: list[QWidget] = []

    def actions(self) -> Iterator[Action]:
        yield Action("set-up-match", "Play", "Set up the match…", self._set_up, ("Ctrl+F5",), "account-group")
        for index, title in enumerate(_FIGURES):
            yield Action(f"figures-{index}", "Play/The map's figures", f"{title}…", partial(self._edit_figures, title))
        yield Action("controls", "Play", "Controls…", self._edit_controls, icon="gamepad-variant-outline")
        yield Action("simulate", "Play|", "Simulate bot matches", self._results.simulate, ("F12",), "robot-outline")
        yield Action("heatmap", "Play", "Show the next heatmap", self._results.next_layer, ("F11",), "fire")
        yield Action(
            "watch-playtest",
            "Play|",
            "Watch the last playtest",
            lambda: self.watch(self._playtester.recording) if self._playtester.recording else None,
            icon="movie-open-outline",
            enabled=lambda: self._playtester.recording is not None,
        )
        yield Action("open-recording", "Play", "Watch a recording…", self._choose_recording)

    def _set_up(self) -> None:
        playtester = self._playtester
        dialog = MatchDialog(self._window, playtester.setup, playtester.circumstances, playtester.obstacles())
        if answer := dialog.exec():
            setup, playtester.circumstances = dialog.chosen()
            playtester.log.change(setup=setup)
        dialog.deleteLater()
        if answer == PLAY:
            playtester.start()

    def _edit_figures(self, title: str) -> None:
        dialog = FiguresDialog(self._window, title, self._map.document.settings.rules, _FIGURES[title])
        if dialog.exec():
            self._map.edit("Change the figures", self._map.document.with_settings(rules=dialog.chosen()))
        dialog.deleteLater()

    def _edit_controls(self) -> None:
        (dialog := ControlsDialog(self._window)).exec()
        dialog.deleteLater()

    def _choose_recording(self) -> None:
        folder = str(playtests_folder(self._map.source))
        if name := QFileDialog.getOpenFileName(self._window, "Watch a recording", folder, "Recordings (*.sfdemo)")[0]:
            self.watch(Path(name))

    def watch(self, path: Path) -> None:
        from engine.recording.playback import Recording  # Slow to import, and not needed to open the window.
        from studio.ui.replay import ReplayWindow

        if not path.is_file():
            raise StudioError(f"{path.name} is no longer there")
        run_task(self._window, "Preparing", await_match_kernels)
        viewer = ReplayWindow(path, run_task(self._window, f"Reading {path.name}", lambda progress: Recording(path)))
        self.viewers = [*(own for own in self.viewers if own.isVisible()), viewer]
        viewer.show()

    def close(self) -> None:
        for viewer in self.viewers:
            viewer.close()
