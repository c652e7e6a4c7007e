"""Reads a `.map` into entities, brushes and patches, still in Quake's axes and units."""

import re
from dataclasses import dataclass, field
from typing import NoReturn

import numpy as np

from engine import limits
from engine.arrays import Array
from engine.errors import StudioError, file_error
from library.documents.soundness import require_patch_shape

STANDARD, VALVE, PRIMITIVE = range(3)

RAW_FACE = np.dtype([("form", "f8"), ("points", "f8", (3, 3)), ("texture", "f8", 11), ("flags", "f8", 3)])
"""`texture` holds the form's own numbers in the order written: 5, 11 or 6 of them."""

_GAP = r"(?:\s+|//[^\r\n]*|;[^\r\n]*|/\*[\s\S]*?\*/)*+"
_GROUP = r"\(([^(){}]*)\)\s*"
_NAME = r'("[^"\r\n]*"|\S+)'
_SKIP = re.compile(_GAP)
_BRUSH_START = re.compile(rf"\{{(?={_GAP}\()")
_WORD = re.compile(r"[A-Za-z]\w*")
_FACE = re.compile(rf"{_GAP}{_GROUP * 3}(?:\(\s*{_GROUP * 2}\)\s*)?{_NAME}([-+.\deE\[\]\s]*+)")
_AFTER_FACE = ("(", "}", "/", ";", "")
_SPACED_NAME = re.compile(r"(\S[^\r\n]*?)[ \t]+(\[[^\r\n/]*|(?:[-+.\deE]+[ \t]*){5,9}+)(?=//|[\r\n])")
_PAIR = re.compile(r'"([^"\r\n]*)"\s*(?:"((?:[^"\\\r\n]|\\.)*)"(?=[ \t]*(?:[\r\n{}]|//|"[^"\r\n]*"\s*"))|"([^"]*)")')
_PATCH_HEAD = re.compile(rf"{_NAME}\s*{_GROUP}\(")
_PATCH_BODY = re.compile(r"[^{}]*")
_LINE_END = re.compile(r"\r\n?|\n")
_NOT_A_NUMBER = re.compile(r"(?i)\b(nan|inf|infinity)\b|#(ind|inf|qnan)")
_PADDING = ["0"] * 14


@dataclass
class RawBrush:
    start: int
    end: int
    first_face: int
    face_count: int


@dataclass
class RawPatch:
    texture: str
    controls: Array


@dataclass
class RawEntity:
    start: int
    keys: list[tuple[str, str]] = field(default_factory=list)
    shapes: list[RawBrush | RawPatch] = field(default_factory=list)


