import errno
import os
import subprocess
import sys

import psutil

from library.documents.objects import Spawn
from library.project.map_files import load_map, save_map
from map_studio import edits
from tests.support import CASES, ROOM, is_running, wait_for


def delete_roof(mapper):
    mapper.click((0, 5.5, 4))
    mapper.keys("Delete")
    assert mapper.map.is_unsaved


def ask_by_key(mapper, key, *choices):
    asked = mapper.answer_next(*choices)
    mapper.keys(key)
    mapper.until(lambda: len(asked) == len(choices))
    mapper.closed_questions()
    return asked


def test_unsaved_work_is_not_dropped_without_asking(mapper, dojo):
    mapper.start(dojo)
    delete_roof(mapper)
    edited = mapper.map.document
    for key in ("ctrl+q", "ctrl+n"):
        assert "dojo.sfmap has changes" in ask_by_key(mapper, key, "Cancel")[0]
        assert (mapper.window.isVisible(), mapper.map.document) == (True, edited)
    ask_by_key(mapper, "ctrl+n", "Save")
    assert (len(mapper.map.document.objects), load_map(dojo).document.digest) == (0, edited.digest)


def test_saving_includes_a_value_still_being_typed_and_markup_stays_text(mapper, dojo):
    mapper.start(dojo)
    mapper.fill("Title", "<b>Yard</b>")
    mapper.keys("ctrl+s")
    assert load_map(dojo).document.settings.title == "<b>Yard</b>"


def test_a_file_changed_on_disk_is_followed_when_clean_and_asked_about_when_not(mapper, dojo):
    mapper.start(dojo)
    theirs = mapper.map.document.with_settings(title="Theirs")
    save_map(theirs, dojo)
    mapper.until(lambda: mapper.map.document.digest == theirs.digest)
    mapper.settle()
    delete_roof(mapper)
    save_map(theirs.with_settings(title="Theirs again"), dojo)
    assert "changed by another program" in ask_by_key(mapper, "ctrl+s", "Cancel")[0]
    assert load_map(dojo).document.settings.title == "Theirs again"
    objects = mapper.map.document.objects
    ask_by_key(mapper, "ctrl+s", "Merge")
    merged = load_map(dojo).document
    assert merged.settings.title == "Theirs again" and merged.objects.holds_the_same_as(objects)
    assert merged.digest == mapper.map.document.digest and not mapper.map.is_unsaved

    mapper.keys("ctrl+z")
    assert "which Undo took back" in ask_by_key(mapper, "ctrl+s", "Cancel")[0]
    ask_by_key(mapper, "ctrl+s", "Merge")
    assert load_map(dojo).document.digest == mapper.map.document.digest == merged.digest

    mapper.map.edit("Title", merged.with_settings(title="Mine"))
    save_map(merged.with_settings(title="Theirs at last"), dojo)
    ask_by_key(mapper, "ctrl+s", "Merge")
    titles = [load_map(own).document.settings.title for own in (dojo, dojo.with_name("dojo.theirs.sfmap"))]
    assert titles == ["Mine", "Theirs at last"]
    dock = mapper.window.studio.comparison
    mapper.until(lambda: mapper.window.background.is_answered("comparison") and "Their" in dock.before.currentText())
    mapper.settle()
    mapper.screenshot("conflict")
    assert list(mapper.window.background.answers["comparison"].texts.values()) == ["Changed settings: title"]
    mapper.click_button(dock, "Conflicts settled")
    assert not dojo.with_name("dojo.theirs.sfmap").exists()
    assert load_map(dojo.parents[1] / "checkpoints/dojo/Their side 1.sfmap").document.settings.title == titles[1]

    mapper.map.edit("Title", merged.with_settings(title="Mine again"))
    save_map(theirs, dojo)
    ask_by_key(mapper, "ctrl+s", "Overwrite")
    assert load_map(dojo).document.digest == mapper.map.document.digest


def test_a_broken_map_and_a_full_disk_are_reported_and_lose_nothing(mapper, dojo, monkeypatch):
    mapper.start(dojo)
    delete_roof(mapper)
    edited, saved = mapper.map.document, dojo.read_bytes()
    told = mapper.answer_next("OK")
    mapper.window.open(CASES / "map-syntax" / "refuse-cut-short.map")
    mapper.until(lambda: told)
    mapper.closed_questions()
    assert "line 28" in told[0]

    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in ask_by_key(mapper, "ctrl+q", "Save", "OK")[1]
    assert (mapper.window.isVisible(), mapper.map.document, mapper.map.is_unsaved, dojo.read_bytes()) == (
        True,
        edited,
        True,
        saved,
    )


def test_work_in_a_killed_studio_is_offered_back_and_no_process_is_left(mapper, dojo):
    def xdotool(*words):
        return subprocess.run(["xdotool", *words], capture_output=True, text=True).stdout

    with subprocess.Popen([sys.executable, "-P", "-m", "studio", dojo]) as studio:
        try:
            wait_for(lambda: "dojo.sfmap" in xdotool("getactivewindow", "getwindowname"))
            xdotool("key", "p")
            wait_for(lambda: list(dojo.parents[1].glob(".studio/recovery/*/map.sfmap")))
            xdotool("key", "F5")
            wait_for(lambda: len(psutil.Process(studio.pid).children()) == 3)
            children = [child.pid for child in psutil.Process(studio.pid).children()]
        finally:
            studio.kill()
    wait_for(lambda: not any(map(is_running, children)), 15)

    asked = mapper.answer_next("Recover")
    mapper.start(ROOM)
    mapper.until(lambda: mapper.map.path == dojo)
    assert "unsaved changes to dojo.sfmap" in asked[0]
    assert (len(list(mapper.map.document.of_kind(Spawn))), mapper.map.is_unsaved) == (5, True)


def test_the_layout_is_remembered(mapper):
    mapper.start()
    mapper.window.commands.run("dock-history")
    mapper.quit()
    mapper.start()
    opened = {title for title, dock in mapper.window.docks.docks.items() if not dock.isClosed()}
    assert opened == {dock.title for dock in mapper.window.studio.docks()} | {"Playtest", "Results"}
    mapper.window.commands.run("reset-layout")
    assert not mapper.window.docks.docks["History"].isClosed()


def test_without_vulkan_the_window_says_why_and_the_map_can_still_be_saved(mapper, dojo, monkeypatch, tmp_path):
    monkeypatch.setenv("VK_ICD_FILENAMES", str(tmp_path / "none.json"))
    mapper.start(dojo)
    assert "no Vulkan driver" in mapper.view.failure
    mapper.screenshot("no-vulkan")
    mapper.map.edit("Delete", edits.delete(mapper.map.document, [3]))
    mapper.keys("ctrl+s")
    assert 3 not in load_map(dojo).document.objects


def test_a_new_project_is_named_in_its_dialog_and_then_in_the_title(mapper, dojo, tmp_path):
    mapper.start(dojo)
    mapper.through_dialogs(lambda: mapper.command("new project"), str(tmp_path / "Second game"))
    mapper.until(lambda: "— Second game —" in mapper.window.windowTitle())
    assert mapper.map.path == tmp_path / "Second game/maps/dojo.sfmap"
