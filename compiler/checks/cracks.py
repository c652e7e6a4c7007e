"""Brushes that are too thin to be meant, and hairline gaps between brushes."""

from collections.abc import Iterator

import numpy as np

from compiler.checks.problem import Fix, Problem, object_name, sentence
from compiler.checks.subject import Subject
from compiler.checks.survey import Site, each_once, findings_of
from engine.arrays import Array, fan_triangles, place_name, triangle_normals
from engine.collision.nearby import SKIN
from engine.package.level import Pass
from library.documents.objects import Brush

_WIDEST = 0.025
"""Under the finest grid, and one unit of a `.map`."""
_THINNEST = 0.008
IN_VIEW = (6.0, 6.0, 6.0)
"""How near a player must be able to come, for a flaw in the look of a surface to matter."""


def gaps(site: Site) -> Array:
    (points, face_of), (faces, part_of, _, _) = site.face_samples, site.faces
    is_shown = (faces["drawn_in"] == Pass.OPAQUE)[face_of] & site.layout.summary["solid"][part_of[face_of]]
    points, normals, parts = points[is_shown], faces["normal"][face_of[is_shown]], part_of[face_of[is_shown]]
    hits = site.solid.probe(points, normals * _WIDEST, ignored=parts)
    widths = hits["fraction"] * _WIDEST + SKIN
    is_gap = (hits["fraction"] > 0) & ((hits["normal"] * normals).sum(axis=1) < -0.9999) & (widths < _WIDEST)
    return findings_of(is_gap & (site.layout.summary["passes"][hits["item"]] > 0), points, parts, hits["item"], widths)


def slivers(site: Site) -> Array:
    """A thin brush's thickness is twice its volume over its area."""
    faces, part_of, starts, corners = site.faces
    triangles, face_of = fan_triangles(starts)
    areas = np.bincount(face_of, np.linalg.norm(triangle_normals(corners[triangles]), axis=1) / 2, len(faces))
    parts, which = np.unique(part_of, return_inverse=True)
    middles = site.layout.summary["box"][parts].mean(axis=1)
    volumes = np.bincount(which, areas * (faces["offset"] - (faces["normal"] * middles[which]).sum(axis=1)) / 3)
    thickness = 2 * volumes / np.bincount(which, areas).clip(1e-12)
    return findings_of(
        site.holds(middles) & site.layout.summary["solid"][parts] & (thickness < _THINNEST),
        middles,
        parts,
        size=-thickness,
    )


SURVEYS = (gaps, slivers)


def check(subject: Subject) -> Iterator[Problem]:
    document = subject.document
    for place, _, objects, size in each_once(subject.findings(gaps, IN_VIEW, built=True)):
        if len(objects) == 2:
            names = " and ".join(object_name(document, key) for key in objects)
            yield Problem(
                "crack",
                "note",
                f"There is a gap of {size * 1000:.0f} mm at {place_name(place)}, between {names}.",
                place,
                objects,
            )
    for place, _, objects, size in each_once(subject.findings(slivers, IN_VIEW)):
        if isinstance(document.objects[objects[0]], Brush):
            message = sentence(
                f"{object_name(document, objects[0], placed=True)} is a sliver, about {-size * 1000:.0f} mm thick."
            )
            yield Problem("sliver", "note", message, place, objects, Fix("Delete it", "delete", objects))
