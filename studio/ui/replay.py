"""The recording viewer."""

import signal
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QCloseEvent, QMouseEvent
from PySide6.QtWidgets import QComboBox, QMainWindow, QSlider, QToolBar

from engine.client.reel import Reel
from engine.client.ui.ink import clock_text
from engine.errors import StudioError
from engine.movement.profile import STEP_SECONDS, STEPS_PER_SECOND
from engine.recording.playback import Recording
from engine.ui.application import application
from engine.ui.theme import SEVERITY_COLOURS
from library.ui.icons import icon
from library.ui.text import plain_label, printable
from studio.ui.replay_view import ReplayView

_SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_SKIP_SECONDS = 5


class _Timeline(QSlider):
    """It goes straight to where it is pressed."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setValue(round(self.minimum() + (self.maximum() - self.minimum()) * event.position().x() / self.width()))


class ReplayWindow(QMainWindow):
    def __init__(self, path: Path, recording: Recording) -> None:
        super().__init__()
        self.setWindowTitle(f"{printable(path.name)} — SHADOWFRAG Studio")
        self.reel = Reel(recording)
        self.view, self._bar, self._clock = ReplayView(self.reel), QToolBar(movable=False), plain_label()
        self.timeline = _Timeline(Qt.Orientation.Horizontal)
        self.timeline.setRange(recording.first, recording.last)
        self.speed, self.cameras = QComboBox(), QComboBox(minimumContentsLength=12)
        self.cameras.setToolTip("Whom the camera follows")
        self.speed.addItems([f"{own:g}×" for own in _SPEEDS])
        self.speed.setCurrentIndex(_SPEEDS.index(1))
        self.cameras.addItem("Free camera", None)
        self.setCentralWidget(self.view)
        self.addToolBar(Qt.ToolBarArea.BottomToolBarArea, self._bar)
        self._fill_bar()
        state = plain_label(f"Not whole: {recording.flaw}" if recording.flaw else "Sealed by its host")
        state.setStyleSheet(f"color: {SEVERITY_COLOURS['warning']}" * bool(recording.flaw))
        self.statusBar().addWidget(plain_label("Drag looks  ·  WASD, Q and X fly  ·  the wheel sets how fast"), 1)
        self.statusBar().addPermanentWidget(state)
        self.timeline.valueChanged.connect(self._seek)
        self.speed.currentIndexChanged.connect(lambda index: setattr(self.reel, "speed", _SPEEDS[index]))
        self.cameras.currentIndexChanged.connect(lambda: self._set("followed", self.cameras.currentData()))
        self.view.freed.connect(lambda: self.cameras.setCurrentIndex(0))
        self.view.presented.connect(self._show_place)
        self._show_place()
        people = [own.occupant for own in self.view.sight.roster.entrants if own.round_trip is not None]
        self.cameras.setCurrentIndex(self.cameras.findData(people[0]) if people else min(1, self.cameras.count() - 1))
        self.resize(self.screen().availableSize().boundedTo(self.sizeHint()))
        self.move(self.screen().availableGeometry().center() - self.rect().center())
        self.view.setFocus()

    def _action(
        self, title: str, key: str, picture: str, run: Callable[[], object], is_switch: bool = False
    ) -> QAction:
        action = self._bar.addAction(icon(picture), f"{title}  ({key})")
        action.setShortcut(key)
        action.setCheckable(is_switch)
        action.triggered.connect(lambda: run())
        return action

    def _fill_bar(self) -> None:
        view = self.view
        self._play = self._action("Play or pause", "Space", "pause", self._toggle_play)
        for title, key, picture, way in (("Back", "Left", "rewind-5", -1), ("On", "Right", "fast-forward-5", 1)):
            self._action(f"{title} {_SKIP_SECONDS} s", key, picture, partial(self._skip, way))
        for widget in (self.timeline, self._clock, self.speed, self.cameras):
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._bar.addWidget(widget)
        self._action("Follow the next player", "N", "account-arrow-right", self._follow_next)
        self._action(
            "Through their eyes", "E", "eye-outline", lambda: self._set("through_eyes", not view.through_eyes), True
        )
        self._action("Show hulls", "H", "cylinder", lambda: self._set("shows_hulls", not view.shows_hulls), True)
        for page, title, key, picture in (
            ("scores", "Scoreboard", "Tab", "format-list-numbered"),
            ("map", "Tactical map", "M", "map-outline"),
        ):
            self._action(
                title, key, picture, partial(lambda page: self._set("opened", view.opened ^ {page}), page), True
            )

    def _set(self, name: str, value: object) -> None:
        setattr(self.view, name, value)
        self.view.invalidate()

    def _follow_next(self) -> None:
        self.cameras.setCurrentIndex(self.cameras.currentIndex() % max(self.cameras.count() - 1, 1) + 1)

    def _toggle_play(self) -> None:
        self.reel.is_playing = not self.reel.is_playing
        self._seek(self.reel.recording.first if self.reel.is_at_end else self.reel.step)

    def _skip(self, way: int) -> None:
        self._seek(self.reel.step + way * _SKIP_SECONDS * STEPS_PER_SECOND)

    def _seek(self, step: float) -> None:
        self.reel.seek(step)
        self.view.invalidate()

    def _show_place(self) -> None:
        with QSignalBlocker(self.timeline):
            self.timeline.setValue(round(self.reel.step))
        now, whole = (clock_text(own * STEP_SECONDS) for own in (self.reel.step, self.reel.recording.last))
        self._clock.setText(f"  {now} / {whole}  ")
        self._play.setIcon(icon("pause" if self.reel.is_playing else "play"))
        for entrant in self.view.sight.roster.entrants:
            if self.cameras.findData(entrant.occupant) < 0:
                self.cameras.addItem(entrant.name, entrant.occupant)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.view.shut_down()


def run_replay(path: Path, recording: Recording) -> None:
    app = application()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = ReplayWindow(path, recording)
    window.show()
    app.exec()
    if window.view.failure:
        raise StudioError(window.view.failure)
