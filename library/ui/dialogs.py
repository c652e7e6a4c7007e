"""Questions and bad news."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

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
