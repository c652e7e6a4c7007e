"""What all of Map Studio's views share: the document, the tool and its options. It holds no Qt."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, Literal, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from compiler.picking import Pick
from compiler.pipeline import Preview
from engine.arrays import Array, Vec, as_vec
from engine.errors import StudioError
from engine.movement.controller import Controller
from engine.render.sketch import Sketch
from library.documents.bounds import bounds_of, points_of
from library.documents.map import MapDocument
from library.documents.materials import DEFAULT_ROLE
from library.documents.objects import (
    AnyPath,
    Brush,
    Instance,
    Patch,
    PinnedRoute,
    Point,
    Rings,
    Scatter,
    Spline,
    Terrain,
)
from library.documents.solids import handles_of
from library.documents.transforms import Transform
from library.project.open_map import OpenMap
from map_studio import brush_edits, layers, surfaces, symmetry
from map_studio.jump_gauge import Arc, jump_arcs
from map_studio.markers import Markers
from map_studio.outline import MOST_IN_FULL, Outline, clip_preview, faces_outline, selection_outline
from map_studio.routes import Routes
from map_studio.shapes import Shape
from map_studio.surfaces import Face
from map_studio.terrain.options import TerrainOptions
from map_studio.terrain.seating import follow_ground
from map_studio.wireframe import Wireframe

GRID_SIZES = tuple(2.0**power for power in range(-5, 4))
_MOST_RESHAPED = 500
T = TypeVar("T")

Tool = Literal[
    "select",
    "clip",
    "vertex",
    "edge",
    "face",
    "rotate",
    "scale",
    "aim",
    "paint",
    "rings",
    "ruler",
    "gauge",
    "route",
    "reach",
    "terrain",
    "path",
    "skyway",
]
Operation = Callable[[MapDocument, frozenset[int]], MapDocument | tuple[MapDocument, Iterable[int]]]
"""An edit of whatever is selected. It may also say what is selected afterwards."""


def outcome(operation: Operation, document: MapDocument, keys: frozenset[int]) -> tuple[MapDocument, frozenset[int]]:
    result = operation(document, keys)
    return (result, keys) if isinstance(result, MapDocument) else (result[0], frozenset(result[1]))


class Scene:
    """`listeners` are called when the tool, its options or the chosen faces change, which the map knows nothing of."""

    def __init__(self, open_map: OpenMap, latest_preview: Callable[[], Preview | None]) -> None:
        self.map, self.latest_preview = open_map, latest_preview
        self.listeners: list[Callable[[], None]] = []
        self.grid, self.show_grid, self.show_unseen, self.show_edges = 0.5, True, False, False
        self.show_texels = False
        self.role, self.shape, self.layer = DEFAULT_ROLE, Shape(), 0
        """What a drag draws, and where that is filed."""
        self.wait_for: Callable[[str, Callable[[], Any]], Any] = lambda label, work: work()
        """Runs an edit of a very large selection. A window has it keep drawing meanwhile."""
        self.lock_textures, self.fly_keys = True, "WASD QX"
        self.tool: Tool = "select"
        self.faces: tuple[Face, ...] = ()
        """In the order that they were chosen. Faces and objects are never selected together."""
        self.clip_plane: Array | None = None
        self.clip_keeps: brush_edits.Keep = "behind"
        self.ruler: Array | None = None
        self.gauge: tuple[Vec, float] | None = None
        self.routes, self.terrain = Routes(), TerrainOptions()
        self.notes: list[tuple[Vec, str]] = []
        """What playtesters have written, and where."""
        self.ghost: Transform | None = None
        """Where a drag has taken a selection that is too large to redraw as it goes."""
        self.wireframe, self.locked_wireframe = Wireframe(), Wireframe(only_locked=True)
        self._markers, self._last_selection, self._faces_in = Markers(), open_map.history.current, open_map.document
        self._repeatable = WeakKeyDictionary[MapDocument, tuple[frozenset[int], list[Operation]]]()
        self._remembered: dict[str, tuple[object, Any]] = {}
        open_map.listeners.append(self._map_changed)
        open_map.amenders += [
            lambda old, new: layers.file_new_objects(old, new, self.layer),
            symmetry.follow,
            follow_ground,
        ]

    def _cached(self, name: str, state: object, make: Callable[[], T]) -> T:
        if name not in self._remembered or self._remembered[name][0] != state:
            self._remembered[name] = state, make()
        value: T = self._remembered[name][1]
        return value

    @property
    def markers(self) -> Markers:
        self._markers.follow(self.map.document.objects)
        return self._markers

    @property
    def outline(self) -> Outline:
        """That of a very large selection keeps pace with the picture, and not with the document."""
        document, selection, preview = self.map.document, self.map.selection, self.latest_preview
        if self.faces:
            return self._cached("outline", (document, self.faces), lambda: faces_outline(document, self.faces))
        if len(selection) > MOST_IN_FULL and (layout := getattr(preview(), "layout", None)):
            shown = layout.document
            return self._cached(
                "outline", (shown, selection), lambda: selection_outline(shown, selection, layout.summary)
            )
        return self._cached("outline", (document, selection), lambda: selection_outline(document, selection))

    @property
    def summary(self) -> str:
        """The settings that decide what a drag makes."""
        layer, mirror = self.map.document.objects.get(self.layer), self.map.document.settings.symmetry
        parts = ["Symmetric" if mirror else "", f"Layer: {layer.name[:20]}" if layer else "", f"Role: {self.role[:20]}"]
        return "  ·  ".join([*filter(None, parts), f"Grid {self.grid:g} m"])

    @property
    def has_size(self) -> bool:
        """Whether the selection is more than one marker."""
        return len(self.map.selection) > 1 or not isinstance(self._alone(), Point | PinnedRoute)

    def _alone(self) -> object:
        return self.map.document.objects[min(self.map.selection)] if len(self.map.selection) == 1 else None

    @property
    def reference_box(self) -> Array:
        """Around the selection, or else the last one. A box drawn in a flat view takes its depth from this."""
        box = self.outline.box
        if box is None or self._remembered["outline"][0] != self._last_selection:
            box = self._cached("reference", self._last_selection, lambda: bounds_of(*self._last_selection))
        return np.array([(0.0, 0, 0), (2, 2, 2)]) if box is None else box

    def _map_changed(self) -> None:
        if self.map.selection and not self.map.is_dragging:
            self._last_selection = self.map.history.current
        earlier, self._faces_in = self._faces_in, self.map.document
        self.faces = tuple(
            face for face in self.faces if not self.map.selection and self._is_still_there(face, earlier)
        )

    def _is_still_there(self, face: Face, earlier: MapDocument) -> bool:
        old, new = earlier.objects[face[0]], self.map.document.objects.get(face[0])
        same = isinstance(old, Brush) and isinstance(new, Brush) and len(new.faces.roles) == len(old.faces.roles)
        return same and self.can_select(face[0])

    def _notify(self) -> None:
        for listener in self.listeners:
            listener()

    def select_faces(self, faces: Iterable[Face]) -> None:
        if (chosen := tuple(dict.fromkeys(faces))) != self.faces:
            self.map.select(() if chosen else self.map.selection)
            self.faces = chosen
            self._notify()

    def chosen_faces(self) -> list[Face]:
        """The selected faces, or all those of the selected brushes."""
        return list(self.faces) or surfaces.faces_of(self.map.document, self.map.selection)

    def show_notes(self, notes: list[tuple[Vec, str]]) -> None:
        self.notes = notes
        self._notify()

    def use_role(self, role: str) -> None:
        self.role = role
        self._notify()

    def resize_brush(self, notches: float) -> None:
        self.terrain.resize(notches)
        self._notify()

    def use_layer(self, layer: int) -> None:
        self.layer = layer
        self._notify()

    def pick_role(self, pick: Pick | None) -> None:
        if pick:
            self.use_role(pick.role)

    def snapped(self, values: Array) -> Array:
        return np.round(values / self.grid) * self.grid + 0.0

    def can_select(self, key: int) -> bool:
        """With the pointer. The terrain and its scatters are under everything, and would catch every click."""
        item = self.map.document.objects.get(key)
        return item is not None and not (item.hidden or item.locked or isinstance(item, Terrain | Scatter))

    def handles(self) -> tuple[list[Array], Array]:
        """For each handle that the tool offers, the corners that move together, and its place."""
        if self.tool not in ("vertex", "edge", "face", "path"):
            return [], np.zeros((0, 3))
        return self._cached("handles", (self.map.document, self.map.selection, self.tool), self._find_handles)

    def _find_handles(self) -> tuple[list[Array], Array]:
        document = self.map.document
        items = list(
            document.objects.some(sorted(document.with_descendants(self.map.selection))[:_MOST_RESHAPED]).values()
        )
        handles = (
            handles_of([item.faces for item in items if isinstance(item, Brush)], self.tool)
            if self.tool != "path"
            else []
        )
        curves = (
            item
            for item in items
            if isinstance(item, {"vertex": (Patch, Rings, Spline), "path": (Spline,)}.get(self.tool, ()))
        )
        handles += [point[None] for item in curves for point in points_of(item)]
        return handles, np.array([corners.mean(axis=0) for corners in handles]).reshape(-1, 3)

    def sketches(self) -> tuple[Sketch, ...]:
        """The selection, and what the tool shows of it."""
        document, selection, plane, sketches = (
            self.map.document,
            self.map.selection,
            self.clip_plane,
            self.outline.sketches,
        )
        if self.ghost and np.array_equal(self.ghost.linear, np.eye(3)):
            return tuple(replace(sketch, offset=as_vec(self.ghost.shift)) for sketch in sketches)
        if plane is None:
            return sketches
        state = document, selection, self.clip_keeps, plane.tobytes()
        return sketches + self._cached("clip", state, lambda: clip_preview(document, selection, plane, self.clip_keeps))

    def jump_arcs(self, take_off: tuple[Vec, float]) -> list[Arc]:
        """While a drag goes on, those from before it."""
        preview = self.latest_preview()
        if self.map.is_dragging and "arcs" in self._remembered:
            return list(self._remembered["arcs"][1])
        if preview is None:
            return []
        world, profile = preview.layout.world, preview.layout.document.settings.profile
        return self._cached("arcs", (preview, take_off), lambda: jump_arcs(Controller(world, profile), *take_off))

    def put_away(self, *tools: str) -> None:
        self.ruler, self.gauge = None if "ruler" in tools else self.ruler, None if "gauge" in tools else self.gauge

    def apply(self, label: str, operation: Operation, merge_key: object = None) -> None:
        """One undo step, which `repeat` can do again."""
        before = self.map.history.current
        work = partial(outcome, operation, *before)
        document, keys = self.wait_for(label, work) if len(before.selection) > MOST_IN_FULL else work()
        self.map.edit(label, document, keys, merge_key)
        selection, earlier = self._repeatable.get(before.document, (None, []))
        self._repeatable[self.map.document] = (
            self.map.selection,
            [*(earlier if selection == before.selection else []), operation],
        )

    @property
    def can_repeat(self) -> bool:
        return bool(self.map.selection) and self.map.document in self._repeatable

    def repeat(self) -> None:
        """Does again all that was done, and not undone, since the selection was last chosen by hand."""
        document, keys = self.map.history.current
        operations = self._repeatable[document][1]
        for operation in operations:
            document, keys = outcome(operation, document, keys)
        self.map.edit("Repeat", document, keys)
        self._repeatable[self.map.document] = self.map.selection, operations

    def forget_map(self) -> None:
        self._last_selection, self.tool, self.clip_plane = self.map.history.current, "select", None
        self.faces, self.layer, self._remembered = (), 0, {}
        self.put_away("ruler", "gauge")
        self.routes.forget_map()
        self.terrain.points.clear()

    def pivot(self) -> Vec:
        """The middle of the selection. For brushes it is on the grid, so that a quarter turn leaves them on it."""
        if isinstance(alone := self._alone(), Point | Instance):
            return alone.position
        middle = self.reference_box.mean(axis=0)
        is_between = np.allclose(np.abs(middle - self.snapped(middle))[::2], self.grid / 2)  # That keeps the grid too.
        return as_vec(np.where((is_between, False, is_between), middle, self.snapped(middle)))

    def use_tool(self, tool: Tool) -> None:
        """The tool in use goes back to selecting."""
        self.tool, self.clip_plane = "select" if tool == self.tool else tool, None
        self.put_away("ruler")
        self.routes.start, self.terrain.points = None, []
        if self.tool == "path" and isinstance(path := self._alone(), AnyPath):
            self.terrain.path_kind = type(path).__name__.lower()
        if self.tool == "reach":
            self.routes.show_reach(True)
        self._notify()

    def finish_clip(self) -> None:
        if self.clip_plane is None:
            raise StudioError("drag a line across the selection first")
        self.map.edit(
            "Clip", *brush_edits.clip(self.map.document, self.map.selection, self.clip_plane, self.clip_keeps)
        )
        self.clip_plane = None
