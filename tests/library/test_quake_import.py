import numpy as np
import pytest
from pytest import approx

from compiler.layout import Layout
from compiler.pipeline import Compiler
from engine.arrays import triangle_normals
from engine.collision.world import solid_bounds
from engine.errors import StudioError
from engine.movement.state import Event
from library.documents.objects import Armor, Bookmark, Brush, Entity, Flag, Group, Kill, Light, Patch, Spawn, Teleport
from library.documents.text import decode_map, encode_map
from library.importers.quake.convert import read_quake_map
from library.project.map_files import load_map
from tests.support import CASES, ROOM, Run, hold

SYNTAX = sorted((CASES / "map-syntax").glob("*.map"))


def cube(low=(0, 0, 0), high=(64, 64, 64), texture="stone 0 0 0 1 1"):
    (a, b, c), (x, y, z) = low, high
    faces = [
        ((a, b, c), (a, y, c), (a, b, z)),
        ((x, b, c), (x, b, z), (x, y, c)),
        ((a, b, c), (a, b, z), (x, b, c)),
        ((a, y, c), (x, y, c), (a, y, z)),
        ((a, b, c), (x, b, c), (a, y, c)),
        ((a, b, z), (a, y, z), (x, b, z)),
    ]
    return (
        "{\n"
        + "".join(" ".join("( {} {} {} )".format(*point) for point in face) + f" {texture}\n" for face in faces)
        + "}\n"
    )


def entity(classname, *shapes, **keys):
    return (
        "{\n"
        + "".join(f'"{key}" "{value}"\n' for key, value in {"classname": classname, **keys}.items())
        + "".join(shapes)
        + "}\n"
    )


def read(*entities):
    return read_quake_map("".join(entities).encode(), "test.map")


def only(document, kind):
    ((_, item),) = document.of_kind(kind)
    return item


GROUND = entity("worldspawn", cube((-2048, -2048, -32), (2048, 2048, 0)))


@pytest.mark.parametrize(
    "path", [path for path in SYNTAX if not path.name.startswith("refuse")], ids=lambda path: path.stem
)
def test_every_way_of_writing_the_room_gives_the_same_room(path):
    loaded, clean = load_map(path), load_map(ROOM).document
    layout = Layout(loaded.document)
    assert len(list(loaded.document.of_kind(Brush))) == 6
    assert [spawn.position for _, spawn in loaded.document.of_kind(Spawn)] == [(-12, 0, -3), (12, 0, -3)]
    assert solid_bounds(layout.world).tolist() == [[-17, -1, -7], [17, 7, 7]]
    assert layout.geometry_hash == Layout(clean).geometry_hash
    assert (
        [entry.line for entry in loaded.document.settings.skipped]
        == [51] * path.name.startswith("skip")
        == [51] * len(loaded.warnings)
    )
    assert decode_map(encode_map(loaded.document), None, path).digest == loaded.document.digest


def test_a_file_that_is_cut_short_is_refused_with_its_line():
    with pytest.raises(StudioError, match=r"refuse-cut-short.map, line 28: the file is cut short"):
        load_map(CASES / "map-syntax" / "refuse-cut-short.map")


def test_a_map_cut_anywhere_is_refused_or_ends_after_a_whole_entity():
    text = ROOM.read_bytes()
    for length in range(0, len(text), 13):
        if text[:length].count(b"{") != text[:length].count(b"}") or not length:
            with pytest.raises(StudioError, match="line"):
                read_quake_map(text[:length], "cut.map")


@pytest.mark.parametrize(
    ("name", "role"), [("brace-texture", "{grate"), ("number-texture", "404"), ("quoted-texture", "old stone/wall 2")]
)
def test_odd_texture_names_are_read_by_position(name, role):
    assert [found.name for found in load_map(CASES / "map-syntax" / f"{name}.map").document.roles] == [role]


@pytest.mark.parametrize("name", ["old wall", "wall 2", "old wall 2"])
@pytest.mark.parametrize("alignment", ["0 0 0 1 1", "0 0 0 1 1 0 0 0", "[ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1"])
def test_an_unquoted_name_may_hold_spaces(name, alignment):
    brush = only(read(entity("worldspawn", cube(texture=f"{name} {alignment}"))), Brush)
    assert set(brush.faces.roles) == {name}
    assert (brush.faces.table["scale"] == 1).all()


