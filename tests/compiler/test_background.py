import os
import queue
import signal

import pytest

from compiler.background import Background
from compiler.pipeline import Compiler
from engine.package.codec import decode_level, encode_level
from library.project.map_files import LoadedMap
from library.project.open_map import OpenMap
from map_studio import edits
from tests.yard import dojo


class Owner:
    """Stands where the window's event loop does."""

    def __init__(self):
        self.map, self.posted, self.failures = OpenMap(), queue.SimpleQueue(), []
        self.background = Background(self.map, self.posted.put, self.failures.append)
        self.map.open(LoadedMap(dojo()))
        self.run_until(lambda: self.background.preview_is_current and self.background.problems_are_current)

    def run_until(self, condition):
        while not condition():
            self.posted.get(timeout=60)()


@pytest.fixture
def owner():
    made = Owner()
    yield made
    made.background.close()
    made.map.close()
    assert made.failures == []


def test_results_for_a_revision_that_has_passed_are_dropped(owner):
    buried = edits.add(owner.map.document, edits.box((19, 3, -2), (23, 6, 2)))[0]
    owner.map.edit("Bury a spawn", buried)
    finished = [owner.posted.get(timeout=60)]
    while True:
        try:
            finished.append(owner.posted.get(timeout=1))
        except queue.Empty:
            break
    owner.map.undo()
    for deliver in finished:
        deliver()
    assert owner.background.preview.layout.document is not buried
    assert owner.background.problems == []
    owner.map.redo()
    owner.run_until(lambda: owner.background.problems_are_current)
    assert [problem.code for problem in owner.background.problems] == ["spawn-in-solid"]


def test_a_package_is_of_the_revision_that_is_current_when_it_arrives(owner):
    packages = []
    owner.background.package(packages.append)
    owner.map.edit("Move", edits.move(owner.map.document, [3], (0, 1, 0)))
    owner.run_until(lambda: packages)
    assert packages == [encode_level(Compiler().level(owner.map.document))]


def test_a_worker_that_dies_is_replaced(owner):
    os.kill(owner.background.worker_pid, signal.SIGKILL)
    owner.map.edit("Bury a spawn", edits.add(owner.map.document, edits.box((19, 3, -2), (23, 6, 2)))[0])
    owner.run_until(lambda: owner.background.problems_are_current)
    assert [problem.code for problem in owner.background.problems] == ["spawn-in-solid"]


def test_a_lean_package_is_followed_by_its_own_graph_even_after_another_edit(owner):
    packages, graphs, level = [], [], Compiler().level(owner.map.document)
    owner.background.lean_package(packages.append, graphs.append)
    owner.run_until(lambda: packages)
    owner.map.edit("Wall", edits.add(owner.map.document, edits.box((0, 0, -9), (1, 6, 9)))[0])
    owner.run_until(lambda: graphs)
    lean = decode_level(packages[0])
    assert (len(lean.graph.links), lean.markers, lean.minimap) == (0, level.markers, level.minimap)
    assert graphs[0].fingerprint == lean.gameplay_fingerprint == level.gameplay_fingerprint
    assert graphs[0].graph.links.tobytes() == level.graph.links.tobytes()
