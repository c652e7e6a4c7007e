"""The map's roles, and the actions that put them on faces and lay their textures."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout

from compiler.atlas import Wardrobe
from engine.errors import StudioError
from library.documents.map import MapDocument
from library.documents.materials import Role
from library.textures.stand_ins import USUAL_ROLES
from library.ui.actions import Action, ActionSet, reporting
from library.ui.dialogs import ask_texts
from library.ui.gallery import Card, Gallery
from library.ui.pictures import Pictures
from map_studio import edits, surfaces
from map_studio.scene import Scene
from map_studio.surfaces import Face
from map_studio.ui.panes import Panes

_SIDE = 56
_FaceEdit = Callable[[MapDocument, list[Face]], MapDocument]
_LAYING: dict[str, tuple[str, str, _FaceEdit]] = {
    "fit": ("Fit the texture", "fit-to-screen-outline", surfaces.fit),
    "fit-across": ("Fit the texture across", "arrow-expand-horizontal", partial(surfaces.fit, way="across")),
    "fit-down": ("Fit the texture down", "arrow-expand-vertical", partial(surfaces.fit, way="down")),
    "turn-texture": ("Turn the texture 90°", "rotate-right", partial(surfaces.adjust, turn=90)),
    "flip-texture": ("Flip the texture", "flip-horizontal", partial(surfaces.adjust, stretch=(-1, 1))),
    "wrap": ("Wrap from the first face", "cylinder", surfaces.wrap),
    "align-to-face": ("Lay the texture flat on the face", "slope-uphill", partial(surfaces.reset, to_face=True)),
    "reset-texture": ("Reset the texture", "backup-restore", surfaces.reset),
}


class SurfaceBrowser(Gallery):
    """A click gives a role to the selection, and to what is drawn or painted next."""

    def __init__(self, scene: Scene, panes: Panes, wardrobe: Wardrobe) -> None:
        self._wardrobe = wardrobe
        super().__init__(Pictures(), _SIDE, "Search roles", "")
        self._scene, self._map, self._panes = scene, scene.map, panes
        self._shown_roles: object = None
        self.clicked.connect(reporting(self, self._use))
        scene.listeners.append(self._refresh)
        scene.map.listeners.append(self._refresh)

    def surface_actions(self) -> Iterator[Action]:
        scene = self._scene

        def has_faces() -> bool:
            return bool(scene.faces or self._map.selection)

        yield Action("pick-role", "Surface", "Pick the role under the pointer", self._pick, ("I",), "eyedropper")
        yield Action("new-role", "Surface", "New role…", self._new_role, icon="plus")
        for index, (name, (title, picture, edit)) in enumerate(_LAYING.items()):
            yield Action(
                name, "Surface" if index else "Surface|", title, partial(self._lay, title, edit), (), picture, has_faces
            )
        yield Action(
            "lock-textures",
            "Surface|",
            "Texture lock",
            self._toggle_lock,
            (),
            "lock-outline",
            checked=lambda: scene.lock_textures,
        )

    def offer(self, commands: ActionSet) -> None:
        self.bar.addWidget(commands.button("new-role"))
        row = QHBoxLayout()
        row.setSpacing(0)
        for name in (*_LAYING, "lock-textures"):
            row.addWidget(commands.button(name))
        row.addStretch()
        self.column.addLayout(row)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible() or (state := (self._map.document.roles, self._scene.role)) == self._shown_roles:
            return
        self._shown_roles = state
        roles = {name: Role(name) for name in (*USUAL_ROLES, self._scene.role)} | {role.name: role for role in state[0]}
        ordered = sorted(roles.values(), key=lambda role: role.name.casefold())
        self.set_cards(Card(role.name, role, partial(self._wardrobe.swatch, role, 2 * _SIDE)) for role in ordered)
        self.choose(self._scene.role)

    def _use(self, role: str) -> None:
        self._scene.use_role(role)
        if self._scene.faces:
            self._map.edit(f"Paint {role}", surfaces.paint(self._map.document, self._scene.faces, role))
        elif self._map.selection and self._scene.tool != "paint":
            self._map.edit(f"Paint {role}", edits.set_role(self._map.document, self._map.selection, role))
        self._panes.active.setFocus()

    def _pick(self) -> None:
        view = self._panes.active
        if (pick := view.workspace.surface_under(view.workspace.ray(view.pointer_pixel))) is None:
            raise StudioError("point at a surface first")
        self._scene.pick_role(pick)

    def _new_role(self) -> None:
        if (given := ask_texts(self, "New role", {"Name": ""})) and given[0].strip():
            self._use(given[0].strip())

    def _lay(self, title: str, edit: _FaceEdit) -> None:
        self._map.edit(title, edit(self._map.document, self._scene.chosen_faces()))

    def _toggle_lock(self) -> None:
        self._scene.lock_textures = not self._scene.lock_textures
