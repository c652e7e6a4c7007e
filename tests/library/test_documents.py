import errno
import os
import pickle
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import StudioError
from library.documents.objects import Rings, Spawn
from library.documents.text import decode_map, encode_map
from library.project.map_files import LoadedMap, add_maps, create_project, load_map, save_map
from library.project.open_map import ChangedOnDiskError, OpenMap
from library.project.project import recovery_folder
from library.project.recovery import find_orphans
from library.storage.files import write_files
from map_studio import edits
from tests.support import compiled, document_of, each_corpus_level, files_in, mesh_of, wait_for
from tests.yard import dojo

places = st.tuples(*[st.floats(-500, 500)] * 3)
steps = st.lists(
    st.tuples(
        st.sampled_from(["box", "spawn", "rings", "move", "delete", "name", "role"]),
        places,
        st.text(min_size=1).filter(str.strip),
    ),
    max_size=12,
)


def apply(document, kind, place, text):
    key = list(document.objects)[int(abs(place[0])) % len(document.objects)]
    new = {"box": edits.box(place, np.add(place, 2)), "spawn": Spawn(place), "rings": Rings((place, (0, 9, 0)))}
    if kind in new:
        return edits.add(document, new[kind])[0]
    if kind == "move":
        return edits.move(document, [key], place)
    if kind == "delete":
        return edits.delete(document, [key])
    return edits.set_field(document, [key], "name", text) if kind == "name" else edits.set_role(document, [key], text)


@pytest.fixture
def open_map():
    opened = OpenMap()
    opened.open(LoadedMap(dojo()))
    yield opened
    opened.close()


def moved(document):
    return edits.move(document, [3], (1, 0, 0))


@given(steps)
def test_any_edits_save_and_load_as_they_are_and_undo_to_the_start(script):
    opened = OpenMap()
    opened.open(LoadedMap(dojo()))
    revisions = [opened.revision]
    for step in script:
        opened.edit(step[0], apply(opened.document, *step))
        revisions.append(opened.revision)
    end, text = opened.document, encode_map(opened.document)
    loaded = decode_map(text, None, "map")
    assert (loaded.digest, dict(loaded.objects), encode_map(loaded)) == (end.digest, dict(end.objects), text)
    while opened.history.can_undo:
        opened.undo()
        revisions.append(opened.revision)
    assert (opened.document.digest, opened.is_unsaved) == (dojo().digest, False)
    assert revisions == sorted(set(revisions))
    opened.go_to(len(opened.history.steps) - 1)
    assert opened.document is end
    opened.close()


@each_corpus_level(".map", ".obj", ".glb")
def test_real_levels_save_and_load_as_they_are(path, tmp_path):
    save_map(compiled(path)[0], tmp_path / "a.sfmap")
    assert load_map(tmp_path / "a.sfmap").document.digest == compiled(path)[0].digest
    assert str(path.parent).encode() not in (tmp_path / "a.sfmap").read_bytes()


def test_an_edit_changes_one_line_and_two_authors_get_different_ids():
    before, after = (encode_map(document).splitlines() for document in (dojo(), moved(dojo())))
    assert sum(old != new for old, new in zip(before, after, strict=True)) == 1
    assert edits.add(dojo(), Spawn((1, 0, 0)))[1] != edits.add(dojo(), Spawn((2, 0, 0)))[1]


def test_a_map_as_windows_saves_it_is_the_same_map():
    assert (
        decode_map(b"\xef\xbb\xbf" + encode_map(dojo()).replace(b"\n", b"\r\n\r\n"), None, "map").digest
        == dojo().digest
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'9 {"kind":"spawn","position":[0,0', "line 2"),
        (b'9 {"kind":"dragon"}', "line 2: .*dragon"),
        (b'9 {"kind":"spawn","position":[0,1e9,0]}', "line 2: .*32768"),
        (b'9 {"kind":"spawn","position":[0,0,0],"parent":4}', "line 2: .*parent"),
        (b'9 {"kind":"group","parent":9}', "line 2: .*parent"),
        (b'9 {"kind":"brush","faces":[["a",1,2]]}', "line 2: .*24 numbers"),
        (b'9 {"kind":"brush","faces":[["a"' + b",1" * 24 + b"]]}", "line 2: .*not a solid"),
        (b'9 {"kind":"mesh","blob":"../../secret","roles":[]}', "line 2: .*not a SHA-256"),
        (b"<<<<<<< HEAD", "line 2: .*merge conflict"),
    ],
)
def test_a_broken_line_is_refused_with_its_number(tmp_path, line, cause):
    (tmp_path / "a.sfmap").write_bytes(b"sfmap 1\n" + line)
    with pytest.raises(StudioError, match=cause):
        load_map(tmp_path / "a.sfmap")


def test_a_newer_format_is_refused_by_name():
    with pytest.raises(StudioError, match="format, 2, is newer"):
        decode_map(b"sfmap 2\n", None, "map")


