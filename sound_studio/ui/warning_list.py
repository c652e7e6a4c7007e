"""What the bank's compiler warns of."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from compiler.banks import BankWarning
from engine.ui.theme import DIM, SEVERITY_COLOURS
from library.ui.icons import icon
from library.ui.text import printable
from sound_studio.desk import Desk


class WarningList(QListWidget):
    chosen = Signal(object)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._desk, self.warnings = desk, list[BankWarning]()
        self.clicked.connect(
            lambda index: self.chosen.emit((self.warnings[index.row()].cue, self.warnings[index.row()].take))
        )
        desk.listeners.append(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible() and (built := self._desk.built()) and built.warnings != self.warnings:
            self.warnings = built.warnings
            self.clear()
            for warning in self.warnings:
                QListWidgetItem(icon("alert", SEVERITY_COLOURS["warning"]), printable(warning.message), self)
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.warnings:
            stage, done, total = self._desk.preparer.progress
            text = "No clipping, silence, late starts, loop clicks or odd loudness."
            if self._desk.built() is None:
                text = (
                    "The bank could not be made."
                    if self._desk.failure
                    else f"{stage}: {done:,} of {total:,}"
                    if total
                    else "Checking…"
                )
                QTimer.singleShot(200, self, self.viewport().update)
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(DIM))
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, text)
