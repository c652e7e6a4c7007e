import shutil

import numpy as np
import pytest
from pytest import approx

from compiler.pipeline import Compiler
from engine.arrays import triangle_normals
from engine.collision.outlines import solid_triangles
from engine.errors import StudioError
from engine.package.codec import encode_level
from library.documents.bounds import bounds_of
from library.documents.map import MapDocument, Origin
from library.documents.materials import Role
from library.documents.objects import Brush, Group, Instance, Light, Spawn, roles_of
from library.importers.assets import as_asset
from library.importers.obj import encode_obj
from library.importers.quake.convert import read_quake_map
from library.importers.quake.export import encode_quake_map
from library.project.assets import AssetLibrary, instances_behind, read_model
from library.project.map_files import create_project, load_map, save_map
from map_studio import arranging, assets, clipboard, edits
from map_studio.edits import box
from tests.support import FLOOR, Run, answer, as_triangles, document_of, each_corpus_level, files_in, hold, sfstudio

GATE = box((9, 0, 4), (10, 3, 5), "timber"), box((12, 0, 4), (13, 3, 5), "timber"), box((9, 3, 4), (13, 4, 5), "roof")


@pytest.fixture
def library(tmp_path):
    return AssetLibrary(create_project(tmp_path / "project", {}))


def store(library, name, document, keys=None):
    packing = assets.pack(document, document.objects if keys is None else keys)
    library.add([(name, packing.asset)])
    return assets.replace_with_instance(document, packing, library.pin(name))


def package(document):
    return encode_level(Compiler().level(document))


def bounds(document, keys=None):
    return bounds_of(document, keys or document.objects).round(4).tolist()


def test_a_selection_becomes_an_instance_in_the_same_place_and_markers_stay(library):
    start = arranging.group(document_of(*GATE, Light((11, 2, 4))), [1, 2, 3, 4], "Gate")[0]
    start = edits.add(start, Spawn((0, 0, 0)))[0]
    document, (key,) = store(library, "gate", start)
    assert [type(item) for item in document.objects.values()] == [Spawn, Instance]
    assert document.objects[key].position == (11, 0, 4.5)
    assert Compiler().level(document).geometry_hash == Compiler().level(start).geometry_hash


def test_another_map_places_it_with_its_own_look_for_the_roles(library):
    store(library, "gate", document_of(*GATE).with_roles([Role("timber", glow=1), Role("roof", glow=1)]))
    other = document_of(FLOOR).with_roles([Role("timber", glow=2)])
    document, keys = assets.place(other, library.pin("gate"), (0, 0, -5), yaw=90)
    assert bounds(document, keys) == [[-0.5, 0, -7], [0.5, 4, -3]]
    assert [role.glow for role in document.roles] == [0, 2, 1]
    assert Run(document, (0, 0, 0), hold(128, forward=1)).positions[-1, 2] == approx(-2.6, abs=0.02)
    assert Run(edits.set_field(document, keys, "solid", False), (0, 0, 0), hold(128, forward=1)).positions[-1, 2] < -8


def test_a_new_revision_changes_no_package_until_it_is_upgraded(library):
    document, (first,) = store(library, "gate", document_of(*GATE))
    document, (second,) = arranging.duplicate(document, [first], (0, 0, 9))
    path = library.shelf.project.map_path("yard")
    save_map(document, path)
    before = package(load_map(path).document)
    store(library, "gate", document_of(*GATE, box((10, 0, 4), (12, 3, 5))))
    assert package(load_map(path).document) == before
    assert instances_behind(document.of_kind(Instance), {"gate": 2}) == {"gate": [first, second]}
    upgraded = assets.upgrade(document, [second], library.pin("gate"))
    assert package(upgraded) != before
    assert instances_behind(upgraded.of_kind(Instance), {"gate": 2}) == {"gate": [first]}
    shutil.rmtree(library.shelf.folder)
    assert package(load_map(path).document) == before


def test_an_opened_instance_is_edited_into_a_revision_with_the_same_origin_and_axes(library):
    document, keys = store(library, "gate", document_of(*GATE))
    document = arranging.flip(arranging.rotate(document, keys, 30), keys, 0)
    placed = bounds(document)
    document, groups = assets.unpack(document, keys)
    document = edits.move(edits.set_role(document, groups, "stone", only="timber"), groups, (5, 0, 0))
    document, keys = store(library, "gate", document, [min(document.objects)])
    assert (list(document.objects), np.subtract(bounds(document), placed)) == (keys, approx(np.tile((5, 0, 0), (2, 1))))
    change = assets.difference(library.pin("gate", 1), library.pin("gate", 2))
    assert change == (False, (4, 4, 1), (4, 4, 1))
    store(library, "gate", document_of(*GATE[:2], box((9, 2.5, 4), (13, 4, 5))))
    assert assets.difference(library.pin("gate", 2), library.pin("gate")).collision


