"""Which light an edit has made stale."""

import numpy as np

from compiler.light.bakes import GROUND_KEY
from compiler.light.scene import LightScene
from engine.arrays import Array, codes_of
from engine.geometry.boxtree import build_tree, items_touching, triangle_boxes

_AROUND = 2.0
_LONGEST_SHADOW = 40.0
_MOST_CHANGES = 20_000


def _only_in(ours: Array, theirs: Array) -> Array:
    return ~np.isin(ours, theirs)


def stale_triangles(before: LightScene, after: LightScene) -> Array | None:
    """A mask of those near what has changed, or in its shadow. None if too much has, for a patch to be worth it."""
    if (before.sun, before.sky) != (after.sun, after.sky):
        return None
    boxes = []
    for ours, theirs in ((before, after), (after, before)):
        own, other = (
            codes_of(
                scene.surfaces.keys,
                scene.surfaces.passes,
                scene.surfaces.glows * 1000,
                (scene.surfaces.keys == GROUND_KEY) * scene.surfaces.corners[..., 1].sum(axis=1) * 64,
            )
            for scene in (ours, theirs)
        )
        changed = triangle_boxes(ours.surfaces.corners[_only_in(own, other)]).astype(float)
        if len(changed) > _MOST_CHANGES:
            return None
        shadows = changed - np.linspace(0, _LONGEST_SHADOW, 21)[:, None, None, None] * after.toward_sun
        lamps = ours.lamps[_only_in(*(scene.lamps.view(f"V{scene.lamps.itemsize}") for scene in (ours, theirs)))]
        boxes += [
            shadows.reshape(-1, 2, 3),
            lamps["position"][:, None] + np.minimum(lamps["reach"], _LONGEST_SHADOW / 2)[:, None, None] * [[-1], [1]],
        ]
    keys = after.surfaces.keys
    near = items_touching(
        build_tree(triangle_boxes(after.surfaces.corners)), np.concatenate(boxes) + np.array([[-_AROUND], [_AROUND]])
    )
    return np.asarray(
        np.isin(keys, keys[near]) & (keys != GROUND_KEY)
    )  # The shadow maps serve for that until the final bake.
