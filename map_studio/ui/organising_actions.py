"""The actions for layers and for symmetry."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from library.documents.map import Symmetry
from library.ui.actions import Action
from library.ui.dialogs import ask_choice, ask_texts
from map_studio import layers, symmetry
from map_studio.scene import Scene
from map_studio.ui.panes import Panes

_SYMMETRIES = {
    None: "No symmetry",
    "turn": "Symmetry: half turn",
    "mirror-x": "Symmetry: mirror in X",
    "mirror-z": "Symmetry: mirror in Z",
}


class OrganisingActions:
    def __init__(self, scene: Scene, parent: Panes) -> None:
        self._scene, self._map, self._parent = scene, scene.map, parent

    def actions(self) -> Iterator[Action]:
        def in_symmetry() -> bool:
            return bool(self._map.selection and self._map.document.settings.symmetry)

        yield Action("new-layer", "Edit/Layers", "New layer…", self._new_layer, icon="layers-plus")
        yield Action(
            "move-to-layer",
            "Edit/Layers",
            "Move to a layer…",
            self._move_to_layer,
            enabled=lambda: bool(self._map.selection),
        )
        yield Action("use-layer", "Edit/Layers", "Draw into a layer…", self._use_layer)
        menu = "Transform/Live symmetry"
        for kind, title in _SYMMETRIES.items():
            yield Action(
                f"symmetry-{kind or 'off'}",
                menu,
                title,
                partial(self._set_symmetry, kind, title),
                checked=partial(self._has, kind),
            )
        for name, title, edit in (
            ("detach", "Detach from the symmetry", symmetry.detach),
            ("attach", "Attach to the symmetry", symmetry.attach),
        ):
            yield Action(
                name,
                menu + "|" * (name == "detach"),
                title,
                partial(self._scene.apply, title, edit),
                enabled=in_symmetry,
            )

    def _has(self, kind: str | None) -> bool:
        return getattr(self._map.document.settings.symmetry, "kind", None) == kind

    def _set_symmetry(self, kind: Any, title: str) -> None:
        if not self._has(kind):
            before, earlier = len(self._map.document.objects), self._map.document.settings.symmetry or Symmetry("turn")
            self._map.edit(
                title, symmetry.set_symmetry(self._map.document, kind and Symmetry(kind, earlier.x, earlier.z))
            )
            if added := max(len(self._map.document.objects) - before, 0):
                self._parent.tell(f"{added:,} objects had no opposite, and were given twins. Undo takes that back.")

    def _new_layer(self) -> None:
        if given := ask_texts(
            self._parent, "New layer", {"Name": f"Layer {len(layers.layers_of(self._map.document)) + 1}"}
        ):
            document, (layer,) = layers.add_layer(self._map.document, self._map.selection, given[0])
            self._map.edit("New layer", document)
            self._scene.use_layer(layer)

    def _choose_layer(self, title: str) -> int | None:
        names = {0: "No layer"} | {
            key: layer.name or "Layer" for key, layer in layers.layers_of(self._map.document).items()
        }
        row = ask_choice(self._parent, title, list(names.values()))
        return None if row is None else list(names)[row]

    def _move_to_layer(self) -> None:
        if (layer := self._choose_layer("Move to a layer")) is not None:
            self._map.edit("Move to a layer", layers.move_to_layer(self._map.document, self._map.selection, layer))

    def _use_layer(self) -> None:
        if (layer := self._choose_layer("Draw into a layer")) is not None:
            self._scene.use_layer(layer)
