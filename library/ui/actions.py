"""Actions as data. Menus, the toolbar, shortcuts and the command palette are all built from one list."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMainWindow, QMenu, QWidget

from engine.errors import StudioError, explain
from library.ui.theme import icon


@dataclass(frozen=True)
class Action:
    id: str
    menu: str
    """Such as "View" or "View/Grid". A "|" at the end starts a new section."""
    title: str
    run: Callable[[], object]
    shortcuts: tuple[str, ...] = ()
    icon: str = ""
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] | None = None
    within: QWidget | None = None
    """The shortcuts work only while this has the focus, since lists use the same keys."""


def finish_typing(window: QWidget) -> None:
    """Applies a value that has been typed and not yet entered, so that saving or playing includes it."""
    if isinstance(field := window.focusWidget(), QLineEdit) and field.isModified():
        field.editingFinished.emit()


class ActionSet:
    def __init__(self, window: QMainWindow, menus: Iterable[str], on_failure: Callable[[Action, str], None]) -> None:
        self._window, self._on_failure = window, on_failure
        self._menus = {name: window.menuBar().addMenu(name) for name in menus}
        self.actions: dict[str, Action] = {}
        self.widgets: dict[str, QAction] = {}

    def _menu(self, path: str) -> QMenu:
        if path not in self._menus:
            parent, _, name = path.rpartition("/")
            self._menus[path] = self._menu(parent).addMenu(name)
        return self._menus[path]

    def add(self, actions: Iterable[Action]) -> None:
        for action in actions:
            widget = QAction(action.title, self._window, checkable=action.checked is not None)
            widget.setShortcuts([QKeySequence(keys) for keys in action.shortcuts])
            widget.setToolTip(action.title + (f"  ({action.shortcuts[0]})" if action.shortcuts else ""))
            if action.icon:
                widget.setIcon(icon(action.icon))
                widget.setIconVisibleInMenu(action.checked is None)
            if action.within is not None:
                widget.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
                action.within.addAction(widget)
            widget.triggered.connect(partial(self._triggered, action.id))
            if action.menu.endswith("|"):
                self._menu(action.menu[:-1]).addSeparator()
            self._menu(action.menu.rstrip("|")).addAction(widget)
            self.actions[action.id], self.widgets[action.id] = action, widget

    def _triggered(self, action_id: str, checked: bool = False) -> None:
        self.run(action_id)

    def run(self, action_id: str) -> None:
        finish_typing(self._window)
        try:
            if self.actions[action_id].enabled():
                self.actions[action_id].run()
        except (StudioError, OSError) as error:
            self._on_failure(self.actions[action_id], explain(error))
        self.refresh()

    def refresh(self) -> None:
        for action in self.actions.values():
            self.widgets[action.id].setEnabled(action.enabled())
            if action.checked is not None:
                self.widgets[action.id].setChecked(action.checked())
