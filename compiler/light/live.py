"""Light that keeps up with edits: first something quick, and the final bake once the mapper pauses."""

from functools import partial

from compiler.light.bakes import GROUND_KEY, Bake
from compiler.light.baking import DRAFT, FINAL, Baker
from compiler.light.changes import stale_triangles
from compiler.light.scene import LightScene
from compiler.pipeline import Compiler
from library.documents.map import MapDocument

_MOST_PATCHED = 0.5
"""The share of the triangles, past which a new draft is as quick."""
_MOST_PIXELS = 6_000_000


class LiveLight:
    """For one map. If the compiler's progress cancels a step, the light stays as it was."""

    def __init__(self) -> None:
        self.bake: Bake | None = None
        self.is_final = False
        self._scene: LightScene | None = None

    def catch_up(self, compiler: Compiler, document: MapDocument) -> None:
        scene = compiler.light_scene(document)
        if self._scene and self._scene.digest == scene.digest:
            return
        final = compiler.stored_bake(scene, FINAL)
        self.bake = final or self._patched(compiler, scene) or compiler.baked(scene, DRAFT)
        self._scene, self.is_final = scene, final is not None

    def _patched(self, compiler: Compiler, scene: LightScene) -> Bake | None:
        if self.bake and self._scene and (self.bake.light.ground is None) == (GROUND_KEY in scene.surfaces.keys):
            return None
        if not (self.bake and self._scene) or self.bake.light.texels[..., 0].size > _MOST_PIXELS:
            return None
        if (stale := stale_triangles(self._scene, scene)) is None or stale.sum() >= _MOST_PATCHED * len(stale):
            return None
        if not stale.any():
            return self.bake
        quality, progress = DRAFT._replace(finest=self.bake.texel), partial(compiler.progress, "light")
        return self.bake.patched(Baker(scene, quality, compiler.threads, progress, stale).bake(self.bake))

    def finish(self, compiler: Compiler) -> None:
        if self._scene and not self.is_final:
            self.bake, self.is_final = compiler.baked(self._scene, FINAL), True
            compiler.cache.prune()
