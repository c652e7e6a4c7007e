"""Chooses what a playtest or a simulation plays."""

from collections.abc import Mapping
from typing import NamedTuple

import msgspec
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QSpinBox,
    QWidget,
)

from engine import limits
from engine.match.setup import EQUIPMENT, PROTECTIONS, SKILLS, Setup
from engine.net.weather import FAIR, Weather
from engine.package.rules import MODES
from engine.ui.theme import DIM
from library.ui.fields import NumberBox, row_of
from library.ui.text import plain_label, tooltip

PLAY = 2
"""A result, beside those of OK and Cancel."""


class Circumstances(NamedTuple):
    """What is chosen for this sitting alone, so that no later playtest is shared or slowed by surprise."""

    at_camera: bool = False
    weather: Weather = FAIR
    shares: bool = False


def usual_bots(mode: str) -> int:
    return {"duel": 1, "ctf": 7, "demolition": 7, "shogun": 31}.get(mode, 5)


def _check_box(text: str, is_checked: bool) -> QCheckBox:
    (box := QCheckBox(text)).setChecked(is_checked)
    return box


class MatchDialog(QDialog):
    """`obstacles` says, for each mode, why the map cannot host it, or nothing."""

    def __init__(
        self, parent: QWidget, setup: Setup, circumstances: Circumstances, obstacles: Mapping[str, str]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Set up the match")
        self.mode, self.protection, self.skill, self.start = QComboBox(), QComboBox(), QComboBox(), QComboBox()
        self.bots = QSpinBox(maximum=limits.PLAYERS - 1, value=setup.bots)
        self.goal = QSpinBox(maximum=1000, value=setup.goal)
        self.goal.setSpecialValueText("The mode's own")
        self.goal.setToolTip("Kills, captures or rounds")
        self.equipment = {name: _check_box(name.capitalize(), name in setup.equipment) for name in EQUIPMENT}
        self.friendly_fire = _check_box("Team-mates can harm each other", setup.friendly_fire)
        self.shares = _check_box("Share the match with those who have my invite", circumstances.shares)
        self.shares.setToolTip(
            "Otherwise the host listens on this machine alone. Guests are sent the map and its sounds."
        )
        self.weather = (
            NumberBox(0, 1000, 10, 0, "ms delay"),
            NumberBox(0, 500, 5, 0, "ms jitter"),
            NumberBox(0, 50, 1, 0, "% loss"),
        )
        for box, value in zip(self.weather, msgspec.structs.astuple(circumstances.weather)):
            box.setValue(value)
        self.start.addItems(["At a spawn", "At the camera"])
        self.start.setCurrentIndex(circumstances.at_camera)
        skills: dict[str, str] = {own: own.capitalize() for own in SKILLS}
        for menu, titles, chosen in (
            (self.mode, MODES, setup.mode),
            (self.protection, PROTECTIONS, setup.protection),
            (self.skill, skills, setup.skill),
        ):
            for name, title in titles.items():
                menu.addItem(title, name)
            menu.setCurrentIndex(menu.findData(chosen))
        self._lay_out(obstacles)
        self.mode.currentIndexChanged.connect(self._follow_mode)
        self._follow_mode()

    def _lay_out(self, obstacles: Mapping[str, str]) -> None:
        form, gear, model = QFormLayout(self), QGridLayout(), self.mode.model()
        assert isinstance(model, QStandardItemModel)
        for row, mode in enumerate(MODES):
            model.item(row).setEnabled(not obstacles[mode])
            model.item(row).setToolTip(tooltip(obstacles[mode]) if obstacles[mode] else "")
        self.reasons = plain_label("\n".join(f"{own}." for own in obstacles.values() if own))
        self.reasons.setWordWrap(True)
        self.reasons.setStyleSheet(f"color: {DIM}")
        for index, box in enumerate(self.equipment.values()):
            gear.addWidget(box, *divmod(index, 4))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Play", QDialogButtonBox.ButtonRole.ApplyRole).clicked.connect(lambda: self.done(PLAY))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form.addRow("Mode", self.mode)
        if self.reasons.text():
            form.addRow("", self.reasons)
        form.addRow("To win", self.goal)
        form.addRow("Equipment", gear)
        form.addRow("Protection", self.protection)
        form.addRow("", self.friendly_fire)
        form.addRow("Bots", row_of(self.bots, self.skill))
        form.addRow("I start", self.start)
        form.addRow("My connection", row_of(*self.weather))
        form.addRow("Other people", self.shares)
        form.addRow(buttons)
        self.setMinimumWidth(560)

    def _follow_mode(self) -> None:
        mode = self.mode.currentData()
        was_duel = self.bots.maximum() == 1
        self.bots.setMaximum(1 if mode == "duel" else limits.PLAYERS - 1)
        if was_duel:
            self.bots.setValue(usual_bots(mode))
        self.friendly_fire.setEnabled(Setup(mode).has_teams)
        for widget in (*self.equipment.values(), self.protection):
            widget.setEnabled(mode != "shogun")
            widget.setToolTip("In Shogun, equipment is bought" * (mode == "shogun"))

    def chosen(self) -> tuple[Setup, Circumstances]:
        setup = Setup(
            self.mode.currentData(),
            tuple(name for name, box in self.equipment.items() if box.isChecked()),
            self.protection.currentData(),
            self.friendly_fire.isChecked(),
            self.bots.value(),
            self.skill.currentData(),
            self.goal.value(),
        )
        weather = Weather(*(box.value() for box in self.weather))
        return setup, Circumstances(bool(self.start.currentIndex()), weather, self.shares.isChecked())
