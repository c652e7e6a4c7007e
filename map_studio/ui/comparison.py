"""The Compare dock: two versions of the map, what differs, and what that means for play."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFileDialog,
    QHBoxLayout,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from compiler.background import Background
from compiler.checks.problem import sentence
from compiler.questions import Comparison, Differences, Retimed
from engine.arrays import Vec, as_vec
from engine.errors import StudioError
from library.documents.entries import Change
from library.documents.map import MapDocument
from library.documents.renumbering import numbered_like
from library.project.map_files import FOREIGN_SUFFIXES, load_map, save_map
from library.project.teamwork import checkpoint_path, checkpoints_of, conflict_files, retire_conflict
from library.ui.actions import reporting
from library.ui.dialogs import ask, ask_texts
from library.ui.tasks import run_task
from library.ui.text import plain_label, printable
from map_studio.restoring import restore
from map_studio.scene import Scene

_NOW, _ANOTHER = "The map as it is now", "Another file…"
_MOST_STEPS, _MOST_ROWS = 30, 500
Source = MapDocument | Path | None


class _Versions(QComboBox):
    opening = Signal()

    def __init__(self) -> None:
        super().__init__(minimumContentsLength=16)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(14)
        self.setStyleSheet("combobox-popup: 0")
        self.sources: list[Source] = []
        self.chosen: tuple[str, MapDocument | None] = _NOW, None

    def offer(self, versions: dict[str, Source]) -> None:
        versions = versions | {self.chosen[0]: self.chosen[1]} | {_ANOTHER: None}
        with QSignalBlocker(self):
            self.clear()
            self.addItems(list(versions))
            self.setCurrentText(self.chosen[0])
        self.sources = list(versions.values())

    def showPopup(self) -> None:
        self.opening.emit()
        super().showPopup()


class ComparisonDock(QWidget):
    """The comparison is worked out, and drawn, only while this is in view."""

    wanted = Signal()

    def __init__(self, scene: Scene, background: Background, look_at: Callable[[list[Vec]], None]) -> None:
        super().__init__()
        self._scene, self._map, self._background, self._look_at = scene, scene.map, background, look_at
        self.before, self.after, self.tree = _Versions(), _Versions(), QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self._restore, keep = QPushButton("Take back"), QPushButton("Checkpoint…")
        self._restore.setToolTip("Makes the chosen things as they are in the first version")
        keep.setToolTip("Keeps the map as it is now under a name, to compare with later")
        self._settle = QPushButton("Conflicts settled")
        self._settle.setToolTip("Ends the merge. Their side is kept as a checkpoint")
        self._settle.clicked.connect(reporting(self, lambda *_: self._settle_conflicts()))
        self._rows: dict[QTreeWidgetItem, Change | Retimed] = {}
        self._shown: object = ()
        self._folder: Path | None = None
        self._history: object = None
        column, row = QVBoxLayout(self), QHBoxLayout()
        for widget in (self.before, plain_label("to"), self.after, self._restore, self._settle, keep):
            row.addWidget(widget, isinstance(widget, QComboBox))
        column.setContentsMargins(4, 4, 4, 0)
        column.addLayout(row)
        column.addWidget(self.tree)
        for menu in (self.before, self.after):
            menu.opening.connect(self._list_versions)
            menu.activated.connect(reporting(self, lambda index, menu=menu: self._choose(menu, index)))
        keep.clicked.connect(reporting(self, lambda *_: self.add_checkpoint()))
        self._restore.clicked.connect(reporting(self, lambda *_: self._take_back()))
        self.tree.itemClicked.connect(self._visit)
        self.tree.itemSelectionChanged.connect(lambda: self._restore.setEnabled(bool(self._chosen_changes())))
        background.listeners.append(self._refresh)

    def _list_versions(self) -> None:
        steps, source = self._map.history.steps, self._map.source
        versions: dict[str, Source] = {_NOW: None, "As it was opened": steps[0].value.document}
        if source:
            versions |= {"As it is on disk": source}
            versions |= self._their_sides()
            versions |= {f"Checkpoint: {printable(path.stem)}": path for path in checkpoints_of(source)}
        for number, step in list(enumerate(steps))[:0:-1][:_MOST_STEPS]:
            versions[f"After step {number}: {printable(step.label)}"] = step.value.document
        for menu in (self.before, self.after):
            menu.offer(versions)
        self._settle.setVisible(self.before.chosen[0] in self._their_sides())

    def _choose(self, menu: _Versions, index: int) -> None:
        title, source = menu.itemText(index), menu.sources[index]
        try:
            if title == _ANOTHER:
                if not (name := QFileDialog.getOpenFileName(self, "Compare with", str(self._map.project.root))[0]):
                    return
                title, source = printable(Path(name).name), Path(name)
            if isinstance(path := source, Path):
                source = run_task(self, f"Reading {path.name}", lambda progress: load_map(path).document)
                if path.suffix.lower() in FOREIGN_SUFFIXES:
                    source = numbered_like(source, self._map.document)
            menu.chosen = title, source  # type: ignore[assignment]
        finally:
            self._list_versions()
        self._ask()

    def _their_sides(self) -> dict[str, Path]:
        source = self._map.source
        return {f"Their side: {printable(path.name)}": path for path in conflict_files(source)} if source else {}

    def show_conflicts(self) -> None:
        """Compares from their side of the first merge that is not settled."""
        for title in list(self._their_sides())[:1]:
            self._follow_map()
            self._list_versions()
            self.after.chosen = _NOW, None
            self.wanted.emit()
            reporting(self, self._choose)(self.before, self.before.findText(title))

    def _settle_conflicts(self) -> None:
        if self._map.source and (theirs := self._their_sides().get(self.before.chosen[0])):
            kept = retire_conflict(self._map.source, theirs)
            self.before.chosen = f"Checkpoint: {kept.stem}", self.before.chosen[1]
        self._list_versions()

    def add_checkpoint(self) -> None:
        if self._map.source is None:
            raise StudioError("save the map first, so that its checkpoints have a home")
        if names := ask_texts(self, "Keep a checkpoint", {"Name": ""}, partial(checkpoint_path, self._map.source)):
            path = checkpoint_path(self._map.source, names[0])
            if (
                not path.exists()
                or ask(self, f"{path.stem} is a checkpoint already.", "Replace", "Cancel") == "Replace"
            ):
                save_map(self._map.document, path)
                self._follow_map()
                self.before.chosen = f"Checkpoint: {printable(path.stem)}", self._map.document
                self._ask()

    def _stored(self, document: MapDocument | None) -> Path | None:
        """Where the worker can read it."""
        if document is None:
            return None
        self._folder = self._folder or Path(tempfile.mkdtemp(prefix="sfstudio-"))
        if not (path := self._folder / f"{document.digest}.sfmap").exists():
            save_map(document, path)
        return path

    def _follow_map(self) -> bool:
        """Whether another has been opened."""
        if is_new := self._history is not self._map.history:
            self._history, self.after.chosen = self._map.history, (_NOW, None)
            self.before.chosen = "As it was opened", self._map.history.steps[0].value.document
        return is_new

    def _ask(self) -> None:
        self._follow_map()
        self._list_versions()
        paths = [self._stored(menu.chosen[1]) for menu in (self.before, self.after)] if self.isVisible() else []
        self._background.ask("comparison", Comparison(*paths) if paths else None)

    def showEvent(self, event: QShowEvent) -> None:
        self._ask()

    def hideEvent(self, event: QHideEvent) -> None:
        self._background.ask("comparison", None)

    def shut_down(self) -> None:
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _refresh(self) -> None:
        if self.isVisible() and self._follow_map():
            self._ask()
        if (found := self._background.answers.get("comparison")) is self._shown:
            return
        self._shown, self._rows = found, {}
        self.tree.clear()
        self._restore.setEnabled(False)
        if not isinstance(found, Differences):
            QTreeWidgetItem(self.tree, ["Comparing…"])
        elif not found.changes:
            QTreeWidgetItem(self.tree, ["They are the same. Edit the map, or choose other versions above."])
        else:
            self._group(found.play_text, [(sentence(str(row)), row) for row in found.retimed])
            rows = [(found.texts[row.key], row) for row in found.changes if row.key in found.texts]
            self._group(
                f"Changes: {len(found.changes):,}" + ", twins included" * (len(rows) < len(found.changes)), rows
            )

    def _group(self, title: str, rows: Sequence[tuple[str, Change | Retimed]]) -> None:
        group = QTreeWidgetItem(self.tree, [title])
        for text, row in rows[:_MOST_ROWS]:
            self._rows[QTreeWidgetItem(group, [printable(text)])] = row
        if len(rows) > _MOST_ROWS:
            QTreeWidgetItem(group, ["…and more"])
        group.setExpanded(True)

    def _visit(self, item: QTreeWidgetItem) -> None:
        if isinstance(row := self._rows.get(item), Retimed):
            self._scene.routes.ask(row.journey, [])
            self._look_at([row.journey.start, row.journey.goal])
        elif row and isinstance(self._shown, Differences) and row.key in self._shown.boxes:
            self._look_at(list(map(as_vec, self._shown.boxes[row.key])))

    def _chosen_changes(self) -> list[Change]:
        rows = map(self._rows.get, self.tree.selectedItems() if self.before.chosen[1] else ())
        return [row for row in rows if isinstance(row, Change)]

    def _take_back(self) -> None:
        if earlier := self.before.chosen[1]:
            self._map.replace(
                "Take back", restore(self._map.document, earlier, [own.key for own in self._chosen_changes()])
            )
