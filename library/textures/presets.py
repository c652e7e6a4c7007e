"""A preset is a material for each of some roles."""

import msgspec

from library.documents.materials import Adjustment, Material
from library.documents.values import Value
from library.storage.blobs import Blob
from library.textures.starter.catalogue import built_in


class Preset(Value, frozen=True):
    materials: dict[str, Material]

    def blobs(self) -> set[Blob]:
        return {image for material in self.materials.values() for image in material.images().values()}


def _mood(
    adjustment: Adjustment | None = None, tint: tuple[float, float, float] = (1.0, 1.0, 1.0), **names: str
) -> Preset:
    look = {"tint": tint, "adjustment": adjustment or Adjustment()}
    return Preset({role: msgspec.structs.replace(built_in(name), **look) for role, name in names.items()})


BUILT_IN_PRESETS = {
    "spring temple": _mood(
        stone="ashlar",
        timber="vermilion lacquer",
        roof="copper roof",
        ground="raked gravel",
        plaster="lime plaster",
        paving="temple paving",
        metal="studded bronze",
        foliage="cherry blossom",
        paper="shoji",
        water="pond water",
    ),
    "autumn village": _mood(
        stone="fieldstone",
        timber="cedar planks",
        roof="thatch",
        ground="fallen leaves",
        plaster="earthen plaster",
        paving="flagstones",
        metal="iron plates",
        foliage="maple leaves",
        paper="lantern paper",
        water="stream water",
    ),
    "winter fortress": _mood(
        Adjustment(saturation=0.7),
        (0.8, 0.88, 1.0),
        stone="castle wall",
        timber="charred planks",
        roof="slate roof tiles",
        ground="snow",
        plaster="namako wall",
        paving="slate tiles",
        metal="iron plates",
        foliage="pine needles",
        paper="shoji",
        water="pond water",
    ),
}
