"""Placed assets that touch nothing, or that cannot be seen for what covers them."""

from collections.abc import Iterator

import numpy as np

from compiler.checks.problem import Fix, Problem, object_name, sentence
from compiler.checks.subject import Subject
from engine.arrays import Array, as_vec
from engine.collision.nearby import SKIN
from engine.collision.probes import probe
from engine.render.sketch import box_edges
from library.documents.objects import Instance

_TOUCH = 0.05
_FURTHEST = 200.0
_TOP = np.array([(0.5, 1, 0.5), (0, 1, 0), (0, 1, 1), (1, 1, 0), (1, 1, 1)])
_SPOKES = np.array([(x, y, z) for x in (0, 0.5, 1) for y in (0, 0.5, 1) for z in (0, 0.5, 1)])


def _boxes_of(subject: Subject, keys: Array) -> Array:
    summary = subject.layout.summary
    parts = summary[np.flatnonzero(np.isin(summary["owner"], keys))]
    firsts = np.searchsorted(parts["owner"], keys)
    return np.stack(
        [np.minimum.reduceat(parts["box"][:, 0], firsts), np.maximum.reduceat(parts["box"][:, 1], firsts)], axis=1
    )


def check(subject: Subject) -> Iterator[Problem]:
    keys = np.intersect1d(
        [key for key, _ in subject.document.of_kind(Instance)], subject.layout.summary["owner"]
    ).astype(int)
    if not len(keys):
        return
    boxes, owners = _boxes_of(subject, keys), subject.layout.owners

    def met(starts: Array, moves: Array | tuple[float, ...]) -> Array:
        return probe(subject.world, starts, moves, owners=owners, ignored=keys[:, None])

    wider = boxes + np.array([[-_TOUCH], [_TOUCH]])
    edges, middles = box_edges(wider).reshape(len(keys), -1, 2, 3), boxes.mean(axis=1)[:, None]
    spokes = wider[:, :1] + _SPOKES * (wider[:, 1:] - wider[:, :1]) - middles
    touches = (
        np.hstack([met(edges[:, :, 0], edges[:, :, 1] - edges[:, :, 0]), met(middles, spokes)])["item"] >= 0
    ).any(axis=1)
    tops = boxes[:, :1] + _TOP * (boxes[:, 1:] - boxes[:, :1]) + (0, 2 * SKIN, 0)
    is_covered = (met(tops, (0, 0, 0))["item"] >= 0).min(axis=1)
    for index in np.flatnonzero(is_covered | ~touches).tolist():
        key, box = int(keys[index]), boxes[index]
        name, place = sentence(object_name(subject.document, key, placed=True)), as_vec(box.mean(axis=0))
        base = tops[index] * (1, 0, 1) + (0, box[0, 1], 0)
        below, above = (
            probe(subject.world, base, (0, way * _FURTHEST, 0), owners=owners, ignored=key) for way in (-1, 1)
        )
        is_under_a_mesh = (below["item"] < 0).all() and (above["item"] >= len(subject.world.convexes)).all()
        if is_covered[index] or is_under_a_mesh:
            from_sky = probe(subject.world, base[0] + (0, _FURTHEST, 0), (0, -_FURTHEST, 0), owners=owners, ignored=key)
            lift = (1 - from_sky["fraction"]) * _FURTHEST - SKIN
            fix = (
                Fix("Lift it onto the surface", "move", (key,), (0.0, round(float(lift), 3), 0.0))
                if lift < 3 * (box[1, 1] - box[0, 1]) + 2
                else None
            )
            yield Problem("buried-asset", "warning", f"{name} is buried, and cannot be seen.", place, (key,), fix)
        elif (below["item"] >= 0).any():
            gap = float(below["fraction"].min()) * _FURTHEST + SKIN
            fix = Fix("Drop it", "move", (key,), (0.0, round(-gap, 3), 0.0))
            yield Problem(
                "floating-asset",
                "note",
                f"{name} touches nothing, and is {gap:.2f} m above what is under it.",
                place,
                (key,),
                fix,
            )
