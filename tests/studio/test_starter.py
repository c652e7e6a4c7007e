"""The starter kit and its maps."""

import numpy as np
import pytest
from PIL import Image

from compiler.checks.all import find_problems
from compiler.pipeline import Compiler
from library.documents.objects import Ambience, Bookmark, Brush, Instance, PinnedRoute
from library.project.assets import AssetLibrary
from library.project.map_files import load_map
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


def test_the_maps_use_the_librarys_own_revisions_of_at_least_thirty_assets(project):
    library = AssetLibrary(project)
    assert len(library.shelf.entries()) >= 30
    pins = {item.asset for name in ("dojo", "moonspire") for _, item in opened(project, name).of_kind(Instance)}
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
