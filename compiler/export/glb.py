"""A binary glTF file, as it is being filled."""

import struct
from collections import defaultdict
from typing import Any

import msgspec
import numpy as np

from engine import limits
from engine.arrays import Array

Json = dict[str, Any]

_COMPONENTS = {np.dtype("<f4"): 5126, np.dtype("<u4"): 5125}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3"}
_VERTICES, _INDICES = 34962, 34963
_EXTENSION_LISTS = {"lights": "KHR_lights_punctual", "shapes": "OMI_physics_shape"}
_LARGEST = 2**31


class Glb:
    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self.extensions_used: set[str] = set()
        self._chunks: list[bytes] = []
        self._size = 0

    def add(self, kind: str, **fields: object) -> int:
        """Returns its index. glTF allows no empty lists, so those fields are left out, as None is."""
        self.lists[kind].append({name: own for name, own in fields.items() if own is not None and own != []})
        return len(self.lists[kind]) - 1

    def extension(self, name: str, **fields: object) -> Json:
        self.extensions_used.add(name)
        return {name: fields}

    def view(self, data: bytes, target: int | None = None) -> int:
        start, self._size = self._size, self._size + len(data) + -len(data) % 4
        limits.require_at_most(self._size, _LARGEST, "bytes of glTF")
        self._chunks += [data, bytes(-len(data) % 4)]
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), target=target)

    def _accessor(self, values: Array, target: int, **bounds: object) -> int:
        return self.add(
            "accessors",
            bufferView=self.view(values.tobytes(), target),
            componentType=_COMPONENTS[values.dtype],
            count=len(values),
            type=_TYPES[values[0].size],
            **bounds,
        )

    def primitive(self, triangles: Array, attributes: dict[str, Array], material: int | None = None) -> Json:
        """It takes only the vertices that the triangles use."""
        used, indices = np.unique(triangles, return_inverse=True)
        accessors = {}
        for name, values in attributes.items():
            own = values[used].astype("<f4")
            bounds = {"min": own.min(axis=0).tolist(), "max": own.max(axis=0).tolist()} if name == "POSITION" else {}
            accessors[name] = self._accessor(own, _VERTICES, **bounds)
        primitive = {"attributes": accessors, "indices": self._accessor(indices.astype("<u4").ravel(), _INDICES)}
        return primitive | ({} if material is None else {"material": material})

    def encode(self, **fields: object) -> bytes:
        lists, extensions = dict(self.lists), Json()
        for kind, name in _EXTENSION_LISTS.items():
            extensions |= self.extension(name, **{kind: lists.pop(kind)}) if kind in lists else {}
        fields |= {"extensions": extensions} if extensions else {}
        fields |= {"buffers": [{"byteLength": self._size}]} if self._size else {}
        fields |= {"extensionsUsed": sorted(self.extensions_used)} if self.extensions_used else {}
        text = msgspec.json.encode({"asset": {"version": "2.0", "generator": "SHADOWFRAG Studio"}, **fields, **lists})
        text += b" " * (-len(text) % 4)
        chunks = [struct.pack("<I4s", len(text), b"JSON"), text]
        chunks += [struct.pack("<I4s", self._size, b"BIN"), *self._chunks] if self._size else []
        return b"".join([struct.pack("<4sII", b"glTF", 2, 12 + sum(map(len, chunks))), *chunks])


def plain(name: str) -> str:
    """Imported names may hold bytes that are not UTF-8."""
    return name.encode(errors="replace").decode()