def test_values_keep_their_bytes_through_a_saved_map():
    def keys(name):
        return dict(
            decode_map(encode_map(load_map(CASES / "map-syntax" / f"{name}.map").document), None, name).settings.keys
        )

    assert (keys("awkward-values")["note"], keys("awkward-values")["dir"]) == ("a\\nb // {c}", "C:\\maps\\")
    assert keys("latin1-message")["title"].encode(errors="surrogateescape") == b"Ch\xe2teau"
    assert dict(read(entity("worldspawn", message=r"say \"hi\"")).settings.keys)["message"] == r"say \"hi\""


def uv_at(document, quake_normal, quake_point):
    """In texels or, for brush primitives, in repeats."""
    table, turn = only(document, Brush).faces.table, np.array([(1, 0, 0), (0, 0, 1), (0, -1, 0)])
    face = table[(triangle_normals(table["points"]) @ (turn @ quake_normal)).argmax()]
    uv = face["axes"] @ (turn @ quake_point / 32) / face["scale"] + face["offset"]
    return uv if face["in_repeats"] else uv * 32


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("axis", "s", "t"), [(0, 20, -30), (1, 10, -30), (2, 10, -20)])
def test_standard_uvs_on_all_six_axes(axis, s, t, sign):
    normal, point = np.eye(3)[axis] * sign, (10, 20, 30)
    assert uv_at(read(entity("worldspawn", cube(texture="a 3 5 0 2 4"))), normal, point) == approx(
        [s / 2 + 3, t / 4 + 5]
    )
    assert uv_at(read(entity("worldspawn", cube(texture="a 0 0 90 1 1"))), normal, point) == approx([-t, s])


def test_valve_uvs_follow_their_own_axes():
    document = read(entity("worldspawn", cube(texture="a [ 0.8 0.6 0 7 ] [ 0 0 -1 9 ] 45 2 0.5")))
    assert uv_at(document, (1, 0, 0), (10, 20, 30)) == approx([17, -51])


@pytest.mark.parametrize(
    ("normal", "s", "t"),
    [
        ((1, 0, 0), 20, -30),
        ((-1, 0, 0), -20, -30),
        ((0, 1, 0), -10, -30),
        ((0, -1, 0), 10, -30),
        ((0, 0, 1), 20, 10),
        ((0, 0, -1), 20, -10),
    ],
)
def test_brush_primitive_uvs_on_all_six_axes(normal, s, t):
    document = read(
        entity("worldspawn", "{\nbrushDef\n" + cube(texture="( ( 0.5 0 1 ) ( 0 0.25 2 ) ) a 0 0 0") + "}\n")
    )
    assert uv_at(document, normal, (10, 20, 30)) == approx([s / 2 + 1, t / 4 + 2])


def test_a_patch_is_curved_solid_and_faces_the_way_quake_draws_it():
    rows = "".join(
        "( " + " ".join(f"( {x} {y} {128 * (x == 0)} 0 0 )" for y in (-64, 0, 64)) + " )\n" for x in (-256, 0, 256)
    )
    document = read(entity("worldspawn", f"{{\npatchDef2\n{{\nrock\n( 3 3 0 0 0 )\n(\n{rows})\n}}\n}}\n"))
    assert only(document, Patch).role == "rock"
    assert Run(document, (0, 5, 0), hold(128)).positions[-1] == approx([0, 2, 0], abs=0.03)
    assert (Compiler().preview(document).scenery.meshes[0].vertices["normal"][:, 1] > 100).all()


@pytest.mark.parametrize(
    ("classname", "texture", "solid", "drawn"),
    [
        *[
            (name, "stone", True, True)
            for name in ("func_group", "func_detail", "func_detail_wall", "func_wall", "func_plat", "func_train")
        ],
        *[(name, "stone", False, True) for name in ("func_illusionary", "func_detail_illusionary")],
        *[(name, "stone", False, False) for name in ("func_door", "trigger_once")],
        *[
            ("worldspawn", name, True, False)
            for name in (
                "clip",
                "CLIP",
                "common/full_clip",
                "common/caulk",
                "common/nodraw",
                "skip",
                "sky4",
                "skies/blue",
            )
        ],
        *[
            ("worldspawn", f"common/{name}", False, False)
            for name in (
                "trigger",
                "hint",
                "origin",
                "areaportal",
                "clusterportal",
                "botclip",
                "donotenter",
                "nodrawnonsolid",
            )
        ],
        *[("worldspawn", name, False, True) for name in ("*water1", "liquids/clear", "*lava1")],
        *[("worldspawn", name, True, True) for name in ("eclipse", "+0water_f1", "portal_frame", "original_wall")],
    ],
)
def test_what_is_solid_and_what_is_drawn(classname, texture, solid, drawn):
    document = read(entity(classname, cube(texture=f"{texture} 0 0 0 1 1")))
    assert only(document, Brush).solid == solid
    assert bool(Compiler().level(document).contents.triangles) == drawn


