"""Expected values come from volumes and points, not from the edits' own geometry."""

import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial import ConvexHull

from compiler.pipeline import Compiler
from engine.errors import StudioError
from engine.package.codec import encode_level
from library.documents.bounds import bounds_of
from library.documents.faces import solids_of
from library.documents.objects import Brush, Flag, Group, Launch, Spawn
from library.documents.solids import corners_of
from library.documents.text import decode_map, encode_map
from map_studio import arranging, brush_edits, clipboard, edits
from map_studio.edits import box
from map_studio.shapes import KINDS, Shape, shape_brushes
from tests.support import FLOOR, Run, as_triangles, document_of, hold

CUBE = document_of(box((0, 0, 0), (4, 4, 4), "stone"))


def volumes(document):
    return [ConvexHull(solids_of([brush.faces]).corners).volume for _, brush in document.of_kind(Brush)]


def bounds(document, keys=None):
    return bounds_of(document, keys or document.objects).round(6).tolist()


@pytest.mark.parametrize(
    ("shape", "count", "volume"),
    [
        (Shape("wedge"), 1, 32),
        (Shape("cylinder", sides=8), 1, 64 * 2 * (np.sqrt(2) - 1)),
        (Shape("cone", sides=4), 1, 64 / 3),
        (Shape("stairs", rise=0.5), 4, 40),
        (Shape("arch", sides=64, thickness=1), 64, np.pi / 2 * (4 * 2 - 3 * 1) * 4),
    ],
)
def test_each_shape_fills_its_box(shape, count, volume):
    document = document_of(*shape_brushes(shape, (1, 0, 9), (5, 2, 1)))
    assert (len(document.objects), bounds(document)) == (count, [[1, 0, 1], [5, 2, 9]])
    assert sum(volumes(document)) == approx(volume, rel=0.003)


@pytest.mark.parametrize("kind", ["wedge", "stairs"])
@pytest.mark.parametrize(("start", "end", "yaw"), [((-2, 0, -2), (2, 3, -10), 0), ((2, 0, 2), (10, 3, -2), -90)])
def test_wedges_and_stairs_climb_the_way_that_they_were_drawn(kind, start, end, yaw):
    assert Run(
        document_of(FLOOR, *shape_brushes(Shape(kind), start, end)), (0, 0, 0), hold(135, forward=1, yaw=yaw)
    ).rise == approx(3, abs=0.01)


def test_a_face_is_pushed_or_extruded_and_never_through_the_brush():
    top = brush_edits.faces_on(CUBE, [1], (1, 4, 1), (0, 1, 0))
    assert bounds(brush_edits.push_faces(CUBE, top, -1.5)) == [[0, 0, 0], [4, 2.5, 4]]
    assert bounds(*brush_edits.extrude_faces(CUBE, top, 2)) == [[0, 4, 0], [4, 6, 4]]
    with pytest.raises(StudioError):
        brush_edits.push_faces(CUBE, top, -4)


def test_corners_move_merge_and_never_make_a_brush_concave():
    assert volumes(brush_edits.move_corners(CUBE, [1], np.array([(4, 4, 0), (4, 4, 4)]), (0, -4, 0))) == approx([32])
    assert volumes(brush_edits.move_corners(CUBE, [1], np.array([(4, 4, 4)]), (0, 3, 0))) == approx([64 + 16])
    with pytest.raises(StudioError, match="convex"):
        brush_edits.move_corners(CUBE, [1], np.array([(4, 4, 4)]), (-2, -2, -2))


@pytest.mark.parametrize(("keep", "expected"), [("behind", [16]), ("front", [48]), ("both", [16, 48])])
def test_a_clip_keeps_the_chosen_side(keep, expected):
    document, keys = brush_edits.clip(CUBE, [1], np.array([(1, 0, 0), (1, 1, 0), (1, 0, 1)]), keep)
    assert (volumes(document), keys) == (approx(expected), list(document.objects))
    assert [role.name for role in document.roles] == ["stone"]


def test_subtracting_cuts_a_door_that_a_player_walks_through():
    document = document_of(FLOOR, box((-9, 0, -4), (9, 5, -3)), box((-1, 0, -5), (1, 3, -2)))
    cut, pieces = brush_edits.subtract(document, [3])
    assert (len(pieces), sum(volumes(cut)[1:]), cut.objects[1]) == (3, approx(90 - 6), FLOOR)
    assert Run(cut, (0, 0, 0), hold(128, forward=1)).positions[-1, 2] < -8


def test_a_locked_brush_is_not_cut():
    document = edits.add(arranging.set_flag(CUBE, [1], "locked", True), box((1, 1, 1), (9, 2, 2)))
    with pytest.raises(StudioError, match="overlaps no other"):
        brush_edits.subtract(*document)


def test_hollow_merge_intersect_and_touching():
    assert sum(volumes(brush_edits.hollow(CUBE, [1], 0.5)[0])) == approx(64 - 27)
    document = document_of(
        box((0, 0, 0), (4, 4, 4)), box((3, 0, 0), (9, 4, 4)), box((9, 4, 4), (10, 5, 5)), box((20, 0, 0), (21, 1, 1))
    )
    merged = brush_edits.merge(document, [1, 2])[0]
    assert (volumes(merged)[0], len(merged.objects[1].faces.roles)) == (approx(144), 6)
    assert volumes(brush_edits.intersect(document, [1, 2])[0])[0] == approx(16)
    assert brush_edits.touching(document, [2], 0.001) == [1, 3]


