"""`reskin`, `publish` and `pack`, as real processes."""

import hashlib
import json
import shutil
import signal
import subprocess
import sys

import pytest
from PIL import Image

from compiler.publishing import prepare, publishable, undo_batch
from engine.errors import StudioError
from engine.package.container import MANIFEST, pack, unpack
from library.documents.map import MapDocument
from library.documents.objects import Spawn
from library.project.assets import AssetLibrary
from library.project.map_files import create_project, load_map, save_map
from library.project.materials import MaterialLibrary
from library.project.packs import decode_pack, export_pack, install_pack
from library.storage.batches import Batches
from library.storage.files import digest_of
from map_studio import assets, edits
from tests.support import answer, document_of, files_in, sfstudio
from texture_workshop.edits import assign, preset_of

YARD = document_of(
    edits.box((-9, -1, -9), (9, 0, 9), "paving"), edits.box((2, 0, 2), (4, 2, 4), "timber"), Spawn((0, 0, 0))
)


@pytest.fixture
def project(tmp_path):
    made = create_project(tmp_path / "project", {"yard": YARD, "court": YARD.with_settings(title="Court")})
    for colour in ("red", "green"):
        Image.new("RGB", (8, 8), colour).save(tmp_path / "oak.png")
        MaterialLibrary(made).import_images([tmp_path / "oak.png"], tags=["timber"])
    return made


def kept(folder):
    return {name: data for name, data in files_in(folder).items() if not name.startswith(".studio/")}


def publish(project, *names):
    return prepare(project, [item for item in publishable(project) if item.name in names]).install()


def require_true_catalog(project):
    published = files_in(project.root / "published")
    entries = [json.loads(data) for name, data in published.items() if name.startswith("catalog/")]
    listed = {
        name: digest_of(data)
        for name, data in published.items()
        if not name.startswith("catalog/") and "sfblobs" not in name
    }
    assert {entry["path"]: entry["sha256"] for entry in entries} == listed


def test_a_reskinned_map_is_published_and_plays_with_its_project_gone(project, tmp_path):
    yard, root = project.map_path("yard"), project.root
    plain = answer("compile", yard, "-o", tmp_path / "plain.sfpak")
    changed = answer("reskin", yard, "--preset", "winter-fortress", "--role", "TIMBER=oak")["changed"]
    assert changed == {"paving": "slate tiles", "timber": "oak"}
    assert str(root / "published/maps/yard.sfpak") in answer("publish", "--project", root, "yard")["files"]
    require_true_catalog(project)
    entry = json.loads((root / "published/catalog/maps/yard.sfpak.json").read_text())
    assert [entry[key] == plain[key] for key in ("geometry_hash", "gameplay_fingerprint")] == [True, True]
    assert entry["sha256"] != plain["package_hash"]

    source = load_map(yard).document
    shutil.move(root / "published", tmp_path / "shipped")
    shutil.rmtree(root)
    assert answer("playtest", tmp_path / "shipped/maps/yard.sfpak", "--headless", "--seconds", 0.3)["distance"] > 0
    assert load_map(tmp_path / "shipped/sources/yard/yard.sfmap").document.digest == source.digest


def test_a_reskin_that_cannot_be_done_changes_nothing(project):
    before = kept(project.root)
    for wish, cause in (("moss=oak", "no role called 'moss'"), ("timber=teak", "no material called 'teak'")):
        assert (
            cause
            in sfstudio("reskin", project.map_path("yard"), "--role", "paving=oak", "--role", wish, status=2).stderr
        )
    assert kept(project.root) == before


def test_undo_goes_back_one_publication_at_a_time_and_refuses_a_changed_file(project):
    published = project.root / "published"
    save_map(assign(YARD, {"timber": MaterialLibrary(project).material("oak")}), project.map_path("yard"))
    publish(project, "yard")
    first = files_in(published)
    save_map(YARD, project.map_path("yard"))
    publish(project, "yard")
    assert (publish(project, "yard"), list(published.rglob("sfblobs"))) == (None, [])
    publish(project, "court")
    undo_batch(project, 2)  # The other map's later publication does not block it.
    answer("publish", "--project", project.root, "--undo")
    assert files_in(published) == first
    (published / "maps/yard.sfpak").write_bytes(b"mine")
    assert (
        "published/maps/yard.sfpak has changed"
        in sfstudio("publish", "--project", project.root, "--undo", status=2).stderr
    )
    assert files_in(published) == first | {"maps/yard.sfpak": b"mine"}


def test_a_map_with_errors_stops_the_whole_publication_unless_that_is_allowed(project):
    save_map(edits.move(YARD, [3], (3, 0, 3)), project.map_path("yard"))
    before = kept(project.root)
    assert "spawn-in-solid" in sfstudio("publish", "--project", project.root, status=2).stderr
    assert kept(project.root) == before
    answer("publish", "--project", project.root, "--allow-errors")
    assert sorted(path.name for path in (project.root / "published/maps").iterdir()) == ["court.sfpak", "yard.sfpak"]


def test_what_was_shown_is_not_installed_over_a_later_change(project):
    publication = prepare(project, publishable(project))
    shown = publication.changes()
    publish(project, "yard")
    with pytest.raises(StudioError, match="changed since this was prepared"):
        publication.install(shown)


