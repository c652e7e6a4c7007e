"""Map Studio as the shell sees it: a view, docks and actions."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from compiler.background import Background
from compiler.checks.problem import Problem
from engine.arrays import as_vec
from library.documents.objects import Group, Spawn, describe
from library.project.open_map import OpenMap
from library.project.playtesting import Playtester
from library.ui.actions import Action
from library.ui.panel import Dock
from map_studio import edits
from map_studio.ui.inspector import Inspector
from map_studio.ui.outliner import Outliner
from map_studio.ui.problems import ProblemList
from map_studio.ui.view import MapView
from map_studio.workspace import GRID_SIZES, Workspace

_NUDGES = {
    "away": ("Up", (0, 0, 1)),
    "nearer": ("Down", (0, 0, -1)),
    "left": ("Left", (-1, 0, 0)),
    "right": ("Right", (1, 0, 0)),
    "up": ("PgUp", (0, 1, 0)),
    "down": ("PgDown", (0, -1, 0)),
}


class MapStudio:
    def __init__(self, open_map: OpenMap, background: Background, playtester: Playtester) -> None:
        self._map, self._background, self._playtester = open_map, background, playtester
        self.workspace = Workspace(open_map, lambda: background.preview)
        self.view = MapView(self.workspace, background)
        self.outliner, self.inspector, self.problems = Outliner(open_map), Inspector(open_map), ProblemList(background)
        self._overlays: set[str] = set()
        self.outliner.framing_asked.connect(self._frame_selection)
        self.problems.chosen.connect(self._show_problem)
        self.inspector.entered.connect(self.view.setFocus)
        self.inspector.applied.connect(self._remember_role)

    def docks(self) -> list[Dock]:
        return [
            Dock("Outliner", self.outliner, "left"),
            Dock("Inspector", self.inspector, "right"),
            Dock("Problems", self.problems, "bottom"),
        ]

    def actions(self) -> Iterator[Action]:
        def selected() -> bool:
            return bool(self._map.selection)

        yield Action("delete", "Edit|", "Delete", self._delete, ("Del", "Backspace"), "trash-can-outline", selected)
        yield Action("select-all", "Edit", "Select all", self._select_all, ("Ctrl+A",))
        yield Action(
            "select-none",
            "Edit",
            "Select none",
            lambda: self._map.select(()),
            ("Esc", "Ctrl+Shift+A"),
            enabled=selected,
        )
        yield Action("add-spawn", "Edit|", "Add spawn", self._add_spawn, ("P",), "account-plus-outline")
        for name, (key, direction) in _NUDGES.items():
            yield Action(
                f"nudge-{name}",
                "Edit/Nudge",
                f"Nudge {name}",
                partial(self._nudge, direction),
                (key,),
                enabled=selected,
                within=self.view,
            )

        yield Action(
            "frame", "View|", "Frame selection", self._frame_selection, ("Ctrl+U",), "image-filter-center-focus"
        )
        yield Action("start-view", "View", "Go to the starting view", self.show_start, ("Home",), within=self.view)
        yield self._toggle("show_grid", "View|", "Show grid", "0", "grid")
        for number, size in enumerate(GRID_SIZES, start=1):
            title = f"Grid {size:g} m" if size >= 1 else f"Grid 1/{1 / size:g} m"
            is_chosen = partial(lambda size: self.workspace.grid == size, size)
            yield Action(
                f"grid-{number}",
                "View/Grid size",
                title,
                partial(self._set, "grid", size),
                (str(number),),
                checked=is_chosen,
            )
        yield self._toggle("show_unseen", "View", "Show clip, sky and triggers", "F6", "eye-off-outline")
        for name, key, picture in (("collision", "F7", "cube-scan"), ("navigation", "F8", "map-marker-path")):
            shown = partial(self._overlays.__contains__, name)
            yield Action(
                name, "View", f"Show {name}", partial(self._toggle_overlay, name), (key,), picture, checked=shown
            )

        yield Action(
            "walk", "Play", "Walk", self._toggle_walk, ("G",), "run", checked=lambda: self.view.walk is not None
        )
        yield Action("playtest", "Play", "Playtest", self._playtest, ("F5",), "play")
        yield Action(
            "stop",
            "Play",
            "Stop playtest",
            self._playtester.stop,
            ("Shift+F5",),
            "stop",
            lambda: self._playtester.is_running,
        )

    def show_start(self) -> None:
        self.workspace.look_at_start()
        self.view.invalidate()

    def _toggle(self, option: str, menu: str, title: str, key: str, picture: str) -> Action:
        state = partial(getattr, self.workspace, option)
        return Action(
            option.replace("_", "-"),
            menu,
            title,
            lambda: self._set(option, not state()),
            (key,),
            picture,
            checked=state,
        )

    def _set(self, option: str, value: object) -> None:
        setattr(self.workspace, option, value)
        self.view.invalidate()

    def _toggle_overlay(self, name: str) -> None:
        self._overlays.symmetric_difference_update({name})
        self._background.want_overlays(tuple(sorted(self._overlays)))

    def _toggle_walk(self) -> None:
        (self.view.stop_walking if self.view.walk else self.view.start_walking)()

    def _playtest(self) -> None:
        self.view.stop_walking()
        self._playtester.start()

    def _remember_role(self, label: str, value: object) -> None:
        if label == "Role":
            self.workspace.role = str(value)

    def _selected_things(self) -> str:
        return describe([self._map.document.objects[key] for key in self._map.selection])

    def _delete(self) -> None:
        self._map.edit(f"Delete {self._selected_things()}", edits.delete(self._map.document, self._map.selection))

    def _select_all(self) -> None:
        self._map.select(key for key, item in self._map.document.objects.items() if not isinstance(item, Group))

    def _add_spawn(self) -> None:
        """On the surface under the pointer, facing the way the camera does."""
        found = self.workspace.place_under(self.workspace.ray(self.view.pointer_pixel))
        clear = found.point + np.multiply(found.normal, (1, 0, 1)) * (found.normal[1] < 0.7) * (
            0.5 + self.workspace.grid / 2
        )
        x, _, z = self.workspace.snapped(clear) if abs(found.normal[1]) in (0, 1) else clear.round(3)
        spawn = Spawn(as_vec((x, round(found.point[1], 3), z)), float(round(self.workspace.camera.yaw / 15) * 15 % 360))
        self._map.edit("Add spawn", *edits.add(self._map.document, spawn))

    def _nudge(self, direction: tuple[int, int, int]) -> None:
        """By one grid step, along the world axes that lie nearest to the camera's."""
        turn = np.radians(round(self.workspace.camera.yaw / 90) * 90)
        axes = np.rint([(np.cos(turn), 0, -np.sin(turn)), (0, 1, 0), (-np.sin(turn), 0, -np.cos(turn))])
        moved = edits.move(self._map.document, self._map.selection, as_vec(direction @ axes * self.workspace.grid))
        self._map.edit(f"Nudge {self._selected_things()}", moved, merge_key="nudge")

    def _frame_selection(self) -> None:
        self.workspace.look_at_objects(self._map.selection or self._map.document.objects)
        self.view.invalidate()

    def _show_problem(self, problem: Problem) -> None:
        self._map.select(problem.objects)
        if problem.position is not None:
            self.workspace.look_at_place(as_vec(np.add(problem.position, (0, 0.9, 0))))
        self.view.invalidate()
