"""Map Studio as the shell sees it: views, docks and actions."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from compiler.background import Background
from compiler.checks.problem import Problem
from compiler.questions import Overlay
from engine.arrays import Array, Vec, as_vec, box_around
from engine.match.controls import Controls
from engine.movement.state import position_of
from engine.render.camera import Camera
from library.documents.objects import Bookmark
from library.importers.assets import MODEL_SUFFIXES
from library.importers.heights import RAW_SUFFIXES
from library.project.open_map import OpenMap
from library.project.playtesting import Playtester
from library.terrain.land import required_land
from library.ui.actions import Action, ActionSet
from library.ui.panel import Dock
from library.ui.tasks import run_task
from map_studio import edits
from map_studio.scene import GRID_SIZES, Scene, Tool
from map_studio.shapes import KINDS
from map_studio.tools.landscaping import lay_path
from map_studio.ui.asset_browser import AssetBrowser
from map_studio.ui.balance import BalanceReport
from map_studio.ui.comparison import ComparisonDock
from map_studio.ui.edit_actions import EditActions
from map_studio.ui.gameplay_actions import GameplayActions
from map_studio.ui.inspector import Inspector
from map_studio.ui.look_actions import LookActions
from map_studio.ui.organising_actions import OrganisingActions
from map_studio.ui.outliner import Outliner
from map_studio.ui.panes import Panes
from map_studio.ui.problems import ProblemList
from map_studio.ui.route_options import RouteOptions
from map_studio.ui.shape_options import ShapeOptions
from map_studio.ui.surface_browser import SurfaceBrowser
from map_studio.ui.terrain_actions import TerrainActions
from map_studio.ui.terrain_dock import TerrainDock
from map_studio.walk import Walk
from map_studio.workspace import Workspace

_TOOLS: dict[Tool, tuple[str, str, str, str]] = {
    "clip": ("Brush", "Clip tool", "C", "content-cut"),
    "vertex": ("Brush", "Vertex tool", "V", "vector-point"),
    "edge": ("Brush", "Edge tool", "E", "vector-line"),
    "face": ("Brush", "Face tool", "F", "vector-square"),
    "rotate": ("Transform", "Rotate tool", "R", "rotate-left"),
    "scale": ("Transform", "Scale tool", "T", "resize"),
    "paint": ("Surface", "Paint tool", "U", "format-paint"),
    "aim": ("Gameplay", "Aim tool", "J", "target"),
    "rings": ("Gameplay", "Ring tool", "Shift+O", "circle-double"),
    "gauge": ("Gameplay", "Jump gauge", "K", "chart-bell-curve"),
    "route": ("Gameplay", "Route tool", "N", "map-marker-distance"),
    "reach": ("Gameplay", "Reach tool", "Shift+N", "map-marker-radius"),
    "terrain": ("Terrain|", "Terrain brush", "Y", "terrain"),
    "path": ("Terrain", "Path tool", "Shift+Y", "vector-curve"),
    "skyway": ("Terrain", "Skyway tool", "Shift+K", "transit-connection-horizontal"),
    "ruler": ("View", "Ruler", "M", "ruler"),
}
_FLY_KEYS = {"forward": "W", "back": "S", "left": "A", "right": "D", "up": "Q", "down": "X"}
_PANE_TITLES = ("One pane", "Two panes", "Three panes", "Four panes")


class MapStudio:
    title = "Map Studio"
    toolbar: tuple[tuple[str, ...], ...] = (
        ("add-spawn", "frame"),
        ("clip", "vertex", "edge", "face", "rotate", "scale", "paint"),
        ("terrain", "gauge", "route", "reach"),
        ("show-light", "show-grid", "navigation"),
    )

    def __init__(self, open_map: OpenMap, background: Background, playtester: Playtester) -> None:
        self._map, self._background, self._playtester = open_map, background, playtester
        self.scene = Scene(open_map, lambda: background.preview)
        self.panes = Panes(self.scene, background)
        self.view, self.workspace = self.panes.main, self.panes.main.workspace
        self.outliner, self.inspector, self.problems = (
            Outliner(self.scene),
            Inspector(self.scene),
            ProblemList(open_map, background),
        )
        self._shapes = ShapeOptions(self.scene)
        self.assets, self.surfaces = (
            AssetBrowser(self.scene, self.panes),
            SurfaceBrowser(self.scene, self.panes, background.wardrobe),
        )
        self._shown_code = ""
        background.listeners += [
            self.assets.results_changed,
            self.inspector.results_changed,
            self._forget_solved_problem,
        ]
        self.scene.wait_for = lambda label, work: run_task(self.panes, label, lambda progress: work())
        self.route_options = RouteOptions(self.scene, self.panes, background)
        self.terrain_dock = TerrainDock(self.scene, self.panes)
        self._terrain_actions = TerrainActions(self.scene, self.panes, self._use_tool, self._show_terrain)
        self.comparison = ComparisonDock(self.scene, background, self._look_at_places)
        self.balance = BalanceReport(self.scene, background, self._look_at_places)
        self.outliner.framing_asked.connect(self._frame_selection)
        self.problems.chosen.connect(self._show_problem)
        self.inspector.entered.connect(self.view.setFocus)
        self.inspector.applied.connect(self._remember_role)
        self._shapes.kind.activated.connect(lambda: self.panes.active.setFocus())

    def docks(self) -> list[Dock]:
        return [
            Dock("Outliner", self.outliner, "left", 240),
            Dock("Terrain", self.terrain_dock, "left"),
            Dock("Shape", self._shapes, "lower left", 160),
            Dock("Routes", self.route_options, "lower left"),
            Dock("Inspector", self.inspector, "right", 300),
            Dock("Surfaces", self.surfaces, "lower right", 400),
            Dock("Problems", self.problems, "bottom", 180),
            Dock("Assets", self.assets, "bottom"),
            Dock("Balance", self.balance, "bottom"),
            Dock("Compare", self.comparison, "bottom"),
        ]

    def offer(self, commands: ActionSet) -> None:
        for widget in (self.assets, self.surfaces, self.outliner, self.terrain_dock):
            widget.offer(commands)

    def set_shown(self, shown: bool) -> None:
        self.view.cancel_drag()

    def reread(self) -> None:
        if self.assets.isVisible():
            self.assets.reread()

    def wants(self, paths: list[Path]) -> bool:
        """A single model is opened as a level, unless it is dropped on the asset browser."""
        return paths[0].suffix.lower() in RAW_SUFFIXES or (
            len(paths) > 1 and all(path.suffix.lower() in MODEL_SUFFIXES for path in paths)
        )

    def take(self, paths: list[Path]) -> None:
        if paths[0].suffix.lower() in RAW_SUFFIXES:
            self._terrain_actions.import_heights(paths[0])
        else:
            self.assets.import_models(paths)

    def shut_down(self) -> None:
        self.panes.shut_down()
        self.comparison.shut_down()
        for gallery in (self.assets, self.surfaces):
            gallery.pictures.shut_down()

    def actions(self) -> Iterator[Action]:
        yield from self._terrain_actions.actions()
        yield Action("checkpoint", "Edit|", "Keep a checkpoint…", self.comparison.add_checkpoint, icon="flag-checkered")
        yield Action("compare", "Edit", "Compare versions", self.comparison.wanted.emit, icon="file-compare")
        yield from self._tool_actions()
        yield from EditActions(self.scene, self.panes).actions()
        yield from GameplayActions(self.scene, self.panes).actions()
        yield from OrganisingActions(self.scene, self.panes).actions()
        yield from self.surfaces.surface_actions()
        yield from self.assets.asset_actions()
        yield from self._view_actions()
        yield from self.route_options.route_actions()
        yield from self.problems.problem_actions()

    def camera_actions(self) -> Iterator[Action]:
        """Those that serve whoever has the 3D view."""
        yield Action("start-view", "View", "Go to the starting view", self.show_start, ("Home",), within=self.panes)
        yield from LookActions(self.scene, self.panes, self._background).actions()
        yield Action("bookmark", "View", "Bookmark this view", self._bookmark, ("Ctrl+Shift+B",))
        for way, key in _FLY_KEYS.items():
            yield Action(
                f"fly-{way}", "View", f"Fly {way}", lambda: None, (key,), take_keys=partial(self.view.fly_with, way)
            )

    def playtest_actions(self) -> Iterator[Action]:
        yield Action(
            "walk", "Play", "Walk", self._toggle_walk, ("G",), "run", checked=lambda: self.view.walk is not None
        )
        yield Action("playtest", "Play", "Playtest, or update the playtest", self._playtest, ("F5",), "play")
        yield Action(
            "stop",
            "Play",
            "Stop playtest",
            self._playtester.stop,
            ("Shift+F5",),
            "stop",
            lambda: self._playtester.is_running,
        )

    def _is(self, option: str, value: object) -> Callable[[], bool]:
        return lambda: bool(getattr(self.scene, option) == value)

    def _tool_actions(self) -> Iterator[Action]:
        for index, kind in enumerate(KINDS):
            chosen = partial(lambda kind: self.scene.shape.kind == kind, kind)
            yield Action(
                f"draw-{kind}",
                "Brush/Shape",
                f"Draw {kind}",
                partial(self._shapes.kind.setCurrentIndex, index),
                checked=chosen,
            )
        for tool, (menu, title, key, picture) in _TOOLS.items():
            yield Action(
                tool, menu, title, partial(self._use_tool, tool), (key,), picture, checked=self._is("tool", tool)
            )

        def clipping() -> bool:
            return self.scene.clip_plane is not None

        yield Action(
            "clip-side",
            "Brush|",
            "Keep the other side of the clip",
            self._next_clip_side,
            ("Ctrl+Return",),
            enabled=clipping,
            within=self.panes,
        )
        yield Action(
            "clip-cut",
            "Brush",
            "Cut along the clip, or lay the path",
            lambda: lay_path(self.scene) if self.scene.tool == "path" else self.scene.finish_clip(),
            ("Return", "Enter"),
            enabled=lambda: clipping() or self.scene.tool == "path",
            within=self.panes,
        )
        yield Action("back", "Select", "Leave the tool, or select none", self._back, ("Esc",))

    def _view_actions(self) -> Iterator[Action]:
        yield Action(
            "frame", "View|", "Frame selection", self._frame_selection, ("Ctrl+U",), "image-filter-center-focus"
        )
        for count, title in enumerate(_PANE_TITLES, start=1):
            shown = partial(lambda count: self.panes.shown_count == count, count)
            yield Action(
                f"panes-{count}",
                "View|" if count == 1 else "View",
                title,
                partial(self.panes.show_count, count),
                (f"Ctrl+{count}",),
                checked=shown,
            )
        yield self._toggle("show_grid", "View|", "Show grid", "0", "grid")
        for number, size in enumerate(GRID_SIZES, start=1):
            title = f"Grid {size:g} m" if size >= 1 else f"Grid 1/{1 / size:g} m"
            yield Action(
                f"grid-{number}",
                "View/Grid size",
                title,
                partial(self._set, "grid", size),
                (str(number),),
                checked=self._is("grid", size),
            )
        yield self._toggle("show_edges", "View", "Show brush edges in 3D", "F4", "cube-outline")
        yield self._toggle("show_unseen", "View", "Show clip, sky and triggers", "F6", "eye-off-outline")
        for name, key, picture in (("collision", "F7", "cube-scan"), ("navigation", "F8", "map-marker-path")):
            drawn = partial(self._background.is_asked, name)
            yield Action(
                name, "View", f"Show {name}", partial(self._toggle_overlay, name), (key,), picture, checked=drawn
            )

    def _aim_views(self, aim: Callable[[Workspace], None]) -> None:
        for view in self.panes.views:
            aim(view.workspace)
        self.panes.invalidate()

    def show_start(self) -> None:
        self._aim_views(Workspace.look_at_start)

    def _toggle(self, option: str, menu: str, title: str, key: str, picture: str) -> Action:
        state = self._is(option, True)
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
        setattr(self.scene, option, value)
        self.panes.invalidate()

    def _use_tool(self, tool: Tool) -> None:
        self.scene.use_tool(tool)
        if self.scene.tool in ("route", "reach"):
            self.route_options.wanted.emit()
        elif self.scene.tool in ("terrain", "path", "skyway"):
            self.terrain_dock.wanted.emit()
        self.panes.active.update_hint()
        self.panes.invalidate()

    def _show_terrain(self) -> None:
        self.workspace.camera = Camera(yaw=0, pitch=-42)
        self._aim_views(Workspace.look_at_everything)
        self.workspace.camera = self.workspace.camera.moved(
            self.workspace.camera.axes[2] * 0.3 * np.linalg.norm(self.workspace.camera.position)
        )
        land = required_land(self._map.document)
        self.scene.terrain.tip = self.scene.terrain.tip._replace(radius=round(max(land.size) * land.spacing / 16, 1))
        self.scene.tool = "select"
        self._use_tool("terrain")

    def _back(self) -> None:
        if self.scene.terrain.points:
            self.scene.terrain.points.clear()
            self.panes.repaint_marks()
        elif self.scene.tool == "select":
            self.scene.select_faces(())
            self._map.select(())
            self.scene.routes.ask(None)
        else:
            self._use_tool("select")

    def _next_clip_side(self) -> None:
        self._set("clip_keeps", {"behind": "front", "front": "both", "both": "behind"}[self.scene.clip_keeps])

    def _toggle_overlay(self, name: str) -> None:
        self._background.ask(name, None if self._background.is_asked(name) else Overlay(name))  # type: ignore[arg-type]

    def _toggle_walk(self) -> None:
        (self.view.stop_walking if self.view.walk else self.view.start_walking)()

    def _playtest(self) -> None:
        self.view.stop_walking()
        self._playtester.play()

    def _remember_role(self, label: str, value: object) -> None:
        if label == "Role":
            self.scene.use_role(str(value))

    def _bookmark(self) -> None:
        camera = self.workspace.camera
        self._map.edit(
            "Add bookmark", *edits.add(self._map.document, Bookmark(camera.position, camera.yaw, pitch=camera.pitch))
        )

    def _frame_selection(self) -> None:
        """A bookmark is looked through, and not at."""
        items = [self._map.document.objects[key] for key in self._map.selection]
        self._aim_views(
            partial(Workspace.look_at_objects, keys=self._map.selection) if items else Workspace.look_at_everything
        )
        if len(items) == 1 and isinstance(items[0], Bookmark):
            self.workspace.look_through(items[0])

    def _look_at_places(self, places: list[Vec]) -> None:
        self._aim_views(lambda workspace: workspace.look_at_box(box_around(np.array(places)) + np.array([[-1], [2]])))

    def look_at_feet(self, feet: Vec) -> None:
        self._aim_views(lambda workspace: workspace.look_at_place(as_vec(np.add(feet, (0, 0.9, 0)))))

    def look_down_on(self, box: Array) -> None:
        self._aim_views(lambda workspace: workspace.look_at_box(box))
        self.workspace.camera = Camera(yaw=0, pitch=-62).framing(
            box + np.ptp(box, axis=0) * [[0.14], [-0.14]], self.view.view_size
        )

    def camera_start(self) -> tuple[Vec, float] | None:
        """The feet and the yaw with which a walk would begin."""
        if not (preview := self._background.preview):
            return None
        walk = Walk(preview, self.workspace.camera, Controls())
        return position_of(walk.player.state), float(walk.player.controls.yaw)

    def _forget_solved_problem(self) -> None:
        known = self._background.problems + self._background.waived
        if self._shown_code and all(problem.code != self._shown_code for problem in known):
            self._shown_code = ""
            self.scene.routes.ask(self.scene.routes.journey)

    def _show_problem(self, problem: Problem) -> None:
        self._map.select(key for key in problem.objects[:1] if key in self._map.document.objects)
        self.scene.routes.show_trail(problem.trail, self._map.document.settings.profile.run_speed, problem.objects[1:])
        self._shown_code = problem.code
        if problem.position is not None:
            self.look_at_feet(problem.position)
