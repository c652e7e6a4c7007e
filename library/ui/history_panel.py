"""Every step of a document's history. Clicking one goes to it."""

from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QListWidget

from library.documents.history import Undoable
from library.ui.text import printable


class HistoryPanel(QListWidget):
    def __init__(self, document: Undoable[Any]) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self._document, self._labels, self._position = document, list[str](), 0
        self.currentRowChanged.connect(document.go_to)
        document.listeners.append(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        labels, position = [step.label for step in self._document.history.steps], self._document.history.position
        if (labels, position) == (self._labels, self._position):
            return
        kept = next(
            (row for row, pair in enumerate(zip(labels, self._labels)) if pair[0] != pair[1]),
            min(len(labels), len(self._labels)),
        )
        with QSignalBlocker(self):
            while self.count() > kept:
                self.takeItem(self.count() - 1)
            self.addItems([printable(label) for label in labels[kept:]])
            for row in range(min(position, self._position, kept), len(labels)):
                self.item(row).setForeground(
                    self.palette().text() if row <= position else self.palette().placeholderText()
                )
            self.setCurrentRow(position)
        self._labels, self._position = labels, position
