"""What a player sees of a match, and the keys that open its pages."""

import time
from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QWidget

from engine.client.match_view import behind, eyes_of, frame_of
from engine.client.session import Session
from engine.client.sight import Sight
from engine.client.ui.ink import WHITE, Ink
from engine.client.ui.match_hud import is_shopping, paint_match
from engine.client.ui.traffic import Traffic
from engine.match.modes.shogun import WARES
from engine.match.setup import WEAPONS
from engine.match.tables import NEVER
from engine.movement.state import position_of
from engine.net.messages import LONGEST_NOTE, Buy, Note
from engine.net.weather import FAIR
from engine.render.camera import Camera, Size
from engine.render.frame import Frame
from engine.ui.controls_dialog import ControlsDialog
from engine.ui.play_input import PlayInput

_HINT_SECONDS, _TOLD_SECONDS = 12.0, 3.0


class _NoteBox(QLineEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
            self.returnPressed.emit()
        else:
            super().keyPressEvent(event)


class Cockpit:
    def __init__(self, window: QWidget, session: Session, given: PlayInput) -> None:
        self._window, self._session, self._visit, self._input = window, session, session.visit, given
        self._opened, self._traffic = {"network"} if session.options.weather != FAIR else set[str](), Traffic()
        self._latest: list[tuple[Camera, Sight]] = []
        self._told, self._stage = ("", 0.0), -1
        self._note_box = _NoteBox(
            window, maxLength=LONGEST_NOTE, placeholderText="A note for this spot. Enter leaves it, and Esc does not"
        )
        self._note_box.setStyleSheet(
            "font-size: 16px; padding: 6px; color: white; background: #101218; border: 1px solid #46bee6"
        )
        self._note_box.hide()
        self._note_box.returnPressed.connect(self._leave_note)
        given.escaped.connect(self._escape)
        given.pressed.connect(self._press)
        given.released.connect(lambda action: self._opened.discard("scores") if action in ("", "scores") else None)
        given.scrolled.connect(self._scroll)

    def _tell(self, text: str, seconds: float = _TOLD_SECONDS) -> None:
        self._told = text, time.monotonic() + seconds

    def _greet(self) -> None:
        self._input.begin()
        key = self._input.preferences.key_of
        pages = f"{key('scores')} scores  ·  {key('map')} map  ·  {key('note')} note  ·  {key('settings')} controls"
        pages += "  ·  Alt+Tab edits" * self._session.options.is_local
        self._tell(self._input.hint("leaves").replace("Esc", f"{pages}  ·  Esc"), _HINT_SECONDS)

    def frame(self, size: Size) -> Frame | None:
        if not ((sight := self._visit.look(time.monotonic())) and sight.own and (playing := self._visit.playing)):
            return None
        if playing.stage != self._stage:
            self._greet() if self._stage < 0 else self._tell("The map was updated")
            self._stage = playing.stage
        unseen: int | None = sight.own.slot
        camera = playing.prediction.player.pose.camera(self._visit.controls, self._input.preferences.field_of_view)
        if not sight.own.arms["life"][0]:
            friends = [slot for slot in sight.living if sight.team_of(slot) == sight.team and slot != unseen]
            if friends and sight.own.vitals["returns_at"][0] == NEVER:
                camera = replace(eyes_of(sight, friends[0], camera.field_of_view), yaw=camera.yaw, pitch=camera.pitch)
            camera, unseen = behind(sight, camera), None
        self._latest = [*self._latest[-1:], (camera, sight)]
        return frame_of(sight, camera, size, unseen)

    def paint(self, painter: QPainter, shown: Frame) -> None:
        """With the sight that the picture was drawn from, so that signs sit on what they mark."""
        if not (sight := next((sight for camera, sight in self._latest if camera is shown.camera), None)):
            return
        ink, now = Ink(painter, QRectF(self._window.rect())), time.monotonic()
        paint_match(ink, sight, shown.camera, self._opened, self._input.preferences)
        if "network" in self._opened:
            self._traffic.paint(ink, self._visit, now)
        is_adrift = self._input.is_active and not self._input.has_pointer
        if text := self._input.hint("") if is_adrift else self._told[0] * (now < self._told[1]):
            width, middle, y = ink.width_of(text, 13) + 24, ink.area.center().x(), ink.area.bottom() - 182
            ink.plate(QRectF(middle - width / 2, y - 13, width, 26))
            ink.write(middle, y, text, WHITE, 13)
        painter.setFont(self._window.font())

    def _escape(self) -> None:
        if self._opened & {"map", "shop"}:
            self._opened -= {"map", "shop"}
        else:
            self._window.close()

    def _press(self, key: str, action: str) -> None:
        if action.startswith("weapon-") and self._latest:
            number = int(action.removeprefix("weapon-")) - 1
            if is_shopping(self._latest[-1][1], self._opened):
                self._session.ask(Buy(WARES[number]))
            else:
                self._visit.controls.choose(number)
        elif action == "note":
            self._input.end()
            self._note_box.setGeometry(self._window.width() // 2 - 300, self._window.height() // 2 + 60, 600, 38)
            self._note_box.show()
            self._note_box.setFocus()
        elif action == "settings":
            self._input.end()
            dialog = ControlsDialog(self._window)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.finished.connect(lambda _: self._input.begin())
            dialog.open()
        elif action in ("scores", "map", "shop", "network"):
            self._opened ^= {action}

    def _scroll(self, way: int) -> None:
        if self._visit.playing:
            arms = self._visit.playing.prediction.arms[0]
            others = ((int(arms["weapon"]) + way * turn) % WEAPONS for turn in range(1, WEAPONS))
            self._visit.controls.choose(next((own for own in others if arms["owned"] >> own & 1), int(arms["weapon"])))

    def _leave_note(self) -> None:
        if (text := self._note_box.text().strip()) and self._visit.playing:
            self._session.ask(Note(position_of(self._visit.playing.prediction.player.state), text))
            self._tell("Your note is with the mapper")
        self._note_box.clear()
        self._note_box.hide()
        self._input.begin()
