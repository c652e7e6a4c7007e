"""Two people's edits of one map, through the real commands and through git."""

import random
import shutil
import subprocess

import msgspec
import numpy as np
import pytest

from library.documents.entries import read_entries, write_entries
from library.documents.map import MapDocument, Symmetry
from library.documents.merging import merge_entries
from library.documents.objects import Brush, Cover, Group, Spawn
from library.documents.text import encode_map
from library.project.map_files import create_project, load_map, save_map
from library.project.teamwork import conflict_notice, merge_files
from map_studio import edits, symmetry
from map_studio.restoring import restore
from map_studio.terrain import making, painting, sculpting
from map_studio.terrain.brushes import Tip
from tests.support import FLOOR, ROOM, answer, document_of, sfstudio
from tests.yard import dojo

BASE = dojo()
ROOF, DECK = 3, 2


def changed(document, key, **fields):
    return document.updated({key: msgspec.structs.replace(document.objects[key], **fields)})


def lifted(document, key, height=1):
    return edits.move(document, [key], (0, height, 0))


@pytest.fixture
def merged(tmp_path):
    """Each version is in a folder of its own, with its own blobs."""

    def merge(base, ours, theirs):
        paths = tuple(tmp_path / name / "map.sfmap" for name in ("base", "ours", "theirs"))
        for document, path in zip((base, ours, theirs), paths):
            save_map(document, path)
        conflicts, other = merge_files(paths, output := tmp_path / "out" / "map.sfmap", output)
        return load_map(output).document, other and load_map(other).document, [own.fields for own in conflicts]

    return merge


@pytest.mark.parametrize("seed", range(12))
def test_edits_of_different_objects_merge_to_what_one_person_would_have_made(seed):
    luck, sides, both = random.Random(seed), [BASE, BASE], BASE
    for key in luck.sample(sorted(BASE.objects), 14):
        edit = luck.choice(
            [lifted, lambda own, key: edits.delete(own, [key]), lambda own, key: changed(own, key, name="é\udc80")]
        )
        side = luck.randrange(2)
        sides[side], both = edit(sides[side], key), edit(both, key)
    result = merge_entries(*(read_entries(encode_map(own), "") for own in (BASE, *sides)))
    assert (write_entries(result.ours), result.conflicts) == (encode_map(both), [])


def test_different_fields_of_one_object_and_of_the_settings_merge(merged):
    def tuned(document, **figures):
        return document.with_settings(profile=msgspec.structs.replace(document.settings.profile, **figures))

    ours, theirs = tuned(lifted(BASE, ROOF), gravity=20.0), tuned(changed(BASE, ROOF, name="Roof"), run_speed=9.0)
    result, other, _ = merged(BASE, ours.with_settings(modes=("ffa",)), theirs.with_settings(modes=("duel",)))
    expected = tuned(changed(ours, ROOF, name="Roof"), run_speed=9.0).with_settings(modes=("ffa", "duel"))
    assert (result.digest, other) == (expected.digest, None)


@pytest.mark.parametrize("our_edit", [lifted, lambda document, key: edits.delete(document, [key])])
def test_a_conflict_loses_neither_side_and_theirs_can_be_taken(merged, our_edit):
    ours, theirs = our_edit(BASE, ROOF), lifted(lifted(BASE, ROOF, 2), DECK)
    result, other, conflicts = merged(BASE, ours, theirs)
    assert (result.digest, other.digest, len(conflicts)) == (lifted(ours, DECK).digest, theirs.digest, 1)
    assert restore(result, other, [ROOF]).digest == theirs.digest


def test_additions_that_took_the_same_id_are_both_kept_with_their_contents(merged):
    def with_group(name):
        return BASE.updated({9001: Group(name=name), 9002: Spawn((0.0, 0.0, 0.0), name=name, parent=9001)})

    result, other, _ = merged(BASE, with_group("ours"), with_group("theirs"))
    named = {spawn.name: result.objects[spawn.parent].name for _, spawn in result.of_kind(Spawn) if spawn.name}
    assert (named, other) == ({"ours": "ours", "theirs": "theirs"}, None)


def test_groups_that_have_gone_or_would_hold_each_other_leave_a_map_that_opens(merged):
    base = BASE.updated({key: Group() for key in (901, 902, 903)})
    ours = changed(base, 901, parent=902).updated({903: None})
    result, _, _ = merged(base, ours, changed(changed(base, 902, parent=901), ROOF, parent=903))
    assert result.objects[ROOF].parent == 0 and sorted(result.objects[key].parent > 0 for key in (901, 902)) == [0, 1]


LAND = making.add_terrain(
    document_of(FLOOR), np.zeros((193, 193)), 2.0, (Cover("grass"), Cover("snow"), Cover("sand"))
)[0]
WEST, EAST = (-130.0, 0.0), (120.0, 0.0)


def raised(document, place, kind="raise"):
    return sculpting.sculpt(document, kind, Tip(), place)


def test_different_tiles_and_layers_of_a_terrain_merge_with_their_blobs(merged):
    theirs = painting.paint(raised(LAND, EAST), "road", Tip(), WEST)
    result, other, _ = merged(LAND, raised(LAND, WEST), theirs)
    assert (result.digest, other) == (raised(theirs, WEST).digest, None)


