"""A small map under a camera and a mouse, with no Qt."""

from compiler.pipeline import Compiler
from engine.render.camera import Camera
from library.documents.bounds import bounds_of
from library.documents.objects import Spawn
from library.project.map_files import LoadedMap
from library.project.open_map import OpenMap
from map_studio import edits
from map_studio.scene import Scene
from map_studio.tools.gesture import Pointer
from map_studio.tools.mouse import Mouse
from map_studio.workspace import Workspace
from tests.support import document_of

GROUND, CRATE, SPAWN = 1, 2, 3
YARD = document_of(
    edits.box((-20, -1, -20), (20, 0, 20)), edits.box((2, 0, -4), (4, 2, -2), "timber"), Spawn((-5, 0, -5))
)


class Desk:
    def __init__(self):
        self.map, compiler = OpenMap(), Compiler()
        self.map.open(LoadedMap(YARD))
        self.workspace = Workspace(Scene(self.map, lambda: compiler.preview(self.map.document)))
        self.scene = self.workspace.scene
        self.workspace.camera, self.mouse = Camera((0, 9, 12), 0, -35), Mouse(self.workspace)

    def at(self, point, **keys):
        return Pointer(self.workspace.camera.pixel_of(point, self.workspace.size), **keys)

    def drag(self, *pointers, button="left", release=True):
        self.mouse.press(button, pointers[0])
        for pointer in pointers[1:]:
            self.mouse.move(pointer)
        if release:
            self.mouse.release(button)

    def selected_box(self):
        return bounds_of(self.map.document, self.map.selection).tolist()

    def labels(self):
        return [step.label for step in self.map.history.steps[1:]]
