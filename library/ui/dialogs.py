"""Questions and bad news."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QMessageBox,
    QWidget,
)

from library.ui.text import printable

T = TypeVar("T")
Field = TypeVar("Field", QDoubleSpinBox, QLineEdit, QListWidget)


def _box(parent: QWidget, kind: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(kind, "SHADOWFRAG Studio", printable(text), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def ask(parent: QWidget, question: str, *answers: str) -> str:
    """The first answer is the default, and the last is what Esc gives."""
    box, role = _box(parent, QMessageBox.Icon.Question, question), QMessageBox.ButtonRole
    buttons = {
        box.addButton(answer, role.RejectRole if answer == answers[-1] else role.AcceptRole): answer
        for answer in answers
    }
    box.setDefaultButton(next(iter(buttons)))
    box.exec()
    chosen = next((answer for button, answer in buttons.items() if button is box.clickedButton()), answers[-1])
    box.deleteLater()
    return chosen


def report(parent: QWidget, message: str) -> None:
    """Returns at once; the message stays until it is dismissed."""
    if any(box.isVisible() and box.text() == printable(message) for box in parent.findChildren(QMessageBox)):
        return
    box = _box(parent, QMessageBox.Icon.Warning, message)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def _fill_in(parent: QWidget, title: str, fields: Mapping[str, Field], read: Callable[[Field], T]) -> list[T] | None:
    dialog, button = QDialog(parent), QDialogButtonBox.StandardButton
    dialog.setWindowTitle(printable(title))
    dialog.setMinimumWidth(340)
    form, buttons = QFormLayout(dialog), QDialogButtonBox(button.Ok | button.Cancel)
    for label, field in fields.items():
        form.addRow(label, field) if label else form.addRow(field)
        if isinstance(field, QListWidget):
            field.itemActivated.connect(dialog.accept)
        else:
            field.selectAll()
    form.addRow(buttons)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    values = [read(field) for field in fields.values()] if dialog.exec() else None
    dialog.deleteLater()
    return values


def ask_numbers(parent: QWidget, title: str, fields: Mapping[str, float]) -> list[float] | None:
    """A number for each label, or None if the dialog is cancelled. A whole number stays whole."""
    boxes = {
        label: QDoubleSpinBox(decimals=0 if isinstance(value, int) else 3, minimum=-1e5, maximum=1e5, value=value)
        for label, value in fields.items()
    }
    return _fill_in(parent, title, boxes, QDoubleSpinBox.value)


def ask_texts(parent: QWidget, title: str, fields: Mapping[str, str]) -> list[str] | None:
    return _fill_in(
        parent, title, {label: QLineEdit(printable(text)) for label, text in fields.items()}, QLineEdit.text
    )


def ask_choice(parent: QWidget, title: str, choices: Sequence[str]) -> int | None:
    """Its place in the list."""
    options = QListWidget()
    options.addItems([printable(choice) for choice in choices])
    options.setCurrentRow(0)
    rows = _fill_in(parent, title, {"": options}, QListWidget.currentRow)
    return rows[0] if rows and rows[0] >= 0 else None
