"""The dockable layout around the centre. Each panel has an arrangement of its own."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import PySide6QtAds as ads
from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMainWindow, QWidget

from engine.ui.theme import ACCENT, DIM, LINE, TEXT, WINDOW
from library.ui.actions import Action
from library.ui.icons import icon
from library.ui.panel import Dock

_LAYOUT_VERSION = 7
_SIDES = {"left": ads.LeftDockWidgetArea, "right": ads.RightDockWidgetArea}
_ORDER = ("bottom", "left", "right", "lower left", "lower right")
_CHROME = 90
"""The height of the menus, the toolbar and the status line."""

_STYLE = f"""
ads--CDockContainerWidget, ads--CDockAreaWidget, ads--CDockWidget {{ background: {WINDOW}; border: none; }}
ads--CDockSplitter::handle {{ background: {LINE}; }}
ads--CDockAreaTitleBar {{ background: {WINDOW}; border-bottom: 1px solid {LINE}; }}
ads--CDockWidgetTab {{ background: {WINDOW}; padding: 3px 2px; border-bottom: 2px solid {WINDOW}; }}
ads--CDockWidgetTab[activeTab="true"] {{ border-bottom: 2px solid {ACCENT}; }}
ads--CDockWidgetTab QLabel {{ color: {DIM}; }}
ads--CDockWidgetTab[activeTab="true"] QLabel {{ color: {TEXT}; }}
ads--CTitleBarButton {{ border: none; padding: 2px; }}
QScrollArea {{ border: none; }}
"""


class Docks:
    def __init__(
        self, window: QMainWindow, centre: QWidget, panels: Mapping[str, list[Dock]], settings: QSettings
    ) -> None:
        flags = ads.CDockManager
        for flag in (flags.ActiveTabHasCloseButton, flags.DockAreaHasUndockButton, flags.DockAreaHasTabsMenuButton):
            flags.setConfigFlag(flag, False)
        flags.setConfigFlag(flags.DockAreaCloseButtonClosesTab, True)
        flags.iconProvider().registerCustomIcon(ads.DockAreaCloseIcon, QIcon(icon("close", DIM)))  # It takes ownership.
        self.manager = ads.CDockManager(window)
        self.manager.setStyleSheet(_STYLE)
        self._window, self._panels, self._settings, self._panel = window, panels, settings, ""
        self.docks: dict[str, Any] = {}
        areas = {"centre": self.manager.setCentralWidget(self._dock("Centre", centre))}
        every = {dock.title: dock for own in panels.values() for dock in own}
        for dock in sorted(every.values(), key=lambda dock: _ORDER.index(dock.place)):
            self.docks[dock.title] = widget = self._dock(dock.title, dock.widget)
            if hasattr(dock.widget, "wanted"):
                dock.widget.wanted.connect(partial(self.bring_forward, dock.title))
            if dock.place in areas:
                self.manager.addDockWidgetTabToArea(widget, areas[dock.place])
            elif dock.place in _SIDES:
                areas[dock.place] = self.manager.addDockWidget(_SIDES[dock.place], widget)
            else:
                above = areas["centre" if dock.place == "bottom" else dock.place.removeprefix("lower ")]
                areas[dock.place] = self.manager.addDockWidget(ads.BottomDockWidgetArea, widget, above)
        self._all_open: QByteArray = self.manager.saveState(_LAYOUT_VERSION)

    def _dock(self, title: str, widget: QWidget) -> Any:
        dock = ads.CDockWidget(self.manager, title)
        dock.setWidget(widget, ads.CDockWidget.ForceNoScrollArea)
        return dock

    def _arrange(self) -> None:
        """As the panel asks."""
        self.manager.restoreState(self._all_open, _LAYOUT_VERSION)
        own = self._panels[self._panel]
        for title in self.docks.keys() - {dock.title for dock in own}:
            self.docks[title].toggleView(False)
        firsts, (width, height) = {dock.place: dock for dock in reversed(own)}, self._window.size().toTuple()
        left, right = (firsts[side].extent if side in firsts else 0 for side in _SIDES)
        for place, dock in firsts.items():
            area = self.docks[dock.title].dockAreaWidget()
            area.setCurrentDockWidget(self.docks[dock.title])
            if place in _SIDES:
                area.parentSplitter().parentWidget().setSizes([left, width - left - right, right])
            else:
                tall = min(dock.extent, (height - _CHROME) // 2)
                self.manager.setSplitterSizes(area, [height - _CHROME - tall, tall])

    def remember(self) -> None:
        if self._panel:
            self._settings.setValue(f"docks/{self._panel}", self.manager.saveState(_LAYOUT_VERSION))

    def show_panel(self, title: str) -> None:
        self.remember()
        self._panel, state = title, self._settings.value(f"docks/{title}")
        if not (isinstance(state, QByteArray) and self.manager.restoreState(state, _LAYOUT_VERSION)):
            self._arrange()

    def bring_forward(self, title: str) -> None:
        if any(dock.title == title for dock in self._panels.get(self._panel, ())):
            self.docks[title].toggleView(True)
            self.docks[title].raise_()

    def _is_open(self, title: str) -> bool:
        return not self.docks[title].isClosed()

    def _toggle(self, title: str) -> None:
        self.docks[title].toggleView(not self._is_open(title))

    def actions(self) -> Iterator[tuple[Action, tuple[str, ...]]]:
        """Each with the panels that it is for."""
        for index, title in enumerate(sorted(self.docks)):
            panels = tuple(panel for panel, own in self._panels.items() if any(dock.title == title for dock in own))
            action = Action(
                f"dock-{title.lower()}",
                "Window" if index else "Window|",
                title,
                partial(self._toggle, title),
                checked=partial(self._is_open, title),
            )
            yield action, panels
        yield Action("reset-layout", "Window|", "Reset the layout", self._arrange), ()
