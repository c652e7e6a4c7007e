"""Edits some of a map's rules."""

from collections.abc import Collection

import msgspec
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from engine.package.rules import Rules, unit_of
from library.ui.fields import NumberBox

_BUTTON = QDialogButtonBox.StandardButton


class FiguresDialog(QDialog):
    """It has the figures whose names begin with one of some words. Each box keeps to its figure's range."""

    def __init__(self, parent: QWidget, title: str, rules: Rules, words: Collection[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._rules, self.boxes, form = rules, dict[str, NumberBox](), QFormLayout(self)
        described = msgspec.inspect.type_info(Rules)
        assert isinstance(described, msgspec.inspect.StructType)
        for field in (own for own in described.fields if own.name.split("_")[0] in words):
            kind, is_whole = field.type, isinstance(field.default, int)
            assert isinstance(kind, msgspec.inspect.IntType | msgspec.inspect.FloatType)
            box = NumberBox(
                kind.ge or 0, kind.le or 0, 1 if is_whole else 0.1, 0 if is_whole else 3, unit_of(field.name)
            )
            box.setToolTip(f"Usually {field.default:g}")
            form.addRow(field.name.replace("_", " ").capitalize(), self.boxes.setdefault(field.name, box))
        form.addRow(buttons := QDialogButtonBox(_BUTTON.RestoreDefaults | _BUTTON.Ok | _BUTTON.Cancel))
        buttons.button(_BUTTON.RestoreDefaults).clicked.connect(lambda: self._show(Rules()))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._show(rules)

    def _show(self, rules: Rules) -> None:
        for name, box in self.boxes.items():
            box.setValue(getattr(rules, name))

    def chosen(self) -> Rules:
        figures = {name: type(getattr(self._rules, name))(box.value()) for name, box in self.boxes.items()}
        return msgspec.structs.replace(self._rules, **figures)
