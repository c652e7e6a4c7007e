"""Cues by group, with their takes."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QDragEnterEvent, QDragMoveEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from engine.audio.events import event_of
from engine.ui.theme import DIM, SEVERITY_COLOURS, TEXT
from library.documents.sounds import Cue, Sounds
from library.ui.fields import row_of
from library.ui.gallery import local_files
from library.ui.icons import icon
from library.ui.text import printable, tooltip
from sound_studio.desk import Desk
from sound_studio.edits import TakeId
from sound_studio.ui.wave_painting import time_text

_PLACE = Qt.ItemDataRole.UserRole
WHOLE_CUE = -1
"""In place of a take's index."""
_FILTERS: dict[str, Callable[[str, Cue, Sounds], bool]] = {
    "All": lambda name, cue, published: True,
    "Active": lambda name, cue, published: event_of(name).active,
    "Reserved": lambda name, cue, published: not event_of(name).active,
    "Empty": lambda name, cue, published: not cue.takes,
    "Changed": lambda name, cue, published: cue != published.get(name),
}


def _place_of(item: QTreeWidgetItem | None) -> TakeId | None:
    """None for a group."""
    place = item.data(0, _PLACE) if item else None
    return (place[0], place[1]) if place else None


def _children(item: QTreeWidgetItem) -> Iterator[QTreeWidgetItem]:
    return filter(None, map(item.child, range(item.childCount())))


class _Tree(QTreeWidget):
    dropped = Signal(object, object, bool)
    """The files, the cue or take that they fell on, and whether Shift was held."""
    hinted = Signal(str)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(local_files(event)))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        item = self.itemAt(event.position().toPoint())
        event.setDropAction(Qt.DropAction.CopyAction)  # Shift would otherwise ask the sender to delete them.
        event.setAccepted((place := _place_of(item)) is not None)
        if item and place:
            self.hinted.emit(
                f"Add to {place[0]}. With Shift, replace its takes."
                if place[1] == WHOLE_CUE
                else f"Replace {item.text(0)}."
            )
        elif item:
            item.setExpanded(True)

    def dropEvent(self, event: QDropEvent) -> None:
        if place := _place_of(self.itemAt(event.position().toPoint())):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.dropped.emit(local_files(event), place, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))