def test_an_instances_own_roles_survive_an_upgrade(library):
    document, keys = store(library, "gate", document_of(*GATE))
    document = edits.set_role(document, keys, "paper", only="roof")
    store(library, "gate", document_of(*GATE[::-1]))
    assert set(roles_of(assets.upgrade(document, keys, library.pin("gate")).objects[keys[0]])) == {"timber", "paper"}


def test_instances_are_copied_between_maps_saved_anywhere_and_exported(library, tmp_path):
    document, keys = store(library, "gate", document_of(*GATE, as_triangles(box((0, 0, 0), (1, 1, 1)))))
    pasted = clipboard.paste(MapDocument(), clipboard.decode(*clipboard.encode(clipboard.extract(document, keys))))[0]
    save_map(pasted, tmp_path / "loose.sfmap")
    assert package(load_map(tmp_path / "loose.sfmap").document) == package(document)
    text, warnings = encode_quake_map(document)
    again = read_quake_map(text, "map")
    assert ([type(item) for item in again.objects.values()], bounds(again)) == (
        [Group, *[Brush] * 3],
        [[9, 0, 4], [13, 4, 5]],
    )
    assert "mesh" in warnings[0]


@pytest.mark.parametrize("name", ["../out", "", " gate", "a/b", ".hidden", "x" * 300])
def test_a_name_that_no_file_can_have_is_refused(library, name):
    with pytest.raises(StudioError, match="cannot be an asset's name"):
        store(library, name, document_of(*GATE))


def outward_volume(triangles):
    return np.einsum("ij,ij->", triangles[:, 0], triangle_normals(triangles)) / 6


@each_corpus_level(".glb")
def test_a_mirrored_model_faces_outward_in_drawing_and_in_collision(library, path):
    library.add([("model", as_asset(read_model(path), Origin()))])
    document, keys = assets.place(MapDocument(), library.pin("model"))
    volumes = []
    for own in (document, arranging.flip(document, keys, 0, (0, 0, 0))):
        preview = Compiler().preview(own)
        drawn = np.concatenate([mesh.vertices[mesh.triangles] for mesh in preview.scenery.meshes])
        facing = np.einsum("ij,ij->i", triangle_normals(drawn["position"]), drawn["normal"][..., :3].sum(axis=1))
        assert (facing >= 0).mean() > 0.99
        volumes.append(outward_volume(preview.layout.world.triangles))
    assert volumes[1] == approx(volumes[0], rel=1e-4)


@each_corpus_level(".glb")
def test_a_hull_holds_the_whole_model_closely(path):
    from scipy.spatial import ConvexHull

    mesh, hull = (
        solid_triangles(Compiler().layout(as_asset(read_model(path), Origin(collision=kind))).world)
        for kind in ("mesh", "hull")
    )
    planes = ConvexHull(hull.reshape(-1, 3)).equations
    assert (mesh.reshape(-1, 3) @ planes[:, :3].T + planes[:, 3]).max() < 1e-4
    assert outward_volume(hull) < 1.1 * ConvexHull(mesh.reshape(-1, 3)).volume


def test_the_command_imports_in_other_units_and_remembers_them(library, tmp_path):
    root, post = library.shelf.project.root, tmp_path / "post.OBJ"
    post.write_bytes(encode_obj(solid_triangles(Compiler().layout(document_of(box((0, 0, 0), (50, 20, 300)))).world)))
    options = "--project", root, "--as", "asset"
    answer("import", post, *options, "--units", "cm", "--up", "z", "--collision", "none", "--tag", "timber")
    (again,) = answer("import", post, *options, "--name", "POST")["imported"]
    assert (again["name"], again["revision"], library.shelf.get("post").tags) == ("post", 2, ("timber",))
    document = assets.place(MapDocument(), library.pin("post"))[0]
    assert (bounds(document), len(Compiler().layout(document).world.triangles)) == ([[0, 0, -0.2], [0.5, 3, 0]], 0)
    before = files_in(root)
    (tmp_path / "broken.glb").write_bytes(b"glTF")
    assert "broken.glb" in sfstudio("import", post, tmp_path / "broken.glb", *options, status=2).stderr
    assert "post.OBJ" in sfstudio("import", post, *options, "--units", "1000", status=2).stderr
    assert files_in(root) == before
