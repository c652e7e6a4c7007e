"""The questions that importing a model and upgrading an instance ask."""

from collections.abc import Hashable
from functools import partial
from typing import Any

import msgspec
from PIL import Image
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from compiler.portraits import Portraits
from engine.arrays import Vec, as_vec
from engine.errors import StudioError
from engine.ui.theme import DIM, SEVERITY_COLOURS
from library.documents.bounds import bounds_of
from library.documents.map import MapDocument, Origin
from library.documents.objects import Pin
from library.importers.assets import UNITS, as_asset
from library.project.project import require_file_name
from library.ui.pictures import Painter, Pictures
from library.ui.text import plain_label, printable
from map_studio import assets
from map_studio.marks import metres

_UNIT_NAMES = {
    "m": "Metres",
    "cm": "Centimetres",
    "mm": "Millimetres",
    "in": "Inches",
    "ft": "Feet",
    "quake": "Quake units",
}
_COLLISIONS = {"mesh": "Mesh: every triangle", "hull": "Hull: one convex solid", "none": "None: players pass through"}
_BUTTON = QDialogButtonBox.StandardButton


def _size_text(size: Vec) -> str:
    return " × ".join(map(metres, size)) + " m"


def split_tags(text: str) -> list[str]:
    return [tag for part in text.split(",") if (tag := part.strip())]


class _Portrait(QLabel):
    def __init__(self, pictures: Pictures, size: QSize) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setFixedSize(size)
        self._pictures, self._wanted = pictures, list[Any]()
        pictures.made.connect(self._refresh)

    def show_picture(self, key: Hashable, painter: Painter) -> None:
        self._wanted = [key, painter]
        self._refresh()

    def _refresh(self) -> None:
        picture = self._pictures.get(*self._wanted) if self._wanted else None
        if isinstance(picture, QPixmap):
            self.setPixmap(picture)
        elif picture or self.pixmap().isNull():
            self.setText(picture or "Drawing…")


