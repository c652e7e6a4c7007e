"""The stated limits on what can be opened. Lengths are world units."""

from engine.errors import StudioError

EXTENT = 32_768.0
BRUSHES = 200_000
BRUSH_FACES = 256
TRIANGLES = 20_000_000
INSTANCES = 500_000
HEIGHTS_SIDE = 8_193
IMAGE_SIDE = 16_384
ATLAS_LAYERS = 2_048
ATLAS_BYTES = 1 << 30
ROLES = 60_000
FILE_BYTES = 2 << 30
PACKAGE_BYTES = 8 << 30
CLIP_SECONDS = 30 * 60
TEXELS = 16_000_000
PLAYERS = 64


def require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise StudioError(f"{count:,} {what} is past the limit of {limit:,}")
