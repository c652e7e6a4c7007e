"""Every operation of a batch, of its undo and of its recovery is failed in turn."""

import contextlib
import json
import shutil

import pytest

from engine.errors import StudioError
from library.storage.batches import Batches, ChangedError, undone_numbers
from library.storage.files import digest_of
from tests.library.faulty_disk import FaultyDisk, PowerCut, failing
from tests.support import files_in

OLD = {"published/maps/a.sfpak": b"old a", "published/old/gone": b"gone", "published/catalog/a.json": b"old entry"}
WANTED = {
    "published/old/gone": None,
    "published/new/deep/b": b"new b",
    "published/maps/a.sfpak": b"new a",
    "published/catalog/a.json": b"new entry",
}
NEW = {name: data for name, data in WANTED.items() if data}
EDITED = "published/maps/a.sfpak"


def commit(root, files=WANTED):
    batches = Batches(root)
    return batches.commit("publish", "Publish", batches.changes_for(files), files.values())


def installed(root):
    return {name: data for name, data in files_in(root).items() if not name.startswith("history/")}


def fresh(root, undoing):
    shutil.rmtree(root, ignore_errors=True)
    for name, data in OLD.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    with FaultyDisk(root).in_use():
        return undoing and commit(root)


def attempt(root, work, kind, first):
    """Whether the work said that it was done."""
    done = False
    with (
        FaultyDisk(root, failing(kind.partition(":")[0], first)).in_use() as faulty,
        contextlib.suppress(StudioError, PowerCut),
    ):
        work()
        done = True
    if kind.startswith("death"):
        faulty.cut_power(int(kind.partition(":")[2]) * first)
    return done


def operations(root, work):
    with FaultyDisk(root).in_use() as counting:
        work()
    return counting.count


def recover(root):
    with FaultyDisk(root).in_use():
        Batches(root).recover()


@pytest.fixture(params=[False, True], ids=["publish", "undo"])
def case(request, tmp_path):
    """A project, what resets it, the work, and the files before and after."""
    root, undoing = tmp_path / "project", request.param
    fresh(root, undoing)
    work = (lambda: Batches(root).undo(1)) if undoing else (lambda: commit(root))
    return root, lambda: fresh(root, undoing), work, *((NEW, OLD) if undoing else (OLD, NEW))


@pytest.mark.parametrize("kind", ["blip", "full", "denied", "death:0", "death:1", "death:7"])
def test_any_failure_leaves_exactly_the_old_files_or_the_new(case, kind):
    root, reset, work, before, after = case
    outcomes = set()
    for first in range(1, operations(root, work) + 2):
        reset()
        whole, earlier = files_in(root), len(Batches(root).history())
        done = attempt(root, work, kind, first)
        if kind in ("blip", "full") and not done:
            assert installed(root) == before  # At once, with no recovery.
        recover(root)
        recorded = len(Batches(root).history()) > earlier
        assert recorded == done or (recorded and kind.startswith("death"))
        assert installed(root) == after if recorded else files_in(root) == whole
        if recorded:
            with FaultyDisk(root).in_use():
                Batches(root).undo(earlier + 1)
            assert installed(root) == before
        outcomes.add(recorded)
    assert outcomes == {False, True}


@pytest.mark.parametrize("kind", ["denied", "death:0", "death:3"])
def test_recovery_can_fail_at_any_point_too(case, kind, tmp_path):
    root, reset, work, before, _ = case
    total = operations(root, work)
    for first in range(total // 3, total, 5):
        reset()
        attempt(root, work, "denied", first)
        if not Batches(root).is_interrupted:
            continue
        shutil.copytree(root, stopped := tmp_path / f"stopped {first}")
        for second in range(1, operations(root, Batches(root).recover) + 1):
            shutil.rmtree(root)
            shutil.copytree(stopped, root)
            attempt(root, Batches(root).recover, kind, second)
            recover(root)
            assert (installed(root), Batches(root).is_interrupted) == (before, False)
    assert len(list(tmp_path.glob("stopped *"))) > 2


def test_an_outside_edit_at_any_moment_is_kept(case):
    root, reset, work, before, after = case
    for moment in range(1, operations(root, work) + 1):
        reset()
        editing = FaultyDisk(
            root, after=lambda number, moment=moment: number == moment and (root / EDITED).write_bytes(b"mine")
        )
        with editing.in_use(), contextlib.suppress(ChangedError):
            work()
        assert installed(root) in (before | {EDITED: b"mine"}, after | {EDITED: b"mine"})

        reset()
        attempt(root, work, "death:1", moment)
        (root / EDITED).write_bytes(b"mine")
        recover(root)
        assert installed(root) in (before | {EDITED: b"mine"}, after | {EDITED: b"mine"})


def test_an_undo_names_each_file_that_has_changed_and_can_itself_be_undone(tmp_path):
    fresh(root := tmp_path / "project", True)
    commit(root, {"published/maps/other.sfpak": b"other"})
    Batches(root).undo(1)
    Batches(root).undo(3)
    assert (installed(root), undone_numbers(Batches(root).history())) == (
        NEW | {"published/maps/other.sfpak": b"other"},
        {3},
    )
    (root / EDITED).write_bytes(b"mine")
    (root / "published/new/deep/b").unlink()
    whole = files_in(root)
    with pytest.raises(ChangedError, match=r"published/new/deep/b, published/maps/a\.sfpak have changed"):
        Batches(root).undo(1)
    assert files_in(root) == whole


@pytest.mark.parametrize(
    "path", ["../outside", "published/../../outside", "/tmp/outside", ".git/config", "published/link/outside"]
)
def test_a_record_cannot_reach_outside_the_project(tmp_path, path):
    fresh(root := tmp_path / "project", True)
    (tmp_path / "outside").write_bytes(b"theirs")
    (root / "published" / "link").symlink_to(tmp_path)
    record = json.loads((root / "history" / "000001.json").read_text())
    record["changes"] = [{"path": path, "before": None, "after": digest_of(b"theirs")}]
    for name, work in (("000001.json", lambda: Batches(root).undo(1)), ("pending.json", Batches(root).recover)):
        (root / "history" / name).write_text(json.dumps(record))
        with pytest.raises(StudioError, match=r"may change|leads out"):
            work()
    assert (tmp_path / "outside").read_bytes() == b"theirs"
