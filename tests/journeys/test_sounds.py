import numpy as np
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from engine.audio.bank import RATE, read_bank
from library.project.sound_files import load_sounds, own_cues, sounds_path
from library.sounds.starter.catalogue import starter_sounds
from sound_studio.ui.cue_tree import WHOLE_CUE
from tests.sound_studio.signals import tone, written

LEAP = "move.leap"


def drop(panel, place, *paths):
    view, data = panel.tree.view, QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    point = view.visualItemRect(panel.tree.item_of(place)).center()
    rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent(point, *rest), QDropEvent(QPointF(point), *rest)):
        QApplication.sendEvent(view.viewport(), event)


def drag_handle(mapper, waveform, handle, frame):
    grip = waveform.grips()[handle].toPoint()
    mapper.point_at(grip, waveform)
    mapper.send("mousedown", 1)
    mapper.point_at(QPoint(round(waveform.span.x_of(frame)), grip.y()), waveform)
    mapper.send("mouseup", 1)


def test_import_trim_compare_apply_in_a_playtest_publish_and_undo(mapper, dojo, tmp_path):
    mapper.start(dojo)
    window, panel = mapper.window, mapper.window.sound_studio
    desk, waveform, project = panel.desk, panel.editor.waveform, mapper.map.project
    mapper.keys("F5")
    mapper.until(lambda: window.playtester.current.bank.cues)
    playtest = window.playtester.current
    mapper.until(lambda: not window.isActiveWindow())
    mapper.send("windowactivate", "--sync", int(window.winId()))
    mapper.until(window.isActiveWindow)
    mapper.keys("F3")
    mapper.until(panel.editor.notice.isVisible)
    assert "No sound device" in panel.editor.notice.text()

    drop(panel, (LEAP, 1), written(tmp_path / "whoosh.wav", np.pad(tone(200), (RATE // 2, 0))))
    mapper.until(lambda: desk.take.name == "whoosh" and panel.warnings.warnings)
    assert desk.place == (LEAP, 1) and "leading-delay" in [warning.code for warning in panel.warnings.warnings]
    mapper.keys("t")
    drag_handle(mapper, waveform, "end", 50_050)
    drag_handle(mapper, waveform, "fade out", 40_000)
    assert (desk.take.start, desk.take.stop % 120, abs(desk.take.stop - 50_050) < 200) == (24_001 - 48, 0, True)
    assert abs(desk.take.fade_out - 10_000) < 300
    mapper.keys("m", "b")
    mapper.until(lambda: desk.clip("A") and desk.clip("B"))
    assert desk.on_a and waveform.take.name == "starter 2"
    assert abs(desk.clip("A").measures.loudness - desk.clip("B").measures.loudness) < 0.1
    mapper.keys("b", "s")
    mapper.screenshot("sound-studio")

    digest = desk.clip("B").measures.digest
    assert digest not in playtest.bank.samples
    mapper.keys("F9")
    mapper.until(lambda: playtest.bank.cues[LEAP].clips[1].digest == digest)
    assert window.playtester.current is playtest and not sounds_path(project).exists()
    mapper.keys("shift+F5")

    steps = [lambda dialog, text=text: mapper.click_button(dialog, text) for text in ("Save", "OK", "Publish")]
    mapper.through_dialogs(lambda: mapper.keys("ctrl+shift+u"), *steps)
    mapper.until(lambda: window.sounds.published == window.sounds.sounds)
    assert digest in read_bank(project.root / "published/sounds/bank.sfbank")[0].samples
    steps = [lambda dialog: [mapper.click_button(dialog, text) for text in ("Undo this", "Close")]]
    mapper.through_dialogs(lambda: mapper.command("project history"), *steps)
    mapper.until(lambda: window.sounds.published == starter_sounds())
    mapper.keys(*["ctrl+z"] * 5, "ctrl+s")
    assert own_cues(load_sounds(sounds_path(project))) == {} and not mapper.map.history.can_undo


def test_a_walk_from_the_panel_is_heard_and_a_crash_loses_no_edit(mapper, dojo):
    mapper.start(dojo)
    panel = mapper.window.sound_studio
    mapper.keys("F3")
    panel.tree.choose((LEAP, 0))
    mapper.keys("Delete", "Delete")
    assert (panel.desk.take.name, panel.desk.published.name) == ("starter 3", "starter 3")
    mapper.keys("ctrl+z", "ctrl+z")
    panel.tree.choose((LEAP, WHOLE_CUE))
    box = panel.take_form.boxes["gain"]
    mapper.click(box.rect().center(), box)
    mapper.keys("ctrl+a")
    mapper.type("-4")
    mapper.keys("Return", "g")
    mapper.until(lambda: mapper.view.walk and mapper.view.isVisible() and panel.desk.is_applied)
    mapper.send("keydown", "w")
    mapper.until(panel.desk.cues.mixer.playing)
    mapper.send("keyup", "w")
    mapper.keys("Escape")
    assert panel.editor.isVisible()
    mapper.quit(keep_unsaved=True)
    asked = mapper.answer_next("Recover")
    mapper.start(dojo)
    mapper.until(lambda: asked and mapper.window.sounds.is_unsaved)
    assert [take.gain for take in mapper.window.sounds.sounds[LEAP].takes] == [-4] * 3