_DYING = """
import os, signal, sys
from library.storage import disk
from studio.cli.main import main
rename = disk.rename
def rename_and_die(source, target):
    rename(source, target)
    if target.suffix == ".sfpak":
        os.kill(os.getpid(), signal.SIGKILL)
disk.rename = rename_and_die
main()
"""


def test_a_publication_that_is_killed_is_taken_back_when_the_project_is_next_used(project):
    publish(project, "yard", "court")
    save_map(YARD.with_settings(title="Later"), project.map_path("court"))
    before = kept(project.root)
    sfstudio("publish", "--project", project.root, program=(sys.executable, "-c", _DYING), status=-signal.SIGKILL)
    assert files_in(project.root)["published/maps/court.sfpak"] != before["published/maps/court.sfpak"]
    load_map(project.map_path("yard"))
    assert kept(project.root) == before


_RACING = """
import sys
from pathlib import Path
from compiler.publishing import Publication
from library.project.project import Project
sys.stdin.readline()
for turn in range(15):
    files = {f"published/maps/{name}": f"{sys.argv[2]} {turn}".encode() * 999 for name in "abc"}
    Publication(Project(Path(sys.argv[1])), sys.argv[2], files, (), {}).install()
"""


def test_two_processes_that_publish_at_once_take_turns(project):
    racers = [
        subprocess.Popen([sys.executable, "-c", _RACING, project.root, name], stdin=subprocess.PIPE) for name in "xy"
    ]
    for racer in racers:
        racer.stdin.close()
    assert [racer.wait() for racer in racers] == [0, 0]
    assert len(set(files_in(project.root / "published").values())) == 1
    for batch in reversed(history := Batches(project.root).history()):
        undo_batch(project, batch.number)  # Each was made on what the one before it left.
    assert (len(history), files_in(project.root / "published")) == (30, {})


@pytest.fixture
def kit(project):
    library = MaterialLibrary(project)
    dressed = assign(YARD, {"timber": library.material("oak")})
    for keys in ([2], [1, 2]):
        AssetLibrary(project).add([("crate", assets.pack(dressed, keys).asset)], ["cover"])
    library.add_preset("green", preset_of(dressed))
    return export_pack(project, ["crate"])


def test_a_pack_carries_every_revision_and_what_it_uses_to_another_project(project, kit, tmp_path):
    other, path = create_project(tmp_path / "other", {}), tmp_path / "kit.sfassets"
    exported = answer("pack", "export", "crate", "preset:green", "--project", project.root, "-o", path)
    assert exported["pack_hash"] == hashlib.sha256(path.read_bytes()).hexdigest() == answer("verify", path)["pack_hash"]
    answer("pack", "install", path, "--project", other.root)
    for folder in ("assets", "materials", "presets", "blobs"):
        assert files_in(other.root / folder) == files_in(project.root / folder)
    assert install_pack(other, decode_pack(kit), "kit") == []

    save_map(assets.place(MapDocument(), AssetLibrary(other).pin("crate", 1))[0], other.map_path("a"))
    undo_batch(other, 1)
    assert (AssetLibrary(other).shelf.entries(), len(load_map(other.map_path("a")).document.objects)) == ([], 1)


def test_a_pack_that_clashes_is_refused_whole_unless_it_is_given_a_prefix(kit, tmp_path):
    other = create_project(tmp_path / "other", {})
    AssetLibrary(other).add([("Crate", assets.pack(YARD, [1]).asset)])
    before = kept(other.root)
    with pytest.raises(StudioError, match="different revision 1 of the asset 'Crate'"):
        install_pack(other, decode_pack(kit), "kit")
    assert kept(other.root) == before
    install_pack(other, decode_pack(kit), "kit", prefix="kit ")
    assert [entry[:2] for entry in AssetLibrary(other).shelf.entries()] == [("Crate", 1), ("kit crate", 2)]


def altered(data, change):
    members = unpack(data, 1)
    del members[MANIFEST]
    things = json.loads(members["pack.json"])
    change(things, members)
    return pack(members | {"pack.json": json.dumps(things).encode()}, 1, {})


@pytest.mark.parametrize(
    "change",
    [
        lambda things, members: things[-1].update(name="../../outside"),
        lambda things, members: things[-1].update(name="C:\\outside"),
        lambda things, members: things[-1].update(kind="../outside"),
        lambda things, members: things[-1].update(revisions={"../1": things[-1]["revisions"]["1"]}),
        lambda things, members: things[-1].update(revisions=things[0]["revisions"]),
        lambda things, members: members.update({"../outside.bin": b""}),
        lambda things, members: members.pop(
            next(name for name, data in members.items() if data.startswith(b"\x89PNG"))
        ),
    ],
)
def test_a_pack_with_a_bad_path_or_a_missing_part_is_refused(kit, change):
    decode_pack(altered(kit, lambda things, members: None))
    with pytest.raises(StudioError):
        decode_pack(altered(kit, change))


def test_a_damaged_pack_installs_nothing(kit, tmp_path):
    other, path = create_project(tmp_path / "other", {}), tmp_path / "kit.sfassets"
    path.write_bytes(kit.replace(b"IDAT", b"IDAt"))
    before = files_in(other.root)
    assert "damaged" in sfstudio("pack", "install", path, "--project", other.root, status=2).stderr
    assert (files_in(other.root), answer("verify", path, status=1)["ok"]) == (before, False)
