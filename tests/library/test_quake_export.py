import numpy as np
import pytest
from pytest import approx

from compiler.layout import Layout
from compiler.markers import markers_of
from compiler.pipeline import Compiler
from library.documents.objects import Bookmark, Brush, Flag, Group, Kill, Launch, Point, Spawn, Teleport
from library.importers.quake.convert import read_quake_map
from library.importers.quake.export import encode_quake_map
from library.project.map_files import load_map
from map_studio import arranging, edits
from map_studio.edits import box
from tests.support import CASES, CORPUS, FLOOR, as_triangles, compiled, document_of, each_corpus_level, needs_corpus


def round_trip(document):
    return read_quake_map(encode_quake_map(document)[0], "exported")


def repeats(document):
    """Every drawn vertex's place in its texture, as the shader works it out."""
    scenery = Compiler().preview(document).scenery
    vertices = np.concatenate([mesh.vertices for mesh in scenery.meshes])
    sizes = np.array([material.size for material in scenery.materials])[vertices["role"]]
    return np.where(vertices["in_repeats"][:, None], vertices["uv"], vertices["uv"] / sizes)


def kept_keys(item):
    """A spawn that fell a long way to its floor is written where it landed."""
    return [pair for pair in item.keys if pair[0] != "origin" or not isinstance(item, Spawn)]


def assert_survives(document):
    again = round_trip(document)
    assert Layout(again).geometry_hash == Layout(document).geometry_hash
    for old, new in zip(markers_of(document).values(), markers_of(again).values(), strict=True):
        assert (new.kind, new.team, new.yaw, new.position) == (
            old.kind,
            old.team,
            old.yaw,
            approx(old.position, abs=0.01),
        )
    assert np.abs(repeats(again) - repeats(document)).max() < 1e-3
    assert set(document.settings.keys) <= set(again.settings.keys)
    for kind in (Group, Point):
        assert [kept_keys(item) for _, item in again.of_kind(kind)] == [
            kept_keys(item) for _, item in document.of_kind(kind)
        ]
    assert encode_quake_map(again) == encode_quake_map(round_trip(again))


@each_corpus_level(".map")
def test_a_real_map_survives_import_export_and_import(path):
    assert_survives(compiled(path)[0])


@pytest.mark.parametrize(
    "name",
    ["awkward-values", "latin1-message", "quoted-texture", "brace-texture", "number-texture", "valve-with-flags"],
)
def test_awkward_text_survives(name):
    assert_survives(load_map(CASES / "map-syntax" / f"{name}.map").document)


def test_what_was_made_here_comes_back_as_it_was():
    def volume(x, effect):
        return Brush(box((x, 0, 0), (x + 1, 0.25, 1)).faces, solid=False, effect=effect)

    items = [
        volume(0, Kill()),
        volume(5, Launch((30, 0, 9), 1.5)),
        volume(9, Teleport((-9, 0, 4), 45)),
        Brush(box((0, 0, 9), (1, 1, 10)).faces, solid=False),
        Spawn((1, 0, -3), 30, team="red"),
        Flag((2, 0, -8), team="blue"),
        Bookmark((0, 9, 0), 120, pitch=-15),
    ]
    again = round_trip(arranging.group(document_of(FLOOR, *items, title='The "Yard"'), [5, 6], "Hut")[0])
    _, kill, launch, teleport, curtain = (brush for _, brush in again.of_kind(Brush))
    assert (kill.effect, curtain.solid, curtain.seen, again.settings.title) == (Kill(), False, True, "The 'Yard'")
    assert (*launch.effect.target, launch.effect.seconds) == approx((30, 0, 9, 1.5), abs=0.05)
    assert (*teleport.effect.target, teleport.effect.yaw) == approx((-9, 0, 4, 45), abs=0.01)
    ((_, spawn),), ((_, flag),), ((_, camera),) = (again.of_kind(kind) for kind in (Spawn, Flag, Bookmark))
    assert (spawn.position, spawn.yaw, spawn.team, again.objects[spawn.parent].name) == ((1, 0, -3), 30, "red", "Hut")
    assert (flag.team, camera.yaw, camera.pitch) == ("blue", 120, -15)


@needs_corpus
def test_an_imported_teleporter_that_was_aimed_elsewhere_is_exported_so():
    document = compiled(CORPUS / "librequake" / "maps" / "lqdm2.map")[0]
    key = next(key for key, brush in document.of_kind(Brush) if isinstance(brush.effect, Teleport))
    place = next(document.of_kind(Spawn))[1].position
    again = round_trip(edits.set_target(document, [key], place))
    assert any(
        brush.effect.target == approx(place, abs=0.01)
        for _, brush in again.of_kind(Brush)
        if isinstance(brush.effect, Teleport)
    )


def test_a_model_is_left_out_with_a_warning():
    assert "left out: mesh" in encode_quake_map(document_of(FLOOR, as_triangles(FLOOR)))[1][0]