def test_a_damaged_blob_is_refused_and_saving_mends_it(tmp_path):
    document = edits.add(dojo(), mesh_of(np.eye(3)[None]))[0]
    save_map(document, tmp_path / "a.sfmap")
    (blob,) = (tmp_path / "sfblobs").iterdir()
    blob.write_bytes(b"spoiled")
    with pytest.raises(StudioError, match="damaged"):
        load_map(tmp_path / "a.sfmap")
    save_map(document, tmp_path / "a.sfmap")
    assert load_map(tmp_path / "a.sfmap").document.digest == document.digest


@pytest.mark.parametrize("failing", range(3))
def test_a_disk_that_fills_at_any_file_changes_nothing(tmp_path, monkeypatch, failing):
    (tmp_path / "old").write_bytes(b"old")
    calls = iter(range(9))

    def sync(descriptor):
        if next(calls) == failing:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(StudioError, match="could not be written: No space left"):
        write_files({tmp_path / "old": b"new", tmp_path / "a" / "b" / "c": b"new", tmp_path / "d": b"new"})
    assert (list(tmp_path.iterdir()), files_in(tmp_path)) == ([tmp_path / "old"], {"old": b"old"})


def test_saving_keeps_a_link_and_the_files_permissions(tmp_path):
    (tmp_path / "real.sfmap").touch(0o640)
    (tmp_path / "link.sfmap").symlink_to("real.sfmap")
    save_map(dojo(), tmp_path / "link.sfmap")
    assert (tmp_path / "link.sfmap").is_symlink()
    assert ((tmp_path / "real.sfmap").read_bytes(), (tmp_path / "real.sfmap").stat().st_mode & 0o777) == (
        encode_map(dojo()),
        0o640,
    )


def test_a_file_changed_by_another_program_is_not_overwritten_unasked(open_map, tmp_path):
    open_map.save(tmp_path / "a.sfmap")
    (tmp_path / "a.sfmap").write_bytes(b"theirs")
    open_map.edit("Move", moved(open_map.document))
    with pytest.raises(ChangedOnDiskError):
        open_map.save()
    assert ((tmp_path / "a.sfmap").read_bytes(), open_map.is_unsaved) == (b"theirs", True)
    open_map.save(overwrite=True)
    assert not open_map.is_unsaved


def test_successive_nudges_are_one_step_and_an_edit_that_changes_nothing_is_none(open_map):
    for _ in range(3):
        open_map.edit("Nudge", moved(open_map.document), merge_key="nudge")
    open_map.edit("Nothing", edits.move(open_map.document, [3], (0, 0, 0)))
    assert [step.label for step in open_map.history.steps] == ["New map", "Nudge"]


def test_unsaved_work_is_an_orphan_only_once_its_studio_has_gone(open_map):
    folder = recovery_folder(None)
    open_map.edit("Add", edits.add(open_map.document, mesh_of(np.eye(3)[None]))[0])
    wait_for(lambda: list(folder.glob("*/map.sfmap")))
    assert find_orphans([folder]) == []
    open_map.close(keep_unsaved=True)
    (orphan,) = find_orphans([folder])
    assert (orphan.source, orphan.document().digest) == (None, open_map.document.digest)


def test_saving_or_undoing_everything_clears_the_snapshot(open_map, tmp_path):
    for finish in (open_map.undo, lambda: open_map.save(tmp_path / "a.sfmap")):
        open_map.edit("Move", moved(open_map.document))
        wait_for(lambda: list(recovery_folder(None).glob("*/map.sfmap")))
        finish()
        wait_for(lambda: not list(recovery_folder(None).iterdir()))


def test_importing_a_name_again_keeps_the_edited_map_and_a_project_can_be_moved(tmp_path):
    with_mesh = edits.add(dojo(), mesh_of(np.eye(3)[None]))[0]
    project = create_project(tmp_path / "p", {"yard": with_mesh})
    assert [add_maps(project, [("yard", dojo())])[0][1] for _ in range(2)] == [2, 3]
    shutil.move(tmp_path / "p", tmp_path / "q")
    assert load_map(tmp_path / "q" / "revisions" / "yard" / "1.sfmap").document.digest == with_mesh.digest


def test_a_maps_name_cannot_leave_the_project(tmp_path):
    with pytest.raises(StudioError, match="cannot be a map's name"):
        add_maps(create_project(tmp_path / "p", {}), [("../../out", dojo())])


def test_equal_documents_have_the_same_text_however_they_were_made():
    document = dojo()
    assert encode_map(pickle.loads(pickle.dumps(document))) == encode_map(document)
    assert encode_map(document_of(Spawn((0.0, 0.0, 0.0), float("0")))) == encode_map(
        document_of(Spawn((0.0, 0.0, 0.0)))
    )
