"""The 3D view and up to three flat ones, which pan and zoom together."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import QSplitter

from compiler.background import Background
from engine.render.camera import Camera
from library.ui.stage import Guest
from map_studio.flat_views import centre_of, centred, flat_cameras
from map_studio.scene import Scene
from map_studio.ui.view import MapView
from map_studio.workspace import Workspace


class Panes(QSplitter):
    hinted = Signal(str)
    told = Signal(str)

    def __init__(self, scene: Scene, background: Background) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=3)
        self._scene, self._background, self.shown_count = scene, background, 1
        self._columns = [
            QSplitter(Qt.Orientation.Vertical, self, childrenCollapsible=False, handleWidth=3) for _ in range(2)
        ]
        self._columns[1].hide()
        self.views: list[MapView] = []
        self.main = self.active = self._add(Workspace(scene), "", 0)
        hint_soon = QTimer(self, singleShot=True, interval=30)
        hint_soon.timeout.connect(lambda: self.active.update_hint())
        scene.listeners += [self.invalidate, hint_soon.start]
        scene.map.listeners.append(lambda: None if scene.map.is_dragging else hint_soon.start())

    def _add(self, workspace: Workspace, title: str, column: int) -> MapView:
        view = MapView(workspace, self._background, title)
        view.hinted.connect(self.hinted)
        view.told.connect(self.told)
        view.entered.connect(partial(setattr, self, "active", view))
        view.camera_moved.connect(partial(self._follow, view))
        view.tool_changed.connect(self.invalidate)
        view.marks_changed.connect(self.repaint_marks)
        self._columns[column].addWidget(view)
        self.views.append(view)
        return view

    def show_count(self, count: int) -> None:
        """A flat view is made when it is first shown, since each has a renderer of its own."""
        for (title, camera), column in list(zip(flat_cameras().items(), (1, 1, 0)))[len(self.views) - 1 : count - 1]:
            view = self._add(Workspace(self._scene, camera), title, column)
            view.workspace.look_at_start()
            self._follow(self.views[1])
        for index, view in enumerate(self.views):
            view.setVisible(index < count)
        self._columns[1].setVisible(count > 1)
        for splitter in (self, *self._columns):
            splitter.setSizes([10_000, 10_000])
        self.shown_count, self.active = count, self.main
        self.main.setFocus()

    def lend(self, guest: Guest | None) -> None:
        """A guest has the 3D view alone."""
        count, self.main.guest = self.shown_count, guest
        self.main.cancel_drag()
        self.main.stop_walking()
        self.show_count(1 if guest else count)
        self.shown_count = count
        self.main.update_hint()
        self.invalidate()

    def look_from(self, camera: Camera) -> None:
        self.main.workspace.camera = camera
        self.invalidate()

    def tell(self, message: str) -> None:
        self.told.emit(message)

    def _follow(self, leader: MapView) -> None:
        camera = leader.workspace.camera
        for view in self.views[1:] if leader.workspace.is_flat else ():
            if view is not leader:
                centre = np.where(np.abs(camera.axes[2]) > 0.5, centre_of(view.workspace.camera), centre_of(camera))
                view.workspace.camera = centred(view.workspace.camera, centre, camera.span)
                view.invalidate()

    def view_at(self, place: QPoint) -> MapView | None:
        """By a place on the screen."""
        return next(
            (view for view in self.views if view.isVisible() and view.rect().contains(view.mapFromGlobal(place))), None
        )

    def invalidate(self) -> None:
        for view in self.views:
            view.invalidate()

    def repaint_marks(self) -> None:
        for view in self.views:
            view.update()

    def shut_down(self) -> None:
        for view in self.views:
            view.shut_down()
