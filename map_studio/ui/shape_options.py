"""Chooses what a drag draws."""

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QSpinBox, QWidget

from map_studio.scene import Scene
from map_studio.shapes import KINDS, Shape


class ShapeOptions(QWidget):
    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._scene, self._form, self.kind = scene, QFormLayout(self), QComboBox()
        self._sides = QSpinBox(minimum=3, maximum=64, value=scene.shape.sides)
        self._thickness = QDoubleSpinBox(
            decimals=3, minimum=0.03, maximum=64, singleStep=0.25, value=scene.shape.thickness, suffix=" m"
        )
        self._rise = QDoubleSpinBox(
            decimals=3, minimum=0.03, maximum=8, singleStep=0.125, value=scene.shape.rise, suffix=" m"
        )
        self.kind.addItems([kind.capitalize() for kind in KINDS])
        self._form.addRow("A drag draws", self.kind)
        for label, field in (("Sides", self._sides), ("Thickness", self._thickness), ("Step height", self._rise)):
            self._form.addRow(label, field)
            field.valueChanged.connect(self._apply)
        self.kind.currentIndexChanged.connect(self._apply)
        self._apply()

    def _apply(self) -> None:
        kind = KINDS[self.kind.currentIndex()]
        self._scene.shape = Shape(kind, self._sides.value(), self._thickness.value(), self._rise.value())
        for field, kinds in (
            (self._sides, ("cylinder", "cone", "arch")),
            (self._thickness, ("arch",)),
            (self._rise, ("stairs",)),
        ):
            self._form.setRowVisible(field, kind in kinds)
