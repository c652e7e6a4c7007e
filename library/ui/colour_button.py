"""A swatch that opens a colour picker."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QPushButton


class ColourButton(QPushButton):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__(autoDefault=False)
        self.colour = (1.0, 1.0, 1.0)
        self.clicked.connect(self._choose)

    def show_colour(self, colour: tuple[float, ...], mixed: bool = False) -> None:
        """Red, green and blue, from 0 to 1."""
        self.colour = colour[0], colour[1], colour[2]
        shown = QColor.fromRgbF(*self.colour)
        self.setText("(mixed)" if mixed else shown.name())
        ink = "black" if shown.lightnessF() > 0.6 else "white"
        self.setStyleSheet(f"ColourButton {{ background: {shown.name()}; color: {ink}; border: none; padding: 3px }}")

    def _choose(self) -> None:
        if (picked := QColorDialog.getColor(QColor.fromRgbF(*self.colour), self.window())).isValid():
            self.show_colour(tuple(round(part, 3) for part in (picked.redF(), picked.greenF(), picked.blueF())))
            self.chosen.emit()
