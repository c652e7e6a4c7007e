"""Rebinding keys."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QHeaderView,
    QKeySequenceEdit,
    QLineEdit,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from library.ui.actions import ActionSet
from library.ui.text import plain_label

_ID = Qt.ItemDataRole.UserRole


class KeysDialog(QDialog):
    """Changes apply at once."""

    def __init__(self, parent: QWidget, actions: ActionSet) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        self.resize(640, 540)
        self._actions, self._note = actions, plain_label("Choose an action, and press its new key.")
        self.search = QLineEdit(placeholderText="Search by action or key", clearButtonEnabled=True)
        self.tree = QTreeWidget()
        self.tree.setRootIsDecorated(False)
        self.tree.setHeaderLabels(["Action", "Menu", "Keys"])
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._editor = QKeySequenceEdit(maximumSequenceLength=1)
        for action in sorted(actions.actions.values(), key=lambda action: action.place.partition(" ")[0]):
            QTreeWidgetItem(self.tree, [action.title, action.place]).setData(0, _ID, action.id)
        row, column = QHBoxLayout(), QVBoxLayout(self)
        row.addWidget(self._editor, 1)
        for title, run in (("No key", self._clear), ("Default", self._restore), ("All defaults", self._restore_all)):
            button = QPushButton(title, autoDefault=False)
            button.clicked.connect(run)
            row.addWidget(button)
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        column.addWidget(self.search)
        column.addWidget(self.tree)
        column.addLayout(row)
        column.addWidget(self._note)
        column.addWidget(close)
        close.rejected.connect(self.reject)
        self.search.textChanged.connect(self._refresh)
        self.tree.itemClicked.connect(lambda: self._editor.setFocus())
        self.tree.itemActivated.connect(lambda: self._editor.setFocus())
        self._editor.keySequenceChanged.connect(self._pressed)
        self._refresh()

    def _chosen(self) -> str:
        item = self.tree.currentItem()
        return str(item.data(0, _ID)) if item else ""

    def _bind(self, keys: tuple[str, ...] | None) -> None:
        if chosen := self._chosen():
            losers = self._actions.rebind(chosen, keys)
            self._note.setText(
                f"That key was taken from: {', '.join(loser.title for loser in losers)}." if losers else ""
            )
            self._refresh()

    def _pressed(self, sequence: QKeySequence) -> None:
        if not sequence.isEmpty():
            if sequence.toString() != "Esc":  # It backs out.
                self._bind((sequence.toString(),))
            self._editor.clear()
            self.tree.setFocus()

    def _clear(self) -> None:
        self._bind(())

    def _restore(self) -> None:
        self._bind(None)

    def _restore_all(self) -> None:
        self._actions.use_keys({})
        self._refresh()

    def _refresh(self) -> None:
        words = self.search.text().lower().split()
        for item in self.tree.findItems("", Qt.MatchFlag.MatchContains):
            item.setText(2, ", ".join(self._actions.keys_of(item.data(0, _ID))))
            text = " ".join(item.text(column) for column in range(3)).lower()
            item.setHidden(not all(word in text for word in words) and not item.isSelected())
