"""Giving surfaces a role with the pointer."""

from compiler.picking import Pick
from engine.errors import StudioError
from library.documents.map import MapDocument
from library.documents.objects import Brush
from map_studio import edits, surfaces
from map_studio.surfaces import Face
from map_studio.tools.gesture import Gesture, Pointer
from map_studio.workspace import Workspace


def face_of(document: MapDocument, pick: Pick | None) -> Face | None:
    if pick and pick.role and isinstance(document.objects.get(pick.key), Brush):
        return surfaces.face_at(document, pick.key, pick.point, pick.normal)
    return None


class Paint(Gesture):
    """Each face that the pointer crosses or, with Shift, each whole object. Of a model, all that has the same role."""

    def __init__(self, workspace: Workspace, pointer: Pointer) -> None:
        super().__init__(workspace)
        self._document, self._role = workspace.map.document, workspace.scene.role
        self.status = f"Painting {self._role}  ·  Esc cancels"
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        pick = self.workspace.surface_under(self.workspace.ray(pointer.pixel))
        if pick is None or not self.workspace.scene.can_select(pick.key):
            return
        if not pointer.shift and (face := face_of(self._document, pick)):
            painted = surfaces.paint(self._document, [face], self._role)
        else:
            painted = edits.set_role(self._document, [pick.key], self._role, None if pointer.shift else pick.role)
        if not painted.holds_the_same_as(self._document):
            try:
                self.workspace.map.show_draft(painted)
                self._document = painted
            except StudioError as error:
                self.status = f"Not painted: {error}"

    def finish(self) -> None:
        self.workspace.map.edit(f"Paint {self._role}", self.workspace.map.document)

    def cancel(self) -> None:
        self.workspace.map.show_draft(None)
