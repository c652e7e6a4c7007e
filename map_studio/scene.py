"""What all of Map Studio's views share: the document, the tool and its options. It holds no Qt."""

from collections.abc import Callable, Iterable
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from compiler.pipeline import Preview
from engine.arrays import Array, Vec, as_vec
from engine.errors import StudioError
from engine.render.sketch import Sketch
from library.documents.bounds import bounds_of
from library.documents.map import MapDocument
from library.documents.objects import Point
from library.project.open_map import OpenMap
from map_studio import brush_edits
from map_studio.edits import DEFAULT_ROLE
from map_studio.markers import Markers
from map_studio.outline import clip_preview, selection_outline
from map_studio.shapes import Shape
from map_studio.solids import handles_of
from map_studio.wireframe import Wireframe

GRID_SIZES = tuple(2.0**power for power in range(-5, 4))

Tool = Literal["select", "clip", "vertex", "edge", "face", "rotate", "aim"]
Operation = Callable[[MapDocument, frozenset[int]], MapDocument | tuple[MapDocument, Iterable[int]]]
"""An edit of whatever is selected. It may also say what is selected afterwards."""


def outcome(operation: Operation, document: MapDocument, keys: frozenset[int]) -> tuple[MapDocument, frozenset[int]]:
    result = operation(document, keys)
    return (result, keys) if isinstance(result, MapDocument) else (result[0], frozenset(result[1]))


class Scene:
    def __init__(self, open_map: OpenMap, latest_preview: Callable[[], Preview | None]) -> None:
        self.map, self.latest_preview = open_map, latest_preview
        self.grid, self.show_grid, self.show_unseen = 0.5, True, False
        self.role, self.shape = DEFAULT_ROLE, Shape()
        """What a drag draws."""
        self.tool: Tool = "select"
        self.clip_plane: Array | None = None
        self.clip_keeps: brush_edits.Keep = "behind"
        self.wireframe = Wireframe()
        self._markers, self._last_selection = Markers(), open_map.history.current
        open_map.listeners.append(self._remember_selection)
        self._sketches: tuple[object, tuple[Sketch, ...]] = (None, ())
        self._repeatable = WeakKeyDictionary[MapDocument, tuple[frozenset[int], list[Operation]]]()
        self._handles: tuple[object, list[Array]] = (None, [])
        self.show_edges = False

    @property
    def markers(self) -> Markers:
        self._markers.follow(self.map.document.objects)
        return self._markers

    @property
    def reference_box(self) -> Array:
        """Around the selection, or else the last one. A box drawn in a flat view takes its depth from this."""
        box = bounds_of(*self._last_selection)
        return np.array([(0.0, 0, 0), (2, 2, 2)]) if box is None else box

    def _remember_selection(self) -> None:
        if self.map.selection and not self.map.is_dragging:
            self._last_selection = self.map.history.current

    def snapped(self, values: Array) -> Array:
        return np.round(values / self.grid) * self.grid + 0.0

    def can_select(self, key: int) -> bool:
        item = self.map.document.objects.get(key)
        return item is not None and not (item.hidden or item.locked)

    def handles(self) -> list[Array]:
        """The corners that move together, for each handle that the tool offers."""
        if self.tool not in ("vertex", "edge", "face"):
            return []
        if self._handles[0] != (state := (self.map.document, self.map.selection, self.tool)):
            brushes = brush_edits.brushes_in(self.map.document, self.map.selection, 0)
            self._handles = state, handles_of([brush.faces for brush in brushes.values()], self.tool)
        return self._handles[1]

    def sketches(self) -> tuple[Sketch, ...]:
        """The selection, and what the tool shows of it."""
        document, selection, plane = self.map.document, self.map.selection, self.clip_plane
        state = document, selection, self.tool, self.clip_keeps, None if plane is None else plane.tobytes()
        if self._sketches[0] != state:
            clipping = clip_preview(document, selection, plane, self.clip_keeps) if plane is not None else ()
            self._sketches = state, (*selection_outline(document, selection), *clipping)
        return self._sketches[1]

    def apply(self, label: str, operation: Operation, merge_key: object = None) -> None:
        """One undo step, which `repeat` can do again."""
        before = self.map.history.current
        self.map.edit(label, *outcome(operation, *before), merge_key)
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

    def pivot(self) -> Vec:
        """The middle of the selection. For brushes it is on the grid, so that a quarter turn leaves them on it."""
        items, middle = [self.map.document.objects[key] for key in self.map.selection], self.reference_box.mean(axis=0)
        return items[0].position if len(items) == 1 and isinstance(items[0], Point) else as_vec(self.snapped(middle))

    def use_tool(self, tool: Tool) -> None:
        """The tool in use goes back to selecting."""
        self.tool, self.clip_plane = "select" if tool == self.tool else tool, None

    def finish_clip(self) -> None:
        if self.clip_plane is None:
            raise StudioError("drag a line across the selection first")
        self.map.edit(
            "Clip", *brush_edits.clip(self.map.document, self.map.selection, self.clip_plane, self.clip_keeps)
        )
        self.clip_plane = None