class ImportDialog(QDialog):
    """Shows the first of the models beside a player, so that a wrong unit or axis is plain to see."""

    _SIZE = (440, 380)

    def __init__(
        self, parent: QWidget, models: dict[str, MapDocument], earlier: Origin, pictures: Pictures, portraits: Portraits
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import a model" if len(models) == 1 else f"Import {len(models)} models")
        (name, self._model), self._portraits, self._identity = next(iter(models.items())), portraits, object()
        self.name, self.tags = QLineEdit(printable(name)), QLineEdit(placeholderText="Separated by commas")
        self.units, self.up, self.collision = QComboBox(), QComboBox(), QComboBox()
        self.scale = QDoubleSpinBox(decimals=6, minimum=1e-6, maximum=1e4, value=earlier.metres_per_unit)
        self.scale.setKeyboardTracking(False)
        choices = (
            (self.units, _UNIT_NAMES, None),
            (self.up, {"y": "Y", "z": "Z"}, earlier.up),
            (self.collision, _COLLISIONS, earlier.collision),
        )
        for box, titles, current in choices:
            for value, title in titles.items():
                box.addItem(title, value)
            box.setCurrentIndex(box.findData(current))
        self.units.setPlaceholderText("Other")
        self._portrait, self._facts, self._complaint = (
            _Portrait(pictures, QSize(*self._SIZE)),
            plain_label(),
            plain_label(),
        )
        self._complaint.setStyleSheet(f"color: {SEVERITY_COLOURS['error']}")
        self._facts.setStyleSheet(f"color: {DIM}")
        self._buttons, form, row = QDialogButtonBox(_BUTTON.Ok | _BUTTON.Cancel), QFormLayout(), QHBoxLayout(self)
        self._buttons.button(_BUTTON.Ok).setText("Import")
        fields = {
            "Name": self.name,
            "Tags": self.tags,
            "Units": self.units,
            "Metres to a unit": self.scale,
            "Up axis": self.up,
            "Collision": self.collision,
        }
        for label, field in fields.items():
            form.addRow(label, field)
        form.setRowVisible(self.name, len(models) == 1)
        column = QVBoxLayout()
        column.addLayout(form)
        for note in (self._facts, self._complaint):
            note.setWordWrap(True)
            column.addWidget(note)
        column.addStretch()
        column.addWidget(self._buttons)
        row.addWidget(self._portrait)
        row.addLayout(column)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.units.activated.connect(lambda: self.scale.setValue(UNITS[self.units.currentData()]))
        for changed in (self.scale.valueChanged, self.up.activated, self.collision.activated, self.name.textChanged):
            changed.connect(self._refresh)
        self._refresh()

    @property
    def origin(self) -> Origin:
        return Origin("", self.scale.value(), self.up.currentData(), self.collision.currentData())

    def _picture(self, origin: Origin) -> Image.Image:
        return self._portraits.of(as_asset(self._model, origin), self._SIZE, for_scale=True)

    def _refresh(self) -> None:
        origin, box = self.origin, bounds_of(self._model, self._model.objects)
        assert box is not None
        named = (unit for unit, size in UNITS.items() if abs(size - origin.metres_per_unit) < 1e-9)
        self.units.setCurrentIndex(self.units.findData(next(named, None)))
        size = (box[1] - box[0])[[0, 2, 1] if origin.up == "z" else [0, 1, 2]] * origin.metres_per_unit
        self._facts.setText(
            printable(
                "\n".join([f"{_size_text(as_vec(size))}. The figure is 1.8 m tall.", *self._model.settings.notes[:4]])
            )
        )
        self._portrait.show_picture((self._identity, msgspec.structs.astuple(origin)), partial(self._picture, origin))
        try:
            require_file_name(self.name.text(), "asset")
            self._complaint.clear()
        except StudioError as error:
            self._complaint.setText(str(error))
        self._buttons.button(_BUTTON.Ok).setEnabled(not self._complaint.text())


class UpgradeDialog(QDialog):
    """Its result is one of the three answers."""

    KEEP, SELECTED, ALL = range(3)
    _SIZE = (250, 220)

    def __init__(
        self,
        parent: QWidget,
        old: list[Pin],
        new: Pin,
        counts: tuple[int, int],
        pictures: Pictures,
        portraits: Portraits,
    ) -> None:
        """`old` is each revision that would be replaced. `counts` is of the selected instances, and of all."""
        super().__init__(parent)
        self.setWindowTitle(printable(f"Upgrade {new.name}"))
        differences, row, column = [assets.difference(pin, new) for pin in old], QHBoxLayout(), QVBoxLayout(self)
        for pin, size, when in ((old[0], differences[0].before, "Now"), (new, differences[0].after, "After")):
            portrait, side = _Portrait(pictures, QSize(*self._SIZE)), QVBoxLayout()
            placed = assets.place(MapDocument(), pin)[0]
            portrait.show_picture((pin.contents.digest, self._SIZE), partial(portraits.of, placed, self._SIZE, True))
            side.addWidget(portrait)
            side.addWidget(plain_label(f"{when}: revision {pin.revision}, {_size_text(size)}"))
            row.addLayout(side)
        differs = any(difference.collision for difference in differences)
        self.verdict = plain_label(
            "Collision differs, so routes may change." if differs else "Collision is the same: only the look changes."
        )
        self.verdict.setStyleSheet(f"font-weight: bold; color: {SEVERITY_COLOURS['warning' if differs else 'note']}")
        buttons = QDialogButtonBox(_BUTTON.Cancel)
        titles = {self.SELECTED: f"Upgrade the {counts[0]} selected"} if 0 < counts[0] < counts[1] else {}
        for answer, title in (titles | {self.ALL: f"Upgrade all {counts[1]}" if counts[1] > 1 else "Upgrade"}).items():
            buttons.addButton(title, QDialogButtonBox.ButtonRole.ActionRole).clicked.connect(partial(self.done, answer))
        buttons.buttons()[-len(titles) - 1].setFocus()
        buttons.rejected.connect(self.reject)
        column.addLayout(row)
        column.addWidget(self.verdict)
        column.addWidget(plain_label("The map behind this shows the new revision."))
        column.addWidget(buttons)
