"""The command palette: type a few letters of any action, and press Enter."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from library.ui.actions import Action, ActionSet

_ID = Qt.ItemDataRole.UserRole


def _rank(action: Action, words: list[str]) -> int | None:
    """Lower is better: every word starts a word of the title, or is in it, or is in it or its menu."""
    title = action.title.lower()
    tests = (
        lambda word: any(part.startswith(word) for part in title.split()),
        lambda word: word in title,
        lambda word: word in f"{action.menu.lower()} {title}",
    )
    return next((rank for rank, test in enumerate(tests) if all(map(test, words))), None)


class CommandPalette(QFrame):
    def __init__(self, window: QWidget, actions: ActionSet) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self._window, self._actions = window, actions
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self._query = QLineEdit(placeholderText="Type a command")
        self._list = QTreeWidget(columnCount=3)
        self._list.setHeaderHidden(True)
        self._list.setRootIsDecorated(False)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.header().setStretchLastSection(False)
        self._list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self._list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        layout = QVBoxLayout(self)
        layout.addWidget(self._query)
        layout.addWidget(self._list)
        self._query.textChanged.connect(self._fill)
        self._query.returnPressed.connect(self._run)
        self._list.itemClicked.connect(self._run)

    def open(self) -> None:
        self._query.clear()
        self._fill()
        self.resize(540, 380)
        self.move(self._window.mapToGlobal(QPoint((self._window.width() - self.width()) // 2, 70)))
        self.show()
        self._query.setFocus()

    def _fill(self) -> None:
        words = self._query.text().lower().split()
        ranked = [
            (rank, action)
            for action in self._actions.actions.values()
            if not action.take_keys
            and self._actions.is_available(action.id)
            and (rank := _rank(action, words)) is not None
        ]
        self._list.clear()
        for _, action in sorted(ranked, key=lambda entry: entry[0]):
            item = QTreeWidgetItem(
                self._list, [action.title, action.place, "".join(self._actions.keys_of(action.id)[:1])]
            )
            item.setData(0, _ID, action.id)
            item.setForeground(1, self.palette().placeholderText())
        self._list.setCurrentIndex(self._list.model().index(0, 0))

    def _run(self) -> None:
        if item := self._list.currentItem():
            self.hide()
            self._actions.run(item.data(0, _ID))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            QApplication.sendEvent(self._list, event)
            event.accept()
        else:
            super().keyPressEvent(event)
