"""UVs are read from the compiled mesh, in repeats, as they are drawn."""

import numpy as np
import pytest
from pytest import approx

from compiler.pipeline import Compiler
from engine.errors import StudioError
from library.documents.faces import Faces
from library.documents.materials import Material, Role
from library.documents.objects import Brush
from library.documents.solids import normals_of
from map_studio import edits, surfaces
from map_studio.shapes import Shape, shape_brushes
from tests.support import document_of

CRATE = document_of(edits.box((1, 0, 2), (4, 5, 3), "timber")).with_roles(
    [Role("timber", material=Material(size=(2.0, 0.5)))]
)
FRONT, RIGHT = (surfaces.face_at(CRATE, 1, *place) for place in (((2, 1, 3), (0, 0, 1)), ((4, 1, 2.5), (1, 0, 0))))


def uvs(document, face):
    """By corner."""
    scenery, normal = Compiler().preview(document).scenery, normals_of(document.objects[face[0]].faces)[face[1]]
    vertices = np.concatenate([mesh.vertices for mesh in scenery.meshes])
    return {
        tuple(own["position"].astype(float).round(3)): own["uv"]
        / (1 if own["in_repeats"] else scenery.materials[own["role"]].size)
        for own in vertices[vertices["normal"][:, :3] @ normal > 126]
    }


def test_one_face_takes_a_role():
    assert sorted(surfaces.paint(CRATE, [FRONT], "paper").objects[1].faces.roles) == ["paper", *["timber"] * 5]


def test_a_fitted_texture_spans_the_face_exactly():
    corners = uvs(surfaces.fit(CRATE, [FRONT]), FRONT)
    assert (corners[1, 5, 3], corners[4, 0, 3]) == (approx([0, 0], abs=1e-5), approx([1, 1], abs=1e-5))
    corners = uvs(surfaces.fit(CRATE, [FRONT], "across", repeats=2), FRONT)
    assert corners[4, 0, 3] - corners[1, 5, 3] == approx([2, 10])


def test_offset_scale_and_turn_are_set_apart():
    before = uvs(CRATE, FRONT)[4, 5, 3]
    assert uvs(surfaces.set_projection(CRATE, [FRONT], offset=(1, None)), FRONT)[4, 5, 3] - before == approx([0.5, 0])
    assert uvs(surfaces.set_projection(CRATE, [FRONT], scale=(None, 2)), FRONT)[4, 5, 3] / before == approx([1, 0.5])
    turned = uvs(surfaces.set_projection(CRATE, [FRONT], turn=90), FRONT)
    assert turned[4, 0, 3] - turned[4, 5, 3] == approx([2.5, 0])  # What ran to the right now runs down.
    with pytest.raises(StudioError, match="zero"):
        surfaces.set_projection(CRATE, [FRONT], scale=(0, 1))


def test_sliding_flipping_and_resetting():
    before = uvs(CRATE, FRONT)
    assert uvs(surfaces.slide(CRATE, [FRONT], (3, 0, 0)), FRONT)[4, 0, 3] == approx(before[1, 0, 3])
    flipped = surfaces.adjust(CRATE, [FRONT], stretch=(-1, 1))
    assert uvs(flipped, FRONT)[4, 0, 3] == approx(before[1, 0, 3])
    assert surfaces.reset(flipped, [FRONT]).digest == CRATE.digest


def test_a_surface_is_carried_round_a_corner_with_no_seam_and_no_stretch():
    source = surfaces.set_projection(surfaces.paint(CRATE, [FRONT], "paper"), [FRONT], (0.3, 0.1), (1.5, 1.5), 20)
    wrapped = surfaces.copy_surface(source, FRONT, [RIGHT])
    front, right = uvs(wrapped, FRONT), uvs(wrapped, RIGHT)
    assert (right[4, 0, 3], right[4, 5, 3]) == (approx(front[4, 0, 3]), approx(front[4, 5, 3]))
    assert right[4, 0, 2] - right[4, 0, 3] == approx((front[4, 0, 3] - front[1, 0, 3]) / 3, abs=1e-5)


def test_wrapping_a_column_leaves_one_seam():
    column = document_of(*shape_brushes(Shape("cylinder", sides=8), (0, 0, 0), (3, 4, 3)))
    sides = [(1, index) for index in np.flatnonzero(np.abs(normals_of(column.objects[1].faces)[:, 1]) < 0.1).tolist()]
    wrapped, seen = surfaces.wrap(column, sides), {}
    for side in sides:
        for corner, uv in uvs(wrapped, side).items():
            seen.setdefault(corner, []).append(uv)
    assert sum(not np.allclose(*pair, atol=1e-4) for pair in seen.values()) == 2


def test_a_texture_laid_flat_on_a_slope_is_not_stretched():
    ramp = document_of(*shape_brushes(Shape("wedge"), (0, 0, 0), (2, 3, 4)))
    slope = (1, int(normals_of(ramp.objects[1].faces)[:, 1].argmax()))
    corners = uvs(surfaces.reset(ramp, [slope], to_face=True), slope)
    assert np.abs(corners[0, 3, 4] - corners[0, 0, 0]) == approx([0, 2.5], abs=1e-5)


def test_without_the_lock_a_texture_stays_in_the_world():
    assert uvs(edits.move(CRATE, [1], (3, 0, 0), lock_textures=False), FRONT)[4, 0, 3] == approx(
        uvs(CRATE, FRONT)[4, 0, 3]
    )
    assert uvs(edits.move(CRATE, [1], (3, 0, 0)), FRONT)[4, 0, 3] == approx(uvs(CRATE, FRONT)[1, 0, 3])


def test_a_face_in_repeats_is_edited_without_a_jump():
    table = CRATE.objects[1].faces.table.copy()
    table["in_repeats"], table["axes"], table["offset"] = 1, table["axes"] * 0.3, (0.25, 0.5)
    document = CRATE.updated({1: Brush(Faces(("timber",) * 6, table.tobytes()))})
    (face, *_) = surfaces.faces_of(document, document.objects)
    before, after = uvs(document, face), uvs(surfaces.adjust(document, [face]), face)
    assert np.array(list(after.values())) == approx(np.array(list(before.values())), abs=1e-4)
