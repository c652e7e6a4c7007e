"""Tables of whole numbers as few bytes, exactly: a presence bit for each, and a varint for each that is not zero."""

import numpy as np

from engine.arrays import Array
from engine.kernels import kernel

_MOST_BYTES = 6
"""For a number and its share of a mask."""


@kernel
def _pack(table: Array, as_changes: bool, data: Array) -> int:
    size = mask = 0
    for row in range(len(table)):
        for column in range(table.shape[1]):
            if column % 8 == 0:
                mask, data[size], size = size, 0, size + 1
            value = np.int64(table[row, column]) - (table[row - 1, column] if as_changes and row else 0)
            zigzag = (value << 1) ^ (value >> 63)
            data[mask] |= (zigzag > 0) << column % 8
            while zigzag > 0:
                data[size], size, zigzag = (zigzag & 127) | 128 * (zigzag > 127), size + 1, zigzag >> 7
    return size


@kernel
def _unpack(data: Array, as_changes: bool, limits: Array, table: Array) -> bool:
    size = mask = 0
    for row in range(len(table)):
        for column in range(table.shape[1]):
            if column % 8 == 0:
                if size == len(data):
                    return False
                mask, size = data[size] + 0, size + 1
            zigzag, shift, goes_on = 0, 0, mask >> column % 8 & 1
            while goes_on:
                if size == len(data) or shift > 28:
                    return False
                zigzag |= int(np.int64(data[size] & 127)) << shift
                shift, goes_on, size = shift + 7, data[size] >> 7, size + 1
            value = ((zigzag >> 1) ^ -(zigzag & 1)) + (table[row - 1, column] if as_changes and row else 0)
            if not limits[column, 0] <= value <= limits[column, 1]:
                return False
            table[row, column] = value
    return size == len(data)


class Packer:
    """For rows of one kind. `as_changes` sends each as its difference from the one before."""

    def __init__(self, dtype: np.dtype, as_changes: bool = False, **limits: tuple[int, int]) -> None:
        self._dtype, self._as_changes, self._columns = dtype, as_changes, dtype.itemsize // 4
        ends = np.array([[-(2**31)], [2**31 - 1]], "<i4").repeat(self._columns, axis=1)
        for name, (least, most) in limits.items():
            ends.view(dtype)[name][0], ends.view(dtype)[name][1] = least, most
        self._limits = np.ascontiguousarray(ends.T)

    def pack(self, rows: bytes | Array) -> bytes:
        table = np.frombuffer(bytes(rows.data if isinstance(rows, np.ndarray) else rows), "<i4")
        data = np.empty(_MOST_BYTES * len(table), np.uint8)
        return data[: _pack(table.reshape(-1, self._columns), self._as_changes, data)].tobytes()

    def unpack(self, data: bytes, count: int) -> Array:
        """Raises ValueError unless the bytes are just so many rows, all within their limits."""
        table = np.empty((count, self._columns), "<i4")
        if not _unpack(np.frombuffer(data, np.uint8), self._as_changes, self._limits, table):
            raise ValueError("a table is malformed")
        return table.view(self._dtype).reshape(count)
