"""The picture in the recording viewer, and its cameras."""

import time

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QWheelEvent

from engine.client.match_view import behind, eyes_of, frame_of
from engine.client.reel import Reel
from engine.client.sight import Sight
from engine.client.ui.ink import Ink
from engine.client.ui.match_hud import paint_match
from engine.errors import StudioError
from engine.render.camera import PLAYER_FIELD_OF_VIEW, Camera, Size
from engine.render.frame import Frame
from engine.ui.preferences import Preferences
from engine.ui.viewport import Viewport

_FLY: dict[int, tuple[int, int, int]] = {
    Qt.Key.Key_W: (0, 0, 1),
    Qt.Key.Key_S: (0, 0, -1),
    Qt.Key.Key_A: (-1, 0, 0),
    Qt.Key.Key_D: (1, 0, 0),
    Qt.Key.Key_Q: (0, 1, 0),
    Qt.Key.Key_X: (0, -1, 0),
}
_DEGREES_PER_PIXEL = 0.25


class ReplayView(Viewport):
    freed = Signal()

    def __init__(self, reel: Reel) -> None:
        super().__init__()
        self.reel, self.camera, self.sight = reel, Camera(field_of_view=PLAYER_FIELD_OF_VIEW), reel.sight()
        self.followed: int | None = None
        """An occupant. With None, the camera is free."""
        self.through_eyes = self.shows_hulls = False
        self.opened: set[str] = set()
        self._held, self._speed, self._time, self._dragged = set[int](), 14.0, time.monotonic(), QPointF()
        self._drawn_from: list[tuple[Camera, Sight]] = []

    def invalidate(self) -> None:
        if not self.continuous:
            self._time = time.monotonic()
        super().invalidate()

    def compose(self, size: Size) -> Frame:
        seconds, self._time = min(time.monotonic() - self._time, 0.25), time.monotonic()
        self.reel.advance(seconds)
        self.continuous, unseen = self.reel.is_playing or bool(self._held), None
        try:
            self.sight = sight = self.reel.sight()
            self.notice = self.reel.missing(sight)
        except StudioError as error:
            sight, self.notice = self.sight, f"This part cannot be shown: {error}."
        entrant = sight.entrants.get(self.followed or 0)
        if entrant and entrant.slot in sight.living:
            self.camera = eyes_of(sight, entrant.slot, PLAYER_FIELD_OF_VIEW)
            self.camera, unseen = (
                (self.camera, entrant.slot) if self.through_eyes else (behind(sight, self.camera), None)
            )
        way = np.sum([(0, 0, 0), *(_FLY[key] for key in self._held)], axis=0)
        self.camera = self.camera.moved(way @ self.camera.axes * self._speed * seconds)
        self._drawn_from = [*self._drawn_from[-1:], (self.camera, sight)]
        return frame_of(sight, self.camera, size, unseen, self.shows_hulls)

    def decorate(self, painter: QPainter) -> None:
        for camera, sight in self._drawn_from:
            if self.shown and camera is self.shown.camera:
                paint_match(Ink(painter, QRectF(self.rect())), sight, camera, self.opened, Preferences())
                painter.setFont(self.font())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _FLY:
            self._held.add(event.key())
            self.freed.emit()
            self.invalidate()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self._held.discard(event.key())

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._held.clear()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            moved, self._dragged = (self._dragged - event.position()) * _DEGREES_PER_PIXEL, event.position()
            self.camera = self.camera.turned(moved.x(), moved.y())
            self.freed.emit()
            self.invalidate()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._speed = min(max(self._speed * 1.25 ** (event.angleDelta().y() / 120), 1.0), 500.0)
