"""The File menu. Nothing unsaved is dropped, and no file changed by another program is overwritten, without asking."""

import json
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from compiler.background import Background
from compiler.cache import StageCache
from compiler.pipeline import Compiler
from engine.errors import StudioError, explain
from engine.folders import data_folder
from library.documents.map import MapDocument
from library.project.map_files import FOREIGN_SUFFIXES, MAP_SUFFIX, LoadedMap, add_maps
from library.project.open_map import ChangedOnDiskError, OpenMap
from library.project.project import Project, recovery_folder, stage_cache_folder
from library.project.recovery import Orphan, find_orphans
from library.storage.files import write_file
from library.ui.actions import Action
from library.ui.dialogs import ask, choose_output, report
from library.ui.tasks import run_task
from studio.ui.following import Following

LAST_MAP = "last_map"
_RECOVERY_FOLDERS = "recovery_folders"
_PROJECTS_REMEMBERED = 50
_LEVELS = f"Levels ({' '.join(f'*{suffix} *{suffix.upper()}' for suffix in (MAP_SUFFIX, *FOREIGN_SUFFIXES))})"


class Files:
    """`on_open` is called when a different map has taken the open one's place."""

    def __init__(
        self,
        window: QWidget,
        open_map: OpenMap,
        background: Background,
        settings: QSettings,
        on_open: Callable[[], None],
        tell: Callable[[str], None],
    ) -> None:
        self._window, self._map, self._background, self._settings = window, open_map, background, settings
        self._on_open, self._tell = on_open, tell
        self.following = Following(window, open_map, background, tell)

    def actions(self, save: Callable[[], None]) -> Iterator[Action]:
        yield Action("new", "File", "New map", self._new_map, ("Ctrl+N",), "file-outline")
        yield Action("open", "File", "Open map…", self._choose_map, ("Ctrl+O",), "folder-open-outline")
        yield Action("save", "File", "Save", save, ("Ctrl+S",), "content-save-outline")
        yield Action("save-as", "File", "Save as…", self._save_as, ("Ctrl+Shift+S",))
        following = self.following
        yield Action("follow", "File", "Follow the file's changes", following.toggle, checked=lambda: following.is_on)
        yield Action("new-project", "File|", "New project…", self._new_project)
        yield Action("open-project", "File", "Open project…", self._choose_project)
        yield Action(
            "import",
            "File",
            "Import a level into the project…",
            self._import,
            enabled=lambda: self._map.project != Project.personal(),
        )
        yield Action("compile", "File|", "Compile a package…", self._compile, ("Ctrl+B",), "package-variant-closed")
        yield Action("export", "File", "Export as .map…", self._export)
        yield Action("export-gltf", "File", "Export as .glb…", self._export_gltf)
        yield Action("quit", "File|", "Quit", self._window.close, ("Ctrl+Q",))

    def may_drop(self) -> bool:
        """Whether the open map is saved, or its author has agreed to lose the changes."""
        if not self._map.is_unsaved:
            return True
        answer = ask(
            self._window, f"{self._map.name} has changes that are not saved.", "Save", "Discard changes", "Cancel"
        )
        return self.save() if answer == "Save" else answer != "Cancel"

    def open(self, path: Path, textures: Path | None = None, *, starting: bool = False) -> None:
        """Opens a map, or a project's most recently saved map. The present map stays until the other has been read."""
        if path.is_dir():
            maps = Project.open(path).maps()
            if not maps:
                raise StudioError(f"{path} has no maps yet. Save one into its maps folder.")
            path = max(maps, key=lambda found: found.stat().st_mtime)
        if starting:  # The kernels may take a minute, and what is imported meanwhile belongs to this project.
            self._map.enter(Project.holding(path.absolute()) or Project.personal())
        self._background.load(path.absolute(), textures, lambda result: self._adopt(result, starting))

    def _adopt(self, result: LoadedMap | str, starting: bool = False) -> None:
        if isinstance(result, str):
            report(self._window, f"The map was not opened.\n\n{result}")
        elif self.may_drop():
            self._show(result)
            if result.warnings:
                self._tell(
                    result.warnings[0] + (f" (and {len(result.warnings) - 1} more)" if result.warnings[1:] else "")
                )
        else:
            return
        self._offer_recovery(starting)

    def _show(self, loaded: LoadedMap) -> None:
        self._map.open(loaded)
        self._remember()
        self._on_open()

    def _remember(self) -> None:
        if self._map.source:
            self._settings.setValue(LAST_MAP, str(self._map.source))
            recent = dict.fromkeys(map(str, [recovery_folder(self._map.source), *self._recovery_folders()]))
            self._settings.setValue(_RECOVERY_FOLDERS, json.dumps(list(recent)[:_PROJECTS_REMEMBERED]))
            self._settings.sync()

    def _recovery_folders(self) -> list[Path]:
        """Those of the projects that have been opened."""
        return [Path(name) for name in json.loads(str(self._settings.value(_RECOVERY_FOLDERS, "[]")))]

    def _offer_recovery(self, starting: bool) -> None:
        """Offers what a crash left of this map and, at the start, of any other."""
        source = self._map.source and self._map.source.resolve()
        orphans = [
            orphan
            for orphan in find_orphans([recovery_folder(None), *self._recovery_folders()])
            if starting or orphan.source == source
        ]
        for orphan in sorted(orphans, key=lambda orphan: orphan.source != source):
            name, when = (
                orphan.source.name if orphan.source else "a new map",
                time.strftime("%d %B at %H:%M", time.localtime(orphan.time)),
            )
            answer = ask(
                self._window,
                f"The studio closed with unsaved changes to {name}, last edited on {when}.",
                "Recover",
                "Discard",
                "Not now",
            )
            if answer == "Discard":
                orphan.discard()
            elif answer == "Recover":
                self._recover(orphan, orphan.source == source)
                return

    def _recover(self, orphan: Orphan, same_map: bool) -> None:
        try:
            document = orphan.document()
        except StudioError as error:
            report(self._window, f"The unsaved work could not be read, and was left where it is.\n\n{error}")
            return
        # With the digest that the file had then, saving asks first if it has changed since.
        opened = self._map.document if same_map else MapDocument()
        self._show(LoadedMap(opened, orphan.source, orphan.file_digest, is_as_read=False))
        self._map.replace("Recover unsaved work", document)
        self._on_open()
        if self._map.back_up_now():
            orphan.discard()

    def save(self, path: Path | None = None) -> bool:
        if path is None and self._map.path is None:
            return self._save_as()
        try:
            try:
                self._map.save(path)
            except ChangedOnDiskError as error:
                answers = (*["Merge"] * self._map.can_merge, "Save as…", "Overwrite", "Cancel")
                advice = " Merge keeps its changes and yours." * self._map.can_merge + " Overwrite loses its changes."
                if (answer := ask(self._window, f"{error}{advice}", *answers)) in ("Save as…", "Cancel"):
                    return answer != "Cancel" and self._save_as()
                if answer == "Merge":
                    self._map.merge_with_file()
                self._map.save(path, overwrite=answer == "Overwrite")
        except (StudioError, OSError) as error:
            report(self._window, f"The map was not saved, and is still open.\n\n{explain(error)}")
            return False
        self._remember()
        self._tell(f"Saved {self._map.path}")
        return True

    def _choose_output(self, title: str, suffix: str) -> Path | None:
        folder = Path.cwd() if self._map.project == Project.personal() else self._map.project.root / "maps"
        suggestion = (self._map.source or folder / "untitled").with_suffix(suffix)
        return choose_output(self._window, title, suggestion, FOREIGN_SUFFIXES)

    def _beside_the_project(self) -> Path:
        root = self._map.project.root
        return Path.home() if root.is_relative_to(data_folder()) else root.parent

    def _choose_level(self, title: str) -> Path | None:
        name = QFileDialog.getOpenFileName(self._window, title, self._nearby(), _LEVELS)[0]
        return Path(name) if name else None

    def _nearby(self) -> str:
        return str(self._map.source.parent if self._map.source else Path.cwd())

    def _save_as(self) -> bool:
        path = self._choose_output("Save the map", MAP_SUFFIX)
        return path is not None and self.save(path)

    def _new_map(self) -> None:
        if self.may_drop():
            self._background.cancel_load()
            self._show(LoadedMap(MapDocument()))

    def _choose_map(self) -> None:
        if path := self._choose_level("Open a map"):
            self.open(path)

    def _choose_project(self) -> None:
        if name := QFileDialog.getExistingDirectory(self._window, "Open a project", str(self._beside_the_project())):
            self.open(Path(name))

    def _new_project(self) -> None:
        dialog = QFileDialog(self._window, "Name the new project's folder", str(self._beside_the_project()))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        dialog.setLabelText(QFileDialog.DialogLabel.Accept, "Create")
        dialog.setLabelText(QFileDialog.DialogLabel.FileName, "Name:")
        names = dialog.selectedFiles() if dialog.exec() else []
        dialog.deleteLater()
        if names:
            self.open_starter(Path(names[0]))

    def open_starter(self, folder: Path, *, starting: bool = False) -> None:
        from studio.starter.project import create_starter_project  # Slow to import, and seldom needed.

        project = run_task(self._window, "Making the starter project", lambda progress: create_starter_project(folder))
        self.open(project.map_path("dojo"), starting=starting)

    def _import(self) -> None:
        project = self._map.project

        def add(result: LoadedMap | str) -> None:
            try:
                if isinstance(result, str):
                    raise StudioError(result)
                self.open(add_maps(project, [(path.stem, result.document)])[0][2])
            except StudioError as error:
                report(self._window, f"The level was not imported.\n\n{error}")

        if chosen := self._choose_level("Import a level"):
            self._background.load(path := chosen, None, add)

    def _export(self) -> None:
        from library.importers.quake.export import encode_quake_map

        if path := self._choose_output("Export as a Valve 220 map", ".map"):
            text, warnings = encode_quake_map(self._map.document)
            write_file(path, text)
            self._tell(f"Wrote {path}")
            if warnings:
                report(self._window, "\n".join([f"{path.name} was written, but:", *warnings[:8]]))

    def _export_gltf(self) -> None:
        from compiler.export.gltf import encode_gltf

        if not self._background.can_move:
            raise StudioError("the kernels are still being compiled")
        if path := self._choose_output("Export as binary glTF", ".glb"):
            cache, document = StageCache(stage_cache_folder(self._map.source)), self._map.document
            data = run_task(
                self._window, "Exporting", lambda progress: encode_gltf(Compiler(cache, None, progress), document)
            )
            write_file(path, data)
            self._tell(f"Wrote {path}")

    def _compile(self) -> None:
        def write(path: Path, package: bytes | None) -> None:
            try:
                if package is not None:
                    write_file(path, package)
                    self._tell(f"Wrote {path}")
            except StudioError as error:
                report(self._window, str(error))

        if chosen := self._choose_output("Compile a package", ".sfpak"):
            self._background.package(lambda package: write(chosen, package), final=True)
