"""The things that a map is made of. All are immutable, and none knows its own id."""

from collections.abc import Mapping
from typing import Annotated, Final, Literal, TypeVar

import msgspec

from engine.limits import EXTENT, HEIGHTS_SIDE
from engine.movement.profile import Length, Profile, Rate
from engine.package.ground import MOST_COVERS
from engine.package.level import Coordinate, Place, Radius, Team
from engine.package.sky import Degrees, Share
from library.documents.faces import Faces
from library.documents.materials import Role
from library.documents.values import Colour, Value
from library.storage.blobs import Blob

Keys = tuple[tuple[str, str], ...]
"""An imported entity's keys and values, in order and as they were written."""
ControlPoint = tuple[float, float, float, float, float]
_Factor = Annotated[float, msgspec.Meta(ge=-1e4, le=1e4)]
_Row = tuple[_Factor, _Factor, _Factor]
_Slope = Annotated[float, msgspec.Meta(ge=0, le=90)]
_Bank = Annotated[float, msgspec.Meta(ge=2, le=85)]
_Width = Annotated[float, msgspec.Meta(ge=0.1, le=1000)]
_Size = Annotated[float, msgspec.Meta(ge=0.05, le=20)]
_Samples = Annotated[int, msgspec.Meta(ge=2, le=HEIGHTS_SIDE)]
Matrix = tuple[_Row, _Row, _Row]

UNTURNED: Matrix = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
DETACHED = -1
"""As a twin: the object takes no part in the map's symmetry."""
THROWN, JUMPED = -1, -2
"""As supports: the place is on a grenade's flight, or was come to by a warp or a teleporter."""


class Effect(Value, frozen=True, tag=str.lower, tag_field="kind"):
    pass


class Kill(Effect, frozen=True):
    pass


class Launch(Effect, frozen=True):
    """Throws a player so that they land on `target` after `seconds`."""

    target: Place
    seconds: Annotated[float, msgspec.Meta(ge=0.01, le=60)]


class Teleport(Effect, frozen=True):
    target: Place
    yaw: Degrees = 0.0


class Bounds(Effect, frozen=True):
    """Where players are meant to stay. It does not stop them."""


class Ambience(Effect, frozen=True):
    """A looping cue that is heard inside it."""

    cue: str = "wind"
    gain: Share = 1.0


AnyEffect = Kill | Launch | Teleport | Bounds | Ambience


class Item(Value, frozen=True, kw_only=True, tag=str.lower, tag_field="kind"):
    parent: int = 0
    """The id of the group that holds it, or 0."""
    name: str = ""
    hidden: bool = False
    """In the editor only: it is still compiled."""
    locked: bool = False
    twin: int = 0
    """In a symmetric map, the id of its opposite: its own if it lies on the middle."""


class Unpacked(Value, frozen=True):
    """The asset that a group was, and its place, so that the group can become its next revision."""

    name: str
    position: Place
    matrix: Matrix = UNTURNED


class Group(Item, frozen=True):
    layer: bool = False
    keys: Keys = ()
    unpacked: Unpacked | None = None


class Brush(Item, frozen=True):
    """A convex solid or, with an effect, a volume."""

    faces: Faces
    solid: bool = True
    seen: bool = True
    """False hides every face, whatever its role."""
    effect: AnyEffect | None = None


class Patch(Item, frozen=True):
    """A curved surface: odd numbers of rows and columns of (x, y, z, u, v), with UVs in repeats."""

    role: str
    controls: tuple[tuple[ControlPoint, ...], ...]
    solid: bool = True
    seen: bool = True


class Mesh(Item, frozen=True):
    blob: Blob
    roles: tuple[str, ...]
    position: Place = (0.0, 0.0, 0.0)
    solid: bool = True
    two_sided: bool = False


class AssetContents:
    """What one revision of an asset holds. Like a blob it is written as a digest, which is that of its text."""

    __slots__ = ("blobs", "objects", "roles", "text")

    def __init__(
        self, text: Blob, objects: tuple["MapObject", ...], roles: tuple[Role, ...], blobs: frozenset[Blob]
    ) -> None:
        self.text: Final = text
        self.objects: Final = objects
        self.roles: Final = roles
        self.blobs: Final = blobs

    @property
    def digest(self) -> str:
        return self.text.digest

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AssetContents) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)


class Pin(Value, frozen=True):
    name: str
    revision: Annotated[int, msgspec.Meta(ge=1)]
    contents: AssetContents


