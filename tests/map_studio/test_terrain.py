"""Edits of the terrain."""

import math

import numpy as np
import pytest
from pytest import approx

from engine.errors import StudioError
from library.documents.bounds import box_of
from library.documents.objects import Bridge, Instance, River, Road, Spawn, Terrain, Wall
from library.documents.text import decode_map, encode_map
from library.terrain.land import required_land
from library.terrain.relief import resampled
from map_studio import arranging, clipboard, edits
from map_studio.properties import properties_of
from map_studio.terrain import making, painting, paths, sculpting, skyways
from map_studio.terrain.brushes import Tip
from map_studio.terrain.seating import follow_ground
from studio.starter import props
from studio.starter.kit import pin_of
from tests.hills import height_at, heights_of, hills, plain, wooded
from tests.support import document_of

TIP, MIDDLE = Tip(20, 1, 0.5), (-21.0, 29.0)  # Where four tiles meet.


def weights_at(document, x, z):
    land = required_land(document)
    column, row = np.rint(land.in_samples((x, z))).astype(int) % 64
    weights = land.weights(int(land.tiles_at((x, z))), np.zeros((64, 64)))[:, row, column]
    return {
        cover.role: round(float(weight), 2) for cover, weight in zip(land.terrain.covers, weights) if weight > 0.005
    }


def reread(document):
    return decode_map(encode_map(document), {blob.digest: blob for blob in document.blobs()}.__getitem__, "map")


@pytest.mark.parametrize("kind", sculpting.SHAPINGS)
def test_a_brush_changes_only_what_is_under_it_and_shares_the_other_tiles(kind):
    before = hills(30)
    after = sculpting.sculpt(before, kind, TIP, MIDDLE, level=3.0)
    xs, zs = required_land(before).places_in(required_land(before).window_around((0, 0), 1e4))
    is_changed = heights_of(after) != heights_of(before)
    assert is_changed.sum() > 100 and np.hypot(xs - MIDDLE[0], zs - MIDDLE[1])[is_changed].max() < TIP.radius
    assert [old is new for old, new in zip(*(required_land(own).terrain.tiles for own in (before, after)))] == [
        False,
        False,
        True,
    ] * 2
    assert reread(after).digest == after.digest


def test_each_brush_does_what_its_name_says():
    def after(kind, document, times=1, **options):
        for _ in range(times):
            document = sculpting.sculpt(document, kind, TIP, MIDDLE, **options)
        return heights_of(document)[60:69, 60:69]

    def roughness(heights):
        return np.abs(np.diff(heights, 2)).mean()

    rough = sculpting.sculpt(hills(), "noise", TIP._replace(radius=12), MIDDLE)
    assert after("raise", plain()).max() == approx(1.2, abs=0.01) and after("lower", plain()).min() == approx(
        -1.2, abs=0.01
    )
    assert roughness(after("smooth", rough, 3)) < roughness(after("smooth", rough, 0)) / 4
    assert after("flatten", hills(), level=5.0)[1:-1, 1:-1] == approx(5, abs=0.01)
    assert np.isclose(after("terrace", hills(40), 6, step=4.0) / 4 % 1 % 0.999, 0, atol=0.01).mean() > 0.7
    assert np.ptp(after("erode", hills(60), 10)) < np.ptp(after("erode", hills(60), 0))
    ramp = sculpting.ramp(hills(), Tip(8, 1, 0.3), (-40, 0, 0), (40, 20, 0))
    assert height_at(ramp, (-20, 3), (0, 0), (30, -3)) == approx([5, 10, 17.5], abs=0.01)


def test_paint_goes_over_the_rules_and_rubs_out_to_them():
    document = making.set_cover(making.with_cover(plain(), "snow")[0], 2, "by_rule", True)
    assert weights_at(document, *MIDDLE) == {"grass": 1}
    document = making.set_cover(document, 2, "least_slope", 0.0)
    assert weights_at(document, *MIDDLE) == {"snow": 1}
    assert weights_at(making.set_cover(document, 2, "lowest", 30.0), *MIDDLE) == {"grass": 1}
    painted = painting.paint(document, "road", TIP, MIDDLE)
    assert weights_at(painted, *MIDDLE) == weights_at(making.remove_cover(painted, 1), *MIDDLE) == {"road": 1}
    assert weights_at(painting.paint(painted, None, TIP, MIDDLE), *MIDDLE) == {"snow": 1}
    for role in "abc":
        painted = painting.paint(painted, role, TIP, MIDDLE)
    with pytest.raises(StudioError, match="7 covers"):
        painting.paint(painted, "one more", TIP, MIDDLE)


