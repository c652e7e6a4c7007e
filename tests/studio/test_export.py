"""Maps as glTF, and banks as WAV files."""

import json
import struct
import subprocess
import sys
import wave
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import trimesh
from pytest import approx

from compiler.export.gltf import encode_gltf
from compiler.export.waves import wave_files
from compiler.light.charts import unwrapped
from compiler.pipeline import Compiler
from engine.audio.bank import Bank, read_bank
from engine.collision.outlines import solid_triangles
from engine.package.level import Pass
from library.documents.map import MapDocument
from library.documents.objects import Instance, Light, Spawn
from library.project.assets import AssetLibrary
from library.project.map_files import load_map
from studio.starter.buildings import house, pavilion, watchtower
from studio.starter.forms import moved
from studio.starter.project import create_starter_project
from tests.support import FLOOR, ROOM, answer, compiled, document_of, each_corpus_level, rotation, sfstudio

VALIDATOR = Path(sys.prefix, "node_modules", "gltf-validator")
VALIDATE = """require(process.argv[1]).validateBytes(new Uint8Array(require("fs").readFileSync(process.argv[2])),
    {maxIssues: 0}).then(report => console.log(JSON.stringify(report.issues.messages.filter(own => !own.severity))))"""

pytestmark = pytest.mark.skipif(not VALIDATOR.exists(), reason="`scripts/setup dev` installs gltf-validator")


def checked(path):
    """Its JSON, once Khronos's validator has found no error."""
    done = subprocess.run(["node", "-e", VALIDATE, VALIDATOR, path], capture_output=True, check=True)
    assert json.loads(done.stdout)[:3] == []
    data = path.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def exported(document, folder, light="none"):
    (folder / "map.glb").write_bytes(encode_gltf(Compiler(), document, light))
    return checked(folder / "map.glb")


def nodes_in(tree, group):
    holder = next(own for own in tree["nodes"] if own["name"] == group and "children" in own)
    return [tree["nodes"][index] for index in holder["children"]]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return create_starter_project(tmp_path_factory.mktemp("starter") / "project")


def test_an_arena_keeps_its_instances_lights_lightmap_markers_and_collision(project, tmp_path):
    document = load_map(project.map_path("moonspire")).document
    tree, instances = exported(document, tmp_path, "draft"), list(document.of_kind(Instance))
    assets = nodes_in(tree, "Assets")
    assert len(assets) == len(instances) > 3 * len({own["mesh"] for own in assets})
    assert {"directional", "point"} <= {own["type"] for own in tree["extensions"]["KHR_lights_punctual"]["lights"]}
    level = [part for own in nodes_in(tree, "Level") + assets for part in tree["meshes"][own["mesh"]]["primitives"]]
    assert all("TEXCOORD_1" in own["attributes"] for own in level) and "lightmap" in tree["scenes"][0]["extras"]
    kinds = Counter(own.get("extras", {}).get("kind") for own in nodes_in(tree, "Markers"))
    assert (kinds["flag"], kinds["bombsite"], kinds["spawn"]) == (2, 2, len(list(document.of_kind(Spawn))))
    solid, *volumes = nodes_in(tree, "Collision")
    shape = tree["extensions"]["OMI_physics_shape"]["shapes"][
        solid["extensions"]["OMI_physics_body"]["collider"]["shape"]
    ]
    count = tree["accessors"][tree["meshes"][shape["trimesh"]["mesh"]]["primitives"][0]["indices"]]["count"]
    assert count == 3 * len(solid_triangles(Compiler().layout(document).world))
    assert "ambience" in {own["extras"]["kind"] for own in volumes}


def test_another_reader_puts_turned_mirrored_and_sheared_instances_where_we_draw_them(project, tmp_path):
    pin, shear = AssetLibrary(project).pin("torii"), np.array([(1, 0.3, 0), (0, 1, 0), (0, 0, 1)])
    for matrix in (rotation(33) * (2, 1, 1), rotation(70) * (-1, 1, 1), shear):
        document = document_of(Instance(pin, (3.0, 1.0, 2.0), tuple(map(tuple, matrix.tolist()))))
        exported(document, tmp_path)
        theirs = trimesh.load(tmp_path / "map.glb", force="mesh", process=False)
        meshes = Compiler().preview(document).scenery.meshes
        ours = np.concatenate(
            [own.vertices["position"][own.triangles[: own.pass_starts[Pass.UNSEEN]]] for own in meshes]
        )
        assert theirs.bounds == approx(np.array([ours.min(axis=(0, 1)), ours.max(axis=(0, 1))]), abs=1e-3)
        assert theirs.volume == approx(trimesh.Trimesh(**trimesh.triangles.to_kwargs(ours)).volume, rel=0.02)


