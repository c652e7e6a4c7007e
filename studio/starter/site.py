"""What the starter maps are laid out with."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise

import msgspec
import numpy as np

from engine.arrays import Vec, as_vec
from engine.movement.profile import Profile
from engine.render.camera import Camera
from library.documents.faces import Faces
from library.documents.map import MapDocument
from library.documents.objects import Ambience, Bookmark, Brush, Instance, MapObject, PinnedRoute
from library.documents.solids import normals_of
from library.documents.transforms import Transform, rotation
from map_studio import arranging, edits
from map_studio.layers import add_layer
from studio.starter import nature, props
from studio.starter.kit import ROLES, dressed, pin_of

Area = tuple[float, float, float, float]
"""The least X and Z, and the most."""
_BEDROCK = -4.0
_VERGE, _FAR = 24, 420
_replace = msgspec.structs.replace


def put(
    maker: Callable[[], Iterator[MapObject]], x: float, z: float, yaw: float = 0, y: float = 0, size: float = 1
) -> Instance:
    return Transform(rotation(1, yaw) * size, shift=(x, y, z))(Instance(pin_of(maker)))


def slab(area: Area, low: float, high: float, role: str) -> Brush:
    return edits.box((area[0], low, area[1]), (area[2], high, area[3]), role)


def opposite(area: Area) -> Area:
    return -area[2], -area[3], -area[0], -area[1]


def ground(patches: Sequence[tuple[Area, float, str]]) -> Iterator[Brush]:
    """Slabs, from areas with a height and a role. Each area covers those before it, and has an opposite."""
    both = [(own, height, role) for area, height, role in patches for own in (area, opposite(area))]
    xs, zs = (sorted({area[side] for area, _, _ in both for side in sides}) for sides in ((0, 2), (1, 3)))

    def top_at(x: float, z: float) -> tuple[float, str]:
        return next(
            (height, role) for area, height, role in both[::-1] if area[0] <= x < area[2] and area[1] <= z < area[3]
        )

    strips: dict[tuple[float, float, tuple[float, str]], list[list[float]]] = {}
    for near, far in pairwise(zs):
        for top, run in groupby(pairwise(xs), lambda span: top_at(span[0], near)):  # noqa: B023
            spans = list(run)
            joined = strips.setdefault((spans[0][0], spans[-1][1], top), [])
            if joined and joined[-1][1] == near:
                joined[-1][1] = far
            else:
                joined.append([near, far])
    for (left, right, (height, role)), runs in strips.items():
        for near, far in runs:
            faces = slab((left, near, right, far), _BEDROCK, height, "stone").faces
            yield Brush(Faces(tuple(role if up > 0.5 else "stone" for up in normals_of(faces)[:, 1]), faces.packed))


def water(area: Area, low: float, high: float) -> Brush:
    return _replace(slab(area, low, high, "water"), solid=False)


def ambience(area: Area, high: float, cue: str, gain: float = 1.0) -> Brush:
    return _replace(
        slab(area, -2, high, "sky"),
        solid=False,
        seen=False,
        effect=Ambience(cue, gain),
        hidden=True,
        name=cue.capitalize(),
    )


def view(name: str, eye: Vec, look: Vec) -> Bookmark:
    camera = Camera(as_vec(eye)).looking_at(as_vec(look))
    return Bookmark(as_vec(eye), yaw=round(camera.yaw, 1), pitch=round(camera.pitch, 1), name=name)


def route(name: str, moves: Iterable[str], seconds: float, *trail: Vec) -> PinnedRoute:
    return PinnedRoute(trail, (0,) * len(trail), ("walk", *moves), seconds, Profile(), name=name, hidden=True)  # type: ignore[arg-type]


def half_of_the_walls(x: int, z: int, height: float) -> Iterator[MapObject]:
    """Walls at ±x and ±z, with sky above them to keep players in."""
    yield from (put(props.wall, along, z) for along in range(2 - x, x, 4))
    yield from (put(props.wall, x, along, 90) for along in range(2 - z, z, 4))
    yield from (put(props.wall_corner, x, side * z) for side in (1, -1))
    yield slab((-x - 1, z, x, z + 1), 0, height, "sky")
    yield slab((x, -z, x + 1, z + 1), 0, height, "sky")
    yield slab((0, -z - 1, x + 1, z + 1), height, height + 1, "sky")


def countryside(x: int, z: int, seed: int, trees: int) -> Iterator[MapObject]:
    """Half of what is seen over the walls."""
    random = np.random.default_rng(seed)
    for near, far in ((0, _VERGE), (_VERGE, _FAR)):  # The verge is a piece of its own, and so has finer light.
        yield slab((-x - far, z + near, x + near, z + far), _BEDROCK, 0, "grass")
        yield slab((x + near, -z - near, x + far, z + far), _BEDROCK, 0, "grass")
    for step in range(trees):
        along, out = (step + random.uniform(0.1, 0.9)) / trees * 2 * (x + z + 8), random.uniform(5, 15)
        place = (along - x - 4, z + out) if along < 2 * x + 8 else (x + out, 2 * x + z + 12 - along)
        maker = (nature.tall_pine, nature.bamboo, nature.tall_pine, nature.tall_pine, nature.maple, nature.tall_pine)[
            step % 6
        ]
        size = round(random.uniform(0.9, 1.45) * (1.4 if maker is nature.maple else 1), 1)
        yield _replace(
            put(maker, round(place[0]), round(place[1]), 15 * int(random.integers(24)), size=size), solid=False
        )
    for turn in range(10, 180, 30):
        out, _, along = rotation(1, turn + random.uniform(-8, 8))[0] * random.uniform(230, 330)
        yield put(
            nature.mountain,
            round(out),
            round(along),
            15 * int(random.integers(24)),
            size=round(random.uniform(0.7, 1.3), 1),
        )


def assembled(document: MapDocument, layers: dict[str, tuple[Iterable[MapObject], Iterable[MapObject]]]) -> MapDocument:
    """Each group has what is there once, and then what is there again, turned about the middle, for the other team."""
    document = document.with_roles([ROLES["red cloth"], ROLES["blue cloth"]])
    for name, (single, half) in layers.items():
        document, once = edits.add(document, *single)
        document, keys = edits.add(document, *half)
        document, copies = arranging.opposite_copy(document, keys) if keys else (document, [])
        document = add_layer(document, [*once, *keys, *copies], name)[0]
    return dressed(document)
