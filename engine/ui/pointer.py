"""Holds the pointer, for looking around without meeting the edge of the screen."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QWidget


class PointerLock:
    def __init__(self, widget: QWidget) -> None:
        self._widget = widget
        self._home, self._last = QPoint(), QPoint()
        self._recentring = False
        self.held = False

    def hold(self) -> None:
        if not self.held:
            self.held, self._home, self._last = True, QCursor.pos(), QCursor.pos()
            self._widget.grabMouse(QCursor(Qt.CursorShape.BlankCursor))
            self._recentre()

    def let_go(self) -> None:
        if self.held:
            self.held = False
            self._widget.releaseMouse()
            QCursor.setPos(self._home)

    def _centre(self) -> QPoint:
        return self._widget.mapToGlobal(self._widget.rect().center())

    def _recentre(self) -> None:
        self._recentring = True
        QCursor.setPos(self._centre())

    def travel(self, position: QPoint) -> tuple[int, int]:
        """How far the mouse has moved, given an event's position on the screen."""
        centre = self._centre()
        # Events from before the pointer was moved back may still be arriving: the first one near the centre is after.
        if self._recentring and (position - centre).manhattanLength() <= (position - self._last).manhattanLength():
            self._recentring, self._last = False, centre
        moved, self._last = position - self._last, position
        if (
            not self._recentring
            and (position - centre).manhattanLength() > min(self._widget.width(), self._widget.height()) // 4
        ):
            self._recentre()
        return moved.x(), moved.y()
