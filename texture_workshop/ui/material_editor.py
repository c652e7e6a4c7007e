"""The role in hand, and its material."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QFormLayout,
    QMenu,
    QScrollArea,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from engine.imaging import from_linear, to_linear
from engine.ui.theme import ACCENT, DIM
from library.documents.materials import MAP_KINDS, Adjustment, Material, Role
from library.importers.texture_sets import read_image
from library.textures.stand_ins import material_of
from library.ui.actions import ActionSet, reporting
from library.ui.colour_button import ColourButton
from library.ui.fields import NumberBox, row_of
from library.ui.text import plain_label, printable
from texture_workshop import edits
from texture_workshop.bench import Bench
from texture_workshop.ui.material_browser import IMAGES
from texture_workshop.ui.tiling import TilingPreview

_SURFACES = {
    "opaque": "Opaque",
    "cutout": "Cut out by its alpha",
    "liquid": "See-through",
    "sky": "Open to the sky",
    "unseen": "Unseen",
}
_SLIDERS = {
    "hue": ("Hue", -180, 180, 1),
    "saturation": ("Saturation", 0, 200, 100),
    "brightness": ("Brightness", 0, 200, 100),
    "contrast": ("Contrast", 0, 200, 100),
    "blend": ("Make tileable", 0, 50, 100),
}
"""A label, a range, and the slider's steps to one."""
_SWITCHES = {"crisp": "Hard texels", "green_down": "Normal map is DirectX's", "gloss": "Roughness map is gloss"}
_MAP_TITLES = {"colour": "Colour", "normal": "Normal", "roughness": "Rough", "alpha": "Alpha", "glow": "Glow"}


