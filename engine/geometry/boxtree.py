"""A bounding-box tree, stored depth first so that a query needs no stack."""

import numpy as np

from engine.arrays import Array, Vec, starts_of
from engine.geometry.vectors import boxes_touch, highest, load, lowest, row, store
from engine.kernels import helper, kernel

NODE = np.dtype([("low", "f4", 3), ("high", "f4", 3), ("skip", "i4"), ("item", "i4")], align=True)
"""`skip` is the node after this one's subtree, and `item` is -1 except in a leaf."""

_DEEPEST_UNEVEN_SPLIT = 40


def build_tree(boxes: Array) -> Array:
    """The tree over boxes shaped (n, 2, 3), rounded outward to single precision."""
    sides = boxes.astype(np.float32).reshape(-1, 6)
    sides += (np.abs(sides) * np.float32(2e-7) + np.float32(1e-6)) * np.array([-1, -1, -1, 1, 1, 1], np.float32)
    nodes = np.zeros(max(2 * len(sides) - 1, 0), NODE)
    if len(nodes):
        _build(sides, np.arange(len(sides), dtype=np.int32), nodes, np.zeros(len(nodes), np.uint8))
    return nodes


@helper
def _split(sides: Array, items: Array, first: int, end: int) -> int:
    """Halves the range of whichever of the six sides varies most, which also parts large boxes from small."""
    low, high = load(sides[first]), load(sides[first, 3:])
    least_low, most_low, least_high, most_high = low, low, high, high
    for i in range(first + 1, end):
        low, high = load(sides[i]), load(sides[i, 3:])
        least_low, most_low = lowest(least_low, low), highest(most_low, low)
        least_high, most_high = lowest(least_high, high), highest(most_high, high)
    least, most = least_low + least_high, most_low + most_high
    side = 0
    for other in range(1, 6):
        if most[other] - least[other] > most[side] - least[side]:
            side = other
    middle, split = (least[side] + most[side]) / 2, first
    for i in range(first, end):
        if sides[i, side] < middle:
            items[i], items[split] = items[split], items[i]
            for column in range(6):
                sides[i, column], sides[split, column] = sides[split, column], sides[i, column]
            split += 1
    return split


@kernel
def _build(sides: Array, items: Array, nodes: Array, depths: Array) -> None:
    # Until a node is reached, `item` holds the first of its items, and `skip` gives how many it has.
    nodes[0].skip = len(nodes)
    for index in range(len(nodes)):
        node = nodes[index]
        first = node.item + 0
        end = first + (node.skip - index + 1) // 2
        if end - first == 1:
            store(node.low, load(sides[first]))
            store(node.high, load(sides[first, 3:]))
            node.item = items[first]
            continue
        split = _split(sides, items, first, end) if depths[index] < _DEEPEST_UNEVEN_SPLIT else first
        if split == first:
            split = (first + end) // 2
        right = index + 2 * (split - first)
        nodes[index + 1].item, nodes[index + 1].skip = first, right
        nodes[right].item, nodes[right].skip = split, node.skip
        depths[index + 1] = depths[right] = depths[index] + 1
        node.item = -1
    for index in range(len(nodes) - 1, -1, -1):
        if nodes[index].item < 0:
            left, right_node = nodes[index + 1], nodes[nodes[index + 1].skip]
            store(nodes[index].low, lowest(load(left.low), load(right_node.low)))
            store(nodes[index].high, highest(load(left.high), load(right_node.high)))


@kernel
def _graft(top: Array, branches: Array, firsts: Array, items: Array, places: Array, nodes: Array) -> None:
    for index in range(len(top)):
        part, place = top[index].item, places[index]
        nodes[place] = top[index]
        nodes[place].skip, nodes[place].item = places[top[index].skip], items[part] if part >= 0 else -1
        for own in range(firsts[part + 1] - firsts[part] if part >= 0 else 0):
            nodes[place + own] = branches[firsts[part] + own]
            nodes[place + own].skip += place
            nodes[place + own].item += items[part] * (nodes[place + own].item >= 0)


def grafted(top: Array, branches: Array, counts: Array) -> Array:
    """A tree over runs of items, from one over the runs, and the trees of those runs that have several, end to end."""
    sizes = np.append(2 * counts - 1, 1)
    places = starts_of(sizes[top["item"]])
    nodes = np.empty(places[-1], NODE)
    _graft(top, branches, starts_of(sizes[:-1] * (counts > 1)), starts_of(counts), places, nodes)
    return nodes


@helper
def next_touching(nodes: Array, after: int, low: Vec, high: Vec) -> int:
    """The next leaf after node `after` that touches a box, or -1. Begin with `first_touching`."""
    index = after + 1
    while index < len(nodes):
        node = nodes[index]
        if not boxes_touch(low, high, load(node.low), load(node.high)):
            index = node.skip
        elif node.item >= 0:
            return index
        else:
            index += 1
    return -1


@helper
def first_touching(nodes: Array, low: Vec, high: Vec) -> int:
    return next_touching(nodes, np.int64(-1), low, high)  # type: ignore[arg-type]


@kernel
def _mark_touching(nodes: Array, boxes: Array, marks: Array) -> None:
    for box in boxes:
        leaf = first_touching(nodes, row(box, 0), row(box, 1))
        while leaf >= 0:
            marks[nodes[leaf].item] = True
            leaf = next_touching(nodes, leaf, row(box, 0), row(box, 1))


def items_touching(nodes: Array, boxes: Array) -> Array:
    """The items, in rising order, that touch any of some boxes."""
    marks = np.zeros((len(nodes) + 1) // 2, bool)
    _mark_touching(nodes, np.array(boxes, np.float64, order="C"), marks)
    return np.flatnonzero(marks)


def clusters(boxes: Array, most: int) -> list[Array]:
    """The boxes' indices, in compact groups of at most `most`."""
    nodes = build_tree(boxes)
    sizes = (nodes["skip"] - np.arange(len(nodes)) + 1) // 2
    is_leaf, split = nodes["item"] >= 0, np.flatnonzero(sizes > most)
    leaves_before: Array = np.cumsum(is_leaf) - is_leaf
    return np.split(nodes["item"][is_leaf], np.sort(leaves_before[nodes["skip"][split + 1]]))


def triangle_boxes(corners: Array) -> Array:
    a, b, c = corners.swapaxes(0, 1)
    return np.stack([np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)], axis=1)


def boxes_touching(boxes: Array, box: Array) -> Array:
    """The indices of the boxes that touch one, found without a tree."""
    found = np.flatnonzero((boxes[:, 0, 0] <= box[1, 0]) & (boxes[:, 1, 0] >= box[0, 0]))
    return np.compress(
        np.maximum(boxes[found, 0] - box[1], box[0] - boxes[found, 1]).max(axis=1, initial=0) <= 0, found
    )
