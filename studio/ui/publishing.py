"""The Project menu: publishing, its history, and asset packs."""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from compiler.publishing import Publication, is_supporting, prepare, publishable, undo_batch
from engine.errors import StudioError
from engine.ui.theme import SEVERITY_COLOURS
from library.project.open_map import OpenMap
from library.project.packs import CUE, KINDS, PACK_SUFFIX, ClashError, export_pack, install_pack, read_pack
from library.project.project import Project
from library.project.sound_files import load_sounds, own_cues, sounds_path
from library.project.teamwork import register_with_git
from library.storage.batches import Batches, Change, undone_numbers
from library.storage.files import write_file
from library.ui.actions import Action, reporting
from library.ui.dialogs import ask, ask_some, ask_texts, choose_output
from library.ui.icons import icon
from library.ui.tasks import run_task
from library.ui.text import plain_label, printable

_BUTTON, _ROLE = QDialogButtonBox.StandardButton, QDialogButtonBox.ButtonRole
_MOST_LISTED = 16


def _tree(*headings: str) -> QTreeWidget:
    tree = QTreeWidget()
    tree.setHeaderLabels(headings)
    tree.header().setStretchLastSection(False)
    tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    return tree


def _list_changes(holder: QTreeWidget | QTreeWidgetItem, changes: Sequence[Change]) -> None:
    for change in (change for change in changes if not is_supporting(change)):
        QTreeWidgetItem(holder, [printable(change.path), change.verb])
    if supporting := sum(map(is_supporting, changes)):
        QTreeWidgetItem(holder, [f"and {supporting:,} catalog entries and source blobs"])


class ReviewDialog(QDialog):
    def __init__(self, parent: QWidget, publication: Publication, changes: list[Change]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Publish")
        self.resize(620, 420)
        self.files, self.override = _tree("File", "Will be"), QCheckBox("Publish in spite of these errors")
        _list_changes(self.files, changes)
        buttons, column = QDialogButtonBox(_BUTTON.Cancel), QVBoxLayout(self)
        publish = buttons.addButton("Publish", _ROLE.AcceptRole)
        column.addWidget(
            plain_label("All of this has been built and read back. Nothing is replaced until you publish.")
        )
        column.addWidget(self.files, 2)
        for warning in publication.warnings(changes)[:6]:
            column.addWidget(label := plain_label())
            label.setText(printable(warning))
            label.setStyleSheet(f"color: {SEVERITY_COLOURS['warning']}")
            label.setWordWrap(True)
        if publication.errors:
            errors = _tree("Error", "Map")
            for name, problems in publication.errors.items():
                for problem in problems:
                    QTreeWidgetItem(errors, [printable(problem.message), printable(name)]).setIcon(
                        0, icon("close-circle", SEVERITY_COLOURS["error"])
                    )
            column.addWidget(errors, 1)
            column.addWidget(self.override)
            publish.setEnabled(False)
            self.override.toggled.connect(publish.setEnabled)
        column.addWidget(buttons)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)


class HistoryDialog(QDialog):
    def __init__(self, parent: QWidget, project: Project) -> None:
        super().__init__(parent)
        self.setWindowTitle("Project history")
        self.resize(720, 460)
        self._project, self.tree, self._numbers = project, _tree("Batch", "When"), list[int]()
        buttons, column = QDialogButtonBox(_BUTTON.Close), QVBoxLayout(self)
        self._undo, self._note = buttons.addButton("Undo this batch", _ROLE.ActionRole), plain_label()
        self._undo.setAutoDefault(False)
        buttons.button(_BUTTON.Close).setDefault(True)
        for widget in (self.tree, self._note, buttons):
            column.addWidget(widget)
        buttons.rejected.connect(self.reject)
        self._undo.clicked.connect(lambda: reporting(self, self._undo_chosen)())
        self.tree.currentItemChanged.connect(lambda: self._undo.setEnabled(self._chosen() not in self._undone))
        self._fill()

    def _fill(self) -> None:
        self._project.settle()
        history = Batches(self._project.root).history()[::-1]
        self._numbers, self._undone = [batch.number for batch in history], undone_numbers(history[::-1]) | {0}
        self.tree.clear()
        for batch in history:
            title = f"{batch.number}. {batch.label}{'  (undone)' * (batch.number in self._undone)}"
            row = QTreeWidgetItem(
                self.tree, [printable(title), time.strftime("%d %b %Y, %H:%M", time.localtime(batch.time))]
            )
            _list_changes(row, batch.changes)
        self.tree.setCurrentIndex(self.tree.model().index(0, 0))
        self._undo.setEnabled(bool(history))
        self._note.setText(
            "An undo is refused if any of its files has changed since."
            if history
            else "Nothing has been published yet."
        )

    def _chosen(self) -> int:
        item = self.tree.currentItem()
        return self._numbers[self.tree.indexOfTopLevelItem(item.parent() or item)] if item else 0

    def _undo_chosen(self) -> None:
        number = self._chosen()
        run_task(self, "Undoing", lambda progress: undo_batch(self._project, number))
        self._fill()


