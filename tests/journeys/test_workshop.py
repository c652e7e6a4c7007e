"""Reskinning and publishing, with real input."""

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint

from engine.package.codec import read_package
from library.project.map_files import load_map
from tests.support import files_in


def settle(mapper):
    mapper.until(lambda: not mapper.window.workshop.bench.is_busy)
    mapper.settle()


def colour_at(mapper, name, place):
    settle(mapper)
    mapper.qtbot.wait(40)
    pixel = mapper.view.mapToGlobal(QPoint(*map(round, mapper.workspace.camera.pixel_of(place, mapper.view.view_size))))
    return mapper.screenshot(name)[pixel.y() - 4 : pixel.y() + 5, pixel.x() - 4 : pixel.x() + 5].mean(axis=(0, 1))


def is_green(colour):
    return colour[1] > 1.15 * colour[0] and colour[1] > 1.3 * colour[2]


def test_compare_assign_undo_preset_publish_and_undo(mapper, dojo):
    mapper.start(dojo)
    workshop, published = mapper.window.workshop, dojo.parents[1] / "published"
    left, right = (-10, 0, 0), (-3, 0, 9)
    mapper.keys("F2")
    settle(mapper)
    mapper.click((0, 5.5, 4))
    assert workshop.bench.role_name == "roof"
    mapper.click(left)
    mapper.keys("c")
    mapper.point_at_card(workshop.materials, "grass")
    assert [is_green(colour_at(mapper, "wipe", place)) for place in (left, right)] == [False, True]
    assert mapper.labels() == []
    mapper.send("click", 1)
    middle = mapper.view.rect().center()
    mapper.point_at(middle)
    mapper.send("mousedown", 1)
    mapper.point_at(QPoint(20, middle.y()))
    mapper.send("mouseup", 1)
    assert (is_green(colour_at(mapper, "wiped", left)), mapper.labels()) == (True, ["Give paving grass"])
    mapper.keys("c", "Delete", "ctrl+z")
    assert (is_green(colour_at(mapper, "undone", right)), mapper.map.is_unsaved) == (False, False)

    mapper.click_card(workshop.presets, "winter fortress")
    mapper.through_dialogs(lambda: mapper.command("save as a preset"), "night")
    assert workshop.presets.current == "night"

    def review(dialog):
        mapper.screenshot("review")
        assert (dialog.files.topLevelItemCount(), published.exists()) == (6, False)
        mapper.click_button(dialog, "Publish")

    mapper.through_dialogs(lambda: mapper.command("publish"), "", "", review)
    mapper.until(lambda: mapper.window.statusBar().currentMessage().startswith("Published"))
    assert read_package(published / "maps" / "dojo.sfpak")[0].scenery.materials[0].tint == (0.8, 0.88, 1)

    def undo(dialog):
        mapper.click_button(dialog, "Undo")
        mapper.until(lambda: dialog.tree.topLevelItemCount() == 2 and dialog.isActiveWindow())
        mapper.screenshot("history")
        mapper.click_button(dialog, "Close")

    mapper.through_dialogs(lambda: mapper.command("project history"), undo)
    assert (files_in(published), load_map(dojo).document.digest) == ({}, mapper.map.document.digest)


def test_a_dropped_photo_is_imported_cropped_and_made_to_tile(mapper, dojo, tmp_path):
    photo = np.random.default_rng(0).normal(120, 9, (300, 300, 3)) + np.linspace(-50, 50, 300)[:, None]
    Image.fromarray(photo.astype(np.uint8)).save(tmp_path / "paving.jpg")
    mapper.start(dojo)
    editor = mapper.window.workshop.editor
    mapper.through_dialogs(lambda: mapper.window.take_files([tmp_path / "paving.jpg"]), "")
    mapper.until(lambda: editor.preview.seams == (True, False))
    mapper.screenshot("seam")

    mapper.click_button(editor, "Crop")
    for holder, start, end in (
        (editor.preview, (0.3, 0.3), (0.8, 0.7)),
        (editor.sliders["blend"], (0.03, 0.5), (0.5, 0.5)),
    ):
        mapper.point_at(QPoint(round(start[0] * holder.width()), round(start[1] * holder.height())), holder)
        mapper.send("mousedown", 1)
        for x, y in np.linspace(start, end, 4)[1:] * (holder.width(), holder.height()):
            mapper.point_at(QPoint(round(x), round(y)), holder)
        mapper.send("mouseup", 1)
    mapper.until(lambda: editor.preview.seams == (False, False) and not editor.preview.pictures.is_busy)
    assert mapper.labels() == ["Dress by name", "Crop paving", "Make paving tileable"]
    assert mapper.map.document.roles[0].material.colour.data == (tmp_path / "paving.jpg").read_bytes()


def test_an_imported_image_stays_chosen_when_the_window_is_activated_again(mapper, dojo, tmp_path):
    Image.new("RGB", (32, 32), "red").save(tmp_path / "mine.png")
    mapper.start(dojo)
    mapper.keys("F2")
    mapper.through_dialogs(lambda: mapper.command("import images"), str(tmp_path / "mine.png"))
    materials = mapper.window.workshop.materials
    mapper.until(lambda: materials.current == "mine")
    materials.reread()
    assert materials.current == "mine"
