"""Another editor, another engine and another version, in the real window."""

import shutil
import subprocess
import sys

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

from compiler.questions import Differences
from engine.folders import data_folder
from library.documents.objects import Brush
from library.importers.quake.export import encode_quake_map
from library.project.map_files import load_map
from library.project.project import recovery_folder
from library.project.recovery import find_orphans
from map_studio import edits
from tests.support import ROOM, ROOT, answer, wait_for


def test_each_save_of_another_editor_reaches_the_view_the_problems_and_the_playtest(mapper, tmp_path):
    mapper.start(path := shutil.copy(ROOM, tmp_path / "room.map"))
    window, theirs = mapper.window, load_map(path).document
    mapper.map.edit("Title", mapper.map.document.with_settings(title="Kept here"))
    mapper.keys("F5")
    playtest = window.playtester.current
    mapper.until(lambda: playtest.playing)

    spawn = next(item for item in theirs.objects.values() if hasattr(item, "team")).position
    text = encode_quake_map(
        edits.add(theirs, edits.box((spawn[0] - 1, 0, spawn[2] - 1), (spawn[0] + 1, 3, spawn[2] + 1)))[0]
    )[0]
    path.write_bytes(text[: len(text) // 2])
    mapper.until(lambda: "cannot be read" in window.statusBar().currentMessage())
    path.write_bytes(text)
    mapper.until(lambda: playtest.stage == 1)
    mapper.settle()
    assert len(list(window.background.preview.layout.document.of_kind(Brush))) == 7
    assert "spawn-in-solid" in [own.code for own in window.background.problems]
    assert (mapper.map.document.settings.title, mapper.labels()) == ("Kept here", ["Title", "Reload from disk"])

    mapper.map.edit("Box", edits.add(mapper.map.document, edits.box((0, 0, 0), (1, 1, 1)))[0])
    edited = mapper.map.document
    shutil.copy(ROOM, path)
    mapper.until(lambda: "edited here too" in window.statusBar().currentMessage())
    assert mapper.map.document is edited


def test_compare_with_a_checkpoint_take_a_change_back_and_export(mapper, dojo, tmp_path):
    mapper.start(dojo)
    window, dock, opened = mapper.window, mapper.window.studio.comparison, mapper.map.document

    def name_it(dialog):
        mapper.type("a/b")
        mapper.keys("Return")
        assert dialog.isVisible() and any("cannot be" in own.text() for own in dialog.findChildren(QLabel))
        mapper.screenshot("bad-name")
        mapper.keys("ctrl+a")
        mapper.type("Before the wall")
        mapper.keys("Return")

    mapper.through_dialogs(lambda: mapper.command("keep a checkpoint"), name_it)
    assert load_map(dojo.parents[1] / "checkpoints/dojo/Before the wall.sfmap").document.digest == opened.digest
    walled, (wall,) = edits.add(edits.move(opened, [3], (0, 0.5, 0)), edits.box((-8, 0, -19), (-7.5, 7, 19), "stone"))
    mapper.map.edit("Wall", walled)
    mapper.command("compare versions")
    mapper.until(lambda: window.background.is_answered("comparison"))
    mapper.settle()
    mapper.screenshot("compare")
    found = window.background.answers["comparison"]
    assert isinstance(found, Differences) and dock.before.currentText() == "Checkpoint: Before the wall"
    assert [(own.key, own.how) for own in found.changes] == [(3, "changed"), (wall, "added")]
    assert found.texts[3].endswith(": moved 0.5 m") and found.texts[wall].startswith(
        "The stone brush at (-7.8, 3.5, 0)"
    )
    assert found.collision_differs and any(own.before and own.after is None for own in found.retimed)

    row = dock.tree.topLevelItem(1).child(1)
    dock.tree.scrollToItem(row)
    mapper.click(dock.tree.visualItemRect(row).topLeft() + QPoint(40, 8), dock.tree.viewport())
    mapper.click_button(dock, "Take back")
    assert mapper.map.document.digest == edits.move(opened, [3], (0, 0.5, 0)).digest

    shutil.copy(dojo, dojo.with_name("dojo.theirs.sfmap"))
    mapper.until(lambda: "dojo.theirs.sfmap" in window.statusBar().currentMessage())

    mapper.through_dialogs(lambda: mapper.command("export as .glb"), str(tmp_path / "out.glb"))
    mapper.until((tmp_path / "out.glb").exists)
    assert answer("info", tmp_path / "out.glb")["triangles"] > 100
    (tmp_path / "sounds").mkdir()
    mapper.keys("F3")
    mapper.through_dialogs(lambda: mapper.command("export the bank"), str(tmp_path / "sounds"))
    mapper.until((tmp_path / "sounds" / "cues.json").exists)


FAULTY = """
import sys
from pathlib import Path
from PySide6.QtCore import QTimer
from studio.ui import start

def opened(window, open=start.StudioWindow._map_opened):
    open(window)
    QTimer.singleShot(0, lambda: (window.map.edit("Title", window.map.document.with_settings(title="Mine")), 1 / 0))

start.StudioWindow._map_opened = opened
start.StudioWindow.report = lambda window, message: print(repr(message), flush=True)
start.run_studio(Path(sys.argv[1]), None)
"""


def test_an_unexpected_error_keeps_the_work_and_points_to_a_log(qapp, dojo):
    with subprocess.Popen([sys.executable, "-c", FAULTY, dojo], stdout=subprocess.PIPE, text=True, cwd=ROOT) as studio:
        message = studio.stdout.readline()
        studio.kill()
    log = data_folder() / "errors.log"
    assert str(log) in message and "backed up" in message and "Traceback" not in message
    assert "ZeroDivisionError" in log.read_text() and "<lambda>" in log.read_text()
    (orphan,) = wait_for(lambda: list(find_orphans([recovery_folder(dojo)])))
    assert orphan.document().settings.title == "Mine"
