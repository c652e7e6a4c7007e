"""The materials to choose from. The one under the pointer is tried on the role in hand, and a click assigns it."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import msgspec
from PIL import Image
from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog

from compiler.portraits import kept_picture
from library.documents.map import MapDocument
from library.documents.materials import Role
from library.importers.texture_sets import dress_from_folder
from library.project.materials import BUILT_IN, MaterialLibrary
from library.project.project import require_file_name
from library.project.shelves import Entry
from library.storage.files import digest_of
from library.textures.images import SUFFIXES
from library.textures.layers import build_layers, swatch
from library.textures.stand_ins import material_of
from library.textures.starter.catalogue import PATTERNS, built_in
from library.ui.actions import Action, ActionSet, reporting
from library.ui.dialogs import ask, ask_texts, report_left_out
from library.ui.gallery import Card, Gallery
from library.ui.pictures import Pictures
from library.ui.tasks import run_task
from texture_workshop import edits
from texture_workshop.bench import Bench

IMAGES = f"Images ({' '.join(f'*{suffix} *{suffix.upper()}' for suffix in SUFFIXES)})"
_SIDE = 84


def _thumbnail(library: MaterialLibrary, entry: Entry) -> Image.Image:
    def make() -> Image.Image:
        material = msgspec.structs.replace(library.read(entry), normal=None, roughness=None, glow=None)
        return swatch(build_layers(material, 2 * _SIDE, 4 * _SIDE)["colour"], material, 2 * _SIDE)

    return kept_picture(library.project.thumbnail_path(digest_of(library.materials.read(entry))), make)


class MaterialBrowser(Gallery):
    def __init__(self, bench: Bench, tell: Callable[[str], None]) -> None:
        super().__init__(Pictures(), _SIDE, "Search materials by name, family or tag", "")
        self.setAcceptDrops(True)
        self._bench, self._map, self._tell = bench, bench.map, tell
        self.library, self._entries, self._marked = MaterialLibrary(bench.map.project), dict[str, Entry](), object()
        self._chosen_for: Role | None = None
        self.hovered.connect(self._try)
        self.clicked.connect(reporting(self, lambda name: self._assign(name)))
        self.files_dropped.connect(
            lambda paths: QTimer.singleShot(0, self, partial(reporting(self, self.import_images), paths))
        )
        bench.listeners.append(self._follow)
        bench.map.listeners.append(self._follow)

    def material_actions(self) -> Iterator[Action]:
        def has_role() -> bool:
            return self._bench.role is not None

        yield Action("import-images", "Material", "Import images…", self._choose_images, icon="image-plus-outline")
        yield Action(
            "import-folder", "Material", "Import a folder of images…", self._choose_folder, icon="folder-plus-outline"
        )
        yield Action("textures", "Material", "Dress the map from a folder…", self._dress, icon="image-multiple-outline")
        yield Action("dress-by-name", "Material", "Dress the map from the library, by name", self._dress_by_name)
        yield Action(
            "assign",
            "Material|",
            "Assign the chosen material",
            lambda: self._assign(self.current),
            ("Return",),
            enabled=lambda: has_role() and bool(self.current),
            within=self.grid,
        )
        yield Action(
            "stand-in", "Material", "Go back to the stand-in", partial(self._bench.assign, None), enabled=has_role
        )
        yield Action(
            "keep-material", "Material", "Save to the library…", self._save, (), "content-save-plus-outline", has_role
        )

        yield Action(
            "remove-material",
            "Material",
            "Remove from the library",
            self._remove,
            enabled=lambda: self.current in self._entries,
            within=self.grid,
        )

    def offer(self, commands: ActionSet) -> None:
        for name in ("import-images", "import-folder", "textures"):
            self.bar.addWidget(commands.button(name))
        self.current_changed.connect(commands.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.reread()

    def reread(self) -> None:
        self.library = MaterialLibrary(self._map.project)
        self._entries, self._marked = {entry.name: entry for entry in self.library.materials.entries()}, object()
        self._follow()

    def _follow(self) -> None:
        """Marks the materials of which the map has an earlier revision, and chooses that of the role in hand."""
        if (
            not self.isVisible()
            or (state := (self._map.document.roles, self._bench.role_name, self._map.project)) == self._marked
        ):
            return None
        if self.library.project != self._map.project:
            return self.reread()
        self._marked, used = state, [role.material for role in self._map.document.roles if role.material]
        newer = {
            own.name
            for own in used
            if own.name in self._entries and 0 < own.revision < self._entries[own.name].revision
        }
        cards = [
            Card(
                name,
                entry.path,
                partial(_thumbnail, self.library, entry),
                "\n".join([*entry.tags, f"Revision {entry.revision}"]),
                "newer" * (name in newer),
            )
            for name, entry in self._entries.items()
        ]
        taken = {name.casefold() for name in self._entries}
        for name in PATTERNS:  # Drawn whole, so that trying one is instant.
            painter = partial(self._bench.wardrobe.swatch, Role(name, material=built_in(name)), 2 * _SIDE)
            cards.append(Card(name + BUILT_IN * (name in taken), name, painter, f"{PATTERNS[name].family}\nBuilt in"))
        self.set_cards(cards)
        if (
            role := self._bench.role
        ) and role != self._chosen_for:  # Reading the library again leaves the choice alone.
            self.grid.setCurrentIndex(self.index_of(material_of(role).name))
        self._chosen_for = role
        return None

    def _try(self, name: str) -> None:
        role, library = self._bench.role, self.library

        def restyle(document: MapDocument) -> MapDocument:
            return edits.assign(document, {role.name: library.material(name)} if role else {})

        self._bench.try_on(name, restyle if name and role else None)

    def _assign(self, name: str) -> None:
        self._bench.assign(self.library.material(name))

    def _remove(self) -> None:
        self.library.materials.remove(name := self.current)
        self.reread()
        self._tell(f"Removed {name}. Maps keep their own copies, and Project › Project history can bring it back.")

    def _choose_images(self) -> None:
        if names := QFileDialog.getOpenFileNames(self, "Import images", "", IMAGES)[0]:
            self.import_images([Path(name) for name in names])

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Import a folder of images"):
            self.import_images([Path(name)])

    def import_images(self, paths: list[Path]) -> None:
        library = MaterialLibrary(self._map.project)
        entries, refusals = run_task(
            self, "Importing", lambda progress: library.import_images(paths, progress=progress)
        )
        self.wanted.emit()
        self.reread()
        self.choose(entries[0].name)
        self._tell(f"Imported {len(entries):,} material{'s' * (len(entries) > 1)}.")
        if matches := edits.matches_by_name(self._map.document, (entry.name for entry in entries)):
            question = f"{len(matches):,} of this map's roles have the name of one of these materials."
            if ask(self, question, "Dress them", "Leave the map as it is") == "Dress them":
                self._dress_with(matches)
        report_left_out(self.window(), refusals)

    def _dress_with(self, matches: dict[str, str]) -> None:
        materials = run_task(
            self, "Dressing", lambda progress: {role: self.library.material(name) for role, name in matches.items()}
        )
        self._map.edit("Dress by name", edits.assign(self._map.document, materials))

    def _dress_by_name(self) -> None:
        self.reread()
        self._dress_with(matches := edits.matches_by_name(self._map.document, self._entries))
        self._tell(
            f"{len(matches):,} of {len(self._map.document.roles):,} roles have the name of a material in the library."
        )

    def _dress(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Dress the map from a folder"):
            before = self._map.document
            document, refusals = run_task(
                self, "Dressing", lambda progress: dress_from_folder(before, Path(name), progress)
            )
            self._map.edit("Dress from a folder", document)
            dressed = sum(bool(role.material and role.material.colour) for role in document.roles)
            self._tell(f"{dressed:,} of {len(document.roles):,} roles have an image.")
            report_left_out(self.window(), refusals)

    def _save(self) -> None:
        material = material_of(edits.role_named(self._map.document, self._bench.require_role()))
        suggested = material.name if material.name not in PATTERNS else f"{material.name} {self._bench.role_name}"
        if given := ask_texts(
            self, "Save to the library", {"Name": suggested, "Tags": ""}, partial(require_file_name, noun="material")
        ):
            saved = MaterialLibrary(self._map.project).add(
                given[0].strip(), material, filter(str.strip, given[1].split(","))
            )
            self._bench.assign(saved)
            self.reread()
            self._tell(f"Saved {saved.name}, revision {saved.revision}.")