def test_highlands_has_its_ground_and_every_plant(project, tmp_path):
    tree = exported(load_map(project.map_path("highlands")).document, tmp_path)
    plants = nodes_in(tree, "Plants")
    assert len(plants) > 50_000 > 20 > len({own["mesh"] for own in plants}) and len(nodes_in(tree, "Terrain")) > 50


@pytest.mark.parametrize(
    "document",
    [
        MapDocument(),
        document_of(
            FLOOR,
            *(Light((0, 3, 0), cone=own) for own in (1, 179, 300)),
            Light((0, 1, 0), strength=-9),
            Spawn((0, 0, 0), name="\udc80"),
        ),
    ],
)
def test_an_empty_map_and_odd_lights_are_valid(document, tmp_path):
    assert len(exported(document, tmp_path)["scenes"]) == 1


@each_corpus_level(".map")
def test_real_levels_are_valid(path, tmp_path):
    assert exported(compiled(path)[0], tmp_path)["materials"]


def test_the_command_writes_what_the_studio_reads_back_the_same_size(tmp_path):
    sfstudio("convert", ROOM, "-o", tmp_path / "room.glb", "--light", "draft")
    checked(tmp_path / "room.glb")
    assert answer("info", tmp_path / "room.glb")["triangles"] == answer("info", ROOM)["triangles"]


def test_a_bank_becomes_exact_wav_files_and_a_cue_list(project, tmp_path):
    sfstudio("sound", "compile", "--project", project.root, "-o", tmp_path / "all.sfbank")
    sfstudio("convert", tmp_path / "all.sfbank", "-o", tmp_path / "out")
    bank, cues = read_bank(tmp_path / "all.sfbank")[0], json.loads((tmp_path / "out" / "cues.json").read_text())["cues"]
    for name, cue in bank.cues.items():
        for clip, take in zip(cue.clips, cues[name]["takes"], strict=True):
            with wave.open(str(tmp_path / "out" / take["file"])) as sound:
                assert (sound.getframerate(), sound.readframes(take["frames"])) == (48_000, bank.samples[clip.digest])
    assert cues["move.leap"]["playback"]["volume"] == -5
    assert "holds other files" in sfstudio("convert", tmp_path / "all.sfbank", "-o", tmp_path, status=2).stderr
    strange = Bank(dict.fromkeys(("../up", "A", "a"), bank.cues["ready.chi"]), bank.samples)
    paths = [path for path, _ in wave_files(strange, tmp_path / "new")]
    assert {path.parent for path in paths} == {tmp_path / "new"} and len({path.name.lower() for path in paths}) == 4


@pytest.mark.parametrize("parts", [pavilion, house, watchtower])
def test_an_assets_unwrapping_is_inside_its_square_and_does_not_overlap(parts):
    (mesh,) = Compiler().preview(document_of(*moved(parts(), (100, 0, 100)))).scenery.meshes
    places = unwrapped(mesh.vertices["position"], mesh.triangles[: mesh.pass_starts[Pass.UNSEEN]], 128**2)
    covered = np.zeros((300, 300), int)
    points = np.moveaxis(np.mgrid[:300, :300], 0, -1) / 300 + (0.0011, 0.0017)
    for triangle in places:
        (left, top), (right, bottom) = (
            (triangle.min(axis=0) * 300).astype(int),
            (triangle.max(axis=0) * 300).astype(int),
        )
        near, edges = np.s_[left : right + 1, top : bottom + 1], np.roll(triangle, -1, axis=0) - triangle
        offsets = points[near][:, :, None] - triangle
        sides = np.sign(edges[:, 0] * offsets[..., 1] - edges[:, 1] * offsets[..., 0])
        covered[near] += np.abs(sides.sum(axis=2)) == 3
    assert 0 < places.min() < places.max() < 1
    assert (covered > 0).mean() > 0.3 and (covered > 1).mean() < 0.005
