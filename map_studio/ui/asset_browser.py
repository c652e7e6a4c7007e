"""The project's assets, and the actions that bring them in, place them and upgrade them."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import msgspec
from PIL import Image
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog

from compiler.portraits import Portraits, kept_picture
from engine.errors import StudioError
from library.documents.map import MapDocument
from library.documents.objects import Group, Instance
from library.documents.table import ObjectTable
from library.importers.assets import MODEL_SUFFIXES, as_asset
from library.project.assets import AssetLibrary, instances_behind, read_model
from library.project.project import require_file_name
from library.project.shelves import Entry
from library.storage.files import digest_of, files_among
from library.ui.actions import Action, ActionSet, reporting
from library.ui.dialogs import ask, ask_texts
from library.ui.gallery import Card, Gallery
from library.ui.pictures import Pictures
from library.ui.tasks import Progress, run_task
from map_studio import assets
from map_studio.scene import Scene
from map_studio.tools.placing import Placing
from map_studio.ui.asset_dialogs import ImportDialog, UpgradeDialog, split_tags
from map_studio.ui.panes import Panes

_SIDE = 84
_MODELS = f"Models ({' '.join(f'*{suffix} *{suffix.upper()}' for suffix in MODEL_SUFFIXES)})"
_EMPTY = "No assets yet. Drop glTF or OBJ files here, or select brushes and choose Asset › Make an asset."


class AssetBrowser(Gallery):
    def __init__(self, scene: Scene, panes: Panes) -> None:
        self._portraits = Portraits()
        super().__init__(Pictures(self._portraits.close), _SIDE, "Search assets by name or tag", _EMPTY)
        self.setAcceptDrops(True)
        self.is_ready = False
        self._scene, self._map, self._panes = scene, scene.map, panes
        self._library, self._entries = AssetLibrary(scene.map.project), dict[str, Entry]()
        self._placing: Placing | None = None
        self._objects, self._placed = ObjectTable(), dict[int, Instance]()
        self._soon = QTimer(self, singleShot=True, interval=50)
        self._soon.timeout.connect(self._show_cards)
        self.carried.connect(reporting(self, self._carry))
        self.released.connect(reporting(self, self._release))
        self.activated.connect(reporting(self, lambda name: self._place()))
        self.files_dropped.connect(
            lambda paths: QTimer.singleShot(0, self, partial(reporting(self, self.import_models), paths))
        )
        scene.map.listeners.append(lambda: None if scene.map.is_dragging else self._soon.start())

    def asset_actions(self) -> Iterator[Action]:
        def selected() -> bool:
            return bool(self._map.selection)

        def chosen() -> bool:
            return bool(self.current)

        yield Action("import-model", "Asset", "Import models…", self._choose_models, icon="import")
        yield Action("make-asset", "Asset", "Make an asset…", self._make, ("Ctrl+M",), "package-variant-plus", selected)
        yield Action(
            "open-asset",
            "Asset",
            "Open for editing",
            partial(self._scene.apply, "Open asset", assets.unpack),
            ("Ctrl+E",),
            enabled=selected,
        )
        yield Action("upgrade-asset", "Asset", "Upgrade…", self._upgrade, icon="arrow-up-bold-box-outline")
        yield Action("place-asset", "Asset|", "Place the chosen asset", self._place, ("B",), enabled=chosen)
        yield Action("tag-asset", "Asset", "Tag the chosen asset…", self._tag, icon="tag-outline", enabled=chosen)
        yield Action(
            "select-instances", "Asset", "Select the chosen asset's instances", self._select_instances, enabled=chosen
        )

    def offer(self, commands: ActionSet) -> None:
        for name in ("import-model", "make-asset", "tag-asset", "upgrade-asset"):
            self.bar.addWidget(commands.button(name))
        self.grid.addActions(
            [commands.widgets[name] for name in ("place-asset", "tag-asset", "select-instances", "upgrade-asset")]
        )
        self.current_changed.connect(commands.refresh)

    def reread(self) -> None:
        self._library = AssetLibrary(self._map.project)
        self._entries = {entry.name: entry for entry in self._library.shelf.entries()}
        self._show_cards()

    def showEvent(self, event: QShowEvent) -> None:
        self.reread()

    def _instances(self) -> dict[int, Instance]:
        objects = self._map.document.objects
        for key, item in objects.changes_since(self._objects).items():
            if isinstance(item, Instance):
                self._placed[key] = item
            elif key in self._placed:
                del self._placed[key]
        self._objects = objects
        return self._placed

    def _behind(self) -> dict[str, list[int]]:
        latest = {name: entry.revision for name, entry in self._entries.items()}
        return instances_behind(self._instances().items(), latest)

    def _show_cards(self) -> None:
        if not self.isVisible():
            return
        if self._library.shelf.project != self._map.project:
            self.reread()
        behind, placed = self._behind(), Counter(item.asset.name for item in self._instances().values())
        self.set_cards(
            Card(
                name,
                entry.path,
                partial(self._thumbnail, self._library, entry),
                "\n".join(
                    filter(
                        None,
                        [
                            ", ".join(entry.tags),
                            f"Revision {entry.revision}",
                            f"{placed[name]} placed" * (name in placed),
                            "Some are behind" * (name in behind),
                        ],
                    )
                ),
                f"{len(behind[name])} behind" if name in behind else "",
            )
            for name, entry in self._entries.items()
        )

    def results_changed(self) -> None:
        """Thumbnails wait for the map's first picture, by when the kernels are there."""
        if not self.is_ready and self._scene.latest_preview():
            self.is_ready = True
            self.grid.viewport().update()

    def _thumbnail(self, library: AssetLibrary, entry: Entry) -> Image.Image:
        path = library.shelf.project.thumbnail_path(digest_of(library.shelf.read(entry)))
        return kept_picture(path, lambda: self._portraits.of(library.document(entry), (2 * _SIDE, 2 * _SIDE)))

    def _carry(self, name: str, place: QPoint) -> None:
        self._placing = self._placing or Placing(self._scene, self._library.pin(name))
        if view := self._panes.view_at(place):
            pixel = view.mapFromGlobal(place)
            self._placing.carry(view.workspace, (pixel.x(), pixel.y()))
        else:
            self._placing.cancel()

    def _release(self, dropped: bool) -> None:
        placing, self._placing = self._placing, None
        if placing:
            (placing.finish if dropped else placing.cancel)()
            self._panes.active.setFocus()

    def _place(self) -> None:
        placing, view = Placing(self._scene, self._library.pin(self.current)), self._panes.active
        placing.carry(view.workspace, view.pointer_pixel)
        placing.finish()
        view.setFocus()

    def _added(self, entries: list[Entry]) -> None:
        self.wanted.emit()
        self.reread()
        self.choose(entries[0].name)

    def _choose_models(self) -> None:
        if names := QFileDialog.getOpenFileNames(self, "Import models", "", _MODELS)[0]:
            self.import_models([Path(name) for name in names])

    def import_models(self, paths: list[Path]) -> None:
        library, read, refusals = AssetLibrary(self._map.project), dict[Path, MapDocument](), list[str]()

        def read_all(progress: Progress) -> None:
            for done, path in enumerate(found := files_among(paths, MODEL_SUFFIXES)):
                progress(f"Reading {path.name}", done, len(found))
                try:
                    read[path] = read_model(path)
                except StudioError as error:
                    refusals.append(str(error))

        run_task(self, "Importing", read_all)
        if not read:
            raise StudioError("; ".join(refusals[:5]) or "there is no glTF or OBJ file there")
        if (
            refusals
            and ask(self, "\n".join(["These cannot be imported:", *refusals[:8]]), "Import the rest", "Cancel")
            == "Cancel"
        ):
            return
        paths, models, names = list(read), list(read.values()), [path.stem for path in read]
        dialog = ImportDialog(
            self, dict(zip(names, models)), library.origin_of(names[0]), self.pictures, self._portraits
        )
        accepted = dialog.exec()
        dialog.deleteLater()
        if accepted:
            names = names if len(names) > 1 else [dialog.name.text()]
            origins, tags = (
                [msgspec.structs.replace(dialog.origin, file=path.name) for path in paths],
                split_tags(dialog.tags.text()),
            )
            self._added(
                run_task(
                    self, "Importing", lambda progress: library.add(zip(names, map(as_asset, models, origins)), tags)
                )
            )

    def _make(self) -> None:
        document, library = self._map.document, AssetLibrary(self._map.project)
        packing = assets.pack(document, self._map.selection, self._scene.grid)
        groups = [item.name for item in document.objects.some(self._map.selection).values() if isinstance(item, Group)]
        suggested = packing.place.name or "".join(groups[:1])
        tags = ", ".join(entry.tags) if (entry := library.shelf.find(suggested)) else ""
        title = f"Save a new revision of {suggested}" if packing.place.name else "Make an asset"
        if (
            given := ask_texts(self, title, {"Name": suggested, "Tags": tags}, partial(require_file_name, noun="asset"))
        ) is None:
            return
        name = given[0].strip()
        if name != packing.place.name and library.shelf.find(name):
            question = (
                f"There is an asset called {name} already. Its instances stay as they are until they are upgraded."
            )
            if ask(self, question, "Make a new revision", "Cancel") == "Cancel":
                return
        entries = library.add([(name, packing.asset)], split_tags(given[1]))
        pin = library.pin(entries[0].name, entries[0].revision)
        self._added(entries)
        self._map.edit(f"Make asset {name}", *assets.replace_with_instance(document, packing, pin))

    def _tag(self) -> None:
        entry = self._entries[self.current]
        if (given := ask_texts(self, f"Tag {entry.name}", {"Tags": ", ".join(entry.tags)})) is not None:
            self._library.shelf.set_tags(entry.name, split_tags(given[0]))
            self.reread()

    def _select_instances(self) -> None:
        instances = self._instances().items()
        self._map.select(
            key for key, item in instances if item.asset.name == self.current and self._scene.can_select(key)
        )

    def _upgrade(self) -> None:
        """The asset of the selection, or else the chosen one, or else the first that is behind."""
        self.reread()
        document, behind = self._map.document, self._behind()
        selected = assets.instances_in(document, self._map.selection)
        wishes = [*(item.asset.name for item in selected.values()), self.current, *behind]
        if (name := next((wish for wish in wishes if wish in behind), None)) is None:
            raise StudioError("every instance in this map pins the latest revision")
        new, stale = self._library.pin(name), assets.instances_in(document, behind[name])
        if not (stale := {key: item for key, item in stale.items() if not item.locked}):
            raise StudioError(f"the instances of {name} that are behind are locked")
        chosen = [key for key in stale if key in selected]
        old = list(dict.fromkeys(stale[key].asset for key in (*chosen, *stale)))
        dialog = UpgradeDialog(self, old, new, (len(chosen), len(stale)), self.pictures, self._portraits)
        self._map.show_draft(assets.upgrade(document, chosen or stale, new))
        dialog.adjustSize()
        dialog.move(
            self.window().geometry().bottomRight() - dialog.rect().bottomRight() - QPoint(12, 64)
        )  # Off the view.
        answer = dialog.exec()
        dialog.deleteLater()
        self._map.show_draft(None)
        if answer != UpgradeDialog.KEEP:
            self._map.edit(
                f"Upgrade {name}", assets.upgrade(document, chosen if answer == UpgradeDialog.SELECTED else stale, new)
            )
