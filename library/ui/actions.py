"""Actions as data. Menus, the toolbar, shortcuts and the command palette are all built from one list."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QMainWindow, QMenu, QToolButton, QWidget

from engine.errors import StudioError, explain
from library.ui.dialogs import report
from library.ui.icons import icon
from library.ui.tasks import CancelledError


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
    take_keys: Callable[[tuple[str, ...]], None] | None = None
    """For a key that is held: it is in no menu, and its owner is told which keys to watch."""

    @property
    def place(self) -> str:
        return self.menu.rstrip("|").replace("/", " › ")


def reporting(widget: QWidget, slot: Callable[..., object]) -> Callable[..., None]:
    """A slot that tells the user why it was refused."""

    def run(*arguments: object) -> None:
        try:
            slot(*arguments)
        except CancelledError:
            pass
        except (StudioError, OSError) as error:
            report(widget.window(), f"That could not be done: {explain(error)}.")

    return run


def finish_typing(window: QWidget) -> None:
    """Applies a value that has been typed and not yet entered, so that saving or playing includes it."""
    if isinstance(field := window.focusWidget(), QLineEdit) and field.isModified():
        field.editingFinished.emit()
    elif isinstance(field, QAbstractSpinBox):
        field.interpretText()


class ActionSet:
    def __init__(self, window: QMainWindow, menus: Iterable[str], on_failure: Callable[[Action, str], None]) -> None:
        self._window, self._on_failure = window, on_failure
        self._menus = {name: window.menuBar().addMenu(name) for name in menus}
        self.actions: dict[str, Action] = {}
        self.widgets: dict[str, QAction] = {}
        self.panel = ""
        self._panels: dict[str, Collection[str]] = {}
        self.rebound: dict[str, tuple[str, ...]] = {}
        """The keys of the actions that do not have their default ones."""

    def _menu(self, path: str) -> QMenu:
        if path not in self._menus:
            parent, _, name = path.rpartition("/")
            self._menus[path] = self._menu(parent).addMenu(name)
        return self._menus[path]

    def add(self, actions: Iterable[Action], panels: Collection[str] = ()) -> None:
        """They are there only while one of `panels` is shown or, with none, always."""
        for action in actions:
            assert action.id not in self.actions
            self._panels[action.id] = panels
            widget = QAction(action.title, self._window, checkable=action.checked is not None)
            self.actions[action.id], self.widgets[action.id] = action, widget
            self._give_keys(action)
            if action.take_keys:
                continue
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

    def is_available(self, action_id: str) -> bool:
        return self._is_here(action_id) and self.actions[action_id].enabled()

    def _is_here(self, action_id: str) -> bool:
        return not self._panels[action_id] or self.panel in self._panels[action_id]

    def _can_meet(self, first: str, second: str) -> bool:
        return not (
            self._panels[first] and self._panels[second] and set(self._panels[first]).isdisjoint(self._panels[second])
        )

    def show_panel(self, panel: str) -> None:
        self.panel = panel
        for name, widget in self.widgets.items():
            widget.setVisible(self._is_here(name))
        for menu in reversed(self._menus.values()):
            menu.menuAction().setVisible(any(own.isVisible() and not own.isSeparator() for own in menu.actions()))
        self.refresh()

    def button(self, action_id: str) -> QToolButton:
        button = QToolButton(autoRaise=True)
        button.setIconSize(QSize(18, 18))
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setDefaultAction(self.widgets[action_id])
        return button

    def keys_of(self, action_id: str) -> tuple[str, ...]:
        return self.rebound.get(action_id, self.actions[action_id].shortcuts)

    def _give_keys(self, action: Action) -> None:
        keys, widget = self.keys_of(action.id), self.widgets[action.id]
        if action.take_keys:
            action.take_keys(keys)
        else:
            widget.setShortcuts([QKeySequence(own) for own in keys])
            widget.setToolTip(action.title + (f"  ({keys[0]})" if keys else ""))

    def use_keys(self, rebound: Mapping[str, Sequence[str]]) -> None:
        self.rebound = {name: tuple(keys) for name, keys in rebound.items() if name in self.actions}
        for action in self.actions.values():
            self._give_keys(action)

    def rebind(self, action_id: str, keys: tuple[str, ...] | None) -> list[Action]:
        """None restores the default. Returns the actions that lose a key, since one that has two meanings has none."""
        keys = self.actions[action_id].shortcuts if keys is None else keys
        taken, bindings, losers = [QKeySequence(own) for own in keys], {action_id: keys}, []
        for name in self.actions.keys() - {action_id}:
            bindings[name] = tuple(
                own
                for own in self.keys_of(name)
                if QKeySequence(own) not in taken or not self._can_meet(name, action_id)
            )
            losers += [self.actions[name]] * (bindings[name] != self.keys_of(name))
        self.use_keys({name: own for name, own in bindings.items() if own != self.actions[name].shortcuts})
        return losers

    def _triggered(self, action_id: str, checked: bool = False) -> None:
        self.run(action_id)

    def run(self, action_id: str) -> None:
        finish_typing(self._window)
        try:
            if self.is_available(action_id):
                self.actions[action_id].run()
        except CancelledError:
            pass
        except (StudioError, OSError) as error:
            self._on_failure(self.actions[action_id], explain(error))
        self.refresh()

    def refresh(self) -> None:
        for action in (action for action in self.actions.values() if self._is_here(action.id)):
            self.widgets[action.id].setEnabled(action.enabled())
            if action.checked is not None:
                self.widgets[action.id].setChecked(action.checked())
