import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from compiler.cache import StageCache
from compiler.pipeline import Compiler
from engine.arrays import triangle_normals
from engine.collision.outlines import solid_triangles
from engine.match.spawns import start_points
from engine.movement.profile import Profile
from engine.package.codec import encode_level
from engine.package.level import Pass
from library.documents.map import MapDocument
from library.documents.materials import Role
from library.documents.objects import Spawn
from map_studio import edits
from map_studio.edits import box
from tests.support import compiled, document_of, each_corpus_level, turned
from tests.yard import dojo


def package(document, compiler=None):
    return encode_level((compiler or Compiler()).level(document))


def drawn(document):
    meshes = Compiler().preview(document).scenery.meshes
    return np.concatenate(
        [mesh.vertices["position"][mesh.triangles[: mesh.pass_starts[Pass.UNSEEN]]] for mesh in meshes]
    )


def area(triangles):
    return np.linalg.norm(triangle_normals(triangles), axis=1).sum() / 2


def village():
    """Enough brushes to fill several chunks."""
    houses = [
        box((x, 0, z), (x + 2, 1 + (x + z) % 3, z + 2), "timber") for x in range(-40, 40, 3) for z in range(-40, 40, 3)
    ]
    return document_of(box((-45, -1, -45), (45, 0, 45), "ground"), *houses, Spawn((-43, 0, -43)))


VILLAGE = village()


def test_faces_between_brushes_and_inside_them_are_not_drawn():
    block = [box((x, y, z), (x + 1, y + 1, z + 1)) for x in range(3) for y in range(3) for z in range(3)]
    assert area(drawn(document_of(*block, box((0.5, 0.5, 0.5), (2.5, 2.5, 2.5))))) == approx(54)


def test_of_two_faces_in_one_plane_only_one_is_drawn():
    triangles = drawn(document_of(box((0, 0, 0), (4, 1, 4)), box((2, 0, 2), (6, 1, 6)), box((2, 0, 2), (6, 1, 6))))
    assert area(triangles[(triangles[..., 1] == 1).all(axis=1)]) == approx(28, abs=0.01)


@pytest.mark.parametrize("surface", ["unseen", "sky", "liquid", "cutout"])
def test_what_can_be_seen_through_hides_nothing(surface):
    document = document_of(box((0, 0, 0), (1, 1, 1)), box((-1, -1, -1), (2, 2, 2), "cover")).with_roles(
        [Role("cover", surface)]
    )
    triangles = drawn(document)
    assert area(triangles[(np.abs(triangles - 0.5) <= 0.5).all(axis=(1, 2))]) == approx(6)


def test_floors_that_meet_share_their_corners_so_no_pixel_falls_between():
    triangles = drawn(document_of(box((0, 0, 0), (4, 1, 4)), box((4, 0, 0), (8, 1, 1)), box((4, 0, 1), (8, 1, 4))))
    edges = [
        tuple(map(tuple, (triangle[i], triangle[(i + 1) % 3]))) for triangle in triangles.tolist() for i in range(3)
    ]
    assert sorted(edges) == sorted(edge[::-1] for edge in edges)


@each_corpus_level(".map", ".obj", ".glb")
def test_one_thread_and_two_give_the_same_bytes(path):
    document = compiled(path)[0]
    assert package(document, Compiler(threads=1)) == package(document, Compiler(threads=2))


@settings(max_examples=8)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["add", "move", "delete", "role", "undo"]), st.integers(0, 700), st.integers(-40, 40)
        ),
        max_size=6,
    )
)
def test_an_incremental_build_equals_a_clean_one(steps):
    compiler, history = Compiler(), [VILLAGE]
    for kind, index, amount in steps:
        compiler.level(document := history[-1])
        key = list(document.objects)[index]
        history.append(
            {
                "add": lambda: edits.add(document, box((amount, 0, 0), (amount + 9, 0.5, 9), f"new {index}"))[0],  # noqa: B023
                "move": lambda: edits.move(document, [key], (amount, 0, 1)),  # noqa: B023
                "delete": lambda: edits.delete(document, [key]),  # noqa: B023
                "role": lambda: edits.set_role(document, [key], f"role {amount}"),  # noqa: B023
                "undo": lambda: history[index % len(history)],  # noqa: B023
            }[kind]()
        )
    assert package(history[-1], compiler) == package(history[-1])


def test_a_change_that_uncovers_a_face_in_another_chunk_is_drawn():
    document, (lid,) = edits.add(VILLAGE, box((-44, 0, -44), (44, 9, 44)))
    compiler = Compiler()
    covered = compiler.level(document).contents.triangles
    moved = edits.move(document, [lid], (0, 20, 0))
    assert compiler.level(moved).contents.triangles > 100 * covered
    assert package(moved, compiler) == package(moved)


def test_exported_collision_has_two_triangles_to_a_turned_boxs_face():
    assert len(solid_triangles(Compiler().layout(document_of(turned(box((1, 0, -21), (2, 1, -20)), 37.3))).world)) == 12


def test_an_edit_rebuilds_only_the_chunks_near_it():
    compiler = Compiler()
    compiler.level(VILLAGE)
    clean = compiler.cache.built
    compiler.level(edits.move(VILLAGE, [2], (0, 0.5, 0)))
    assert compiler.cache.built - clean <= 3 < clean / 3


def test_a_cache_on_disk_is_used_and_a_damaged_entry_is_rebuilt(tmp_path):
    clean = package(VILLAGE, Compiler(StageCache(tmp_path)))
    cached = Compiler(StageCache(tmp_path))
    assert (package(VILLAGE, cached), cached.cache.built) == (clean, 0)
    first, second, third, fourth, *_ = sorted(tmp_path.iterdir())
    first.write_bytes(first.read_bytes()[:-9])
    second.write_bytes(second.read_bytes()[:-1] + b"?")
    third.write_bytes(fourth.read_bytes())
    mending = Compiler(StageCache(tmp_path))
    assert (package(VILLAGE, mending), mending.cache.built) == (clean, 3)


def test_each_hash_changes_with_only_what_it_covers():
    def hashes(document):
        level = Compiler().level(document)
        return level.geometry_hash, level.gameplay_fingerprint, encode_level(level)

    def changed(document):
        return [new != old for new, old in zip(hashes(document), hashes(dojo()))]

    spawn = next(dojo().of_kind(Spawn))[0]
    assert changed(edits.set_role(dojo(), [1], "gravel")) == [False, False, True]
    assert changed(edits.move(dojo(), [spawn], (1, 0, 0))) == [False, True, True]
    assert changed(dojo().with_settings(profile=Profile(run_speed=11))) == [False, True, True]
    assert changed(edits.move(dojo(), [2], (1, 0, 0))) == [True, True, True]
    assert changed(document_of(*reversed(list(dojo().objects.values()))))[:2] == [False, False]


def test_a_level_without_a_spawn_starts_on_its_largest_walkable_region():
    (stand_in,) = start_points(Compiler().level(document_of(box((0, 0, 0), (5, 1, 5)), box((50, 6, 0), (70, 7, 20)))))
    assert stand_in.position == approx((60, 7, 10), abs=0.1)


def test_an_empty_map_compiles():
    assert Compiler().level(MapDocument()).contents.triangles == 0
    assert package(MapDocument())
