"""Edits a player's preferences."""

from functools import partial

import msgspec
from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from engine.ui.play_input import name_of
from engine.ui.preferences import ACTIONS, Preferences, stored_preferences


class ControlsDialog(QDialog):
    """OK stores them."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Controls")
        self.sensitivity = QDoubleSpinBox(minimum=0.05, maximum=20, singleStep=0.1, suffix=" ×")
        self.field_of_view = QDoubleSpinBox(minimum=40, maximum=120, decimals=0, suffix="°")
        self.field_of_view.setToolTip("From top to bottom")
        self.inverts, self.keys = QCheckBox(), {action: QPushButton(autoDefault=False) for action in ACTIONS}
        self._listening: str | None = None
        fields = {
            "Mouse sensitivity": self.sensitivity,
            "Field of view": self.field_of_view,
            "Invert the mouse": self.inverts,
        }
        rows: list[tuple[str, QWidget]] = [*fields.items(), *((ACTIONS[own][0], key) for own, key in self.keys.items())]
        columns, button = QHBoxLayout(), QDialogButtonBox.StandardButton
        for half in (rows[: len(rows) // 2], rows[len(rows) // 2 :]):
            columns.addLayout(form := QFormLayout())
            columns.addSpacing(16)
            for label, field in half:
                form.addRow(label, field)
        for action, key in self.keys.items():
            key.clicked.connect(partial(self._listen, action))
            key.installEventFilter(self)
        buttons, layout = QDialogButtonBox(button.Ok | button.Cancel | button.RestoreDefaults), QVBoxLayout(self)
        layout.addLayout(columns)
        layout.addWidget(buttons)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        buttons.button(button.RestoreDefaults).clicked.connect(lambda: self._show(Preferences()))
        self._show(stored_preferences())

    def _chosen(self) -> Preferences:
        return msgspec.structs.replace(
            self._preferences,
            sensitivity=self.sensitivity.value(),
            field_of_view=self.field_of_view.value(),
            inverts=self.inverts.isChecked(),
        )

    def _show(self, preferences: Preferences) -> None:
        self._preferences, self._listening = preferences, None
        self.sensitivity.setValue(preferences.sensitivity)
        self.field_of_view.setValue(preferences.field_of_view)
        self.inverts.setChecked(preferences.inverts)
        for action, key in self.keys.items():
            key.setText(preferences.key_of(action).replace("&", "&&"))

    def _listen(self, action: str) -> None:
        self._show(self._chosen())
        self._listening = action
        self.keys[action].setText("Press a key…")

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_press = event.type() in (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress)
        if not (self._listening and watched is self.keys[self._listening] and is_press):
            return False
        assert isinstance(event, QKeyEvent | QMouseEvent)
        key = name_of(event)
        self._show(self._chosen() if key == "Esc" else self._chosen().with_key(self._listening, key))
        return True

    def accept(self) -> None:
        self._chosen().store()
        super().accept()