def test_one_tile_is_a_conflict_and_so_is_paint_whose_covers_have_moved(merged):
    result, other, conflicts = merged(LAND, raised(LAND, WEST), raised(raised(LAND, WEST, "lower"), EAST))
    assert result.digest == raised(raised(LAND, WEST), EAST).digest != other.digest
    assert all(name.endswith("sculpt") for name in conflicts[0])
    assert merged(LAND, making.remove_cover(LAND, 1), painting.paint(LAND, "sand", Tip(), EAST))[2] == [("all of it",)]


def test_diff_lists_changes_by_id_and_what_they_mean_for_play(tmp_path):
    base = document_of(FLOOR, Spawn((-9, 0, 0)), Spawn((9, 0, 0)))
    walled, (wall,) = edits.add(changed(base, 2, name="West"), edits.box((-1, 0, -12), (1, 9, 12)))
    for name, document in (("a", base), ("b", walled), ("c", changed(base, 2, name="West"))):
        save_map(document, tmp_path / f"{name}.sfmap")
    found = answer("diff", "a.sfmap", "b.sfmap", "--play", cwd=tmp_path)
    assert [(own["id"], own["change"], own["fields"]) for own in found["changes"]] == [
        (2, "changed", ["name"]),
        (wall, "added", []),
    ]
    (route,) = found["routes"]
    assert found["collision_changed"] and (route["before"], route["after"]) == pytest.approx((1.8, 3.2), abs=0.15)
    assert answer("diff", "a.sfmap", "c.sfmap", "--play", cwd=tmp_path)["collision_changed"] is False
    (tmp_path / "crlf").write_bytes(
        b"\xef\xbb\xbf" + encode_map(base).replace(b"\n", b"\r\n").replace(b'"spawn"', b'"spawn","yaw":0')
    )
    assert answer("diff", "a.sfmap", "crlf", cwd=tmp_path)["changes"] == []
    (tmp_path / "cut").write_bytes(encode_map(base)[:-9])
    assert (
        "cut, line 6" in sfstudio("merge", "a.sfmap", "b.sfmap", "cut", "-o", "b.sfmap", cwd=tmp_path, status=2).stderr
    )
    (tmp_path / "empty").touch()
    assert (
        "not a SHADOWFRAG map"
        in sfstudio("merge", "a.sfmap", "b.sfmap", "empty", "-o", "b.sfmap", cwd=tmp_path, status=2).stderr
    )
    assert load_map(tmp_path / "b.sfmap").document.digest == walled.digest


def test_git_merges_and_compares_a_project_by_object(tmp_path):
    base = edits.add(LAND, edits.box((0, 0, 0), (1, 1, 1)))[0]
    project, box = create_project(tmp_path / "my game", {"far hills": base}), max(dict(base.of_kind(Brush)))
    path = project.map_path("far hills")

    def git(*words, status=0):
        command = [shutil.which("git"), "-c", "user.name=Test", "-c", "user.email=test@example.test", *words]
        done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    def commit(branch, document):
        git("checkout", "-B", branch, "start")
        save_map(document, path)
        git("add", "-A")
        git("commit", "-m", branch)

    assert "git init" in sfstudio("git", "--project", project.root, status=2).stderr
    git("init", "-b", "start")
    sfstudio("git", "--project", project.root)
    git("add", "-A")
    git("commit", "-m", "start")
    commit("east", raised(base, EAST))
    commit("clash", lifted(base, box, 2))
    commit("west", lifted(raised(base, WEST), box))
    assert "terrain" in git("diff", "start", "east", "--", "maps") and "changed brush" in git(
        "diff", "start", "--", "maps"
    )
    git("merge", "east", "-m", "join")
    joined = lifted(raised(raised(base, WEST), EAST), box)
    assert load_map(path).document.digest == joined.digest
    git("merge", "clash", status=1)
    assert load_map(path).document.digest == joined.digest
    assert project.maps() == [path] and "far hills.theirs.sfmap" in conflict_notice(path)
    assert load_map(path.with_name("far hills.theirs.sfmap")).document.digest == lifted(joined, box).digest


def test_taking_back_one_twin_brings_both_with_their_ids():
    empty = symmetry.set_symmetry(MapDocument(), Symmetry("turn"))
    pair = symmetry.follow(empty, edits.add(empty, edits.box((4, 0, 4), (5, 1, 5)))[0])
    first = min(pair.objects)
    assert restore(symmetry.follow(pair, edits.delete(pair, [first])), pair, [first]).digest == pair.digest


def test_a_brush_that_is_inserted_in_a_map_file_is_the_only_change(tmp_path):
    text = ROOM.read_text()
    start = text.index("{", text.index("{") + 1)
    brush = text[start : text.index("}", start) + 2]
    (tmp_path / "more.map").write_text(text[:start] + brush.replace(" 1 1", " 2 2") + text[start:])
    found = answer("diff", ROOM, tmp_path / "more.map", "--play")
    assert ([(own["change"], own["kind"]) for own in found["changes"]], found["routes"]) == ([("added", "brush")], [])