def test_layers_and_groups_keep_their_nesting():
    document = read(
        entity("worldspawn"),
        entity("func_group", _tb_type="_tb_layer", _tb_name="Upstairs", _tb_id=1),
        entity("func_group", _tb_type="_tb_group", _tb_name="Table", _tb_id=2, _tb_layer=1),
        entity("func_detail", cube(), _tb_group=2),
    )
    names, item = [], only(document, Brush)
    while item.parent:
        item = document.objects[item.parent]
        names.append((item.name, item.layer))
    assert names == [("func_detail", False), ("Table", False), ("Upstairs", True)]
    assert len(list(document.of_kind(Group))) == 3


def test_point_entities_become_ours_and_unknown_ones_are_kept():
    document = read(
        GROUND,
        entity("team_CTF_redspawn", origin="32 64 200", angle=180),
        entity("team_CTF_blueflag", origin="0 0 16"),
        entity("item_armor2", origin="0 0 0"),
        entity("light_flame", origin="0 0 64", light=150, _color="255 0 51"),
        entity("info_intermission", origin="0 0 96", mangle="20 90 0"),
        entity("monster_ogre", origin="32 0 0", mood="grim"),
    )
    assert (only(document, Spawn).position, only(document, Spawn).yaw, only(document, Spawn).team) == (
        (1, 0, -2),
        90,
        "red",
    )
    assert (only(document, Flag).team, only(document, Armor).position) == ("blue", (0, 0, 0))
    assert (only(document, Light).colour, only(document, Light).strength) == ((1, 0, 0.2), 150)
    assert (only(document, Bookmark).yaw, only(document, Bookmark).pitch) == (0, -20)
    assert ("mood", "grim") in only(document, Entity).keys


def test_hurt_lava_and_teleport_brushes_get_their_effects():
    document = read(
        GROUND,
        entity("trigger_hurt", cube()),
        entity("func_group", cube(texture="*lava1 0 0 0 1 1")),
        entity("trigger_teleport", cube(), target="out"),
        entity("misc_teleporter_dest", targetname="out", origin="320 0 24", angle=90),
    )
    _, hurt, lava, teleport = (brush.effect for _, brush in document.of_kind(Brush))
    assert (hurt, lava, type(teleport), teleport.yaw) == (Kill(), Kill(), Teleport, 0)
    assert teleport.target == approx((10, 0, 0), abs=0.01)


@pytest.mark.parametrize(
    ("keys", "reach", "peak"),
    [
        ({"target": "apex"}, 2 * 320 / 32, 196 / 32),
        ({"angles": "-45 0 0", "speed": 80}, 800 / 32 + 0.25, 200 / 32 + 0.25),
    ],
)
def test_a_push_lands_where_it_does_under_quakes_gravity(keys, reach, peak):
    document = read(
        GROUND,
        entity("trigger_push", cube((-32, -32, 0), (32, 32, 8)), **keys),
        entity("target_position", targetname="apex", origin="320 0 200"),
    )
    run = Run(document, (0, 0, 0), hold(400))
    assert run.positions[run.when(Event.LAND)[0]] == approx([reach, 0, 0], abs=0.35)
    assert run.rise == approx(peak, abs=0.05)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (entity("worldspawn", cube(high=("nan", 64, 64))), "line 5: a number is NaN"),
        (entity("worldspawn", cube(texture="a inf 0 0 1 1")), "line 4: .*NaN"),
        (entity("worldspawn", cube(high=(2 * 10**6, 64, 64))), "line 3: .*32,768"),
        (entity("light", origin="nan 0 0"), "line 1: the origin"),
        (entity("worldspawn", "{\nbrushDef3\n{\n}\n}\n"), "line 4: 'brushDef3'"),
        (entity("worldspawn").encode("utf-16").decode("latin-1"), "UTF-16"),
        ("", "no entities"),
        pytest.param("{" + "{ ( }" * 200_001 + "}", "200,001 brushes is past the limit", id="too many"),
    ],
)
def test_bad_input_is_refused_by_name(text, cause):
    with pytest.raises(StudioError, match=cause):
        read(text)
