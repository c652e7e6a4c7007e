"""The actions that place gameplay objects and make volumes."""

from collections.abc import Callable, Iterator
from functools import partial

import msgspec
import numpy as np

from engine.arrays import Vec, as_vec
from library.documents.objects import Armor, BombSite, Camp, Flag, Light, MapObject, Outpost, Scroll, Settlement, Spawn
from library.ui.actions import Action
from map_studio import gameplay
from map_studio.scene import Scene
from map_studio.ui.panes import Panes

_MARKERS: dict[str, Callable[[Vec, float], MapObject]] = {
    "spawn": Spawn,
    "red spawn": partial(Spawn, team="red"),
    "blue spawn": partial(Spawn, team="blue"),
    "red flag": partial(Flag, team="red"),
    "blue flag": partial(Flag, team="blue"),
    "bomb site": BombSite,
    "scroll": Scroll,
    "settlement": Settlement,
    "outpost": Outpost,
    "camp": Camp,
    "armor": Armor,
    "light": partial(Light, strength=100.0),
}
_LIGHT_CLEARANCE = 1.5


class GameplayActions:
    def __init__(self, scene: Scene, panes: Panes) -> None:
        self._scene, self._map, self._panes = scene, scene.map, panes

    def actions(self) -> Iterator[Action]:
        for name in _MARKERS:
            keys, picture = (("P",), "account-plus-outline") if name == "spawn" else ((), "")
            yield Action(
                f"add-{name.replace(' ', '-')}",
                "Gameplay",
                f"Add {name}",
                partial(self._add_marker, name),
                keys,
                picture,
            )
        yield Action("add-ring", "Gameplay", "Add a ring ahead of the camera", self._add_ring, ("O",))
        yield Action(
            "link",
            "Gameplay",
            "Link to the selected settlement",
            partial(self._scene.apply, "Link", gameplay.link),
            enabled=lambda: len(self._map.selection) > 1,
        )
        for index, purpose in enumerate(gameplay.PURPOSES):
            title, menu = f"Make {purpose}", "Gameplay" if index else "Gameplay|"
            run = partial(self._scene.apply, title, partial(gameplay.set_purpose, purpose=purpose))
            yield Action(
                f"make-{purpose.replace(' ', '-')}", menu, title, run, enabled=lambda: bool(self._map.selection)
            )

    def _add_marker(self, name: str) -> None:
        """On the surface under the pointer, facing the way the camera does."""
        view = self._panes.active
        found = view.workspace.place_under(view.workspace.ray(view.pointer_pixel))
        off_wall = (found.normal[1] < 0.7) * (0.5 + self._scene.grid / 2)
        clear = found.point + np.multiply(found.normal, (1, 0, 1)) * off_wall
        x, y, z = self._scene.snapped(clear) if abs(found.normal[1]) in (0, 1) else clear.round(3)
        height = round(found.point[1], 3) if found.normal[1] else y
        marker = _MARKERS[name](as_vec((x, height, z)), round(view.workspace.camera.yaw / 15) * 15 % 360)
        if isinstance(marker, Light):
            marker = msgspec.structs.replace(
                marker, position=as_vec((x, height + found.normal[1] * _LIGHT_CLEARANCE, z))
            )
        self._map.edit(f"Add {name}", *gameplay.add_marker(self._map.document, marker))

    def _add_ring(self) -> None:
        camera = self._panes.main.workspace.camera
        near, far = (
            as_vec(self._scene.snapped(camera.position + camera.axes[2] * distance))
            for distance in (6, 6 + gameplay.RING_SPACING)
        )
        self._map.edit("Add ring", *gameplay.add_ring(self._map.document, self._map.selection, far, near))
