"""Questions and bad news."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QDoubleSpinBox, QFormLayout, QMessageBox, QWidget

from library.ui.text import printable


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


def ask_numbers(parent: QWidget, title: str, fields: Mapping[str, float]) -> list[float] | None:
    """A number for each label, or None if the dialog is cancelled. A whole number stays whole."""
    dialog, button = QDialog(parent), QDialogButtonBox.StandardButton
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(320)
    form, buttons = QFormLayout(dialog), QDialogButtonBox(button.Ok | button.Cancel)
    boxes = [
        QDoubleSpinBox(decimals=0 if isinstance(value, int) else 3, minimum=-1e5, maximum=1e5, value=value)
        for value in fields.values()
    ]
    for label, box in zip(fields, boxes):
        form.addRow(label, box)
    form.addRow(buttons)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    boxes[0].selectAll()
    values = [box.value() for box in boxes] if dialog.exec() else None
    dialog.deleteLater()
    return values
