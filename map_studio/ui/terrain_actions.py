"""The Terrain menu."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtWidgets import QFileDialog

from engine.errors import StudioError
from library.documents.objects import Scatter, Species
from library.documents.tiles import Window
from library.importers.heights import SUFFIXES, encode_heights
from library.project.assets import AssetLibrary
from library.storage.files import write_file
from library.terrain.land import land_of, required_land
from library.ui.actions import Action
from library.ui.dialogs import ask_choice, ask_numbers, ask_some, choose_output
from map_studio import edits
from map_studio.scene import Scene, Tool
from map_studio.terrain import making, painting, paths
from map_studio.terrain.options import BRUSH_KINDS
from map_studio.ui.heights_dialog import HeightsDialog
from map_studio.ui.panes import Panes

_ICONS = {
    "raise": "arrow-up-bold",
    "lower": "arrow-down-bold",
    "smooth": "blur",
    "flatten": "format-vertical-align-center",
    "ramp": "slope-uphill",
    "terrace": "stairs",
    "noise": "grain",
    "erode": "weather-pouring",
    "hole": "circle-off-outline",
    "paint": "brush",
    "scatter": "pine-tree",
    "road": "road-variant",
    "river": "waves",
    "bridge": "bridge",
    "wall": "wall",
}


class TerrainActions:
    """`use_tool` turns a tool on, and `on_made` is called when there is a new terrain."""

    def __init__(
        self, scene: Scene, panes: Panes, use_tool: Callable[[Tool], None], on_made: Callable[[], None]
    ) -> None:
        self._scene, self._map, self._options, self._panes = scene, scene.map, scene.terrain, panes
        self._use_tool, self._on_made = use_tool, on_made

    def _has_terrain(self) -> bool:
        return land_of(self._map.document) is not None

    def _has_scatter(self) -> bool:
        return self._options.scatter in self._map.document.objects

    def actions(self) -> Iterator[Action]:
        has, sown = self._has_terrain, self._has_scatter
        yield Action("new-terrain", "Terrain", "New terrain…", self._new, icon="terrain", enabled=lambda: not has())
        yield Action("import-heights", "Terrain", "Import heights…", self._choose_heights, icon="import")
        for title, base, suffix in (
            ("heights", False, ".png"),
            ("raw heights", False, ".r16"),
            ("the base alone", True, ".png"),
        ):
            yield Action(
                f"export-{title.replace(' ', '-')}",
                "Terrain",
                f"Export {title}…",
                partial(self._export, base, suffix),
                enabled=has,
            )
        yield Action(
            "terrain-settings", "Terrain|", "Covers and their rules", self._select_terrain, icon="tune", enabled=has
        )
        yield Action("remove-cover", "Terrain", "Remove a cover…", self._remove_cover, enabled=has)
        for kind in BRUSH_KINDS:
            yield self._choice("terrain", "brush", kind, "Terrain/Brush", f"{kind.capitalize()} brush")
        for name in paths.KINDS:
            yield self._choice("path", "path_kind", name, "Terrain/Path", f"{name.capitalize()} tool")
        evened = partial(self._scene.apply, "Even the grade", paths.even_grade)
        yield Action(
            "even-grade", "Terrain/Path|", "Even the path's grade", evened, enabled=lambda: bool(self._map.selection)
        )
        yield Action("new-scatter", "Terrain|", "New scatter…", self._new_scatter, icon="plus", enabled=has)
        yield Action(
            "scatter-assets",
            "Terrain",
            "Choose the scatter's assets…",
            self._choose_species,
            icon="package-variant-closed",
            enabled=sown,
        )
        yield Action(
            "scatter-settings",
            "Terrain",
            "Scatter settings",
            lambda: self._map.select([self._options.scatter]),
            icon="tune",
            enabled=sown,
        )
        for verb, picture in (("Fill", "format-color-fill"), ("Clear", "eraser")):
            yield Action(
                f"{verb.lower()}-scatter",
                "Terrain",
                f"{verb} the scatter",
                partial(self._fill, verb),
                icon=picture,
                enabled=sown,
            )
        for name, title, picture in (
            ("contours", "Show contours", "chart-timeline-variant"),
            ("slopes", "Show walkable slopes", "angle-acute"),
        ):
            is_on = partial(getattr, self._options, name)
            yield Action(
                f"show-{name}",
                "Terrain|" if name == "contours" else "Terrain",
                title,
                partial(self._toggle, name),
                icon=picture,
                checked=is_on,
            )

    def _choice(self, tool: Tool, option: str, kind: str, menu: str, title: str) -> Action:
        def choose() -> None:
            setattr(self._options, option, kind)
            if tool == "path":  # Or a bridge that starts at a road's end would drag that instead.
                items = self._map.document.objects.some(self._map.selection)
                self._map.select(key for key, item in items.items() if isinstance(item, paths.KINDS[kind]))
            self._scene.tool = "select"
            self._use_tool(tool)
            self._panes.active.setFocus()

        def is_chosen() -> bool:
            return self._scene.tool == tool and getattr(self._options, option) == kind

        return Action(f"{tool}-{kind}", menu, title, choose, icon=_ICONS[kind], checked=is_chosen)

    def _toggle(self, name: str) -> None:
        setattr(self._options, name, not getattr(self._options, name))
        self._panes.invalidate()

    def _select_terrain(self) -> None:
        self._map.select([required_land(self._map.document).key])

    def _new(self) -> None:
        if sizes := ask_numbers(
            self._panes, "New terrain", {"Width, m": 512, "Depth, m": 512, "Between samples, m": 2.0}
        ):
            self._map.edit("New terrain", making.add_flat_terrain(self._map.document, *sizes)[0], ())
            self._on_made()

    def _choose_heights(self) -> None:
        kinds = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in SUFFIXES)
        if name := QFileDialog.getOpenFileName(self._panes, "Import heights", "", f"Heights ({kinds})")[0]:
            self.import_heights(Path(name))

    def import_heights(self, path: Path) -> None:
        document, land = self._map.document, land_of(self._map.document)
        dialog = HeightsDialog(self._panes, path, land.terrain if land else None)
        is_accepted, spacing = dialog.exec(), dialog.spacing.value()
        dialog.deleteLater()
        if is_accepted and land:
            self._map.edit(
                "Replace the base",
                self._scene.wait_for(
                    "Importing", partial(making.replace_base, document, dialog.heights(), dialog.keeps.isChecked())
                ),
            )
        elif is_accepted:
            self._map.edit(
                "Import heights",
                self._scene.wait_for("Importing", partial(making.add_terrain, document, dialog.heights(), spacing))[0],
                (),
            )
            self._on_made()

    def _export(self, base: bool, suffix: str) -> None:
        land, suggestion = (
            required_land(self._map.document),
            (self._map.source or Path.cwd() / "heights").with_suffix(suffix),
        )
        if path := choose_output(self._panes, "Export heights", suggestion):
            heights = making.base_of(land.terrain) if base else land.heights(Window(0, 0, *land.size))
            write_file(path, encode_heights(heights, land.spacing, suffix))
            self._panes.tell(
                f"Wrote {path}: {land.size[0]} × {land.size[1]}, from {heights.min():.2f} to {heights.max():.2f} m"
            )

    def _remove_cover(self) -> None:
        covers = required_land(self._map.document).terrain.covers
        if (
            slot := ask_choice(self._panes, "Remove a cover, and its paint", [cover.role for cover in covers])
        ) is not None:
            self._map.edit("Remove cover", making.remove_cover(self._map.document, slot))

    def _ask_for_assets(self, had: Scatter | None) -> list[Species]:
        """Each is pinned at its latest revision, and keeps any settings that it had."""
        library, old = AssetLibrary(self._map.project), {own.asset.name: own for own in had.species} if had else {}
        if not (names := list(dict.fromkeys([*old, *(entry.name for entry in library.shelf.entries())]))):
            raise StudioError("the project has no assets to scatter")
        chosen = [names[row] for row in ask_some(self._panes, "Assets to scatter", names, range(len(old)))]
        pins = [library.pin(name) if library.shelf.find(name) else old[name].asset for name in chosen]
        return [
            msgspec.structs.replace(old[name], asset=pin) if name in old else painting.species_of(pin)
            for name, pin in zip(chosen, pins)
        ]

    def _new_scatter(self) -> None:
        if species := self._ask_for_assets(None):
            document, keys = painting.add_scatter(
                self._map.document,
                Scatter(tuple(species), len(self._map.document.objects.of_the_land), name=species[0].asset.name),
            )
            self._options.scatter, self._options.brush, self._scene.tool = keys[0], "scatter", "select"
            self._map.edit("New scatter", document, keys)
            self._use_tool("terrain")

    def _choose_species(self) -> None:
        scatter = self._map.document.objects[self._options.scatter]
        if isinstance(scatter, Scatter) and (species := self._ask_for_assets(scatter)):
            self._map.edit("Choose assets", painting.set_species(self._map.document, self._options.scatter, species))

    def _fill(self, verb: str) -> None:
        bare = edits.set_field(self._map.document, [self._options.scatter], "everywhere", False)
        bare = edits.set_field(bare, [self._options.scatter], "mask", ())
        self._map.edit(f"{verb} scatter", edits.set_field(bare, [self._options.scatter], "everywhere", verb == "Fill"))