def test_a_road_grades_and_paints_the_ground_and_gives_it_back():
    document, keys = paths.lay(hills(), Road(((-100, 2, 1), (0, 6, 1), (100, 10, 1))))
    assert height_at(document, (-50, 1), (0, 3), (50, -1)) == approx([4, 6, 8], abs=0.01)
    assert weights_at(document, 1, 1) == {"road": 1} and weights_at(document, 1, 9) == {"grass": 1}
    assert np.array_equal(heights_of(edits.delete(document, keys)), heights_of(hills()))
    moved = edits.move_controls(document, keys, np.array([(0, 6, 1)]), (0, 0, 40))
    assert height_at(moved, (0, 41)) == approx(6, abs=0.05) and height_at(moved, (0, -30)) == approx(
        height_at(hills(), (0, -30))
    )


def test_a_river_runs_downhill_and_its_banks_hold_it_even_over_a_hollow():
    points = paths.downhill([(-120, 12, 0), (-40, 14, 0), (40, 9, 0), (120, 3, 0)])
    assert (np.diff(np.array(points)[:, 1]) <= 0).all()
    document, xs = paths.lay(hills(), River(points))[0], np.linspace(-120, 120, 60)
    water = np.interp(xs, *np.array(points).T[:2])
    beds, banks = (height_at(document, *((x, z) for x in xs)) for z in (0, 10))
    assert (beds < water - 0.3).all() and (banks > water - 0.3).all() and (banks > beds + 1.2).all()


def test_points_are_added_and_removed_and_a_grade_is_evened():
    document, keys = paths.lay(plain(), Road(((-50, 0, 0), (0, 30, 0), (50, 0, 0))))
    longer = paths.insert_point(paths.insert_point(document, keys, (25, -9, 0)), keys, (80, 1, 0))
    assert longer.objects[keys[0]].points[2:] == ((25, 15, 0), (50, 0, 0), (80, 1, 0))
    assert paths.even_grade(document, keys).objects[keys[0]].points[1] == (0, 10, 0)
    with pytest.raises(StudioError, match="two points"):
        paths.remove_point(paths.remove_point(document, keys, (0, 30, 0)), keys, (0, 0, 0))


def test_a_new_base_keeps_the_sculpting_paint_roads_and_objects():
    document = painting.paint(sculpting.sculpt(plain(), "raise", TIP, MIDDLE), "snow", TIP, MIDDLE)
    document, (spawn,) = edits.add(paths.lay(document, Road(((60, 1, -50), (60, 1, 50))))[0], Spawn((-100, 0, -50)))
    rebased = follow_ground(document, making.replace_base(document, np.full((33, 49), 7.0)))
    assert height_at(rebased, MIDDLE, (-100, -50), (60, 0)) == approx([8.2, 7, 1], abs=0.01)
    assert weights_at(rebased, *MIDDLE) == {"snow": 1} and rebased.objects[spawn].position == (-100, 7, -50)
    slope = np.add.outer(np.arange(5.0), 2 * np.arange(9.0))
    assert resampled(slope, (17, 9)) == approx(np.add.outer(np.arange(9.0) / 2, np.arange(17.0)), abs=0.07)


def test_what_is_seated_follows_the_ground_with_all_that_stands_on_it():
    x, z = MIDDLE
    crates = [Instance(pin_of(props.crate), (x + 0.4 * level, 1.5 * level, z)) for level in range(2)]
    others = Spawn((x + 4, 20, z)), Spawn((x + 4, 0, z), locked=True), Spawn((100, 0, 0))
    document, keys = edits.add(
        plain(),
        *crates,
        *others,
        edits.box((x - 8, 0, z - 1), (x - 7, 2, z + 1)),
        edits.box((x - 19, 0, z), (x - 18, 2, z + 1)),
    )
    document = arranging.group(document, keys[-2:])[0]
    after = follow_ground(document, sculpting.sculpt(document, "raise", TIP, MIDDLE))
    rises = [box_of(after.objects[key])[0, 1] - box_of(document.objects[key])[0, 1] for key in keys]
    assert rises[:5] == approx([1.2, 1.2, 0, 0, 0], abs=0.01) and rises[5] == approx(rises[6]) and rises[5] > 0.3


