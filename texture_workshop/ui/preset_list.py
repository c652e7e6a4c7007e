"""Presets. The one under the pointer is tried on the map, and a click applies it."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QShowEvent

from engine.errors import StudioError
from library.documents.materials import Role
from library.project.map_files import load_map
from library.project.materials import MaterialLibrary
from library.project.project import require_file_name
from library.ui.actions import Action, ActionSet, reporting
from library.ui.dialogs import ask, ask_choice, ask_some, ask_texts
from library.ui.gallery import Card, Gallery
from library.ui.pictures import Pictures
from library.ui.tasks import run_task
from texture_workshop import edits
from texture_workshop.bench import Bench

_SIDE = 102
_FIRST_SHOWN = ("roof", "timber", "plaster", "paving")


class PresetList(Gallery):
    def __init__(self, bench: Bench, tell: Callable[[str], None]) -> None:
        super().__init__(Pictures(), _SIDE, "Search presets", "")
        self._bench, self._map, self._tell = bench, bench.map, tell
        self._library = MaterialLibrary(bench.map.project)
        self.hovered.connect(self._try)
        self.clicked.connect(reporting(self, self._apply))
        bench.map.listeners.append(lambda: self.reread() if self._library.project != self._map.project else None)

    def preset_actions(self) -> Iterator[Action]:
        yield Action("save-preset", "Material|", "Save as a preset…", self._save, icon="plus")
        yield Action("apply-preset", "Material", "Apply a preset…", self._choose_and_apply)
        yield Action(
            "preset-to-maps", "Material", "Apply a preset to several maps…", self._apply_to_many, icon="map-outline"
        )

    def offer(self, commands: ActionSet) -> None:
        for name in ("save-preset", "preset-to-maps"):
            self.bar.addWidget(commands.button(name))

    def showEvent(self, event: QShowEvent) -> None:
        self.reread()

    def reread(self) -> None:
        self._library = library = MaterialLibrary(self._map.project)
        entries = {name: library.presets.find(name) for name in library.preset_names()}
        self.set_cards(
            Card(
                name,
                entry.path if entry else name,
                partial(self._picture, library, name),
                f"Revision {entry.revision}" if entry else "Built in",
            )
            for name, entry in entries.items()
        )

    def _picture(self, library: MaterialLibrary, name: str) -> Image.Image:
        materials, picture = library.preset(name).materials, Image.new("RGBA", (2 * _SIDE, 2 * _SIDE))
        for index, role in enumerate(sorted(materials, key=lambda role: role not in _FIRST_SHOWN)[:4]):
            picture.paste(
                self._bench.wardrobe.swatch(Role(role, material=materials[role]), _SIDE),
                (index % 2 * _SIDE, index // 2 * _SIDE),
            )
        return picture

    def _try(self, name: str) -> None:
        library = self._library
        self._bench.try_on(
            name, (lambda document: edits.apply_preset(document, library.preset(name))) if name else None
        )

    def _apply(self, name: str) -> None:
        before = self._map.document
        self._bench.commit(f"Apply {name}", edits.apply_preset(before, self._library.preset(name)))
        changed = sum(old != new for old, new in zip(before.roles, self._map.document.roles))
        kept = any(role.material and role.material.colour for role in self._map.document.roles)
        reason = " A preset replaces an imported image only in a role that it names." * kept
        self._tell(f"{name} changed {changed} of {len(before.roles)} roles.{reason}")

    def _choose(self) -> str | None:
        names = self._library.preset_names()
        return None if (row := ask_choice(self, "Which preset", names)) is None else names[row]

    def _choose_and_apply(self) -> None:
        if name := self._choose():
            self._apply(name)

    def _save(self) -> None:
        preset = edits.preset_of(self._map.document)
        if not (given := ask_texts(self, "Save as a preset", {"Name": ""}, partial(require_file_name, noun="preset"))):
            return
        name = given[0].strip()
        if (
            not self._library.presets.find(name)
            or ask(self, f"There is a preset called {name} already.", "Make a new revision", "Cancel") != "Cancel"
        ):
            entry = self._library.add_preset(name, preset)
            self.reread()
            self.choose(entry.name)
            self._tell(f"Saved {entry.name}, with {len(preset.materials)} roles.")

    def _is_open(self, path: Path) -> bool:
        return bool(self._map.path and self._map.path.resolve() == path.resolve())

    def _apply_to_many(self) -> None:
        if not (paths := (project := self._map.project).maps()):
            raise StudioError("this map is not in a project that has maps")
        if not (name := self._choose()) or not (
            rows := ask_some(self, f"Apply {name} to", [path.stem for path in paths])
        ):
            return
        preset, chosen = self._library.preset(name), [paths[row] for row in rows]
        saved = [path for path in chosen if not (self._is_open(path) and self._map.is_unsaved)]
        batch = run_task(
            self, f"Applying {name}", lambda progress: edits.apply_to_saved_maps(project, saved, preset, name)
        )
        if len(saved) < len(chosen):
            self._apply(name)
        elif self._map.path and self._map.changed_on_disk() and any(map(self._is_open, saved)):
            self._map.reload(load_map(self._map.path))
        changed = [Path(change.path).stem for change in batch.changes] if batch else []
        spared = [path.stem for path in saved if path.stem not in changed]
        notes = [
            *[f"Saved {', '.join(changed)}: Project › Project history can undo that."] * bool(changed),
            *[f"{self._map.name} had unsaved changes, so it was changed in the window."] * (len(saved) < len(chosen)),
            *[f"It changes nothing in {', '.join(spared)}."] * bool(spared),
        ]
        self._tell(" ".join(notes))
