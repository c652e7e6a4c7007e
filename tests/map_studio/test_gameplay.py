import pytest

from compiler.pipeline import Compiler
from engine.errors import StudioError
from engine.package.codec import decode_level, encode_level
from library.documents.objects import BombSite, Camp, Light, Outpost, Scroll, Settlement
from library.importers.quake.convert import read_quake_map
from library.importers.quake.export import encode_quake_map
from map_studio import arranging, clipboard, edits, gameplay
from map_studio.properties import properties_of
from tests.support import FLOOR, Run, document_of, hold

KEEP, POST, CAMP, ZONE, FENCE = 2, 3, 4, 8, 9


def province():
    document = document_of(
        FLOOR,
        Settlement((40, 0, 0), name="Keep", team="red", radius=15),
        Outpost((20, 0, 5)),
        Camp((50, 0, 9)),
        BombSite((1, 0, 9), name="A"),
        Scroll((0, 0, 7)),
        Light((0, 4, 0), colour=(1, 0.5, 0.25)),
        edits.box((-4, -1, -9), (4, 5, 4)),
        edits.box((-90, -9, -90), (90, 50, 90)),
    )
    document = gameplay.link(document, [KEEP, POST, CAMP])
    document = gameplay.set_purpose(gameplay.set_purpose(document, [ZONE], "ambience zone"), [FENCE], "bounds volume")
    return edits.set_effect_field(edits.set_effect_field(document, [ZONE], "cue", "river"), [ZONE], "gain", 0.5)


def test_objectives_and_zones_reach_the_package_and_survive_a_map_file():
    level = decode_level(encode_level(Compiler().level(province())))
    assert [(marker.kind, marker.radius, marker.settlement) for marker in level.markers] == [
        ("settlement", 15, None),
        ("outpost", 8, (40, 0, 0)),
        ("camp", 10, (40, 0, 0)),
        ("bombsite", 4, None),
        ("scroll", None, None),
    ]
    assert [(zone.kind, zone.cue, zone.gain) for zone in level.zones] == [("ambience", "river", 0.5), ("bounds", "", 1)]
    again = read_quake_map(encode_quake_map(province())[0], "map")
    assert (Compiler().level(again).markers, Compiler().level(again).zones) == (level.markers, level.zones)
    assert next(again.of_kind(Light))[1].colour == (1, 0.5, 0.25)


def test_zones_neither_block_nor_hide_a_volume_inside_them():
    document, keys = edits.add(province(), edits.box((-2, 0, -8), (2, 2, -6)))
    run = Run(gameplay.set_purpose(document, keys, "kill volume"), (0, 0, 6), hold(200, forward=1))
    assert (run.states["dead"][-1], round(run.positions[-1, 2])) == (1, -6)


def test_a_radius_is_part_of_the_gameplay_and_a_name_is_not():
    changes = (("name", "Keep"), ("name", "Fort"), ("radius", 9))
    same, renamed, smaller = (
        Compiler().level(edits.set_field(province(), [KEEP], *change)).gameplay_fingerprint for change in changes
    )
    assert same == renamed != smaller


def test_links_follow_copies_and_end_with_their_settlement():
    document, (keep, post) = arranging.duplicate(province(), [KEEP, POST], (0, 0, 50))
    assert document.objects[post].settlement == keep
    assert edits.delete(document, [keep]).objects[post].settlement == 0
    pasted, (lone,) = clipboard.paste(document, clipboard.extract(document, frozenset([POST])))
    assert pasted.objects[lone].settlement == 0
    with pytest.raises(StudioError, match="one settlement"):
        gameplay.link(document, [KEEP, keep, POST])


def test_several_objects_share_their_typed_fields():
    shown = {entry.label: entry for entry in properties_of(province(), frozenset([POST, CAMP]))}
    assert (shown["Radius"].mixed, shown["Settlement"].value, shown["Settlement"].choices) == (
        True,
        "Keep",
        ("", "Keep"),
    )
    assert [shown["Radius"].apply(6).objects[key].radius for key in (POST, CAMP)] == [6, 6]
    with pytest.raises(StudioError, match="radius"):
        shown["Radius"].apply(-1)
