"""Baked light, and how finely the views draw."""

from collections.abc import Iterator
from functools import partial

from compiler.background import Background
from engine.ui.graphics import PRESETS, SCALES, user_settings
from library.ui.actions import Action
from map_studio.scene import Scene
from map_studio.ui.panes import Panes

_LIGHT = "light"


def wants_light() -> bool:
    return str(user_settings().value(_LIGHT, "on")) != "off"


class LookActions:
    def __init__(self, scene: Scene, panes: Panes, background: Background) -> None:
        self._scene, self._panes, self._background = scene, panes, background

    def actions(self) -> Iterator[Action]:
        lit, texels = (lambda: self._background.shows_light), (lambda: self._scene.show_texels)
        yield Action(
            "show-light", "View|", "Show baked light", self._toggle_light, ("F10",), "weather-sunny", checked=lit
        )
        yield Action(
            "show-texels",
            "View",
            "Show lightmap texels",
            self._toggle_texels,
            ("Shift+F10",),
            "checkerboard",
            lit,
            texels,
        )
        for preset in PRESETS:
            yield self._choice("View/Quality", f"{preset.capitalize()} quality", "preset", preset)
        for scale in SCALES:
            yield self._choice("View/Render scale", f"Render scale {scale}%", "scale", scale)

    def _choice(self, menu: str, title: str, name: str, value: object) -> Action:
        def is_chosen() -> bool:
            return bool(getattr(self._panes.main.graphics, name) == value)

        return Action(f"{name}-{value}", menu, title, partial(self._choose, name, value), checked=is_chosen)

    def _choose(self, name: str, value: object) -> None:
        graphics = self._panes.main.graphics._replace(**{name: value})  # type: ignore[arg-type]
        graphics.store(user_settings())
        for view in self._panes.views:
            view.graphics = graphics
        self._panes.invalidate()

    def _toggle_light(self) -> None:
        self._background.show_light(not self._background.shows_light)
        user_settings().setValue(_LIGHT, "on" if self._background.shows_light else "off")

    def _toggle_texels(self) -> None:
        self._scene.show_texels = not self._scene.show_texels
        self._panes.invalidate()
        if self._scene.show_texels and (bake := self._background.bake):
            self._panes.tell(
                f"{bake.texels:,} texels, the finest {bake.texel * 100:.0f} cm across. Probes light what is purple."
            )
