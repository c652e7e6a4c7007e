"""The map's edges, for the flat views."""

import numpy as np

from engine.arrays import outline_pairs
from engine.render.figures import EFFECT_COLOURS
from engine.render.sketch import Sketch, box_edges, coloured, together
from library.documents.bounds import box_of
from library.documents.faces import solids_of
from library.documents.objects import Brush, MapObject, Mesh, Patch
from library.documents.table import ObjectTable

_IDS_TO_A_SKETCH = 1024
_SOLID, _PASSABLE, _LOCKED = (190, 198, 214, 200), (110, 150, 130, 170), (90, 110, 170, 170)


def _colour(item: Brush | Patch | Mesh) -> tuple[int, ...]:
    if item.locked:
        return _LOCKED
    return EFFECT_COLOURS[1] if getattr(item, "effect", None) else _SOLID if item.solid else _PASSABLE


def _sketch_of(items: list[MapObject]) -> Sketch:
    lines = [
        coloured(box_edges(box_of(item)), np.array(_colour(item))) for item in items if isinstance(item, Patch | Mesh)
    ]
    if brushes := [item for item in items if isinstance(item, Brush)]:
        solids = solids_of([brush.faces for brush in brushes])
        edges = solids.corners[outline_pairs(solids.corner_starts)]
        colours = np.repeat(
            [_colour(brush) for brush in brushes], np.diff(solids.corner_starts[solids.face_starts]), axis=0
        )
        once = (edges[:, 1] - edges[:, 0]) @ (0.71, 0.53, 0.46) > 0  # Two faces run each edge, opposite ways.
        lines.append(coloured(edges[once], colours[once]))
    return Sketch(together(lines), lines=True)


class Wireframe:
    """One sketch for each run of ids, so that an edit makes only its own again."""

    def __init__(self) -> None:
        self._objects = ObjectTable()
        self._members: dict[int, dict[int, MapObject | None]] = {}
        self._sketches: dict[int, Sketch] = {}

    def sketches(self, objects: ObjectTable) -> tuple[Sketch, ...]:
        changes, self._objects = objects.changes_since(self._objects), objects
        for key, item in changes.items():
            self._members.setdefault(self._run_of(key), {})[key] = item
        for run in set(map(self._run_of, changes)):
            self._sketches[run] = _sketch_of([item for item in self._members[run].values() if item and not item.hidden])
        return tuple(self._sketches.values())

    @staticmethod
    def _run_of(key: int) -> int:
        return key // _IDS_TO_A_SKETCH % 64  # Drawn objects have ids far apart, and must not each cost a draw call.
