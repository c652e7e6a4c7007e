"""What live symmetry cannot make fair or tidy by itself."""

from collections.abc import Iterator

import numpy as np

from compiler.checks.problem import Problem
from compiler.checks.subject import Subject
from engine.arrays import as_vec, place_name
from library.documents.faces import solids_of
from library.documents.naming import kind_of
from library.documents.objects import Brush
from library.documents.solids import bounded_by


def check(subject: Subject) -> Iterator[Problem]:
    objects, symmetry = subject.document.objects, subject.document.settings.symmetry
    if symmetry is None:
        return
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
