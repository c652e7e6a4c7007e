"""The map's objects as a tree. An edit costs only the rows that it touches."""

import msgspec
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QLineEdit, QTreeView, QVBoxLayout, QWidget

from engine.ui.theme import DIM
from library.documents.naming import kind_of, plural
from library.documents.objects import Brush, Group, Instance, MapObject, OfTheLand, roles_of
from library.documents.table import ObjectTable
from library.ui.actions import ActionSet
from library.ui.icons import icon
from library.ui.text import printable
from map_studio.scene import Scene

_KEY = Qt.ItemDataRole.UserRole
_ICONS = {
    "Brush": "cube-outline",
    "Patch": "vector-curve",
    "Mesh": "vector-triangle",
    "Group": "group",
    "Layer": "layers-outline",
    "Spawn": "account",
    "Flag": "flag",
    "Armor": "shield-outline",
    "Light": "lightbulb-outline",
    "Bookmark": "video-outline",
    "Pinned route": "pin-outline",
    "Recorded run": "record-circle-outline",
    "Terrain": "terrain",
    "Scatter": "pine-tree",
    "Road": "road-variant",
    "River": "waves",
    "Bridge": "bridge",
    "Wall": "wall",
    "Rings": "circle-double",
    "Launch pad": "arrow-up-bold-circle-outline",
    "Teleporter": "swap-horizontal-circle-outline",
    "Kill volume": "skull-outline",
    "Entity": "rhombus-outline",
    "Asset": "package-variant-closed",
    "Clip brush": "wall",
    "Bounds volume": "border-outside",
    "Ambience zone": "weather-windy",
    "Bomb site": "bomb",
    "Scroll": "script-outline",
    "Settlement": "town-hall",
    "Outpost": "tower-fire",
    "Camp": "tent",
}
_DELAY_MS = 15
"""The view is asked for its picture first."""
_REBUILD_PAST = 300
"""Changes beyond which starting again is quicker."""


def _caption(item: MapObject) -> str:
    if isinstance(item, Instance):
        return printable(f"{item.name or item.asset.name}  r{item.asset.revision}")
    kind = f"{getattr(item, 'team', '')} {kind_of(item)}".strip().capitalize()
    plain = type(item).__name__ == kind_of(item) and not isinstance(item, OfTheLand)
    return printable(item.name or (plain and next(iter(roles_of(item)), "")) or kind)


def _picture(item: MapObject) -> str:
    return "eye-off-outline" if item.hidden else "lock" if item.locked else _ICONS[kind_of(item)]


def _shelf(item: MapObject) -> int | str:
    """The id of an object's group or, at the top level, the kind that it is filed under."""
    return item.parent or kind_of(item)


def _look_alike(old: MapObject, new: MapObject) -> bool:
    if type(old) is Brush and type(new) is Brush and msgspec.structs.replace(old, faces=new.faces) == new:
        return old.faces.roles[0] == new.faces.roles[0]  # Most of a large edit, so it skips the words.
    return all(trait(old) == trait(new) for trait in (_caption, _shelf, _picture))


