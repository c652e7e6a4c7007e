"""Questions and bad news."""

import contextlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMessageBox,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from engine.errors import StudioError
from engine.ui.theme import SEVERITY_COLOURS
from library.ui.text import plain_label, printable

_LEAST_WIDTH = 340
T = TypeVar("T")
Field = TypeVar("Field", QDoubleSpinBox, QLineEdit, QListWidget)


def owner_of(widget: QWidget) -> QWidget:
    """The window for a dialog to open over. A dock that is behind another is in none."""
    return widget.window() if widget.window().isVisible() else QApplication.activeWindow() or widget


def _box(parent: QWidget, kind: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(kind, "SHADOWFRAG Studio", printable(text), parent=owner_of(parent))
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
    if any(box.isVisible() and box.text() == printable(message) for box in owner_of(parent).findChildren(QMessageBox)):
        return
    box = _box(parent, QMessageBox.Icon.Warning, message)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def report_left_out(parent: QWidget, refusals: Sequence[str]) -> None:
    if refusals:
        more = [f"…and {len(refusals) - 8:,} more."] * (len(refusals) > 8)
        report(parent, "\n".join(["These were left out:", *refusals[:8], *more]))


def _guard(field: QLineEdit, check: Callable[[str], object], form: QFormLayout, accept: QPushButton) -> None:
    """Says what is wrong with a text as it is typed, so that a refusal never costs the dialog."""
    form.addRow(objection := plain_label())
    objection.setWordWrap(True)
    objection.setStyleSheet(f"color: {SEVERITY_COLOURS['warning']}")

    def judge() -> None:
        reason, text = "", field.text().strip()
        try:
            check(text)
        except StudioError as error:
            reason = str(error)
        accept.setEnabled(not reason)
        objection.setText(printable(f"{reason[:1].upper()}{reason[1:]}.") if reason and text else "")
        objection.setFixedHeight(objection.heightForWidth(_LEAST_WIDTH - 40))
        form.setRowVisible(objection, bool(objection.text()))

    field.textChanged.connect(judge)
    judge()


def _fill_in(
    parent: QWidget,
    title: str,
    fields: Mapping[str, Field],
    read: Callable[[Field], T],
    check: Callable[[str], object] | None = None,
) -> list[T] | None:
    dialog, button = QDialog(owner_of(parent)), QDialogButtonBox.StandardButton
    dialog.setWindowTitle(printable(title))
    form, buttons = QFormLayout(dialog), QDialogButtonBox(button.Ok | button.Cancel)
    buttons.setMinimumWidth(_LEAST_WIDTH - 20)
    for label, field in fields.items():
        form.addRow(label, field) if label else form.addRow(field)
        if isinstance(field, QListWidget):
            field.itemActivated.connect(dialog.accept)
        else:
            field.selectAll()
    if check and isinstance(first := next(iter(fields.values())), QLineEdit):
        _guard(first, check, form, buttons.button(button.Ok))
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


def ask_texts(
    parent: QWidget, title: str, fields: Mapping[str, str], check: Callable[[str], object] | None = None
) -> list[str] | None:
    """`check` is given the first text, stripped, and raises a StudioError if that will not do."""
    boxes = {label: QLineEdit(printable(text)) for label, text in fields.items()}
    return _fill_in(parent, title, boxes, QLineEdit.text, check)


def ask_choice(parent: QWidget, title: str, choices: Sequence[str]) -> int | None:
    """Its place in the list."""
    options = QListWidget()
    options.addItems([printable(choice) for choice in choices])
    options.setCurrentRow(0)
    rows = _fill_in(parent, title, {"": options}, QListWidget.currentRow)
    return rows[0] if rows and rows[0] >= 0 else None


def ask_some(parent: QWidget, title: str, choices: Sequence[str], ticked: Iterable[int] = ()) -> list[int]:
    """The places of those that are ticked, or none if the dialog is cancelled."""
    dialog, button, state = QDialog(owner_of(parent)), QDialogButtonBox.StandardButton, Qt.CheckState
    dialog.setWindowTitle(printable(title))
    dialog.resize(420, 420)
    search, options, buttons = (
        QLineEdit(placeholderText="Search"),
        QListWidget(),
        QDialogButtonBox(button.Ok | button.Cancel),
    )
    items = [QListWidgetItem(printable(choice), options) for choice in choices]
    tally = plain_label()

    def tick(chosen: Iterable[QListWidgetItem], wanted: Qt.CheckState) -> None:
        with QSignalBlocker(options):
            for item in chosen:
                item.setCheckState(wanted)
        count()

    def narrow() -> None:
        for item in items:
            item.setHidden(not all(word in item.text().casefold() for word in search.text().casefold().split()))

    def count() -> None:
        total = sum(item.checkState() == state.Checked for item in items)
        tally.setText(f"{total:,} of {len(items):,} ticked")
        buttons.button(button.Ok).setEnabled(total > 0)

    tick(items, state.Unchecked)
    tick((items[row] for row in ticked), state.Checked)
    options.itemChanged.connect(count)
    for text, wanted in (("All", state.Checked), ("None", state.Unchecked)):
        own = buttons.addButton(text, QDialogButtonBox.ButtonRole.ResetRole)
        own.clicked.connect(lambda *_, wanted=wanted: tick((item for item in items if not item.isHidden()), wanted))
    search.textChanged.connect(narrow)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    column = QVBoxLayout(dialog)
    for widget in (search, options, tally, buttons):
        column.addWidget(widget)
    rows = [row for row, item in enumerate(items) if item.checkState() == state.Checked] if dialog.exec() else []
    dialog.deleteLater()
    return rows


def choose_output(parent: QWidget, title: str, suggestion: Path, replaceable: Collection[str] = ()) -> Path | None:
    """A file with the suggestion's suffix, which takes the place of a `replaceable` one that is typed."""
    suffix, own_question = suggestion.suffix, QFileDialog.Option.DontConfirmOverwrite  # The name may change below.
    with contextlib.suppress(OSError):
        suggestion.parent.mkdir(exist_ok=True)
    if not (name := QFileDialog.getSaveFileName(parent, title, str(suggestion), f"*{suffix}", options=own_question)[0]):
        return None
    path = (
        Path(name).with_suffix(suffix) if Path(name).suffix.lower() in (suffix, *replaceable) else Path(name + suffix)
    )
    return (
        path
        if not path.exists() or ask(parent, f"{path.name} already exists.", "Replace", "Cancel") == "Replace"
        else None
    )
