"""Fields for forms that edit a document."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import QDoubleSpinBox, QHBoxLayout, QWidget


class NumberBox(QDoubleSpinBox):
    """Enter gives the keys back to the window, so that Undo means the document's."""

    def __init__(self, least: float, most: float, step: float, decimals: int, unit: str = "") -> None:
        super().__init__(decimals=decimals, minimum=least, maximum=most, singleStep=step, suffix=unit and f" {unit}")
        self.setKeyboardTracking(False)
        self.setMinimumWidth(60)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_value(self, value: float) -> None:
        """Without a signal, and without disturbing what is being typed."""
        if round(value, self.decimals()) != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.clearFocus()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past it must not edit."""
        super().wheelEvent(event) if self.hasFocus() else event.ignore()


def row_of(*widgets: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    row.setSpacing(3)
    for widget in widgets:
        row.addWidget(widget)
    return row
