"""Files of heights."""

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from engine.errors import StudioError
from library.importers.heights import read_heights
from library.project.map_files import create_project, load_map, save_map
from library.terrain.relief import noise
from map_studio.terrain import sculpting
from map_studio.terrain.brushes import Tip
from tests.hills import heights_of
from tests.support import answer, sfstudio

SAMPLES = (30_000 + 15_000 * noise(np.arange(70.0), np.arange(70.0)[:, None], 30)).astype(np.uint16)


@pytest.mark.parametrize("name", ["a.png", "a.R16", "big.raw"])
def test_every_bit_is_kept_in_either_byte_order(name, tmp_path):
    path = tmp_path / name
    Image.fromarray(SAMPLES).save(path) if name == "a.png" else SAMPLES.astype(
        ">u2" if "big" in name else "<u2"
    ).tofile(path)
    assert np.array_equal(read_heights(path).samples, SAMPLES)


def test_what_is_ambiguous_or_past_the_limit_is_refused_by_name(tmp_path):
    SAMPLES[:35].tofile(raw := tmp_path / "a.r16")
    with pytest.raises(StudioError, match=r"size must be given.*70x35"):
        read_heights(raw)
    assert np.array_equal(read_heights(raw, (70, 35)).samples, SAMPLES[:35])
    for picture, reason in (
        (Image.new("RGB", (4, 4), "red"), "in colour"),
        (Image.new("L", (8194, 2)), "8,193"),
        (Image.new("L", (1, 9)), "at least"),
    ):
        picture.save(tmp_path / "a.png")
        with pytest.raises(StudioError, match=reason):
            read_heights(tmp_path / "a.png")


def test_the_command_imports_exports_and_imports_again_under_the_sculpting(tmp_path):
    project = create_project(tmp_path / "p", {})
    Image.fromarray(SAMPLES[:50]).save(source := tmp_path / "valley.png")
    options = "--project", project.root, "--as", "terrain"
    answer("import", source, *options, "--spacing", 3, "--height=-10:40")
    first = load_map(path := project.map_path("valley")).document
    assert (heights_of(first).shape, heights_of(first).min(), heights_of(first).max()) == ((50, 70), -10, 40)
    assert answer("info", path)["bounds"][1] == approx([103.5, 40, 73.5], abs=0.2)
    save_map(sculpted := sculpting.sculpt(first, "raise", Tip(), (0, 0)), path)
    sfstudio("convert", path, "-o", tmp_path / "copy.png")
    answer("import", tmp_path / "copy.png", *options)
    assert heights_of(load_map(project.map_path("copy")).document) == approx(heights_of(sculpted), abs=0.005)
    assert answer("import", source, *options, "--height=0:50")["imported"][0]["revision"] == 2
    assert heights_of(load_map(path).document) == approx(heights_of(sculpted) + 10, abs=0.005)
    assert "--height" in sfstudio("import", source, *options, "--height", "9:nan", status=2).stderr
