"""The starter kit and its maps."""

import math

import numpy as np
import pytest
from PIL import Image

from compiler.checks.all import check_in_stages, find_problems
from compiler.pipeline import Compiler
from engine.movement.controller import Controller
from engine.movement.profile import Profile
from engine.navigation.following import follow
from engine.navigation.routes import Router
from library.documents.bounds import box_of
from library.documents.objects import Ambience, Bookmark, Bridge, Brush, Instance, PinnedRoute, Rings, Spawn
from library.project.assets import AssetLibrary
from library.project.map_files import load_map
from map_studio import edits
from map_studio.terrain.skyways import Skyway, landings
from studio.starter.project import create_starter_project
from tests.support import ROOM, answer


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return create_starter_project(tmp_path_factory.mktemp("starter") / "project")


def opened(project, name):
    return load_map(project.root / "maps" / f"{name}.sfmap").document


@pytest.mark.parametrize(("name", "modes"), [("dojo", {"ffa", "duel", "scroll"}), ("moonspire", {"ctf", "demolition"})])
def test_an_arena_is_complete_and_has_no_errors_or_warnings(project, name, modes):
    document = opened(project, name)
    assert set(document.settings.modes) == modes and not document.settings.waivers
    assert [problem.message for problem in find_problems(Compiler(), document) if problem.severity != "note"] == []
    assert len(list(document.of_kind(Bookmark))) >= 6 and len(list(document.of_kind(PinnedRoute))) >= 3
    assert any(isinstance(brush.effect, Ambience) for _, brush in document.of_kind(Brush))
    assert all(role.material or role.surface == "sky" for role in document.roles)


@pytest.fixture(scope="module")
def highlands(project):
    document, compiler = opened(project, "highlands"), Compiler()
    return document, compiler, find_problems(compiler, document)


def test_highlands_is_whole_for_shogun_and_for_sixty_four_players(highlands, project):
    document, compiler, problems = highlands
    assert set(document.settings.modes) == {"shogun", "ffa"} and len(list(document.of_kind(Spawn))) >= 64
    assert [
        problem.message for problem in problems if problem.severity != "note" or problem.code == "unreachable"
    ] == []
    assert sum(len(tile.plants) for tile in compiler.preview(document).scenery.ground.tiles) >= 50_000
    assert project.map_path("highlands").stat().st_size + sum(len(blob.data) for blob in document.blobs()) < 3e6


def test_highlands_bridges_are_crossed_and_its_skyways_fly_both_ways(highlands):
    document, compiler, _ = highlands
    controller, router = (
        Controller(compiler.layout(document).world, Profile()),
        Router(compiler.graph(document), Profile()),
    )
    bridges, chains = list(document.of_kind(Bridge)), list(document.of_kind(Rings))
    assert (len(bridges), len(chains)) == (6, 4)
    for _, bridge in bridges:
        for start, end in (bridge.points, bridge.points[::-1]):
            run = follow(controller, router, start, end)
            assert run.arrived and run.feet[:, 1].min() > start[1] - 0.5 and run.seconds < math.dist(start, end) / 9
    for _, chain in chains:
        pads = tuple(brush for _, brush in document.of_kind(Brush) if brush.parent == chain.parent)
        places = [box_of(pad).mean(axis=0) for pad in pads]
        assert (
            max(map(math.dist, landings(controller, Skyway(pads, chain)), places[::-1])) < 20 < 500 < math.dist(*places)
        )


def test_a_crate_on_a_narrow_bridge_is_reported_before_the_whole_graph_is_joined(highlands):
    document, compiler, _ = highlands
    middle = np.mean(min((bridge for _, bridge in document.of_kind(Bridge)), key=lambda own: own.width).points, axis=0)
    key, crate = next((key, item) for key, item in document.of_kind(Instance) if item.asset.name == "crate")
    (problem,) = next(check_in_stages(compiler, edits.move(document, [key], middle + (0, 2.56, 0) - crate.position)))
    assert (problem.code, problem.objects[0]) == ("broken-route", key)


def test_the_maps_use_the_librarys_own_revisions_of_at_least_thirty_assets(project):
    library = AssetLibrary(project)
    assert len(library.shelf.entries()) >= 30
    pins = {
        item.asset for name in ("dojo", "moonspire", "highlands") for _, item in opened(project, name).of_kind(Instance)
    }
    assert all(library.pin(pin.name) == pin for pin in pins)


def test_the_view_from_above_sees_under_a_roof_and_carries_the_geometry_hash(tmp_path):
    pictures = tmp_path / "top.png", tmp_path / "overlay.png"
    drawn = answer("render", ROOM, "--top", "--light", "none", "--size", "400x240", "-o", pictures[0])
    answer(
        "render", ROOM, "--top", "--light", "none", "--size", "400x240", "--overlay", "navigation", "-o", pictures[1]
    )
    built = answer("compile", ROOM, "--light", "none", "-o", tmp_path / "room.sfpak")
    assert Image.open(pictures[0]).text["geometry_hash"] == drawn["geometry_hash"] == built["geometry_hash"]
    plain, overlaid = (np.asarray(Image.open(path), int)[100:140, 170:230] for path in pictures)
    assert np.abs(plain - overlaid).mean() > 10