class Instance(Item, frozen=True):
    """A placed asset."""

    asset: Pin
    position: Place = (0.0, 0.0, 0.0)
    matrix: Matrix = UNTURNED
    solid: bool = True
    swaps: tuple[tuple[str, str], ...] = ()
    """Roles of the asset, each with the role that this instance has in its place."""


class Rings(Item, frozen=True):
    """A chain of rings, which carries players either way."""

    centres: Annotated[tuple[Place, ...], msgspec.Meta(min_length=2)]
    radius: Length = 2.0
    speed: Rate = 40.0


class Tile(Value, frozen=True):
    """`library.documents.tiles` packs each layer, and leaves out one that is all zeros."""

    base: Blob | None = None
    sculpt: Blob | None = None
    """Added to the base, and kept when that is imported again."""
    paint: bytes = b""
    holes: bytes = b""


class Cover(Value, frozen=True):
    """A role that the ground can have: where it is painted and, by rule, on some slopes and at some heights."""

    role: str
    by_rule: bool = False
    least_slope: _Slope = 0.0
    most_slope: _Slope = 90.0
    lowest: Coordinate = -EXTENT
    highest: Coordinate = EXTENT


class Terrain(Item, frozen=True):
    """A map has at most one. Its first cover is everywhere, and each of the others goes over those before it."""

    size: tuple[_Samples, _Samples]
    """Along X and Z."""
    spacing: Annotated[float, msgspec.Meta(ge=0.125, le=256)]
    position: Place
    """Of the first sample, at a height of 0."""
    covers: Annotated[tuple[Cover, ...], msgspec.Meta(min_length=1, max_length=MOST_COVERS)]
    tiles: tuple[Tile, ...]
    """Row by row."""


class Species(Value, frozen=True):
    asset: Pin
    share: Annotated[float, msgspec.Meta(ge=0.001, le=1000)] = 1.0
    smallest: _Size = 0.8
    largest: _Size = 1.3
    collision: Literal["trunk", "full", "none"] = "trunk"


class Scatter(Item, frozen=True):
    """Instances on the terrain, which are worked out and never stored."""

    species: tuple[Species, ...]
    seed: Annotated[int, msgspec.Meta(ge=0, lt=1 << 31)] = 1
    density: Annotated[float, msgspec.Meta(ge=0, le=2500)] = 120.0
    """To the hectare."""
    least_slope: _Slope = 0.0
    most_slope: _Slope = 32.0
    lowest: Coordinate = -EXTENT
    highest: Coordinate = EXTENT
    verge: Annotated[float, msgspec.Meta(ge=0, le=7.5)] = 2.5
    """The clear ground beside each path."""
    everywhere: bool = False
    """Whether its mask starts full."""
    mask: tuple[bytes, ...] = ()
    """For each of the terrain's tiles."""


class Spline(Item, frozen=True):
    points: Annotated[tuple[Place, ...], msgspec.Meta(min_length=2, max_length=2000)]


class Road(Spline, frozen=True):
    width: _Width = 6.0
    role: str = "road"
    bank: _Bank = 30.0
    """The slope of its cuttings and embankments, which end within `shoulder`."""
    shoulder: _Width = 12.0


class River(Spline, frozen=True):
    """Its points are on the water's surface."""

    width: _Width = 14.0
    role: str = "water"
    bed: str = "river bed"
    depth: _Width = 1.2
    bank: _Bank = 28.0
    shoulder: _Width = 14.0


class Bridge(Spline, frozen=True):
    width: _Width = 6.0
    role: str = "timber"
    trim: str = "lacquer"
    arch: Annotated[float, msgspec.Meta(ge=-100, le=100)] = 1.5


class Wall(Spline, frozen=True):
    width: _Width = 0.9
    role: str = "stone"
    trim: str = "roof"
    height: Annotated[float, msgspec.Meta(ge=0.75, le=500)] = 4.0


AnyPath = Road | River | Bridge | Wall
OfTheLand = Terrain | Scatter | AnyPath
_ROLE_FIELDS = ("role", "bed", "trim")


