import msgspec
import numpy as np
import pytest
from pytest import approx

from compiler.answers import ride
from compiler.checks.all import find_errors
from compiler.pipeline import Compiler
from compiler.questions import Journey
from compiler.trails import recorded
from engine.errors import StudioError
from engine.movement.controller import Controller
from engine.movement.profile import Profile
from engine.movement.state import JUMP
from library.documents.objects import Instance, Kill, Launch, Pin
from library.documents.text import asset_contents, decode_map, encode_map
from library.documents.transforms import rotation
from map_studio import arranging, edits, fixes
from map_studio.edits import box
from tests.support import document_of, hold, volume

replace = msgspec.structs.replace
BANKS = box((-20, -1, -9), (-4, 0, 9)), box((4, -1, -9), (20, 0, 9))
BRIDGE = replace(box((-4, -1, -1), (4, 0, 1)), name="bridge")
START, GOAL = (-12.0, 0.0, 0.0), (12.0, 0.0, 0.0)


def with_pin(document, moves=("walk",), goal=GOAL):
    return edits.add(document, ride(Compiler(), document, Journey(START, goal, moves)).pin)[0]


def with_recording(document):
    """A run up, a leap over the gap, and a stop."""
    layout, commands = (
        Compiler().layout(document),
        np.concatenate(
            [
                hold(96, forward=1, yaw=270),
                hold(4, forward=1, yaw=270, buttons=JUMP),
                hold(100, forward=1, yaw=270),
                hold(20),
            ]
        ),
    )
    controller = Controller(layout.world, Profile())
    states = np.concatenate([controller.place(START), controller.run(controller.place(START), commands)])
    assert states["position"][-1, 0] > 0 <= states["position"][-1, 1]
    return edits.add(document, recorded(START, states, commands, layout))[0]


def broken(document):
    (problem,) = find_errors(
        Compiler(), decode_map(encode_map(document), {blob.digest: blob for blob in document.blobs()}.get, "map")
    )
    assert problem.code == "broken-route"
    return problem


def test_a_ride_takes_the_time_of_a_run_and_is_pinned_with_some_to_spare():
    found = ride(Compiler(), document_of(*BANKS, BRIDGE), Journey(START, GOAL, ("walk",)))
    assert len(found.states) / 128 == approx(2.5, abs=0.1) and found.pin.seconds == approx(3.1, abs=0.2)
    assert ride(Compiler(), document_of(*BANKS), Journey(START, GOAL, ("walk",))).pin is None


@pytest.mark.parametrize("keep", [with_pin, with_recording])
def test_an_edit_elsewhere_breaks_nothing_and_one_in_the_way_is_named(keep):
    document = keep(document_of(*BANKS, BRIDGE))
    assert find_errors(Compiler(), edits.add(document, box((9, 0, 5), (11, 2, 7)))[0]) == []
    for obstacle in (box((-1, 0, -2), (1, 9, 2)), volume((-1, 0, -2), (1, 9, 2), Kill())):
        blocked, (key,) = edits.add(document, replace(obstacle, name="crate"))
        assert broken(blocked).objects[0] == key and "“crate” at (0, 4.5, 0) is in the way" in broken(blocked).message


def test_a_floor_that_was_moved_or_deleted_is_named():
    document = with_pin(document_of(*BANKS, BRIDGE))
    moved = broken(edits.move(document, [3], (0, -30, 0)))
    assert moved.objects[0] == 3 and "“bridge”" in moved.message and "no longer under it" in moved.message
    assert "has been deleted" in broken(edits.delete(document, [3])).message


def test_a_slower_way_breaks_the_limit_and_the_fix_allows_it():
    document = with_pin(document_of(box((-20, -1, -20), (20, 0, 20))))
    document, (key,) = edits.add(document, box((0, 0, -15), (1, 4, 15)))
    problem = broken(document)
    assert "its limit is" in problem.message and problem.objects[0] == key
    assert find_errors(Compiler(), fixes.apply_fix(document, problem.fix)[0]) == []


@pytest.mark.parametrize("keep", [lambda document: with_pin(document, ("walk", "leap")), with_recording])
def test_a_change_of_profile_is_named(keep):
    weaker = keep(document_of(*BANKS)).with_settings(profile=Profile(leap_speed=7))
    assert "leap speed from 14 to 7" in broken(weaker).message


def test_an_upgraded_asset_is_named():
    small, large = (
        Pin("gate", revision, asset_contents(document_of(box((0, 0, 1.5), (1, 4, far)))))
        for revision, far in ((1, 3), (2, -2))
    )
    document = with_pin(document_of(*BANKS, BRIDGE, Instance(small)))
    assert "asset “gate”" in broken(edits.replace_objects(document, {4: Instance(large)})).message


def test_a_pad_that_was_aimed_elsewhere_is_named():
    document = with_pin(document_of(*BANKS, volume((-8, 0, -1), (-6, 0.2, 1), Launch((8, 0, 0), 1))))
    assert broken(edits.set_target(document, [3], (0, -9, 0))).objects[0] == 3


def test_a_recording_moves_with_its_map_and_becomes_a_pinned_route_when_turned():
    document = with_recording(document_of(*BANKS))
    moved, turned = (
        edits.move(document, document.objects, (100, 8, -50)),
        arranging.transform(document, document.objects, rotation(1, 90), (0, 0, 0)),
    )
    assert find_errors(Compiler(), moved) == find_errors(Compiler(), turned) == []
    assert [bool(own.objects[max(own.objects)].inputs) for own in (moved, turned)] == [True, False]


@pytest.mark.parametrize("inputs", ["!", "AAAA", "eJwDAAAAAAE", "eJxjAAAAAQAB"])
def test_a_damaged_recording_is_refused_with_its_line(inputs):
    document = with_recording(document_of(*BANKS))
    damaged = encode_map(document).replace(document.objects[max(document.objects)].inputs.encode(), inputs.encode())
    with pytest.raises(StudioError, match=r"line 6.*damaged|:6.*damaged"):
        decode_map(damaged, None, "map")


@pytest.mark.parametrize("rise", [0.2, 3, None])
def test_a_ledge_that_was_raised_or_deleted_breaks_the_leap_onto_it(rise):
    document = with_pin(
        document_of(box((-20, -1, -9), (20, 0, 9)), box((9, 0, -3), (15, 1.7, 3))), ("walk", "leap"), (12, 1.7, 0)
    )
    problem = broken(edits.move(document, [2], (0, rise, 0)) if rise else edits.delete(document, [2]))
    assert problem.objects[0] == 2 if rise else "deleted" in problem.message and problem.position[0] > 8


def test_of_two_things_in_the_way_the_one_that_matters_is_named():
    document = with_pin(document_of(box((-20, -1, -9), (20, 0, 9))))
    document, (_, wall) = edits.add(document, box((-6, 0, -0.5), (-5, 1, 0.5)), box((5, 0, -20), (6, 4, 20)))
    assert broken(document).objects[0] == wall
