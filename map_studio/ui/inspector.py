"""Shows the selection's properties, and edits them."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from engine.arrays import Array
from engine.errors import StudioError
from engine.ui.theme import DIM, SEVERITY_COLOURS
from library.documents.naming import describe
from library.documents.objects import DETACHED, Instance, MapObject
from library.ui.colour_button import ColourButton
from library.ui.text import plain_label, printable
from map_studio.fields import Property
from map_studio.outline import MOST_IN_FULL
from map_studio.properties import face_properties, properties_of
from map_studio.scene import Scene

_OBJECTS_TO_A_MILLISECOND = 100
"""A large selection is read after a pause, so that the view is served first."""
_MIXED = "(mixed)"


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise StudioError(f"{text!r} is not a number") from None


class Inspector(QScrollArea):
    entered = Signal()
    applied = Signal(str, object)
    """A property's label, and its new value."""

    def __init__(self, scene: Scene) -> None:
        self._scene, open_map = scene, scene.map
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._map, self._properties, self._layout = open_map, dict[str, Property](), list[object]()
        self.editors: dict[str, list[Any]] = {}
        self._heading, self._complaint, self._keys, self._form = (
            plain_label(),
            plain_label(),
            plain_label(),
            QFormLayout(),
        )
        self._heading.setStyleSheet("font-weight: bold")
        self._complaint.setStyleSheet(f"color: {SEVERITY_COLOURS['error']}")
        self._keys.setStyleSheet(f"color: {DIM}")
        self._keys.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._complaint.setWordWrap(True)
        self._keys.setWordWrap(True)
        self._keys.setMinimumWidth(1)
        page = QWidget()
        self.setWidget(page)
        column = QVBoxLayout(page)
        column.addWidget(self._heading)
        column.addWidget(self._complaint)
        column.addLayout(self._form)
        column.addWidget(self._keys)
        column.addStretch()
        # Later, so that an editor is never deleted from inside its own signal.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._refresh)
        open_map.listeners.append(self._refresh_soon)
        scene.listeners.append(self._refresh_soon)
        self._refresh()

    def _current(self, box: Array | None = None) -> dict[str, Property]:
        document, faces = self._map.document, self._scene.faces
        found = face_properties(document, faces) if faces else properties_of(document, self._map.selection, box)
        return {entry.label: entry for entry in found}

    def results_changed(self) -> None:
        if len(self._map.selection) > MOST_IN_FULL and self._box is not self._scene.outline.box:
            self._refresh_soon()

    def _refresh_soon(self) -> None:
        if not self._map.is_dragging:
            self._soon.start(len(self._map.selection) // _OBJECTS_TO_A_MILLISECOND)

    def _title(self, items: list[MapObject]) -> str:
        if faces := len(self._scene.faces):
            return f"{faces} faces" if faces > 1 else "Face"
        if len(items) == 1 and isinstance(items[0], Instance):
            return printable(f"{items[0].asset.name}, revision {items[0].asset.revision}")
        if len(items) == 1 and self._map.document.settings.symmetry and items[0].twin:
            where = {DETACHED: "detached", min(self._map.selection): "on the middle"}.get(items[0].twin, "with a twin")
            return f"{describe(items).capitalize()}, {where}"
        return describe(items).capitalize() if items else "Map"

    def _refresh(self) -> None:
        document, selection = self._map.document, self._map.selection
        self._properties = self._current(self._scene.outline.box)
        items, self._box = list(document.objects.some(selection).values()), self._scene.outline.box
        self._heading.setText(self._title(items))
        keys = (
            document.settings.keys
            if not (items or self._scene.faces)
            else getattr(items[0], "keys", ())
            if len(items) == 1
            else ()
        )
        self._keys.setText(
            printable("\n".join(["Imported keys", *(f"{key}:  {value[:80]}" for key, value in keys)])) if keys else ""
        )
        self._complaint.hide()
        if (layout := [(entry.label, entry.choices) for entry in self._properties.values()]) != self._layout:
            self._layout, self.editors = list(layout), {}
            while self._form.rowCount():
                self._form.removeRow(0)
            for entry in self._properties.values():
                self._add_row(entry)
        for entry in self._properties.values():
            self._show(entry)

    def _add_row(self, entry: Property) -> None:
        editors: list[Any]
        if isinstance(entry.value, bool):
            editors = [QCheckBox()]
            editors[0].clicked.connect(lambda: self._apply(entry.label, 0))
        elif entry.is_colour:
            editors = [ColourButton()]
            editors[0].chosen.connect(partial(self._apply, entry.label, 0))
        elif entry.choices:
            editors = [
                QComboBox(editable=entry.open_ended, insertPolicy=QComboBox.InsertPolicy.NoInsert, maxVisibleItems=20)
            ]
            editors[0].addItems([printable(choice) or "none" for choice in entry.choices])
            editors[0].activated.connect(lambda: self._apply(entry.label, 0))
            if entry.open_ended:
                editors[0].lineEdit().returnPressed.connect(partial(self._apply, entry.label, 0))
        else:
            editors = [QLineEdit() for _ in (entry.value if isinstance(entry.value, tuple) else "1")]
            for index, editor in enumerate(editors):
                editor.editingFinished.connect(partial(self._apply, entry.label, index))
                editor.returnPressed.connect(self.entered)
                editor.setToolTip(("X", "Y (up)", "Z")[index] if len(editors) == 3 else "")
        row = QHBoxLayout()
        row.setSpacing(3)
        for editor in editors:
            editor.setMinimumWidth(36)
            row.addWidget(editor)
        self._form.addRow(plain_label(printable(entry.label)), row)
        self.editors[entry.label] = editors

    def _show(self, entry: Property) -> None:
        if entry.is_colour:
            self.editors[entry.label][0].show_colour(entry.value, entry.mixed)
            return
        for editor, value in zip(
            self.editors[entry.label], entry.value if isinstance(entry.value, tuple) else [entry.value]
        ):
            with QSignalBlocker(editor):
                if isinstance(editor, QCheckBox):
                    editor.setChecked(bool(value))
                    editor.setText(_MIXED if entry.mixed else "")
                elif isinstance(editor, QComboBox):
                    editor.setCurrentIndex(-1 if entry.mixed else entry.choices.index(str(value)))
                    (editor.lineEdit() or editor).setPlaceholderText(_MIXED)
                elif not (editor.hasFocus() and editor.isModified()):
                    was_selected = editor.hasFocus() and editor.selectedText() == editor.text()
                    text = printable(value) if isinstance(value, str) else f"{round(value or 0, 5) + 0.0:.10g}"
                    editor.setText("" if entry.mixed else text)
                    editor.setPlaceholderText(_MIXED if entry.mixed else "")
                    editor.selectAll() if was_selected else editor.setCursorPosition(0)

    def _typed_value(self, entry: Property, index: int) -> object:
        editor = self.editors[entry.label][index]
        if isinstance(editor, QCheckBox):
            return editor.isChecked()
        if isinstance(editor, ColourButton):
            return editor.colour
        if isinstance(editor, QComboBox):
            chosen = editor.findText(editor.currentText())
            return entry.choices[chosen] if chosen >= 0 else editor.currentText().strip()
        editor.setModified(False)
        if isinstance(entry.value, tuple):
            return tuple(_number(editor.text()) if axis == index else value for axis, value in enumerate(entry.value))
        return editor.text() if isinstance(entry.value, str) else _number(editor.text())

    def _apply(self, label: str, index: int) -> None:
        if label not in self.editors or (
            isinstance(editor := self.editors[label][index], QLineEdit) and not editor.isModified()
        ):
            return
        if isinstance(editor, QLineEdit):
            editor.setModified(False)
        # Asked afresh, since the document may have changed since the form was filled.
        if (entry := self._current().get(label)) is None:
            return
        try:
            value = self._typed_value(entry, index)
            self._map.edit(f"Set {label.lower()}", entry.apply(value))
            self.applied.emit(label, value)
        except StudioError as error:
            self._show(entry)
            self._complaint.setText(printable(f"Not changed: {error}."))
            self._complaint.show()