class Outliner(QWidget):
    framing_asked = Signal()

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        open_map = scene.map
        self._map, self._objects, self._selection, self._updating = open_map, ObjectTable(), frozenset[int](), False
        self._rows: dict[int | str, QStandardItem] = {}
        self._model = QStandardItemModel(self)
        self._filter = QLineEdit(placeholderText="Filter by name, kind or role", clearButtonEnabled=True)
        self.tree = QTreeView(headerHidden=True, uniformRowHeights=True, indentation=14, expandsOnDoubleClick=False)
        self.tree.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        self.tree.setEditTriggers(QTreeView.EditTrigger.NoEditTriggers)
        self.tree.setModel(self._model)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 0, 0)
        layout.addWidget(self._filter)
        layout.addWidget(self.tree)
        self._filter.textChanged.connect(lambda: self._refresh(rebuild=True))
        self.tree.selectionModel().selectionChanged.connect(self._rows_selected)
        self.tree.doubleClicked.connect(self._double_clicked)
        self._soon = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._soon.timeout.connect(self._refresh)
        open_map.listeners.append(self._soon.start)

    def offer(self, commands: ActionSet) -> None:
        names = (
            "frame",
            "hide",
            "lock",
            "isolate",
            "group",
            "ungroup",
            "new-layer",
            "move-to-layer",
            "use-layer",
            "delete",
        )
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.tree.addActions([commands.widgets[name] for name in names])

    def _refresh(self, rebuild: bool = False) -> None:
        if self._map.is_dragging:
            return
        objects, self._updating = self._map.document.objects, True
        changes = {
            key: item
            for key, item in objects.changes_since(self._objects).items()
            if item is None or key not in self._rows or not _look_alike(self._objects[key], item)
        }
        regrouped = any(
            isinstance(item, Group) or isinstance(self._objects.get(key), Group) for key, item in changes.items()
        )
        self._objects = objects
        if rebuild or regrouped or len(changes) > _REBUILD_PAST or (changes and self._filter.text()):
            self._rebuild()
        else:
            for key, item in sorted(changes.items()):
                self._replace_row(key, item)
        if rebuild or changes or self._selection != self._map.selection:
            self._count_shelves()
            self._show_selection()
        self._updating = False

    def _new_row(self, key: int, item: MapObject) -> QStandardItem:
        row = self._rows[key] = QStandardItem(icon(_picture(item), DIM), _caption(item))
        row.setData(key, _KEY)
        return row

    def _holder(self, shelf: int | str) -> QStandardItem:
        if shelf not in self._rows:
            assert isinstance(shelf, str)
            before = (
                sum(isinstance(other, str) and other < shelf for other in self._rows) if self._model.rowCount() else 0
            )
            self._rows[shelf] = QStandardItem(icon(_ICONS[shelf]), shelf)
            self._rows[shelf].setData(shelf, _KEY)
            self._model.insertRow(before, self._rows[shelf])
        return self._rows[shelf]

    def _replace_row(self, key: int, item: MapObject | None) -> None:
        if old := self._rows.pop(key, None):
            old.parent().removeRow(old.row())
        if item is not None:
            holder, place = self._holder(_shelf(item)), self._holder(_shelf(item)).rowCount()
            while place and holder.child(place - 1).data(_KEY) > key:
                place -= 1
            holder.insertRow(place, self._new_row(key, item))

    def _rebuild(self) -> None:
        words = self._filter.text().lower().split()
        expanded = [key for key, row in self._rows.items() if row.hasChildren() and self.tree.isExpanded(row.index())]
        self._rows = {}
        self._model.clear()
        shelves: dict[int | str, list[QStandardItem]] = {}
        for key, item in self._objects.items():
            if not words or all(
                word in " ".join([_caption(item), f"#{key}", kind_of(item), *roles_of(item)]).lower() for word in words
            ):
                shelves.setdefault(kind_of(item) if words else _shelf(item), []).append(self._new_row(key, item))
        for shelf, rows in shelves.items():
            self._holder(shelf).appendRows(rows)
        for shelf in shelves.keys() & set(shelves if words else expanded):
            self.tree.expand(self._rows[shelf].index())

    def _count_shelves(self) -> None:
        for index in reversed(range(self._model.rowCount())):
            shelf = self._model.item(index)
            shelf.setText(f"{plural(shelf.data(_KEY))}  ({shelf.rowCount():,})")
            if not shelf.hasChildren():
                del self._rows[shelf.data(_KEY)]
                self._model.removeRow(index)

    def _show_selection(self) -> None:
        self._selection = self._map.selection
        runs: dict[int | str, list[int]] = {}
        for key, item in self._objects.some(sorted(self._selection)).items():
            if key in self._rows:
                runs.setdefault(kind_of(item) if self._filter.text().strip() else _shelf(item), []).append(key)
        chosen = QItemSelection()
        for keys in runs.values():
            self._select_run(chosen, keys)
        self.tree.selectionModel().select(chosen, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if len(self._selection) == 1 and runs:
            self.tree.scrollTo(chosen.indexes()[0])

    def _select_run(self, chosen: QItemSelection, keys: list[int]) -> None:
        """Rows that follow one another go in as one range, which Qt handles far faster."""
        first, last = self._rows[keys[0]].index(), self._rows[keys[-1]].index()
        if last.row() - first.row() == len(keys) - 1 or len(keys) == 1:
            chosen.select(first, last)
        else:
            self._select_run(chosen, keys[: len(keys) // 2])
            self._select_run(chosen, keys[len(keys) // 2 :])

    def _rows_selected(self) -> None:
        if not self._updating and not self._map.is_dragging:
            keys = (index.data(_KEY) for index in self.tree.selectionModel().selection().indexes())
            self._selection = frozenset(key for key in keys if isinstance(key, int))
            self._map.select(self._selection)

    def _double_clicked(self, index: QModelIndex) -> None:
        if isinstance(index.data(_KEY), str):
            self.tree.setExpanded(index, not self.tree.isExpanded(index))
        else:
            self.framing_asked.emit()