class Publishing:
    """`unsaved` gives each such document's name and how to save it. `on_change` follows a change of files."""

    def __init__(
        self,
        window: QWidget,
        open_map: OpenMap,
        unsaved: Callable[[], dict[str, Callable[[], bool]]],
        on_change: Callable[[], None],
        tell: Callable[[str], None],
    ) -> None:
        self._window, self._map, self._unsaved = window, open_map, unsaved
        self._on_change, self._tell = on_change, tell

    def actions(self) -> Iterator[Action]:
        yield Action("publish", "Project", "Publish…", self._publish, ("Ctrl+Shift+U",), "publish")
        yield Action("batches", "Project", "Project history…", self._history, icon="history")
        yield Action("export-pack", "Project|", "Export an asset pack…", self._export, icon="package-up")
        yield Action("install-pack", "Project", "Install an asset pack…", self._choose_pack, icon="package-down")
        yield Action("git", "Project|", "Merge maps by object in git", self._register_with_git, icon="git")

    def _register_with_git(self) -> None:
        register_with_git(Project.open(self._map.project.root))
        self._tell("Git now compares and merges this project's maps by object.")

    def _offer_to_save(self, verb: str) -> bool:
        """Whether to go on."""
        if not (unsaved := self._unsaved()):
            return True
        question = f"There are unsaved changes to {' and '.join(unsaved)}, and only what is saved is {verb}."
        answer = ask(self._window, question, "Save", "Go on without them", "Cancel")
        return all(save() for save in unsaved.values()) if answer == "Save" else answer != "Cancel"

    def _publish(self) -> None:
        if (project := self._map.project) == Project.personal():
            raise StudioError(
                "This map is not in a project. Make one with File › New project, and save the map into its maps folder."
            )
        if not self._offer_to_save("published"):
            return
        items = publishable(project)
        usual = [
            row
            for row, item in enumerate(items)
            if item.kind != "map" or (self._map.path and item.path.samefile(self._map.path))
        ]
        if not (
            rows := ask_some(self._window, "What to publish", [f"{item.name}  ({item.kind})" for item in items], usual)
        ):
            return
        publication = run_task(
            self._window, "Preparing", lambda progress: prepare(project, [items[row] for row in rows], progress)
        )
        if not (changes := publication.changes()):
            self._tell("All of that is published already.")
            return
        review = ReviewDialog(self._window, publication, changes)
        accepted, override = review.exec(), review.override.isChecked()
        review.deleteLater()
        if accepted:
            run_task(self._window, "Publishing", lambda progress: publication.install(changes, override))
            self._tell(f"Published to {project.root / 'published'}. Project › Project history can undo it.")
            self._on_change()

    def _history(self) -> None:
        dialog = HistoryDialog(self._window, self._map.project)
        dialog.exec()
        dialog.deleteLater()
        self._on_change()

    def _export(self) -> None:
        if not self._offer_to_save("packed"):
            return
        project = self._map.project
        things = [(kind, entry.name) for kind, own in KINDS.items() for entry in own.shelf(project).entries()]
        things += [(CUE, name) for name in own_cues(load_sounds(sounds_path(project)))]
        if not things:
            raise StudioError("The library is empty. Import or make something first.")
        rows = ask_some(self._window, "What to pack", [f"{name}  ({kind})" for kind, name in things])
        if rows and (
            path := choose_output(
                self._window, "Export an asset pack", project.root / "packs" / f"{things[rows[0]][1]}{PACK_SUFFIX}"
            )
        ):
            names = [":".join(things[row]) for row in rows]
            run_task(self._window, "Packing", lambda progress: write_file(path, export_pack(project, names)))
            self._tell(f"Wrote {path}")

    def _choose_pack(self) -> None:
        if name := QFileDialog.getOpenFileName(self._window, "Install an asset pack", "", f"*{PACK_SUFFIX}")[0]:
            self.install(Path(name))

    def install(self, path: Path) -> None:
        project, prefix = self._map.project, ""
        contents = run_task(self._window, f"Checking {path.name}", lambda progress: read_pack(path)[0])
        listed = [f"{own.name}  ({own.kind})" for own in contents.things]
        listed[_MOST_LISTED:] = [f"…and {len(listed) - _MOST_LISTED:,} more"] * (len(listed) > _MOST_LISTED)
        home = "your own library" if project == Project.personal() else f"the project {project.root.name}"
        if ask(self._window, "\n".join([f"Add these to {home}?", "", *listed]), "Install", "Cancel") == "Cancel":
            return
        while True:
            try:
                files = install_pack(project, contents, path.name, prefix)
                break
            except ClashError as error:
                if ask(self._window, f"Nothing was installed: {error}.", "Choose a prefix…", "Cancel") == "Cancel":
                    return
                if not (given := ask_texts(self._window, "Install under other names", {"Prefix": f"{path.stem} "})):
                    return
                prefix = given[0]
        done = f"Installed {path.name}. Project › Project history can undo it."
        self._tell(done if files else "All of it is installed already.")
        self._on_change()