class PinnedRoute(Item, frozen=True):
    """A way from the start of `trail` to its end, which must stay open: with some moves in some time, or by `inputs`.

    The trail, the supports and the profile are as they were when it was made, and only explain a break.
    """

    trail: Annotated[tuple[Place, ...], msgspec.Meta(min_length=2)]
    supports: tuple[Annotated[int, msgspec.Meta(ge=JUMPED, lt=1 << 62)], ...]
    """For each place, the id of the floor or the volume that it was on, or 0, THROWN or JUMPED."""
    moves: tuple[Literal["walk", "leap", "air-step", "chi", "warp"], ...]
    seconds: Annotated[float, msgspec.Meta(ge=0.01, le=36_000)]
    profile: Profile
    inputs: str = ""
    """A recorded run's commands."""


class Point(Item, frozen=True):
    position: Place
    yaw: Degrees = 0.0
    keys: Keys = ()


class Spawn(Point, frozen=True):
    team: Team = ""


class Flag(Point, frozen=True):
    team: Team = ""


class Armor(Point, frozen=True):
    pass


class Scroll(Point, frozen=True):
    pass


class Site(Point, frozen=True):
    """An objective that players stand within `radius` of."""

    radius: Radius = 4.0


class BombSite(Site, frozen=True):
    pass


class Settlement(Site, frozen=True):
    """Its radius is its court's, and its team is the one that owns it at the start."""

    radius: Radius = 12.0
    team: Team = ""


class Dependency(Site, frozen=True):
    settlement: int = 0
    """The id of the settlement that it is linked to."""


class Outpost(Dependency, frozen=True):
    radius: Radius = 8.0


class Camp(Dependency, frozen=True):
    """Its radius is its buy zone's."""

    radius: Radius = 10.0


class Light(Point, frozen=True):
    colour: Colour = (1.0, 1.0, 1.0)
    strength: float = 300.0
    radius: Annotated[float, msgspec.Meta(ge=0, le=100)] = 0.15
    """A larger lamp has softer shadows, and nothing inside it casts one."""
    reach: Annotated[float, msgspec.Meta(ge=0, le=1e4)] = 0.0
    """Where its light ends. At 0, that follows from its strength."""
    falloff: Literal["square", "linear"] = "square"
    cone: Annotated[float, msgspec.Meta(ge=0, le=360)] = 0.0
    """The angle across a spot's beam, or 0 to shine all round."""
    pitch: Degrees = -90.0


class Bookmark(Point, frozen=True):
    """A camera."""

    pitch: Degrees = 0.0


class Entity(Point, frozen=True):
    """An imported entity that means nothing here, kept for the way back."""


Objective = Flag | Scroll | BombSite | Settlement | Outpost | Camp
MapObject = (
    Group
    | Brush
    | Patch
    | Mesh
    | Instance
    | Rings
    | OfTheLand
    | PinnedRoute
    | Spawn
    | Objective
    | Armor
    | Light
    | Bookmark
    | Entity
)
AnyObject = TypeVar("AnyObject", bound=MapObject)


def roles_of(item: MapObject) -> tuple[str, ...]:
    match item:
        case Brush():
            return item.faces.roles
        case Patch():
            return (item.role,)
        case Mesh():
            return item.roles
        case Instance():
            swaps = dict(item.swaps)
            return tuple(swaps.get(role.name, role.name) for role in item.asset.contents.roles)
        case Terrain():
            return tuple(cover.role for cover in item.covers)
        case Scatter():
            return tuple(role.name for own in item.species for role in own.asset.contents.roles)
        case Spline():
            return tuple(getattr(item, name) for name in _ROLE_FIELDS if hasattr(item, name))
    return ()


def with_roles_renamed(item: AnyObject, names: Mapping[str, str]) -> AnyObject:
    old = roles_of(item)
    new = tuple(names.get(role, role) for role in old)
    if new == old or isinstance(item, Scatter):
        return item
    if isinstance(item, Terrain):
        covers = tuple(msgspec.structs.replace(cover, role=role) for cover, role in zip(item.covers, new))
        return msgspec.structs.replace(item, covers=covers)
    if isinstance(item, Spline):
        fields = dict(zip((name for name in _ROLE_FIELDS if hasattr(item, name)), new))
        return msgspec.structs.replace(item, **fields)  # type: ignore[return-value]
    if isinstance(item, Brush):
        return msgspec.structs.replace(item, faces=Faces(new, item.faces.packed))
    if isinstance(item, Instance):
        own = (role.name for role in item.asset.contents.roles)
        return msgspec.structs.replace(item, swaps=tuple(pair for pair in zip(own, new) if pair[0] != pair[1]))
    return msgspec.structs.replace(item, **({"role": new[0]} if isinstance(item, Patch) else {"roles": new}))
