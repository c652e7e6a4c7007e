"""What the workshop is doing to the open map: the role in hand, what is being tried, and the comparison."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Literal

import numpy as np

from compiler.atlas import Wardrobe
from compiler.picking import pick_surface
from compiler.pipeline import Preview
from engine.arrays import as_vec
from engine.errors import StudioError
from engine.package import level
from engine.render.camera import Camera, Size
from engine.render.frame import Comparison, Frame
from library.documents.map import MapDocument
from library.documents.materials import Material, Role
from library.project.open_map import OpenMap
from texture_workshop import edits

Restyle = Callable[[MapDocument], MapDocument]
Mode = Literal["off", "wipe", "halves"]
Materials = tuple[level.Material, ...]

_DIMMED, _LIT = 0.12, 0.3


class _Variant:
    """Other materials for the preview's roles. They are made on a thread, and the last ones stay up meanwhile."""

    def __init__(self, wardrobe: Wardrobe, pool: ThreadPoolExecutor, on_ready: Callable[[], None]) -> None:
        self._wardrobe, self._pool, self._on_ready = wardrobe, pool, on_ready
        self._asked: Hashable = None
        self._fits: object = None
        self._future: Future[Materials] | None = None
        self._latest: tuple[object, Materials] | None = None
        self.failure = ""

    @property
    def is_busy(self) -> bool:
        return self._future is not None

    def clear(self) -> None:
        if self._future:
            self._future.cancel()
        self._asked = self._future = self._latest = None
        self.failure = ""

    def materials(self, preview: Preview, restyle: Restyle) -> Materials | None:
        document, used = preview.layout.document, preview.used_roles
        fits = tuple(role.name for role in document.roles), used
        if self._future and self._future.done():
            try:
                self._latest, self.failure = (self._fits, self._future.result()), ""
            except StudioError as error:
                self._latest, self.failure = None, str(error)
            self._future = None
        if self._asked != (restyle, document.roles, used) and not self._future:
            self._asked, self._fits = (restyle, document.roles, used), fits
            self._future = self._pool.submit(lambda: self._wardrobe.dress(restyle(document).roles, used, wear=False))
            self._future.add_done_callback(lambda future: self._on_ready())
        return self._latest[1] if self._latest and self._latest[0] == fits else None


class Bench:
    """It holds no Qt. `on_ready` is called on another thread when there is something new to draw."""

    def __init__(
        self,
        open_map: OpenMap,
        latest_preview: Callable[[], Preview | None],
        wardrobe: Wardrobe,
        on_ready: Callable[[], None],
    ) -> None:
        self.map, self.latest_preview, self.wardrobe = open_map, latest_preview, wardrobe
        self.listeners: list[Callable[[], None]] = []
        self.role_name, self.lights_up, self.wipe = "", False, 0.5
        self.mode: Mode = "off"
        self.kept: tuple[Role, ...] = open_map.document.roles
        """Side A of the comparison."""
        self.trial_name = ""
        self._trial: Restyle | None = None
        self._trial_ends_with: object = None
        self._pool = ThreadPoolExecutor(1, "variants")
        self._tried, self._compared = (_Variant(wardrobe, self._pool, on_ready) for _ in range(2))
        self.keep(self.kept)

    @property
    def role(self) -> Role | None:
        return next((role for role in self.map.document.roles if role.name == self.role_name), None)

    @property
    def is_busy(self) -> bool:
        return self._tried.is_busy or self._compared.is_busy

    @property
    def failure(self) -> str:
        return self._tried.failure or self._compared.failure

    def _notify(self) -> None:
        for listener in self.listeners:
            listener()

    def choose(self, name: str) -> None:
        self.role_name = name
        self._notify()

    def set_option(self, name: str, value: object) -> None:
        setattr(self, name, value)
        self._notify()

    def require_role(self) -> str:
        if self.role is None:
            raise StudioError("choose a role first: click a surface, or one in the list")
        return self.role_name

    def assign(self, material: Material | None) -> None:
        label = f"Give {self.require_role()} {material.name if material else 'its stand-in'}"
        self.commit(label, edits.assign(self.map.document, {self.role_name: material}))

    def commit(self, label: str, document: MapDocument, merge_key: object = None) -> None:
        """What was being tried stays on screen until the edit has been compiled."""
        self.map.edit(label, document, merge_key=merge_key)
        self._trial_ends_with, self.trial_name = document.roles, ""
        self._notify()

    def try_on(self, name: str, restyle: Restyle | None) -> None:
        """Shows a change without making it. None takes that back."""
        if restyle or self._trial_ends_with is None:
            self.trial_name, self._trial, self._trial_ends_with = name if restyle else "", restyle, None
            self._notify()

    def keep(self, roles: tuple[Role, ...]) -> None:
        self.kept, materials = roles, {role.name: role.material for role in roles}
        self.as_kept: Restyle = lambda document: edits.assign(
            document, {role.name: materials[role.name] for role in document.roles if role.name in materials}
        )
        self._notify()

    def _shown(self, preview: Preview) -> Materials:
        if self._trial_ends_with == preview.layout.document.roles or self._trial_ends_with not in (
            None,
            self.map.document.roles,
        ):
            self._trial = self._trial_ends_with = None
        if self._trial is None:
            self._tried.clear()
        return (self._trial and self._tried.materials(preview, self._trial)) or preview.scenery.materials

    def _lit(self, preview: Preview, materials: Materials) -> Materials:
        if not (self.lights_up and self.role):
            return materials
        return tuple(
            own._replace(glow=None, glow_strength=_LIT)
            if role.name == self.role_name
            else own._replace(tint=as_vec(np.multiply(own.tint, _DIMMED)), glow_strength=0.0, detail=None)
            for role, own in zip(preview.layout.document.roles, materials)
        )

    def frame(self, camera: Camera, size: Size) -> Frame:
        if (preview := self.latest_preview()) is None:
            return Frame(camera, size)
        comparison = None
        if self.mode == "off":
            self._compared.clear()
        else:
            other = self._compared.materials(preview, self.as_kept) or preview.scenery.materials
            comparison = Comparison(self._lit(preview, other), self.wipe if self.mode == "wipe" else None)
        scenery = replace(preview.scenery, materials=self._lit(preview, self._shown(preview)))
        return Frame(camera, size, scenery, comparison=comparison)

    def role_under(self, camera: Camera, size: Size, pixel: tuple[float, float]) -> str:
        if self.mode == "halves":
            size = max(size[0] // 2, 1), size[1]
        preview = self.latest_preview()
        pick = preview and pick_surface(preview, camera.ray((pixel[0] % size[0], pixel[1]), size))
        return pick.role if pick else ""

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
