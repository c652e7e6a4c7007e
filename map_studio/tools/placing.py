"""Carrying an asset from the browser to a surface."""

from engine.arrays import as_vec
from engine.errors import StudioError
from library.documents.bounds import box_of
from library.documents.objects import Instance, Pin
from map_studio import assets
from map_studio.scene import Scene
from map_studio.workspace import Workspace


class Placing:
    def __init__(self, scene: Scene, pin: Pin) -> None:
        self._scene, self._pin, self._box = scene, pin, box_of(Instance(pin))
        self._preview, self._document = scene.latest_preview(), scene.map.document  # So that it never lands on itself.
        self._position: object = None

    def carry(self, workspace: Workspace, pixel: tuple[float, float]) -> None:
        position = as_vec(workspace.offset_to_seat(self._box, pixel, self._preview))
        if position != self._position:
            try:
                self._scene.map.show_draft(*assets.place(self._document, self._pin, position))
                self._position = position
            except StudioError:
                self.cancel()

    def finish(self) -> None:
        if self._position is not None:
            self._scene.map.edit(f"Place {self._pin.name}", self._scene.map.document)

    def cancel(self) -> None:
        if self._position is not None:
            self._position = None
            self._scene.map.show_draft(None)
