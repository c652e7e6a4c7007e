"""A recorded run's commands, as the text that a map holds."""

import base64
import zlib

import numpy as np

from engine.arrays import Array
from engine.errors import StudioError
from engine.movement.profile import STEPS_PER_SECOND
from engine.movement.state import COMMAND

LONGEST_SECONDS = 300
_COLUMNS = COMMAND.itemsize // 4


def encode_commands(commands: Array) -> str:
    """Each field's changes from step to step, which are mostly zeros."""
    changes = np.diff(commands.view("<i4").reshape(-1, _COLUMNS), axis=0, prepend=0).astype("<i4")
    return base64.b64encode(zlib.compress(changes.T.tobytes(), 9)).decode()


def decode_commands(text: str) -> Array:
    try:
        unpacker = zlib.decompressobj()
        packed = unpacker.decompress(
            base64.b64decode(text), (LONGEST_SECONDS * STEPS_PER_SECOND + 1) * COMMAND.itemsize
        )
        if not unpacker.eof:
            raise ValueError("it is cut short or too long")
        changes = np.frombuffer(packed, "<i4").reshape(_COLUMNS, -1).T
    except (ValueError, zlib.error) as error:
        raise StudioError(f"the recorded run is damaged: {error}") from error
    return np.ascontiguousarray(np.cumsum(changes, axis=0, dtype="<i4")).view(COMMAND).ravel()