class MaterialEditor(QScrollArea):
    def __init__(self, bench: Bench) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._bench, self._page, self._form = bench, QWidget(), QFormLayout()
        self._heading, self.preview = plain_label(), TilingPreview(bench.wardrobe)
        self._heading.setStyleSheet("font-weight: bold")
        self._heading.setMinimumWidth(1)
        self._heading.setWordWrap(True)
        self._cropped: object = None
        self._readings = {name: plain_label() for name in _SLIDERS}
        self.crop, self._reset = QToolButton(), QToolButton()
        self.maps = {kind: QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup) for kind in MAP_KINDS}
        self.sizes, self.tint = [NumberBox(0.01, 1000, 0.25, 3) for _ in range(2)], ColourButton()
        self.sliders = {name: QSlider(Qt.Orientation.Horizontal) for name in _SLIDERS}
        self.switches = {name: QCheckBox(title) for name, title in _SWITCHES.items()}
        self.surface, self.glow = QComboBox(), NumberBox(0, 100, 0.25, 2)
        self._lay_out()
        self._connect()
        bench.listeners.append(self._refresh)
        bench.map.listeners.append(self._refresh)

    def _lay_out(self) -> None:
        self.crop.setText("Crop")
        self.crop.setCheckable(True)
        self._reset.setText("Reset")
        self._reset.setToolTip("Takes back the tint, the crop and the adjustments. The images themselves never change.")
        self.surface.addItems(list(_SURFACES.values()))
        self.glow.setToolTip("How much light the role gives: its glow map, or else its colour.")
        self._top, column = row_of(self._heading), QVBoxLayout(self._page)
        self._top.setStretch(0, 1)
        column.addLayout(self._top)
        column.addWidget(self.preview, 100)
        column.addLayout(row_of(*self.maps.values()))
        column.addLayout(self._form)
        column.addStretch(1)
        self._form.setVerticalSpacing(4)
        self._form.addRow("Metres a repeat", row_of(*self.sizes))
        self._form.addRow("Tint", row_of(self.tint, self.crop, self._reset))
        for name, slider in self.sliders.items():
            slider.setRange(*_SLIDERS[name][1:3])
            self._readings[name].setFixedWidth(38)
            self._form.addRow(_SLIDERS[name][0], row_of(slider, self._readings[name]))
        for switch in self.switches.values():
            self._form.addRow(switch)
        self._form.addRow("The role is", self.surface)
        self._form.addRow("It gives light", self.glow)
        self.setWidget(self._page)

    def _connect(self) -> None:
        for kind, button in self.maps.items():
            button.setText(_MAP_TITLES[kind])
            button.setMenu(menu := QMenu(button))
            menu.addAction("Choose an image…").triggered.connect(
                lambda *_, kind=kind: reporting(self, self._choose_map)(kind)
            )
            menu.addAction("Remove the image").triggered.connect(lambda *_, kind=kind: self._set(kind, None))
        for axis, box in enumerate(self.sizes):
            box.valueChanged.connect(partial(self._resize, axis))
        self.sizes[0].setToolTip("Across. The height keeps its proportion to this.")
        self.sizes[1].setToolTip("Down.")
        for name, slider in self.sliders.items():
            slider.valueChanged.connect(partial(self._slid, name))
            slider.sliderReleased.connect(lambda name=name: self._slid(name, self.sliders[name].value()))
        for name, switch in self.switches.items():
            switch.toggled.connect(partial(self._set, name))
        self.tint.chosen.connect(
            lambda: self._set(
                "tint",
                to_linear(np.rint(np.multiply(self.tint.colour, 255)).astype(int)).astype(float).round(4).tolist(),
            )
        )
        self.crop.toggled.connect(self._refresh)
        self.preview.cropped.connect(self._crop_to)
        self._reset.clicked.connect(self._reset_adjustments)
        self.surface.activated.connect(lambda row: self._set_role("surface", list(_SURFACES)[row]))
        self.glow.valueChanged.connect(partial(self._set_role, "glow"))

    def offer(self, commands: ActionSet) -> None:
        self._top.addWidget(commands.button("keep-material"))

    @property
    def _material(self) -> Material:
        return material_of(self._bench.role or Role(""))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.crop.setChecked(False)

    def _show_readings(self) -> None:
        for name, reading in self._readings.items():
            reading.setText(f"{self.sliders[name].value()}{'°' if name == 'hue' else '%'}")

    def _refresh(self) -> None:
        if not self.isVisible() or any(slider.isSliderDown() for slider in self.sliders.values()):
            return
        role, material = self._bench.role, self._material
        if role != self._cropped:
            self._cropped = role
            self.crop.setChecked(False)
        self._page.setEnabled(role is not None)
        revision = f", revision {material.revision}" * bool(material.revision)
        self._heading.setText(
            printable(f"{role.name}: {material.name}{revision}" if role else "This map has no surfaces yet")
        )
        self.preview.show_material(material, self.crop.isChecked())
        for kind, button in self.maps.items():
            present = kind in material.images() or (bool(material.pattern) and kind in MAP_KINDS[:3])
            button.setStyleSheet(
                f"QToolButton {{ color: {ACCENT if present else DIM}; }} QToolButton::menu-indicator {{ width: 0; }}"
            )
            button.menu().actions()[1].setEnabled(kind in material.images())
        values: list[tuple[Any, float]] = [*zip(self.sizes, material.size), (self.glow, role.glow if role else 0)]
        values += [
            (own, round(getattr(material.adjustment, name) * _SLIDERS[name][3])) for name, own in self.sliders.items()
        ]
        for box, value in values:
            with QSignalBlocker(box):
                box.setValue(value)
        for (name, switch), needed in zip(self.switches.items(), (True, material.normal, material.roughness)):
            with QSignalBlocker(switch):
                switch.setChecked(getattr(material, name))
            self._form.setRowVisible(switch, bool(needed))
        self._show_readings()
        self.tint.show_colour(tuple(from_linear(np.array(material.tint)) / 255))
        self.surface.setCurrentIndex(list(_SURFACES).index(role.surface if role else "opaque"))

    def _set(self, name: str, value: object) -> None:
        role = self._bench.role_name
        document = edits.set_material_field(self._bench.map.document, role, name, value)
        self._bench.commit(f"Set {role}'s {name.replace('_', ' ')}", document, (role, name) if name == "size" else None)

    def _set_role(self, name: str, value: object) -> None:
        role = self._bench.role_name
        self._bench.commit(
            f"Set {role}'s {name}", edits.set_role_field(self._bench.map.document, role, name, value), (role, name)
        )

    def _resize(self, axis: int, metres: float) -> None:
        across, down = self._material.size
        self._set("size", (across, metres) if axis else (metres, min(max(down * metres / across, 0.01), 1000)))

    def _slid(self, name: str, steps: int) -> None:
        """While it is held, the map shows the change and the history is left alone."""
        role = self._bench.role_name
        restyle = partial(edits.set_material_field, role=role, name=name, value=steps / _SLIDERS[name][3])
        changed = restyle(self._bench.map.document)
        self._show_readings()
        if self.sliders[name].isSliderDown():
            self._bench.try_on("", restyle)
            self.preview.show_material(material_of(edits.role_named(changed, role)), False)
        else:
            self._bench.commit(
                f"Make {role} tileable" if name == "blend" else f"Set {role}'s {name}", changed, (role, name)
            )

    def _crop_to(self, crop: tuple[float, float, float, float]) -> None:
        self._bench.commit(
            f"Crop {self._bench.role_name}", edits.crop(self._bench.map.document, self._bench.role_name, crop)
        )
        self.crop.setChecked(False)

    def _reset_adjustments(self) -> None:
        role = self._bench.role_name
        whole = edits.crop(self._bench.map.document, role, Adjustment().crop)
        whole = edits.set_material_field(whole, role, "tint", (1.0, 1.0, 1.0))
        self._bench.commit(
            f"Reset {role}'s adjustments", edits.set_material_field(whole, role, "adjustment", Adjustment())
        )

    def _choose_map(self, kind: str) -> None:
        if name := QFileDialog.getOpenFileName(self, f"Choose a {kind} map", "", IMAGES)[0]:
            self._set(kind, read_image(Path(name))[0])
