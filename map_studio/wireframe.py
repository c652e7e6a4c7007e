"""The map's edges, for the flat views."""

import numpy as np

from engine.render.figures import EFFECT_COLOURS
from engine.render.sketch import Colour, Sketch, box_edges, coloured, together
from library.documents.bounds import box_of
from library.documents.faces import solids_of
from library.documents.instances import expanded
from library.documents.objects import Brush, Instance, MapObject, Mesh, Patch
from library.documents.solids import edges_of
from library.documents.table import ObjectTable

_IDS_TO_A_SKETCH = 1024
_SOLID, _PASSABLE, _LOCKED = (190, 198, 214, 200), (110, 150, 130, 170), (90, 130, 230, 200)
_ASSET = (190, 160, 235, 200)


def _colour(item: Brush | Patch | Mesh | Instance) -> Colour:
    if item.locked or isinstance(item, Instance):
        return _LOCKED if item.locked else _ASSET
    return EFFECT_COLOURS[1] if getattr(item, "effect", None) else _SOLID if item.solid else _PASSABLE


def _sketch_of(items: list[MapObject]) -> Sketch:
    shapes: dict[Colour, list[MapObject]] = {}
    for item in items:
        if isinstance(item, Brush | Patch | Mesh | Instance):
            shapes.setdefault(_colour(item), []).extend(expanded(item) if isinstance(item, Instance) else [item])
    lines = []
    for colour, own in shapes.items():
        boxes = np.array([box_of(item) for item in own if isinstance(item, Patch | Mesh)])
        solids = solids_of([item.faces for item in own if isinstance(item, Brush)])
        lines.append(coloured(np.concatenate([box_edges(boxes), edges_of(solids)]), colour))
    return Sketch(together(lines), lines=True)


class Wireframe:
    """One sketch for each run of ids, so that an edit makes only its own again."""

    def __init__(self, only_locked: bool = False) -> None:
        self._objects, self._only_locked = ObjectTable(), only_locked
        self._members: dict[int, dict[int, MapObject]] = {}
        self._sketches: dict[int, Sketch] = {}

    def sketches(self, objects: ObjectTable) -> tuple[Sketch, ...]:
        changes, self._objects, stale = objects.changes_since(self._objects), objects, set()
        for key, item in changes.items():
            run = key // _IDS_TO_A_SKETCH % 64  # Drawn objects have ids far apart, and must not each cost a draw call.
            if item and not item.hidden and (item.locked or not self._only_locked):
                self._members.setdefault(run, {})[key] = item
                stale.add(run)
            elif key in self._members.get(run, ()):
                del self._members[run][key]
                stale.add(run)
        for run in stale:
            self._sketches[run] = _sketch_of(list(self._members[run].values()))
        return tuple(self._sketches.values())
