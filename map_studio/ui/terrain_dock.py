"""The Terrain dock: brushes and their tip, covers, scatters and paths."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QGridLayout,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from engine.ui.theme import ACCENT
from library.documents.objects import Scatter, Terrain
from library.ui.actions import ActionSet
from library.ui.fields import NumberBox, row_of
from library.ui.text import plain_label, printable
from map_studio.scene import Scene
from map_studio.terrain.brushes import Tip
from map_studio.terrain.options import BRUSH_KINDS, RADII
from map_studio.terrain.paths import KINDS
from map_studio.ui.panes import Panes

_COLUMNS = 4
_USUAL_COVERS = ("road", "rock", "grass", "snow", "river bed")


class TerrainDock(QScrollArea):
    wanted = Signal()

    def __init__(self, scene: Scene, panes: Panes) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scene, self._options, self._panes = scene, scene.terrain, panes
        self.radius, self.step = NumberBox(*RADII, 1, 1, "m"), NumberBox(0.25, 100, 0.5, 2, "m")
        self.strength, self.falloff = NumberBox(1, 100, 5, 0, "%"), NumberBox(0, 100, 10, 0, "%")
        self.cover, self.scatter = QComboBox(), QComboBox()
        self._covers, self._scatters = list[str](), dict[int, str]()
        self._empty, self._tools, self._form = QWidget(), QWidget(), QFormLayout()
        for box in (self.radius, self.step, self.strength, self.falloff):
            box.valueChanged.connect(self._choose)
        for choice in (self.cover, self.scatter):
            choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            choice.activated.connect(self._choose)
        self.falloff.setToolTip("The share of the radius over which the brush fades")
        self.cover.setToolTip("The role to paint. One that the terrain does not have yet becomes a new cover.")
        self.setStyleSheet(f"QToolButton:checked {{ background: {ACCENT}; border: none; border-radius: 3px }}")
        self.setWidget(page := QWidget())
        column = QVBoxLayout(page)
        column.setContentsMargins(4, 4, 4, 4)
        column.addWidget(self._empty)
        column.addWidget(self._tools)
        column.addStretch()
        for listeners in (scene.listeners, scene.map.listeners):
            listeners.append(self._refresh)

    def offer(self, commands: ActionSet) -> None:
        def button(
            name: str, text: str = "", style: Qt.ToolButtonStyle = Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        ) -> QToolButton:
            made = QToolButton(autoRaise=True, toolButtonStyle=style if text else Qt.ToolButtonStyle.ToolButtonIconOnly)
            commands.widgets[name].setIconText(text or commands.widgets[name].iconText())
            made.setDefaultAction(commands.widgets[name])
            made.setSizePolicy(
                QSizePolicy.Policy.Ignored if text else QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed
            )
            return made

        note, start = plain_label("This map has no terrain."), QVBoxLayout(self._empty)
        for widget in (note, button("new-terrain", "New terrain…"), button("import-heights", "Import heights…")):
            start.addWidget(widget)
        grid, column, tile = (
            QGridLayout(),
            QVBoxLayout(self._tools),
            partial(button, style=Qt.ToolButtonStyle.ToolButtonTextUnderIcon),
        )
        names = [*(f"terrain-{kind}" for kind in BRUSH_KINDS), "skyway", *(f"path-{kind}" for kind in KINDS)]
        for index, name in enumerate(names):
            grid.addWidget(tile(name, name.rpartition("-")[2].capitalize()), index // _COLUMNS, index % _COLUMNS)
        for label, field in (
            ("Radius", self.radius),
            ("Strength", self.strength),
            ("Falloff", self.falloff),
            ("Step", self.step),
        ):
            self._form.addRow(label, field)
        self._form.addRow("Cover", row_of(self.cover, button("terrain-settings")))
        self._form.addRow("Scatter", row_of(self.scatter, button("new-scatter")))
        self._form.addRow(
            "", row_of(*map(button, ("scatter-settings", "scatter-assets", "fill-scatter", "clear-scatter")))
        )
        grid.setSpacing(0)
        self._form.setVerticalSpacing(3)
        column.setContentsMargins(0, 0, 0, 0)
        for part in (grid, self._form, row_of(button("show-contours", "Contours"), button("show-slopes", "Slopes"))):
            column.addLayout(part)
        self._refresh()

    def _choose(self) -> None:
        options = self._options
        options.tip = Tip(self.radius.value(), self.strength.value() / 100, self.falloff.value() / 100)
        options.step = self.step.value()
        options.cover = self._covers[self.cover.currentIndex()] if self._covers else options.cover
        options.scatter = list(self._scatters)[self.scatter.currentIndex()] if self._scatters else 0
        self._panes.repaint_marks()

    def _refresh(self) -> None:
        if self._scene.map.is_dragging or not self._form.rowCount():
            return
        document, options, selection = self._scene.map.document, self._options, self._scene.map.selection
        items = document.objects.of_the_land
        own = [cover.role for item in items.values() if isinstance(item, Terrain) for cover in item.covers]
        self._empty.setVisible(not own)
        self._tools.setVisible(bool(own))
        self._form.setRowVisible(self.step, options.brush == "terrace")
        for box, value in zip(
            (self.radius, self.strength, self.falloff, self.step),
            (options.tip.radius, options.tip.strength * 100, options.tip.falloff * 100, options.step),
        ):
            box.show_value(value)
        others = sorted(role.name for role in document.roles if role.surface == "opaque")
        self._covers = list(dict.fromkeys([*own, *_USUAL_COVERS, *others, options.cover])) if own else []
        self._scatters = {key: item.name or "Scatter" for key, item in items.items() if isinstance(item, Scatter)}
        options.scatter = (
            next((key for key in (*selection, options.scatter, *self._scatters) if key in self._scatters), 0)
            if len(selection) < 2
            else options.scatter
        )
        shown = [name if name in own else f"{name} (new)" for name in self._covers]
        _fill(self.cover, shown, self._covers.index(options.cover) if own else -1)
        _fill(
            self.scatter,
            list(self._scatters.values()),
            list(self._scatters).index(options.scatter) if options.scatter in self._scatters else -1,
        )


def _fill(choice: QComboBox, names: list[str], current: int) -> None:
    with QSignalBlocker(choice):
        if [choice.itemText(row) for row in range(choice.count())] != (texts := list(map(printable, names))):
            choice.clear()
            choice.addItems(texts)
        choice.setCurrentIndex(current)
