"""The balance report. It is worked out only while it is in view."""

from collections.abc import Callable
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from compiler.background import Background
from compiler.questions import Access, Balance, Fairness, Journey, SightLine
from engine.arrays import Vec, place_name
from engine.navigation.inputs import MOVES
from library.ui.text import printable
from map_studio.scene import Scene

_MEASURES = {
    "on foot": "Seconds from the team's best placed spawn, walking. Click to see the route.",
    "with abilities": "The same, with every move. Click to see the route.",
    "routes": "How many ways on foot share no opening, and the chokepoints' widths. Click to see them.",
}
_MOST_LINES = 200


def _texts(access: Access) -> list[str]:
    times = [
        "none found" if seconds is None else f"{seconds:.1f} s" for seconds in (access.on_foot, access.with_abilities)
    ]
    return [*times, access.routes_text]


class BalanceReport(QTreeWidget):
    def __init__(self, scene: Scene, background: Background, look_at: Callable[[list[Vec]], None]) -> None:
        super().__init__()
        self._scene, self._background, self._look_at = scene, background, look_at
        self._shown: object = ()
        self._rows: dict[QTreeWidgetItem, list[Access] | SightLine] = {}
        self.setSelectionBehavior(QTreeWidget.SelectionBehavior.SelectItems)
        self.itemClicked.connect(self._choose)
        background.listeners.append(self._refresh)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._background.ask("balance", Fairness())

    def hideEvent(self, event: QHideEvent) -> None:
        self._background.ask("balance", None)

    def _line(self, parent: QTreeWidget | QTreeWidgetItem, text: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(parent, [printable(text)])
        item.setFirstColumnSpanned(True)
        return item

    def _refresh(self) -> None:
        if (balance := self._background.answers.get("balance")) == self._shown:
            return
        self._shown, self._rows = balance, {}
        self.clear()
        self.setHeaderHidden(not (isinstance(balance, Balance) and balance.access))
        if not isinstance(balance, Balance):
            self._line(self, "Measuring…")
            return
        self._list_access(balance.access)
        lines = balance.sight_lines
        group = self._line(self, f"Pairs of enemy spawns that can see each other: {len(lines) or 'none'}")
        for line in lines[:_MOST_LINES]:
            self._rows[
                self._line(group, f"{line.distance:g} m apart: {' and '.join(map(place_name, line.places))}")
            ] = line
        group.setExpanded(True)

    def _list_access(self, access: tuple[Access, ...]) -> None:
        if not access:
            self._line(self, "Add a spawn and an objective or armor, to see how long each team takes to get there.")
        teams = [f"{team.capitalize()}: " * (team != "any") for team in dict.fromkeys(own.team for own in access)]
        titles = ["Objective", *((team + measure).capitalize() for measure in _MEASURES for team in teams)]
        self.setColumnCount(len(titles))
        self.setHeaderLabels(titles)
        for _, alike in groupby(access, lambda own: own.key):
            row = list(alike)
            item = QTreeWidgetItem(
                self, [printable(row[0].objective), *(text for texts in zip(*map(_texts, row)) for text in texts)]
            )
            for column in range(1, len(titles)):
                item.setData(column, Qt.ItemDataRole.ToolTipRole, list(_MEASURES.values())[(column - 1) // len(row)])
            self._rows[item] = row
        for column in range(len(titles) - 1):
            self.resizeColumnToContents(column)
            self.setColumnWidth(column, self.columnWidth(column) + 14)

    def _choose(self, item: QTreeWidgetItem, column: int) -> None:
        row, routes = self._rows.get(item), self._scene.routes
        if isinstance(row, SightLine):
            self._scene.map.select(row.keys)
            routes.show_trail(row.places, self._scene.map.document.settings.profile.run_speed)
            self._look_at(list(row.places))
        elif row:
            measure, access = max(column - 1, 0) // len(row), row[max(column - 1, 0) % len(row)]
            labels = [(place, f"Chokepoint, {width:g} m") for place, width in access.chokepoints]
            routes.ask(
                Journey(access.spawns[measure == 1], access.position, MOVES if measure == 1 else ("walk",)), labels
            )
            self._look_at(
                [place for place, _ in labels] if measure == 2 and labels else [access.spawns[0], access.position]
            )
