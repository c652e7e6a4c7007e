"""Surfaces that share a plane, and objects that are there twice."""

from collections.abc import Iterator

import numpy as np

from compiler.checks.cracks import IN_VIEW
from compiler.checks.problem import Fix, Problem, object_name, sentence
from compiler.checks.subject import Subject
from compiler.checks.survey import Site, each_once, findings_of
from engine.arrays import Array, as_vec, joined, place_name, ranges, triangle_normals, unit
from engine.collision.nearby import SKIN
from engine.package.level import Pass

_ABOVE = 0.006
_NO_ROLE = -1


def _samples(site: Site) -> tuple[Array, Array, Array, Array]:
    """Points on drawn surfaces, with their normals, parts and roles. A mesh's role is not looked at."""
    (points, face_of), (faces, part_of, _, _) = site.face_samples, site.faces
    points, face_of = (own[faces["drawn_in"][face_of] == Pass.OPAQUE] for own in (points, face_of))
    summary = site.layout.summary[site.involved]
    meshes = site.involved[~summary["is_brush"] & ~summary["is_apart"] & (summary["passes"] > 0)]
    packed = [site.layout.parts[index].collision for index in meshes.tolist()]
    triangles, mesh_of = joined(packed, "<f4", 3, 3), np.repeat(meshes, [len(own) // 36 for own in packed])
    middles = (triangles[:, 0].astype(float) + triangles[:, 1] + triangles[:, 2]) / 3
    here = site.holds(middles) & (len(np.unique(summary["owner"])) > 1)
    return (
        np.concatenate([points, middles[here]]),
        np.concatenate([faces["normal"][face_of], unit(triangle_normals(triangles[here]))]),
        np.append(part_of[face_of], mesh_of[here]),
        np.append(faces["role"][face_of].astype(int), np.full(here.sum(), _NO_ROLE)),
    )


def coplanar(site: Site) -> Array:
    """The size is 1 where a mesh is involved. Brushes of one role that overlap look as one brush would."""
    (points, normals, parts, roles), (faces, part_of, _, _) = _samples(site), site.faces
    hits = site.drawn.probe(points + normals * _ABOVE, normals * -2 * _ABOVE, ignored=parts)
    is_level = np.abs(hits["fraction"] * 2 * _ABOVE + SKIN - _ABOVE) < 0.001
    found = np.flatnonzero(is_level & ((hits["normal"] * normals).sum(axis=1) > 0.9999))
    others = hits["item"][found]
    firsts = np.searchsorted(part_of, others)
    counts = np.searchsorted(part_of, others, "right") - firsts
    theirs, which = faces[ranges(firsts, counts)], np.repeat(np.arange(len(found)), counts)
    clashes = ((theirs["normal"] * normals[found][which]).sum(axis=1) > 0.9999) & (theirs["drawn_in"] == Pass.OPAQUE)
    clashes &= theirs["role"] != roles[found][which]
    is_clash = (counts == 0) | (np.bincount(which, clashes, len(found)) > 0)
    return findings_of(is_clash, points[found], parts[found], others, (counts == 0) | (roles[found] == _NO_ROLE))


SURVEYS = (coplanar,)


def _twins(subject: Subject) -> Iterator[tuple[int, int]]:
    """Objects whose parts all have the same shapes: the older, and the newer."""
    summary = subject.layout.summary
    firsts = np.flatnonzero(np.diff(summary["owner"], prepend=0))
    codes = np.add.reduceat(np.ascontiguousarray(summary["shape"]).view("<u8")[::2], firsts) if len(firsts) else firsts
    order = np.argsort(codes, kind="stable")
    for index in np.flatnonzero(np.diff(codes[order]) == 0):
        older, newer = firsts[order[index : index + 2]]
        if summary["passes"][older] == summary["passes"][newer] > 0:
            yield int(summary["owner"][older]), int(summary["owner"][newer])


def check(subject: Subject) -> Iterator[Problem]:
    document, twins = subject.document, sorted(_twins(subject))
    for older, newer in twins:
        place = as_vec(
            subject.layout.summary["box"][np.searchsorted(subject.layout.summary["owner"], newer)].mean(axis=0)
        )
        message = sentence(
            f"{object_name(document, newer)} at {place_name(place)} has an exact copy in the same place."
        )
        yield Problem("duplicate", "note", message, place, (older, newer), Fix("Delete the older", "delete", (older,)))
    for place, _, objects, flickers in each_once(subject.findings(coplanar, IN_VIEW)):
        if len(objects) == 2 and tuple(sorted(objects)) not in twins:
            names = " and ".join(object_name(document, key) for key in objects)
            result = "They will flicker" if flickers else "Their roles differ, and only the newer is drawn"
            yield Problem(
                "coplanar",
                "note",
                sentence(f"{names} overlap in one plane at {place_name(place)}. {result}."),
                place,
                objects,
            )