class MapFile:
    """Parses on construction. Places are offsets into `text`."""

    def __init__(self, text: str, source: object) -> None:
        self.text, self._source, self._at = text, str(source), 0
        self.entities: list[RawEntity] = []
        self.textures: list[str] = []
        self._numbers: list[str] = []
        self._face_places: list[int] = []
        self._tables: list[Array] = []
        try:  # Counted first, since parsing that many brushes takes seconds.
            limits.require_at_most(len(_BRUSH_START.findall(text)), limits.BRUSHES, "brushes")
        except StudioError as error:
            raise file_error(self._source, error) from error
        end = len(text.rstrip("\0\x1a \r\n"))  # Old editors pad a file.
        while self._peek() and self._at < end:
            self._read_entity()
        if not self.entities:
            self.refuse("it holds no entities")
        self._convert_numbers()
        self.faces = np.concatenate(self._tables).view(RAW_FACE)

    def line_of(self, place: int) -> int:
        return len(_LINE_END.findall(self.text, 0, place)) + 1

    def refuse(self, cause: object, place: int | None = None) -> NoReturn:
        place = min(self._at, len(self.text.rstrip())) if place is None else place
        raise file_error(self._source, cause, self.line_of(place))

    def _unexpected(self, wanted: str) -> NoReturn:
        rest = _LINE_END.split(self.text[self._at : self._at + 400], maxsplit=1)[0]
        if "\0" in rest:
            self.refuse("it is not plain text: it may be UTF-16, or a compiled map. Save it as UTF-8")
        if "}" not in self.text[self._at :] and self.entities:
            self.refuse(f"the file is cut short: it ends where {wanted} should be")
        if _NOT_A_NUMBER.search(rest):
            self.refuse("a number is NaN or infinite")
        self.refuse(f"expected {wanted}, and found {rest[:60]!r}")

    def _peek(self) -> str:
        gap = _SKIP.match(self.text, self._at)
        self._at = gap.end() if gap else self._at
        return self.text[self._at : self._at + 1]

    def _expect(self, symbol: str) -> None:
        if self._peek() != symbol:
            self._unexpected(f"'{symbol}'")
        self._at += 1

    def _read_entity(self) -> None:
        entity = RawEntity(self._at)
        self._expect("{")
        self.entities.append(entity)
        while (symbol := self._peek()) != "}":
            if symbol == "{":
                entity.shapes.append(self._read_shape())
            else:
                entity.keys.append(self._read_pair("a key, a brush or '}'"))
        self._at += 1

    def _read_pair(self, wanted: str) -> tuple[str, str]:
        pair = _PAIR.match(self.text, self._at) or self._unexpected(wanted)
        self._at = pair.end()
        return pair[1], pair[2] if pair[2] is not None else pair[3]

    def _read_shape(self) -> RawBrush | RawPatch:
        start = self._at
        self._at += 1
        self._peek()
        word = _WORD.match(self.text, self._at)
        if word is None:
            return self._read_brush(start)
        if word[0] not in ("brushDef", "patchDef2", "patchDef3"):
            self.refuse(f"{word[0]!r} is not a kind of brush that can be read")
        self._at = word.end()
        self._expect("{")
        shape = self._read_brush(start) if word[0] == "brushDef" else self._read_patch()
        self._expect("}")
        if isinstance(shape, RawBrush):
            shape.end = self._at
        return shape

    def _read_brush(self, start: int) -> RawBrush:
        first = len(self.textures)
        while True:
            if face := _FACE.match(self.text, self._at):
                self._read_face(face)
            elif self._peek() == "}":
                break
            elif self._peek() == '"':
                self._read_pair("a face")
            else:
                self._unexpected("a face or '}'")
        self._at += 1
        try:
            limits.require_at_most(len(self.textures) - first, limits.BRUSH_FACES, "faces in one brush")
        except StudioError as error:
            self.refuse(error, start)
        if len(self._numbers) > 200_000:
            self._convert_numbers()
        return RawBrush(start, self._at, first, len(self.textures) - first)

    def _read_face(self, face: re.Match[str]) -> None:
        first, second, third, matrix_u, matrix_v, name, tail = face.groups()
        self._at, rest = face.end(), tail.replace("[", " ").replace("]", " ").split()
        if matrix_u is not None:
            form, size, rest = PRIMITIVE, 6, f"{matrix_u} {matrix_v}".split() + rest
        else:
            # Hexen II adds one number to a face, and a name such as `wall 2` seems to.
            numbered = (
                tail.lstrip()[0] != "["
                if "[" in tail
                else len(rest) == 9 or (len(rest) == 6 and rest[-1] not in ("0", "-1"))
            )
            ends_early = self.text[self._at : self._at + 1] not in _AFTER_FACE
            if (numbered or ends_early) and (spaced := _SPACED_NAME.match(self.text, face.start(6))):
                name, tail, self._at = spaced[1], spaced[2], spaced.end()
                rest = tail.replace("[", " ").replace("]", " ").split()
                while "[" not in tail and len(rest) not in (5, 8):
                    name += " " + rest.pop(0)
            form, size = (VALVE, 11) if "[" in tail else (STANDARD, 5)
        points = f"{first} {second} {third}".split()
        if len(points) != 9 or len(rest) < size:
            self._at = face.start(1) - 1
            self._unexpected("a face of three points, a texture and its alignment")
        flags = rest[size : size + 3] if len(rest) >= size + 3 else _PADDING[:3]
        self._numbers += [str(form), *points, *rest[:size], *_PADDING[: 11 - size], *flags]
        self._face_places.append(face.start(1))
        self.textures.append(name[1:-1] if name[0] == name[-1] == '"' else name)

    def _convert_numbers(self) -> None:
        width = RAW_FACE.itemsize // 8
        try:
            self._tables.append(_finite(self._numbers))
        except ValueError:
            for face, place in enumerate(self._face_places):
                self._checked(self._numbers[face * width : (face + 1) * width], place)
        self._numbers, self._face_places = [], []

    def _checked(self, words: list[str], place: int) -> Array:
        try:
            return _finite(words)
        except ValueError as error:
            self.refuse(error, place)

    def _read_patch(self) -> RawPatch:
        self._peek()
        start = self._at
        head = _PATCH_HEAD.match(self.text, start) or self._unexpected("a patch's texture and size")
        rows, columns = (int(count) for count in self._checked([*head[2].split(), "0", "0"][:2], start))
        body = _PATCH_BODY.match(self.text, head.end()) or self._unexpected("control points")
        self._at = body.end()
        self._expect("}")
        numbers = self._checked(re.sub(r"//.*|[()]", " ", body[0]).split(), start)
        try:
            require_patch_shape(rows, columns)
        except StudioError as error:
            self.refuse(error, start)
        if len(numbers) != rows * columns * 5:
            self.refuse(f"a {rows}×{columns} patch needs {rows * columns * 5} numbers, and has {len(numbers)}", start)
        return RawPatch(head[1].strip('"'), numbers.reshape(rows, columns, 5))


def _finite(words: list[str]) -> Array:
    numbers = np.array(words, float)
    if not (np.abs(numbers) < 1e12).all():
        raise ValueError("a number is NaN, infinite or impossibly large")
    return numbers
