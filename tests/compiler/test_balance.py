import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from compiler.balance import balance_of
from compiler.pipeline import Compiler
from library.documents.objects import Scroll, Spawn
from map_studio.edits import box
from tests.support import document_of, rotation, turned

GROUND = box((-40, -1, -20), (40, 0, 20))


def wall(x, *doors, width=2):
    ends = [-21, *(door + side * width / 2 for door in doors for side in (-1, 1)), 21]
    return [box((x, 0, low), (x + 1, 60, high)) for low, high in zip(ends[::2], ends[1::2])]


def test_each_team_has_its_own_times_and_abilities_shorten_a_way_round():
    fence = box((10, 0, -15), (11, 1.2, 15))
    items = (
        GROUND,
        fence,
        Scroll((0, 0, 0)),
        Spawn((-20, 0, 0), team="red"),
        Spawn((-30, 0, 0), team="red"),
        Spawn((20, 0, 0), team="blue"),
    )
    red, blue = balance_of(Compiler(), document_of(*items)).access
    assert (red.team, red.on_foot, red.with_abilities, red.routes) == (
        "red",
        approx(2, abs=0.02),
        approx(2, abs=0.02),
        None,
    )
    assert blue.on_foot == approx(3.75, abs=0.15) and blue.with_abilities < 3.3


@settings(max_examples=5)
@given(yaw=st.floats(0, 360))
@pytest.mark.parametrize(
    ("walls", "doors"),
    [
        (wall(0, 0), [(0.5, 0)]),
        (wall(0, -12, 0, 12), [(0.5, -12), (0.5, 0), (0.5, 12)]),
        (wall(-10, -12, 0, 12) + wall(10, -6, 6, width=5), [(10.5, -6), (10.5, 6)]),
        (wall(-10, -12, 0, 12) + wall(10, 3, width=10), [(10.5, 3)]),
        (wall(0), []),
    ],
)
def test_routes_are_as_many_as_the_fewest_openings(walls, doors, yaw):
    start, goal = (tuple(rotation(yaw) @ (x, 0, 0)) for x in (-30, 30))
    brushes = [turned(brush, yaw, (0, 0, 0)) for brush in (GROUND, *walls)]
    (access,) = balance_of(Compiler(), document_of(*brushes, Spawn(start), Scroll(goal))).access
    found = sorted(
        ((rotation(-yaw) @ place)[::2].tolist() for place, _ in access.chokepoints), key=lambda place: place[1]
    )
    assert access.routes == len(doors) and found == [approx(door, abs=0.8) for door in doors]
    assert [width for _, width in access.chokepoints] == approx(
        [10 if doors == [(10.5, 3)] else 5 if len(doors) == 2 else 2] * len(doors), abs=0.25
    )


def test_only_enemies_with_nothing_opaque_between_them_see_each_other():
    spawns = Spawn((-9, 0, 0), team="red"), Spawn((-9, 0, 5), team="red"), Spawn((9, 0, 0), team="blue")
    screen = box((0, 0, 1), (1, 4, 9))
    clip = msgspec.structs.replace(box((2, 0, -9), (3, 4, 9)), seen=False)
    (line,) = balance_of(Compiler(), document_of(*spawns, GROUND, screen, clip)).sight_lines
    assert (line.keys, line.distance) == ((1, 3), 18)
