"""Asks how a file of heights should be read, and shows what that gives."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLabel, QWidget

from engine.arrays import Array
from engine.errors import file_error
from engine.limits import EXTENT
from library.documents.objects import Terrain
from library.importers.heights import RAW_SUFFIXES, HeightFile, raw_sizes, read_heights
from library.terrain.land import gradients_of
from library.ui.fields import NumberBox, row_of
from library.ui.text import plain_label, printable
from map_studio.terrain.making import holds_sculpting, usual_span

_PREVIEW = 300
_ORDERS = {"Whichever is smoother": None, "Little-endian": "little", "Big-endian": "big"}


class HeightsDialog(QDialog):
    """Given a terrain, the file is to replace its base."""

    def __init__(self, parent: QWidget, path: Path, terrain: Terrain | None) -> None:
        is_raw = path.suffix.lower() in RAW_SUFFIXES
        self._sizes = raw_sizes(path.stat().st_size // 2) if is_raw else []
        if is_raw and not self._sizes:
            raise file_error(path, "no grid of 16-bit heights within the limits has its length")
        self._path, self._terrain = path, terrain
        self._file: HeightFile = read_heights(path, self._sizes[0] if is_raw else None)
        super().__init__(parent)
        self.setWindowTitle(printable(f"{'Replace the base with' if terrain else 'Import'} {path.name}"))
        self.spacing, self.low, self.high = (
            NumberBox(0.125, 256, 1, 3, "m"),
            *(NumberBox(-EXTENT, EXTENT, 10, 2, "m") for _ in range(2)),
        )
        self.grid, self.order, self._picture, self._summary = QComboBox(), QComboBox(), QLabel(), plain_label()
        self.grid.addItems([f"{columns} × {rows}" for columns, rows in self._sizes])
        self.order.addItems(list(_ORDERS))
        self.spacing.setValue(terrain.spacing if terrain else self._file.usual_spacing())
        for box, height in zip((self.low, self.high), usual_span(self._file, self.spacing.value(), terrain)):
            box.setValue(height)
        self._picture.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._picture.setMinimumSize(_PREVIEW, _PREVIEW)
        form, button = QFormLayout(self), QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(button.Ok | button.Cancel)
        form.addRow(self._picture)
        for label, field in (("Size", self.grid), ("Byte order", self.order)) if is_raw else ():
            form.addRow(label, field)
            field.activated.connect(self._read_again)
        if not terrain:
            form.addRow("Between samples", self.spacing)
        form.addRow("Lowest and highest", row_of(self.low, self.high))
        self.keeps = QCheckBox("Keep the sculpting, on top of these heights")
        if terrain:
            self.keeps.setChecked(not holds_sculpting(terrain, self.heights()))
            self.keeps.setToolTip("This starts off for a file that has the sculpting in it already.")
            form.addRow(self.keeps)
        form.addRow(self._summary)
        form.addRow(buttons)
        for box in (self.spacing, self.low, self.high):
            box.valueChanged.connect(self._show)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._show()

    def heights(self) -> Array:
        return self._file.heights((self.low.value(), self.high.value()))

    def _read_again(self) -> None:
        self._file = read_heights(self._path, self._sizes[self.grid.currentIndex()], _ORDERS[self.order.currentText()])
        self._show()

    def _show(self) -> None:
        (rows, columns), stride = self._file.samples.shape, max(self._file.samples.shape) // _PREVIEW + 1
        heights = self._file._replace(samples=self._file.samples[::stride, ::stride]).heights(
            (self.low.value(), self.high.value())
        )
        east, south = gradients_of(np.pad(heights, 1, "edge"), self.spacing.value() * stride)
        lit = (0.6 + 0.55 * (east + south)) / np.sqrt(1 + east**2 + south**2) + 0.3 * (heights - heights.min()) / max(
            np.ptp(heights), 1e-6
        )
        pixels = np.ascontiguousarray((lit * 230).clip(0, 255), np.uint8)
        image = QImage(pixels.data, pixels.shape[1], len(pixels), pixels.shape[1], QImage.Format.Format_Grayscale8)
        self._picture.setPixmap(QPixmap.fromImage(image.scaled(_PREVIEW, _PREVIEW, Qt.AspectRatioMode.KeepAspectRatio)))
        width, depth = (np.array(self._terrain.size if self._terrain else (columns, rows)) - 1) * self.spacing.value()
        kept = "\nPaint, paths and objects are kept." * bool(self._terrain)
        self._summary.setText(f"{columns:,} × {rows:,} samples, over {width:,.0f} × {depth:,.0f} m.{kept}")
