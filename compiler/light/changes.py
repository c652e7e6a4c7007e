"""Which light an edit has made stale."""

import numpy as np

from compiler.light.bakes import GROUND_KEY
from compiler.light.scene import LightScene, Surfaces
from engine.arrays import Array, codes_of
from engine.geometry.boxtree import build_tree, items_touching, triangle_boxes

_AROUND = 2.0
_LONGEST_SHADOW = 40.0
_MOST_CHANGES = 20_000


def _only_in(ours: Array, theirs: Array) -> Array:
    """An edit changes a stretch in the middle, so the ends that agree are not searched."""
    shared, found = min(len(ours), len(theirs)), np.zeros(len(ours), bool)
    first = np.append(ours[:shared] != theirs[:shared], True).argmax()
    last = np.append(ours[::-1][: shared - first] != theirs[::-1][: shared - first], True).argmax()
    found[first : len(ours) - last] = ~np.isin(ours[first : len(ours) - last], theirs[first : len(theirs) - last])
    return found


def _codes_of(surfaces: Surfaces) -> Array:
    heights = (surfaces.corners[:, 0, 1] + surfaces.corners[:, 1, 1] + surfaces.corners[:, 2, 1]) * 64
    return codes_of(surfaces.keys, surfaces.passes, surfaces.glows * 1000, (surfaces.keys == GROUND_KEY) * heights)


def stale_triangles(before: LightScene, after: LightScene) -> Array | None:
    """A mask of those near what has changed, or in its shadow. None if too much has, for a patch to be worth it."""
    if (before.sun, before.sky) != (after.sun, after.sky):
        return None
    boxes, codes = [], (_codes_of(before.surfaces), _codes_of(after.surfaces))
    for (ours, theirs), (own, other) in (((before, after), codes), ((after, before), codes[::-1])):
        changed = triangle_boxes(ours.surfaces.corners[_only_in(own, other)]).astype(float)
        if len(changed) > _MOST_CHANGES:
            return None
        shadows = changed - np.linspace(0, _LONGEST_SHADOW, 21)[:, None, None, None] * after.toward_sun
        lamps = ours.lamps[_only_in(*(scene.lamps.view(f"V{scene.lamps.itemsize}") for scene in (ours, theirs)))]
        boxes += [
            shadows.reshape(-1, 2, 3),
            lamps["position"][:, None] + np.minimum(lamps["reach"], _LONGEST_SHADOW / 2)[:, None, None] * [[-1], [1]],
        ]
    keys, stale = after.surfaces.keys, np.zeros(len(after.surfaces.keys), bool)
    built = np.flatnonzero(keys != GROUND_KEY)  # The shadow maps serve for the ground until the final bake.
    tree = build_tree(triangle_boxes(after.surfaces.corners[built]))
    near = built[items_touching(tree, np.concatenate(boxes) + np.array([[-_AROUND], [_AROUND]]))]
    stale[built] = np.isin(keys[built], keys[near])
    return stale
