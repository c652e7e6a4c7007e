import threading

import pytest
from pytest import approx

from compiler.atlas import Wardrobe
from compiler.cache import StageCache
from compiler.pipeline import Compiler
from compiler.publishing import undo_batch
from engine.errors import StudioError
from engine.package.codec import decode_level, encode_level
from engine.render.camera import Camera
from library.documents.materials import Material, Role
from library.documents.objects import Pin
from library.documents.text import asset_contents, decode_map, encode_map
from library.project.map_files import LoadedMap, create_project, load_map
from library.project.open_map import OpenMap
from library.storage.blobs import Blob
from library.textures.presets import BUILT_IN_PRESETS
from library.textures.starter.catalogue import built_in
from map_studio import assets
from map_studio.edits import box
from tests.support import document_of, files_in, wait_for
from tests.yard import dojo
from texture_workshop import edits
from texture_workshop.bench import Bench
from texture_workshop.shares import surface_shares

WINTER = BUILT_IN_PRESETS["winter fortress"]


@pytest.mark.parametrize(
    "reskin",
    [
        lambda document: edits.apply_preset(document, WINTER),
        lambda document: edits.assign(document, {"paving": built_in("iron lattice")}),
        lambda document: edits.set_material_field(document, "roof", "size", (1, 3)),
        lambda document: edits.set_material_field(document, "roof", "hue", 90),
        lambda document: edits.crop(document, "stone", (0, 0, 0.5, 1)),
        lambda document: edits.set_role_field(document, "plaster", "glow", 1),
    ],
)
def test_a_reskin_runs_no_geometry_stage_and_changes_only_the_package_hash(reskin):
    compiler, dressed = Compiler(wardrobe=Wardrobe(StageCache())), reskin(dojo())
    before = compiler.level(plain := dressed.with_roles(dojo().roles))
    built, layout = compiler.cache.built, compiler.layout(plain)
    after = compiler.level(dressed)
    assert (compiler.cache.built, compiler.layout(dressed).parts is layout.parts) == (built, True)
    assert (after.scenery.meshes, after.graph is before.graph) == (before.scenery.meshes, True)
    clean = Compiler().level(decode_map(encode_map(dressed), None, "map"))
    assert (clean.geometry_hash, clean.gameplay_fingerprint) == (before.geometry_hash, before.gameplay_fingerprint)
    assert encode_level(clean) == encode_level(after) != encode_level(before)


def test_a_role_reaches_assets_and_an_unused_one_adds_no_picture():
    crate = Pin("crate", 1, asset_contents(document_of(box((0, 0, 0), (1, 1, 1), "timber"))))
    document = assets.place(document_of(), crate)[0].with_roles([Role("secret", material=built_in("lava"))])
    timber, secret = decode_level(
        encode_level(Compiler().level(edits.apply_preset(document, WINTER)))
    ).scenery.materials
    assert (timber.colour.size, timber.tint, secret.colour.size) == ((512, 512), (0.8, 0.88, 1), (1, 1))


def test_a_preset_reaches_a_family_of_names_and_leaves_imported_images_and_team_colours():
    names = ("Stone", "wall_brick2", "old_planks", "red banner", "{grate")
    document = document_of(*(box((x, 0, 0), (x + 1, 1, 1), name) for x, name in enumerate(names)))
    document = document.with_roles(
        [Role("old_planks", material=Material("photo", colour=Blob(b""))), Role("{grate", "cutout")]
    )
    looks = [role.material and role.material.name for role in edits.apply_preset(document, WINTER).roles]
    assert looks == ["castle wall", "castle wall", "photo", None, None]


def test_a_preset_is_applied_to_many_maps_as_one_batch_that_undoes_exactly(tmp_path):
    project = create_project(
        tmp_path / "p", {"a": dojo(), "b": dojo(), "plain": document_of(box((0, 0, 0), (1, 1, 1)))}
    )
    before = files_in(project.root / "maps")
    batch = edits.apply_to_saved_maps(project, project.maps(), WINTER, "winter")
    assert [change.path for change in batch.changes] == ["maps/a.sfmap", "maps/b.sfmap"]
    assert load_map(project.map_path("b")).document.digest == edits.apply_preset(dojo(), WINTER).digest
    undo_batch(project, batch.number)
    assert files_in(project.root / "maps") == before


@pytest.mark.parametrize(
    ("name", "value"), [("size", (0, 1)), ("tint", (2, 0, 0)), ("hue", float("nan")), ("blend", 0.9)]
)
def test_an_impossible_value_is_refused(name, value):
    with pytest.raises(StudioError, match=name):
        edits.set_material_field(dojo(), "stone", name, value)


def test_shares_are_of_the_area_that_is_drawn():
    document = document_of(
        box((0, 0, 0), (1, 1, 1), "small"), box((5, 0, 0), (7, 2, 2), "large"), box((9, 0, 0), (19, 9, 9), "clip")
    )
    shares = surface_shares(Compiler().preview(document.with_roles([Role("clip", "unseen")])))
    assert list(shares.items()) == [("large", approx(0.8)), ("small", approx(0.2)), ("clip", 0)]


def test_a_trial_is_shown_and_never_enters_the_document():
    opened, wardrobe, ready = OpenMap(), Wardrobe(), threading.Event()
    opened.open(LoadedMap(dojo()))
    compiler = Compiler(wardrobe=wardrobe)
    bench, camera = (
        Bench(opened, lambda: compiler.preview(opened.document), wardrobe, ready.set),
        Camera((0, 30, 12), 0, -90),
    )

    def paving():
        return bench.frame(camera, (64, 64)).scenery.materials[0]

    usual = paving()
    bench.choose(bench.role_under(camera, (64, 64), (50, 32)))
    bench.try_on("cobbles", lambda document: edits.assign(document, {"paving": built_in("cobbles")}))
    tried = wait_for(lambda: paving() != usual and paving())
    assert (bench.role_name, ready.wait(5), opened.history.can_undo) == ("paving", True, False)
    bench.try_on("", None)
    assert paving() == usual
    bench.assign(built_in("cobbles"))
    assert paving() == tried
    bench.close()
    opened.close()
