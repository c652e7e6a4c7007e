"""The dockable layout around the view."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import PySide6QtAds as ads
from PySide6.QtCore import QByteArray
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMainWindow, QWidget

from library.ui.actions import Action
from library.ui.panel import Dock
from library.ui.theme import DIM, DOCK_STYLE, icon

_LAYOUT_VERSION = 2
_SIDES = {"left": ads.LeftDockWidgetArea, "right": ads.RightDockWidgetArea}


class Docks:
    def __init__(self, window: QMainWindow, title: str, centre: QWidget, docks: list[Dock]) -> None:
        flags = ads.CDockManager
        for flag in (flags.ActiveTabHasCloseButton, flags.DockAreaHasUndockButton, flags.DockAreaHasTabsMenuButton):
            flags.setConfigFlag(flag, False)
        flags.setConfigFlag(flags.DockAreaCloseButtonClosesTab, True)
        flags.iconProvider().registerCustomIcon(ads.DockAreaCloseIcon, QIcon(icon("close", DIM)))  # It takes ownership.
        self.manager = ads.CDockManager(window)
        self.manager.setStyleSheet(DOCK_STYLE)
        self.docks: dict[str, Any] = {}
        areas = {"centre": self.manager.setCentralWidget(self._dock(title, centre))}
        for dock in sorted(
            docks, key=lambda dock: ("bottom", "left", "right", "lower left", "lower right").index(dock.place)
        ):
            self.docks[dock.title] = widget = self._dock(dock.title, dock.widget)
            if hasattr(dock.widget, "wanted"):
                dock.widget.wanted.connect(partial(self.bring_forward, dock.title))
            if dock.place in areas:
                self.manager.addDockWidgetTabToArea(widget, areas[dock.place])
                areas[dock.place].setCurrentIndex(0)
            elif dock.place in _SIDES:
                areas[dock.place] = self.manager.addDockWidget(_SIDES[dock.place], widget)
            else:
                above = areas["centre" if dock.place == "bottom" else dock.place.removeprefix("lower ")]
                areas[dock.place] = self.manager.addDockWidget(ads.BottomDockWidgetArea, widget, above)
        width, height = window.width(), window.height()
        areas["left"].parentSplitter().parentWidget().setSizes([240, width - 540, 300])
        self.manager.setSplitterSizes(areas["bottom"], [height - 270, 180])
        self.manager.setSplitterSizes(areas["right"], [height // 2, height // 2])
        self.manager.setSplitterSizes(areas["left"], [height - 220, 120])
        self._default = self.state()

    def _dock(self, title: str, widget: QWidget) -> Any:
        dock = ads.CDockWidget(self.manager, title)
        dock.setWidget(widget, ads.CDockWidget.ForceNoScrollArea)
        return dock

    def state(self) -> QByteArray:
        state: QByteArray = self.manager.saveState(_LAYOUT_VERSION)
        return state

    def restore(self, state: QByteArray) -> None:
        self.manager.restoreState(state, _LAYOUT_VERSION)

    def bring_forward(self, title: str) -> None:
        self.docks[title].toggleView(True)
        self.docks[title].raise_()

    def _is_open(self, title: str) -> bool:
        return not self.docks[title].isClosed()

    def _toggle(self, title: str) -> None:
        self.docks[title].toggleView(not self._is_open(title))

    def actions(self) -> Iterator[Action]:
        for title in sorted(self.docks):
            yield Action(
                f"dock-{title.lower()}",
                "Window",
                title,
                partial(self._toggle, title),
                checked=partial(self._is_open, title),
            )
        yield Action("reset-layout", "Window|", "Reset the layout", lambda: self.restore(self._default))