@pytest.mark.parametrize(
    "change", [lambda *given: arranging.rotate(*given, 33, 0), lambda *given: arranging.flip(*given, 2)]
)
def test_textures_stay_locked_when_a_brush_turns_or_flips(change):
    def uvs(document):
        (mesh,) = Compiler().preview(document).scenery.meshes
        return sorted(mesh.vertices["uv"].round(4).tolist())

    document = edits.move(CUBE, [1], (0.3, 0.7, 5))
    assert np.array(uvs(change(document, [1]))) == approx(np.array(uvs(document)), abs=1e-3)


def test_four_quarter_turns_land_back_on_the_grid_and_a_mirrored_mesh_still_faces_out():
    document = document_of(box((1, 0, 2), (4, 1, 9)), as_triangles(box((0, 0, 0), (1, 1, 1))), Spawn((3, 0, 1), 30))
    once = arranging.rotate(document, [1, 3], 90, about=(0, 0, 0))
    assert (bounds(once, [1]), once.objects[3].position, once.objects[3].yaw) == (
        [[2, 0, -4], [9, 1, -1]],
        (1, 0, -3),
        120,
    )
    assert (
        corners_of(arranging.rotate(once, [1], 270, about=(0, 0, 0)).objects[1].faces).tolist()
        == corners_of(document.objects[1].faces).tolist()
    )
    (mesh,) = Compiler().preview(edits.delete(arranging.flip(document, [2], 0), [1])).scenery.meshes
    assert (((mesh.vertices["position"] - 0.5) * mesh.vertices["normal"][:, :3]).sum(axis=1) > 0).all()


def test_the_opposite_copy_swaps_teams_and_aims_its_pads_the_other_way():
    pad = Brush(box((8, 0, 0), (9, 1, 1)).faces, solid=False, effect=Launch((2, 5, 3), 1))
    document, copies = arranging.opposite_copy(document_of(Flag((9, 0, 2), 90, team="red"), pad), [1, 2], mirror_axis=0)
    flag, other_pad = (document.objects[key] for key in copies)
    assert (flag.position, flag.yaw, flag.team, other_pad.effect.target) == ((-9, 0, 2), 270, "blue", (-2, 5, 3))


def test_groups_are_copied_whole_and_ungrouping_undoes_grouping():
    start = document_of(box((0, 0, 0), (1, 1, 1)), Spawn((0, 1, 0)))
    grouped, groups = arranging.group(start, [1, 2], "Hut")
    row, copies = arranging.array(grouped, groups, 3, (5, 0, 0))
    assert [bounds(row, [copy])[1][0] for copy in copies] == [6, 11, 16]
    assert (len(row.objects), len(list(row.of_kind(Group)))) == (12, 4)
    assert arranging.ungroup(grouped, groups)[0].digest == start.digest


def test_hiding_changes_the_editors_picture_and_not_the_package():
    hidden = arranging.set_flag(CUBE, [1], "hidden", True)
    assert encode_level(Compiler().level(hidden)) == encode_level(Compiler().level(CUBE))
    level = Compiler(conceal=True).level(hidden)
    assert (level.contents.triangles, len(level.world.convexes)) == (0, 1)


def test_the_clipboard_carries_objects_to_another_map_and_to_and_from_other_editors():
    source = document_of(box((0, 0, 0), (4, 4, 4), "old wall"), as_triangles(FLOOR), Spawn((1, 4, 1)))
    own, text = clipboard.encode(clipboard.extract(source, frozenset([1, 2, 3])))
    pasted, keys = clipboard.paste(CUBE, clipboard.decode(own, text))
    assert [pasted.objects[key] for key in keys] == list(source.objects.values())
    bare = "// brush 0\n" + text[text.index("{\n(") : text.index("}\n}") + 2]
    assert [[type(item) for item in clipboard.decode(b"", form).objects.values()] for form in (text, bare)] == [
        [Brush, Spawn],
        [Brush],
    ]
    with pytest.raises(StudioError, match="the clipboard, line 1"):
        clipboard.decode(b"", "a shopping list")


offsets = st.tuples(*[st.integers(-24, 24).map(lambda quarters: quarters / 4)] * 3)


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 99), offsets, offsets), max_size=10))
def test_any_run_of_edits_leaves_valid_brushes_that_save_and_load(steps):
    document = CUBE
    for kind, index, first, second in steps:
        keys = list(document.objects) or [0]
        chosen = [keys[index % len(keys)]]
        corner = corners_of(document.objects[chosen[0]].faces)[index % 4] if chosen[0] else np.zeros(3)
        with contextlib.suppress(StudioError):
            result = [
                lambda d=document, a=first, b=second, i=index: edits.add(
                    d, *shape_brushes(Shape(KINDS[i % 6], sides=5, rise=2), a, b)
                ),
                lambda d=document, k=chosen, c=corner, a=first: brush_edits.move_corners(d, k, c, a),
                lambda d=document, k=chosen, c=corner, a=first, b=second: brush_edits.clip(
                    d, k, np.array([c, a, b]), "both"
                ),
                lambda d=document, k=chosen, a=first, i=index: brush_edits.push_faces(d, [(k[0], i % 4)], a[0]),
                lambda d=document, k=chosen: brush_edits.subtract(d, k),
                lambda d=document, k=chosen: brush_edits.hollow(d, k, 0.25),
                lambda d=document, k=keys: brush_edits.merge(d, k[-2:]),
                lambda d=document, k=keys: brush_edits.intersect(d, k[-2:]),
                lambda d=document, k=chosen, i=index: arranging.rotate(d, k, i * 7, i % 3),
                lambda d=document, k=chosen, a=first: arranging.duplicate(d, k, a),
            ][kind]()
            document = result[0] if isinstance(result, tuple) else result
    assert decode_map(encode_map(document), None, "map").digest == document.digest
    assert all(volume > 0 for volume in volumes(document))
    assert Compiler().level(document).contents.brushes == len(document.objects)