def test_a_skyway_clears_a_ridge_and_is_refused_under_a_roof():
    ridge = sculpting.ramp(hills(0, (300, 60)), Tip(60, 1, 1), (0, 70, -100), (0, 70, 100))
    document, keys = skyways.lay_skyway(ridge, (-250, 0, 0), (250, 0, 10))
    assert len(document.with_descendants(keys)) == 4
    with pytest.raises(StudioError, match="open sky"):
        skyways.lay_skyway(edits.add(ridge, edits.box((200, 6, -50), (290, 7, 50)))[0], (-250, 0, 0), (250, 0, 10))


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda own: making.add_flat_terrain(own, 10, 10, 1), "only one terrain"),
        (lambda own: arranging.duplicate(own, [1]), "only one terrain"),
        (lambda own: arranging.rotate(own, [1], 90), "cannot be turned"),
        (lambda own: making.add_flat_terrain(document_of(), 1e5, 10, 1), "8,193"),
        (lambda own: making.add_flat_terrain(document_of(), 10, 10, math.nan), "above zero"),
        (lambda own: making.replace_base(own, np.full((4, 4), np.nan)), "NaN"),
        (lambda own: wooded(hills(size=(600, 600), spacing=8.0), density=2000.0), "scattered instances"),
        (lambda own: paths.lay(document_of(), Road(((0, 0, 0), (9, 0, 0)))), "needs a terrain"),
    ],
)
def test_what_cannot_be_is_refused(edit, reason):
    with pytest.raises(StudioError, match=reason):
        edit(plain())


def test_every_kind_survives_the_file_and_the_clipboard_and_every_inspector_row_can_be_set():
    document = sculpting.set_holes(painting.paint(hills(), "road", TIP, MIDDLE), 5, (0, 0))
    document, key = wooded(document)
    document = painting.sow(document, key, TIP, MIDDLE, grows=False)
    for kind in (Road, River, Bridge, Wall):
        document = paths.lay(document, kind(((0, 1, 0), (30, 2, 20))))[0]
    assert reread(document).digest == document.digest
    assert (
        len(clipboard.decode(*clipboard.encode(clipboard.extract(document, frozenset(document.objects)))).objects) == 6
    )
    for key in document.objects:
        assert len(rows := list(properties_of(document, frozenset([key])))) > 5
        assert {row.apply(row.value).digest for row in rows} == {document.digest}


def test_a_damaged_tile_is_refused_with_its_line():
    document = sculpting.set_holes(plain(), 5, (0, 0))
    assert isinstance(document.objects[1], Terrain)
    with pytest.raises(StudioError, match=r"map.*5.*damaged"):
        decode_map(encode_map(document).replace(b'"holes":"e', b'"holes":"f'), None, "map")


def test_a_held_brush_piles_nothing_up_under_a_road():
    document, (key,) = paths.lay(plain(), Road(((-40, 0, 0), (40, 0, 0))))
    for _ in range(30):
        document = sculpting.sculpt(document, "raise", TIP, (0, 0))
    assert height_at(edits.delete(document, [key]), 0, 0) < 1.5  # One dab is 1.2 m.


def test_moving_the_terrain_takes_its_paths_and_what_stands_on_it():
    document, (road,) = paths.lay(plain(), Road(((-40, 0, 0), (40, 0, 0))))
    document, (spawn,) = edits.add(document, Spawn((5, 0, 20)))
    moved = follow_ground(document, edits.move(document, [required_land(document).key], (3, 20, 0)))
    assert (moved.objects[road].points[0], moved.objects[spawn].position) == ((-37, 20, 0), (8, 20, 20))


def test_a_bridges_end_rises_with_the_ground():
    document, (key,) = paths.lay(plain(), Bridge(((-30, 0, 0), (30, 0, 0))))
    raised = follow_ground(document, sculpting.sculpt(document, "raise", TIP, (30, 0)))
    assert [point[1] for point in raised.objects[key].points] == approx([0, 1.2], abs=0.01)


def test_a_full_export_is_told_from_a_new_base():
    document = sculpting.sculpt(hills(30), "raise", TIP, MIDDLE)
    terrain, full = required_land(document).terrain, heights_of(document)
    assert making.holds_sculpting(terrain, full) and not making.holds_sculpting(terrain, making.base_of(terrain))
    assert heights_of(making.replace_base(document, full, keeps_sculpting=False)) == approx(full, abs=0.01)
