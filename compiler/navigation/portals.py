"""Joins cells that meet within a step of each other, and lists the stretches of edge that meet none.

Walls are at least a hull wide once grown, so looking two centimetres past an edge cannot see through one.
"""

import numpy as np

from engine.arrays import Array, Record, Vec
from engine.geometry.boxtree import first_touching, next_touching
from engine.geometry.vectors import (
    UP,
    add,
    along,
    cross,
    flat_length,
    highest,
    load,
    lowest,
    normalised,
    row,
    store,
    sub,
)
from engine.kernels import helper, inline, kernel
from engine.navigation.graph import LINK, WALK, Floors, merge_links, on_cell
from engine.navigation.rims import RIM

_LOOK_PAST = 0.018
_SHORTEST_PORTAL = 0.001
_SHORTEST_LEDGE = 0.08
_STEP_SLACK = 0.002


def join_edges(floors: Floors, edges: Array, step_height: float) -> tuple[Array, Array]:
    """Walk links across the edges that begin at the given corners, and ledges, as rims of no kind yet."""
    cell_of = np.searchsorted(np.ascontiguousarray(floors.cells["end"]), edges.astype(np.int32), "right")
    room, spans = 3 * len(edges) + 64, np.empty((len(floors.cells) + 1, 2))
    while True:
        links, ledges = np.zeros(room, LINK), np.zeros(room, RIM)
        link_count, ledge_count = _join(floors, edges, cell_of, step_height + _STEP_SLACK, spans, links, ledges)
        if max(link_count, ledge_count) <= room:
            return links[:link_count], ledges[:ledge_count]
        room = max(link_count, ledge_count)


def sorted_both_ways(links: Array, cell_count: int) -> Array:
    """Links in order of source, with the way back added to each walk link that only one side saw.

    A cell too thin to be looked into sees its neighbours, and they do not see it.
    """
    ordered, starts = np.empty(2 * len(links), LINK), np.zeros(cell_count + 2, np.int64)
    spare = np.zeros(len(ordered), LINK)
    return ordered[: _sort_both_ways(links, spare, ordered, starts)]


def merged(chunks: list[bytes], first_cells: Array, extra: Array) -> Array:
    """Each chunk's sorted links, renumbered, with some more sorted ones among them."""
    links, written, taken = np.empty(sum(map(len, chunks)) // LINK.itemsize + len(extra), LINK), 0, 0
    for own, first, end in zip(
        chunks, first_cells.tolist(), np.searchsorted(extra["source"], first_cells[1:]).tolist()
    ):
        written += merge_links(np.frombuffer(own, LINK), first, extra[taken:end], links[written:])
        taken = end
    return links


@helper
def _sort_by_source(links: Array, ordered: Array, starts: Array) -> None:
    for cell in range(len(starts)):
        starts[cell] = 0
    for link in links:
        starts[link.source + 2] += 1
    for cell in range(2, len(starts)):
        starts[cell] += starts[cell - 1]
    for index in range(len(links)):
        ordered[starts[links[index].source + 1]] = links[index]
        starts[links[index].source + 1] += 1


@kernel
def _sort_both_ways(links: Array, spare: Array, ordered: Array, starts: Array) -> int:
    _sort_by_source(links, spare, starts)
    count = len(links)
    for link in links:
        lone = link.kind == WALK
        for back in range(starts[link.target], starts[link.target + 1]):
            lone &= spare[back].target != link.source or spare[back].kind != WALK
        if lone:
            count = _write_link(spare, count, link.target + 0, link.source + 0, load(link.end), load(link.start))
    _sort_by_source(spare[:count], ordered, starts)
    return count


@inline
def _narrowed(enter: float, leave: float, at_start: float, at_end: float) -> tuple[float, float]:
    """The part of a range where a value that changes evenly along it is not negative."""
    if at_start < 0.0 and at_end < 0.0:
        return 1.0, 0.0
    if at_start < 0.0:
        return max(enter, at_start / (at_start - at_end)), leave
    if at_end < 0.0:
        return enter, min(leave, at_start / (at_start - at_end))
    return enter, leave


@helper
def _span_over(cell: Record, corners: Array, start: Vec, end: Vec, step: float) -> tuple[float, float]:
    """The fractions of a segment between which it is over a cell and within a step of it."""
    start_rise, end_rise = on_cell(cell, start)[1] - start[1], on_cell(cell, end)[1] - end[1]
    enter, leave = _narrowed(0.0, 1.0, step - start_rise, step - end_rise)
    enter, leave = _narrowed(enter, leave, step + start_rise, step + end_rise)
    previous = row(corners, cell.end - 1)
    for corner in range(cell.first, cell.end):
        edge = sub(row(corners, corner), previous)
        enter, leave = _narrowed(enter, leave, cross(edge, sub(start, previous))[1], cross(edge, sub(end, previous))[1])
        previous = row(corners, corner)
    return enter, leave


@inline
def _write_link(links: Array, index: int, source: int, target: int, start: Vec, end: Vec) -> int:
    """Makes a row of zeros a walk link if there is room, and counts it either way."""
    if index < len(links):
        link = links[index]
        link.source, link.target = source, target
        store(link.start, start)
        store(link.end, end)
    return index + 1


@inline
def _insert_span(spans: Array, count: int, enter: float, leave: float) -> None:
    while count > 0 and spans[count - 1, 0] > enter:
        spans[count, 0], spans[count, 1] = spans[count - 1, 0], spans[count - 1, 1]
        count -= 1
    spans[count, 0], spans[count, 1] = enter, leave


@kernel
def _join(
    floors: Floors, edges: Array, cell_of: Array, step: float, spans: Array, links: Array, ledges: Array
) -> tuple[int, int]:
    link_count, ledge_count = 0, 0
    for index in range(len(edges)):
        source, corner = cell_of[index], edges[index]
        cell, start = floors.cells[source], row(floors.corners, corner)
        edge = sub(row(floors.corners, corner + 1 if corner + 1 < cell.end else cell.first + 0), start)
        size, past_start = flat_length(edge), along(start, normalised(cross(edge, UP)), _LOOK_PAST)
        past_end = add(past_start, edge)
        low, high = along(lowest(past_start, past_end), UP, -step), along(highest(past_start, past_end), UP, step)
        span_count, leaf = 0, first_touching(floors.tree, low, high)
        while leaf >= 0:
            target, leaf = floors.tree[leaf].item + 0, next_touching(floors.tree, leaf, low, high)
            if target == source:
                continue
            enter, leave = _span_over(floors.cells[target], floors.corners, past_start, past_end, step)
            # Looking past an edge also clips the corners of cells that only touch its ends.
            if (leave - enter) * size > max(_SHORTEST_PORTAL, min(size / 4, 2 * _LOOK_PAST)):
                link_count = _write_link(
                    links, link_count, source, target, along(start, edge, enter), along(start, edge, leave)
                )
                _insert_span(spans, span_count, enter, leave)
                span_count += 1
        covered = 0.0
        for span in range(span_count + 1):
            enter, leave = (spans[span, 0], spans[span, 1]) if span < span_count else (1.0, 1.0)
            if (enter - covered) * size > _SHORTEST_LEDGE:
                if ledge_count < len(ledges):
                    ledges[ledge_count].cell = source
                    store(ledges[ledge_count].start, along(start, edge, covered))
                    store(ledges[ledge_count].end, along(start, edge, enter))
                ledge_count += 1
            covered = max(covered, leave)
    return link_count, ledge_count
