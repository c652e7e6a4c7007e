"""What live symmetry cannot make fair or tidy by itself."""

from collections.abc import Iterator

import numpy as np

from compiler.checks.problem import Problem, object_name, sentence
from compiler.checks.subject import Subject
from engine.arrays import as_vec, box_around, place_name
from library.documents.bounds import points_of
from library.documents.faces import solids_of
from library.documents.map import Symmetry
from library.documents.naming import kind_of
from library.documents.objects import Brush, Point, Spline
from library.documents.solids import bounded_by

_OPPOSITE_WITHIN = 0.01


def _unlike_twins(subject: Subject, symmetry: Symmetry) -> Iterator[Problem]:
    """Edits keep twins opposite, but a merge or another program may not. Uneven ground may part them in height."""
    document, summary = subject.document, subject.layout.summary
    firsts = np.flatnonzero(np.diff(summary["owner"], prepend=0))
    paired = {key: own for key, own in document.objects.in_any_order() if own.twin > 0 and own.twin != key}
    ends = (pick.reduceat(summary["box"][:, side], firsts) for side, pick in enumerate((np.minimum, np.maximum)))
    boxes = dict(zip(summary["owner"][firsts].tolist(), np.stack(list(ends), axis=1)))
    boxes |= {key: box_around(points_of(own)) for key, own in paired.items() if isinstance(own, Point | Spline)}
    pairs = sorted((key, own.twin) for key, own in paired.items() if key < own.twin and {key, own.twin} <= boxes.keys())
    ours, theirs = np.reshape([boxes[key] for pair in pairs for key in pair], (-1, 2, 2, 3)).swapaxes(0, 1)
    gaps = np.abs(np.sort((ours - symmetry.middle) * symmetry.signs + symmetry.middle, axis=1) - theirs)
    gaps[..., 1] *= subject.layout.landscape.land is None
    for index in np.flatnonzero(gaps.max(axis=(1, 2), initial=0) > _OPPOSITE_WITHIN):
        what = sentence(object_name(document, pairs[index][0], placed=True))
        message = f"{what} is not opposite its twin. Edit whichever is right, and the other follows."
        yield Problem("asymmetry", "warning", message, as_vec(ours[index].mean(axis=0)), pairs[index])


def check(subject: Subject) -> Iterator[Problem]:
    objects, symmetry = subject.document.objects, subject.document.settings.symmetry
    if symmetry is None:
        return
    yield from _unlike_twins(subject, symmetry)
    brushes = {key: brush for key, brush in subject.document.of_kind(Brush) if brush.twin >= key}
    boxes, reversed_axes = solids_of([brush.faces for brush in brushes.values()]).boxes, np.array(symmetry.signs) < 0
    near = (np.minimum(symmetry.middle - boxes[:, 0], boxes[:, 1] - symmetry.middle)[:, reversed_axes] > 1e-3).all(
        axis=1
    )
    for key, box in zip(np.array(list(brushes), int)[near].tolist(), boxes[near]):
        brush, place = brushes[key], as_vec(box.mean(axis=0))
        twin, what = objects.get(brush.twin), f"The {kind_of(brush).lower()} at {place_name(place)}"
        if brush.twin != key and isinstance(twin, Brush) and bounded_by(brush.faces, twin.faces):
            message = f"{what} overlaps its own twin. Centre it, move it off the middle, or merge the two."
            yield Problem("asymmetry", "warning", message, place, (key, brush.twin))
        elif (
            brush.twin == key
            and np.abs(np.subtract(getattr(brush.effect, "target", symmetry.middle), symmetry.middle))[
                reversed_axes
            ].max()
            > 0.01
        ):
            yield Problem(
                "asymmetry", "warning", f"{what} is on the middle, and leads to one half only.", place, (key,)
            )
