import base64
import io
import json

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from compiler.pipeline import Compiler
from engine.arrays import triangle_normals
from engine.errors import StudioError
from library.documents.meshes import mesh_data
from library.documents.objects import Mesh
from library.project.map_files import load_map
from library.textures.images import decode_image
from tests.support import CASES

SQUARE = "v 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\n"


def load(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return load_map(folder / name)


def corners_of(document):
    meshes = [mesh_data(mesh.blob) for _, mesh in document.of_kind(Mesh)]
    return np.concatenate([mesh.positions[mesh.triangles] for mesh in meshes])


def upward_areas(document):
    return triangle_normals(corners_of(document))[:, 1] / 2


@pytest.mark.parametrize(
    "text",
    [
        SQUARE + "f 1 2 3 4\n",
        SQUARE + "f -4 -3 -2 -1\nv 9 9 9\n",
        "\ufeff# made by hand\r\n"
        + SQUARE.replace("\n", " 1 0 0\r\n").replace(" ", "\t")
        + "f 1 2 \\\r\n3 4 # the floor",
        SQUARE + "vt 0 0\nvn 0 1 0\ns off\ng floor\nl 1 2\nf 1/1/1 2//1 3/1 4\n",
    ],
)
def test_an_obj_as_tools_write_it_is_the_same_square(tmp_path, text):
    assert upward_areas(load(tmp_path, "пол 1.OBJ", text).document).tolist() == [8, 8]


def test_a_concave_polygon_is_not_filled_in(tmp_path):
    outline = [(4, 0), (0, 0), (0, 4), (1, 4), (1, 1), (4, 1)]
    areas = upward_areas(
        load(tmp_path, "l.obj", "".join(f"v {x} 0 {z}\n" for x, z in outline) + "f 1 2 3 4 5 6\n").document
    )
    assert (areas.sum(), areas.min() > 0) == (7, True)


def test_a_floor_wound_downward_is_still_seen_from_above(tmp_path):
    (mesh,) = Compiler().preview(load(tmp_path, "a.obj", SQUARE + "f 4 3 2 1\n").document).scenery.meshes
    assert triangle_normals(mesh.vertices["position"][mesh.triangles])[:, 1].max() > 0


def test_materials_become_roles_and_missing_ones_only_warn(tmp_path):
    Image.new("RGB", (3, 5), "red").save(tmp_path / "red tile.png")
    (tmp_path / "a.mtl").write_text(
        "newmtl tile\nmap_Kd -s 1 1 1 C:\\art\\red tile.png\nnewmtl lost\nmap_Kd gone.png\n"
    )
    loaded = load(
        tmp_path, "a.obj", f"mtllib a.mtl\nmtllib b.mtl\n{SQUARE}usemtl tile\nf 1 2 3\nusemtl lost\nf 1 3 4\n"
    )
    assert [
        (role.name, role.material and decode_image(role.material.colour.data).size) for role in loaded.document.roles
    ] == [
        ("tile", (3, 5)),
        ("lost", None),
    ]
    assert ["gone.png" in loaded.warnings[0], "b.mtl" in loaded.warnings[1]] == [True, True]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SQUARE + "f 1 2 9\n", "line 5: .*not there"),
        ("v 0 nan 0\n" + SQUARE + "f 1 2 3", "line 1: 'nan'"),
        (SQUARE, "no faces"),
        ("v 1e6 0 0\n" + SQUARE + "f 1 2 3", "32,768"),
        ("v 1 2", "line 1"),
    ],
)
def test_a_bad_obj_is_refused_by_name(tmp_path, text, cause):
    with pytest.raises(StudioError, match=cause):
        load(tmp_path, "bad.obj", text)


TRIANGLE = np.array([0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 1, 1, 0], "<f4").tobytes()
EMBEDDED = "data:application/octet-stream;base64," + base64.b64encode(TRIANGLE).decode()


def gltf(nodes, uri=EMBEDDED, primitive=(), **more):
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": nodes,
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, **dict(primitive)}]}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                {"bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC2"},
            ],
            "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 24}],
            "buffers": [{"byteLength": 60, "uri": uri}],
        }
        | more
    )


def test_nodes_are_placed_and_a_mirrored_instance_still_faces_up(tmp_path):
    nodes = [{"translation": [10, 2, 0], "children": [1, 2]}, {"mesh": 0}, {"mesh": 0, "scale": [-3, 1, 1]}]
    document = load(tmp_path, "a.gltf", gltf(nodes)).document
    assert sorted(upward_areas(document)) == approx([0.5, 1.5])
    assert [corners_of(document).min(axis=(0, 1)).tolist(), corners_of(document).max(axis=(0, 1)).tolist()] == [
        [7, 2, 0],
        [11, 2, 1],
    ]


def test_side_files_are_read_and_uvs_keep_their_way_up(tmp_path):
    (tmp_path / "my data.bin").write_bytes(TRIANGLE)
    Image.new("RGB", (2, 2), "lime").save(tmp_path / "moss.png")
    material = {"name": "moss", "doubleSided": True, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
    text = gltf(
        [{"mesh": 0}],
        "my%20data.bin",
        {"material": 0},
        materials=[material],
        textures=[{"source": 0}],
        images=[{"uri": "moss.png"}],
    )
    document = load(tmp_path, "a.gltf", text).document
    assert decode_image(document.roles[0].material.colour.data).getpixel((0, 0)) == (0, 255, 0, 255)
    assert mesh_data(document.objects[1].blob).uvs.tolist() == [[0, 0], [0, 1], [1, 0]]
    assert (document.objects[1].two_sided, Compiler().level(document).contents.triangles) == (True, 1)
    (tmp_path / "moss.png").unlink()
    assert "moss.png is missing" in load_map(tmp_path / "a.gltf").warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (gltf([{"mesh": 0}], "gone.bin"), "gone.bin is missing"),
        (gltf([{"mesh": 0}], "http://127.0.0.1:9/a.bin"), "is an address"),
        (gltf([{"mesh": 0}], extensionsUsed=["KHR_draco_mesh_compression"]), "draco"),
        (gltf([{"mesh": 0}], primitive={"mode": 6}), "triangle fans"),
        (gltf([{"mesh": 0}])[:90], "whole JSON"),
        (b"glTF\x02\0\0\0\xff\xff\0\0\x10\0\0\0", "cut short"),
    ],
)
def test_a_bad_gltf_is_refused_by_name(tmp_path, text, cause):
    with pytest.raises(StudioError, match=cause):
        load(tmp_path, "bad.gltf", text)


def test_textures_are_matched_to_roles_ignoring_stars_and_case(tmp_path):
    Image.new("RGB", (128, 32)).save(tmp_path / "WATER1.png")
    (tmp_path / "wet.map").write_bytes((CASES / "map-syntax" / "clean.map").read_bytes().replace(b"stone", b"*water1"))
    (role,) = load_map(tmp_path / "wet.map", tmp_path).document.roles
    assert (role.name, role.material.size) == ("*water1", (4, 1))


def test_sixteen_bit_grey_is_rescaled_and_not_clipped():
    encoded = io.BytesIO()
    Image.fromarray(np.array([[32768]], np.uint16)).save(encoded, "PNG")
    assert decode_image(encoded.getvalue()).getpixel((0, 0)) == (128, 128, 128, 255)
