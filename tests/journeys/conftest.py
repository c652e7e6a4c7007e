"""The real window, on a real X server, driven by real input from xdotool."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QMessageBox, QProgressBar

from engine.ui.application import application
from engine.ui.graphics import user_settings
from engine.ui.theme import apply_theme
from studio.ui.window import StudioWindow
from tests.yard import create_starter_project


@pytest.fixture(scope="session")
def qapp(display):
    app = application()
    app.setQuitOnLastWindowClosed(False)
    apply_theme(app)
    return app


@pytest.fixture
def dojo(tmp_path):
    return create_starter_project(tmp_path / "project").maps()[0]


class Mapper:
    def __init__(self, qtbot, folder):
        self.qtbot, self.folder, self.window = qtbot, folder, None

    def start(self, path=None, light=False):
        user_settings().setValue("light", "on" if light else "off")
        self.window = StudioWindow()
        self.map, self.view, self.workspace = self.window.map, self.window.studio.view, self.window.studio.workspace
        self.window.show()
        self.until(self.window.isActiveWindow)
        if path:
            self.window.open(path, starting=True)
            self.until(lambda: not self.window.background.is_loading)
        self.settle()

    def quit(self, **options):
        self.window.shut_down(**options)
        self.window.close()
        self.window.deleteLater()
        self.qtbot.wait(30)

    def until(self, condition, seconds=60):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * seconds)

    def settle(self):
        background = self.window.background
        self.until(
            lambda: (
                background.preview_is_current
                and background.problems_are_current
                and (self.view.settled or self.view.failure)
            )
        )

    def send(self, *words, wait=60):
        subprocess.run(["xdotool", *map(str, words)], check=True)
        self.qtbot.wait(wait)

    def keys(self, *names):
        for name in names:
            self.send("key", name)

    def type(self, text):
        self.send("type", "--delay", 4, "--", text)

    def point_at(self, target, widget=None):
        """A place in the world, or a point of a widget."""
        if not isinstance(target, QPoint):
            view = widget or self.view
            target = QPoint(*map(round, view.workspace.camera.pixel_of(target, view.view_size)))
            assert view.rect().contains(target)
        place = (widget or self.view).mapToGlobal(target)
        self.send("mousemove", place.x(), place.y(), wait=30)

    def click(self, target, widget=None):
        self.point_at(target, widget)
        self.send("click", 1)

    def drag(self, start, end, *held, view=None):
        self.point_at(start, view)
        self.send(*(word for key in held for word in ("keydown", key)), "mousedown", 1, wait=30)
        for point in np.linspace(start, end, 3)[1:]:
            self.point_at(point, view)
        self.send("mouseup", 1, *(word for key in held for word in ("keyup", key)))

    def point_at_card(self, gallery, name):
        gallery.grid.scrollTo(gallery.index_of(name))
        self.point_at(gallery.grid.visualRect(gallery.index_of(name)).center(), gallery.grid.viewport())

    def click_card(self, gallery, name):
        self.point_at_card(gallery, name)
        self.send("click", 1)

    def click_button(self, holder, text):
        button = next(
            own for own in holder.findChildren(QAbstractButton) if own.text().replace("&", "").startswith(text)
        )
        self.click(button.rect().center(), button)

    def through_dialogs(self, opening, *steps, returns=True):
        """Each step is given the next dialog that opens, and must close it. A string is typed and entered."""
        waiting, failures, seen = list(steps), [], []

        def look():
            dialog = QApplication.activeModalWidget()
            if dialog and dialog.isActiveWindow() and dialog not in seen and not dialog.findChildren(QProgressBar):
                seen.append(dialog)
                try:
                    if isinstance(step := waiting[0], str):
                        self.type(step)
                        self.keys("Return")
                    else:
                        step(dialog)
                except BaseException as error:
                    failures.append(error)
                    dialog.reject()
                    waiting[1:] = []
                waiting.pop(0)
            if waiting:
                QTimer.singleShot(30, look)

        QTimer.singleShot(0, look)
        opening()
        self.until(lambda: not waiting)
        if failures:
            raise failures[0]
        if returns:
            self.closed_questions()

    def look(self, right, down):
        self.point_at(self.view.rect().center())
        self.send("mousedown", 3)
        for _ in range(10):
            self.send("mousemove_relative", "--", round(right / 10), round(down / 10), wait=25)
        self.send("mouseup", 3)

    def fill(self, label, text, index=0):
        field = self.window.studio.inspector.editors[label][index]
        self.click(field.rect().center(), field)
        self.keys("ctrl+a")
        self.type(text)

    def open_dock(self, title):
        tab = self.window.docks.docks[title].tabWidget()
        self.click(tab.rect().center(), tab)

    def command(self, words):
        self.keys("ctrl+p")
        self.type(words)
        self.keys("Return")

    def answer_next(self, *choices):
        """Clicks a button in each coming question, and returns the list that their texts are added to."""
        asked, waiting = [], list(choices)

        def look():
            box = QApplication.activeModalWidget()
            if isinstance(box, QMessageBox) and box.isActiveWindow() and box.text() not in asked[-1:]:
                asked.append(box.text())
                button = next(button for button in box.buttons() if button.text().replace("&", "") == waiting[0])
                place = button.mapToGlobal(button.rect().center())
                subprocess.run(["xdotool", "mousemove", str(place.x()), str(place.y()), "click", "1"], check=True)
                waiting.pop(0)
            if waiting:
                QTimer.singleShot(40, look)

        QTimer.singleShot(0, look)
        return asked

    def closed_questions(self):
        self.until(lambda: QApplication.activeModalWidget() is None and self.window.isActiveWindow())

    def screenshot(self, name):
        picture = ImageGrab.grab(xdisplay=os.environ["DISPLAY"])
        picture.save(self.folder / f"{name}.png", compress_level=1)
        return np.asarray(picture).astype(int)

    def labels(self):
        return [step.label for step in self.map.history.steps[1:]]


@pytest.fixture
def mapper(qtbot, tmp_path, capfd):
    folder = Path(os.environ.get("SFSTUDIO_SCREENSHOTS", tmp_path))
    folder.mkdir(exist_ok=True)
    driver = Mapper(qtbot, folder)
    yield driver
    if driver.window:
        driver.quit()
    complaints = capfd.readouterr().err
    assert not any(word in complaints for word in ("Traceback", "Vulkan validation", "Fatal")), complaints