class CueTree(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self.view = desk, _Tree(columnCount=2)
        self.search, self._filter = QLineEdit(placeholderText="Search cues", clearButtonEnabled=True), QComboBox()
        self._groups: dict[str, QTreeWidgetItem] = {}
        self._rows: dict[str, tuple[QTreeWidgetItem, Cue | None, Cue | None]] = {}
        """Each with the cue that it shows, and the published one."""
        self._filter.addItems(list(_FILTERS))
        self.view.setUniformRowHeights(True)
        self.view.setIndentation(14)
        self.view.setHeaderHidden(True)
        self.view.setAcceptDrops(True)
        self.view.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.view.header().setStretchLastSection(False)
        self.view.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.view.header().resizeSection(1, 66)
        self.bar, column = row_of(self.search, self._filter), QVBoxLayout(self)
        column.setContentsMargins(4, 4, 4, 0)
        column.addLayout(self.bar)
        column.addWidget(self.view)
        self.search.textChanged.connect(self._narrow)
        self._filter.currentIndexChanged.connect(self._narrow)
        self.view.itemSelectionChanged.connect(self._selected)
        self.view.itemDoubleClicked.connect(lambda item: desk.play() if _place_of(item) else None)
        desk.open.listeners.append(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        if not self.view.selectedItems():
            self.choose((self._desk.cue_name, WHOLE_CUE))

    def item_of(self, place: TakeId) -> QTreeWidgetItem:
        cue = self._rows[place[0]][0]
        return cue.child(place[1]) or cue

    def choose(self, *places: TakeId) -> None:
        self._refresh()
        if items := [self.item_of(place) for place in places if place[0] in self._rows]:
            if self._rows[places[0][0]][0].isHidden():
                self.search.clear()
                self._filter.setCurrentIndex(0)
            with QSignalBlocker(self.view):
                self.view.setCurrentItem(
                    items[0],
                    0,
                    QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows,
                )
                for item in items[1:]:
                    item.setSelected(True)
            self._rows[places[0][0]][0].setExpanded(True)
            self.view.scrollToItem(items[0])
            self._selected()

    def chosen(self) -> list[TakeId]:
        """A group stands for those of its cues that are shown."""
        items = (own for item in self.view.selectedItems() for own in ([item] if item.parent() else _children(item)))
        return list(dict.fromkeys(place for item in items if not item.isHidden() and (place := _place_of(item))))

    def _selected(self) -> None:
        if not (chosen := self.chosen()):
            return
        sounds, current = self._desk.open.sounds, _place_of(self.view.currentItem())
        name, index = current if current in chosen else chosen[0]
        places = [
            (own, take)
            for own, place in chosen
            for take in (range(len(sounds[own].takes)) if place == WHOLE_CUE else [place])
        ]
        self._desk.select(
            (name, max(index, 0)), list(dict.fromkeys(own for own, _ in chosen)), list(dict.fromkeys(places))
        )

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        sounds, published = self._desk.open.sounds, self._desk.open.published
        with QSignalBlocker(self.view):
            for name in self._rows.keys() - sounds.keys():
                item = self._rows.pop(name)[0]
                self._groups[name.partition(".")[0]].removeChild(item)
            for name, cue in sounds.items():
                item, shown, shown_published = self._rows.get(name) or (self._new_row(name), None, None)
                if shown != cue or shown_published != published.get(name):
                    self._fill(item, name, cue, published.get(name))
                    self._rows[name] = item, cue, published.get(name)
            self._narrow(expand=False)
        self._selected()

    def _new_row(self, name: str) -> QTreeWidgetItem:
        group, _, rest = name.partition(".")
        if group not in self._groups:
            self._groups[group] = QTreeWidgetItem(self.view, [printable(group)])
        item = QTreeWidgetItem(self._groups[group], [printable(rest or name)])
        item.setData(0, _PLACE, (name, WHOLE_CUE))
        return item

    def _fill(self, item: QTreeWidgetItem, name: str, cue: Cue, published: Cue | None) -> None:
        event, changed = event_of(name), SEVERITY_COLOURS["warning"]
        marks = [
            "Active" if event.active else "Reserved",
            *["empty"] * (not cue.takes),
            *["changed since it was published"] * (cue != published),
        ]
        picture = "circle-outline" if not cue.takes else "volume-high" if event.active else "volume-off"
        colour = changed if cue != published else TEXT if event.active else DIM
        item.setIcon(0, icon(picture, colour))
        item.setForeground(0, QColor(colour))
        item.setText(1, f"{len(cue.takes)} take{'s' * (len(cue.takes) > 1)}" if cue.takes else "empty")
        item.setForeground(1, QColor(DIM))
        item.setToolTip(0, tooltip(f"{name}\n{event.when}\n{', '.join(marks)}"))
        while item.childCount() > len(cue.takes):
            item.takeChild(item.childCount() - 1)
        standing = set(published.takes) if published else set()
        for index, take in enumerate(cue.takes):
            row = item.child(index) or QTreeWidgetItem(item)
            row.setData(0, _PLACE, (name, index))
            row.setText(0, printable(take.name))
            row.setForeground(0, QColor(TEXT if take in standing else changed))
            row.setText(1, time_text((take.stop - take.start) / 2 ** (take.pitch / 12), 2))
            row.setForeground(1, QColor(DIM))

    def _narrow(self, _: object = None, expand: bool = True) -> None:
        words, passes = self.search.text().casefold().split(), _FILTERS[self._filter.currentText()]
        for name, (item, cue, _) in self._rows.items():
            is_shown = cue is not None and passes(name, cue, self._desk.open.published)
            if is_shown and cue and words:
                text = " ".join([name, event_of(name).when, *(take.name for take in cue.takes)]).casefold()
                is_shown = all(word in text for word in words)
            item.setHidden(not is_shown)
        for group in self._groups.values():
            cues = list(_children(group))
            group.setHidden(all(own.isHidden() for own in cues))
            colours = {own.foreground(0).color().name() for own in cues}
            group.setForeground(
                0, QColor(next((own for own in (SEVERITY_COLOURS["warning"], TEXT) if own in colours), DIM))
            )
            if expand:
                group.setExpanded(
                    bool(words or self._filter.currentIndex())
                    or any(own.isSelected() or own.isExpanded() for own in cues)
                )
