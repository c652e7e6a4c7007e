"""Smooths light along surfaces, and keeps it from crossing walls. A table of light has a row to each sample."""

import numpy as np

from compiler.light.rays import Occluders
from compiler.light.samples import DOWN, LEFT, RIGHT, UP
from engine.arrays import Array
from engine.kernels import helper, kernel

_NEAR_A_WALL = 2.5
_FURTHEST_UNDER = 7


def open_links(samples: Array, beside: Array, nearest: Array, is_buried: Array, occluders: Occluders) -> Array:
    """`beside`, less the links that a wall cuts, or that lead into one."""
    links, is_near = beside.copy(), (nearest < _NEAR_A_WALL * samples["texel"]) | is_buried
    for way in (RIGHT, DOWN):
        here = np.flatnonzero((is_near | is_near[beside[:, way]]) & (beside[:, way] >= 0))
        there = beside[here, way]
        # Lifted, so that the line between two places on a bulge clears it.
        start, end = (
            samples["position"][own]
            + samples["normal"][own] * np.minimum(nearest[own] / 2, samples["texel"][own] / 8)[:, None]
            for own in (here, there)
        )
        is_cut = (is_buried[here] != is_buried[there]) | occluders.block(start, end - start, np.ones(len(here)))
        links[here[is_cut], way] = links[there[is_cut], way + 1] = -1
    return links


@kernel
def _double(links: Array, doubled: Array) -> None:
    for index in range(len(links)):
        for way in range(4):
            doubled[index, way] = links[links[index, way], way] if links[index, way] >= 0 else -1


def strides_of(links: Array, count: int) -> list[Array]:
    """Links to samples one, two, four and so on away."""
    found = [links]
    while len(found) < count:
        _double(found[-1], doubled := np.empty_like(links))
        found.append(doubled)
    return found


@kernel
def _blur(light: Array, links: Array, way: int, blurred: Array) -> None:
    for index in range(len(links)):
        one, other = links[index, way], links[index, way + 1]
        # At an edge the one neighbour counts twice, which still cancels the pattern of phases.
        one, other = (
            one if one >= 0 else other if other >= 0 else index,
            other if other >= 0 else one if one >= 0 else index,
        )
        for channel in range(light.shape[1]):
            blurred[index, channel] = 0.5 * light[index, channel] + 0.25 * (light[one, channel] + light[other, channel])


def smoothed(light: Array, strides: list[Array]) -> Array:
    """In place. Rows past the last sample that has links are left."""
    spare = np.empty((len(strides[0]), light.shape[1]), np.float32)
    for links in strides:
        _blur(light, links, RIGHT, spare)
        _blur(spare, links, DOWN, light)
    return light


@helper
def _square_at(beside: Array, index: int, square: Array) -> None:
    """The four samples, or -1, in turn round the square that has this one at its top left."""
    right, down = beside[index, RIGHT], beside[index, DOWN]
    square[0], square[1], square[3] = index, right, down
    square[2] = beside[right, DOWN] if right >= 0 else beside[down, RIGHT] if down >= 0 else -1


@kernel
def _find_squares(beside: Array, links: Array, is_buried: Array, squares: Array) -> int:
    count = 0
    for index in range(len(beside)):
        square, cuts, buried = squares[count], 0, 0
        _square_at(beside, index, square)
        for corner, way in ((0, RIGHT), (1, DOWN), (2, LEFT), (3, UP)):
            here, there = square[corner], square[(corner + 1) % 4]
            buried += here >= 0 and is_buried[here]
            cuts += here >= 0 and there >= 0 and links[here, way] < 0 and not (is_buried[here] or is_buried[there])
        gone = buried + (square[1] < 0) + (square[2] < 0) + (square[3] < 0)
        is_crossed = buried == 2 and square[2] >= 0 and is_buried[square[0]] == is_buried[square[2]]
        square[4] = cuts >= 2 or (cuts == 1 and gone > 0) or is_crossed
        count += gone < 4 and (buried > 0 or square[4] > 0)
    return count


def walled_squares(beside: Array, links: Array, is_buried: Array) -> Array:
    """Squares of four samples that a wall stands in, and for each whether it parts those that are in the open."""
    squares = np.empty((len(beside) + 1, 5), np.int32)
    return squares[: _find_squares(beside, links, is_buried, squares)]


@kernel
def _seal(squares: Array, is_buried: Array, light: Array, sealed: Array) -> None:
    for square in squares:
        for corner in square[:4]:
            for channel in range(light.shape[1] if corner >= 0 and is_buried[corner] else 0):
                sealed[corner, channel] = np.inf
    for square in squares:
        for channel in range(light.shape[1]):
            least, total, count = np.inf, 0.0, 0
            for corner in square[:4]:
                if corner >= 0 and not is_buried[corner]:
                    least, total, count = min(least, light[corner, channel]), total + light[corner, channel], count + 1
            for corner in square[:4]:
                if corner >= 0 and (square[4] or is_buried[corner]):
                    sealed[corner, channel] = min(sealed[corner, channel], least if square[4] else total / count)


def sealed(light: Array, squares: Array, is_buried: Array) -> Array:
    """A texel in a wall takes its neighbours' light, and those either side of a thin wall the darker side's.

    Drawing blends each square's four texels, so otherwise light would show on the wrong side.
    """
    _seal(squares, is_buried, light, result := light.copy())
    return result


@kernel
def _creep(beside: Array, steps: Array, step: int, light: Array) -> None:
    for index in range(len(beside)):
        for other in beside[index]:
            if steps[index] >= step and other >= 0 and steps[other] < step:
                for channel in range(light.shape[1]):
                    own = light[index, channel] if steps[index] == step else np.inf
                    light[index, channel] = min(own, light[other, channel])
                steps[index] = step


def spread_under(light: Array, beside: Array, is_buried: Array) -> Array:
    """In place, after sealing. A strip between two trims can show although all of its texels are under them."""
    steps = np.where(is_buried[: len(beside)] & (is_buried[beside] | (beside < 0)).all(axis=1), 99, 0).astype(np.int8)
    for step in range(1, _FURTHEST_UNDER):
        _creep(beside, steps, step, light)
    return light
