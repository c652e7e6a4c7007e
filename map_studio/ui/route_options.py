"""The moves that routes and reach may use, and pinning. It passes the tools' questions to the background."""

from collections.abc import Iterator

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QPushButton, QWidget

from compiler.background import Background
from compiler.questions import Journey, Ride
from engine.navigation.inputs import MOVES
from engine.render.reach import MOVE_COLOURS
from library.documents.objects import PinnedRoute
from library.ui.actions import Action, reporting
from map_studio import edits
from map_studio.scene import Scene
from map_studio.ui.panes import Panes

_GHOST_INTERVAL_MS = 33


def _journey_of(route: PinnedRoute | None) -> Journey | None:
    return Journey(route.trail[0], route.trail[-1], route.moves, route.inputs) if route else None


class RouteOptions(QWidget):
    wanted = Signal()

    def __init__(self, scene: Scene, panes: Panes, background: Background) -> None:
        super().__init__()
        self._map, self._routes, self._panes, self._background = scene.map, scene.routes, panes, background
        self._selected: PinnedRoute | None = None
        self.moves = {move: QCheckBox(title) for move, title in list(zip(MOVES, MOVE_COLOURS))[1:]}
        self.colouring, self.pin = QComboBox(), QPushButton("Pin this route")
        self.colouring.addItems(["Colour reach by move", "Colour reach by seconds"])
        self.pin.setToolTip("Keeps the route in the map. An edit that breaks it becomes a problem.")
        grid = QGridLayout(self)
        for index, box in enumerate(self.moves.values()):
            box.setToolTip("Whether routes and reach may use this move. Walking is always allowed.")
            box.setChecked(True)
            box.clicked.connect(self._choose)
            grid.addWidget(box, index // 2, index % 2)
        grid.addWidget(self.colouring, 2, 0, 1, 2)
        grid.addWidget(self.pin, 3, 0, 1, 2)
        grid.setRowStretch(4, 1)
        grid.setVerticalSpacing(4)
        self.colouring.activated.connect(self._choose)
        self.pin.clicked.connect(reporting(self, lambda *_: self._pin()))
        self._ticker = QTimer(self, interval=_GHOST_INTERVAL_MS)
        self._ticker.timeout.connect(panes.repaint_marks)
        self._routes.listeners.append(self._routes_changed)
        background.listeners.append(self._results_changed)
        scene.map.listeners.append(self._map_changed)
        self.pin.setEnabled(False)

    def route_actions(self) -> Iterator[Action]:
        yield Action(
            "pin-route", "Gameplay|", "Pin this route", self._pin, ("Ctrl+Shift+N",), "pin-outline", self.pin.isEnabled
        )
        yield Action(
            "show-reach",
            "View",
            "Show reach",
            self._toggle_reach,
            ("Shift+F8",),
            "map-marker-radius-outline",
            checked=lambda: self._routes.reach is not None,
        )

    def _toggle_reach(self) -> None:
        self._routes.show_reach(self._routes.reach is None)
        if self._routes.reach:
            self.wanted.emit()

    def _choose(self) -> None:
        moves = ("walk", *(move for move, box in self.moves.items() if box.isChecked()))
        self._routes.choose(moves, self.colouring.currentIndex() == 1)
        self._panes.active.setFocus()

    def _pin(self) -> None:
        if self._routes.ride and self._routes.ride.pin:
            self._map.edit("Pin route", *edits.add(self._map.document, self._routes.ride.pin))

    def _map_changed(self) -> None:
        """A pinned route or a recorded run is played for as long as it is selected."""
        alone = self._map.document.objects[min(self._map.selection)] if len(self._map.selection) == 1 else None
        route = alone if isinstance(alone, PinnedRoute) and not self._map.is_dragging else None
        if route != self._selected:
            self._selected = route
            self._routes.ask(_journey_of(route))

    def _routes_changed(self) -> None:
        self._background.ask("route", self._routes.journey)
        self._background.ask("reach", self._routes.reach)
        self._ticker.start() if self._routes.ghost else self._ticker.stop()
        self._results_changed()
        self._panes.repaint_marks()

    def _results_changed(self) -> None:
        if isinstance(ride := self._background.answers.get("route"), Ride) and ride is not self._routes.ride:
            self._routes.take(ride)
        can_pin = self._routes.ride and self._routes.ride.pin and self._background.is_answered("route")
        self.pin.setEnabled(bool(can_pin) and self._routes.journey != _journey_of(self._selected))
