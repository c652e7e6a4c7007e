"""Pictures of what the controller collides with, and of where the graph says a player can walk."""

import numpy as np

from engine.arrays import Array, fan_triangles, outline_pairs
from engine.collision.effects import SOLID
from engine.collision.outlines import convex_polygons
from engine.collision.world import World
from engine.navigation.graph import DROP, TELEPORT, Graph, corner_starts_of
from engine.render.figures import EFFECT_COLOURS
from engine.render.sketch import Sketch, coloured, shaded, together, triangle_edges

_SOLID_EDGE = (255, 150, 60, 220)
_LINK_COLOURS = np.array([(0, 0, 0, 0), (255, 200, 80, 150), EFFECT_COLOURS[1], EFFECT_COLOURS[3], EFFECT_COLOURS[2]])
_REACHED, _STRANDED, _CELL_EDGE = (40, 190, 255, 105), (170, 90, 170, 70), (10, 70, 110, 70)
_ARC_POINTS = 13


def collision_overlay(world: World) -> tuple[Sketch, ...]:
    corners, starts, convex_of = convex_polygons(world)
    effects = world.convexes["effect"][convex_of]
    palette = np.array([*(EFFECT_COLOURS[kind] for kind in world.effects["kind"]), _SOLID_EDGE])
    edges = coloured(corners[outline_pairs(starts)], np.repeat(palette[effects], np.diff(starts), axis=0))
    triangles, polygon_of = fan_triangles(starts)
    solid = effects[polygon_of] == SOLID
    volumes = coloured(corners[triangles[~solid]], palette[effects[polygon_of][~solid]] * (1, 1, 1, 0.2))
    faces = shaded(np.concatenate([corners[triangles[solid]], world.triangles]), (255, 170, 90, 26))
    lines = together([edges, coloured(triangle_edges(world.triangles), _SOLID_EDGE)])
    return Sketch(together([faces, volumes]), lines=False), Sketch(lines, lines=True)


def _link_arcs(links: Array, gravity: float) -> Array:
    seconds = np.where(links["kind"] == TELEPORT, 0, np.minimum(links["seconds"], 3))
    times = np.linspace(0, 1, _ARC_POINTS)[None, :, None]
    arcs = links["start"][:, None] * (1 - times) + links["end"][:, None] * times
    arcs[..., 1:2] += gravity / 2 * seconds[:, None, None] ** 2 * times * (1 - times)
    lines = np.stack([arcs[:, :-1], arcs[:, 1:]], axis=2).reshape(-1, 2, 3)
    return coloured(lines, np.repeat(_LINK_COLOURS[links["kind"]], _ARC_POINTS - 1, axis=0))


def _thinned(links: Array, spacing: float) -> Array:
    """One link for each pair of neighbourhoods, since a pad has a link from every side."""
    ends = np.rint(np.hstack([links["start"], links["end"]]) / spacing)
    thinned: Array = links[np.unique(ends, axis=0, return_index=True)[1]]
    return thinned


def navigation_overlay(graph: Graph, reached: Array, gravity: float) -> tuple[Sketch, ...]:
    """`reached` says which cells a player can walk to; the others are dimmed."""
    floors, starts = graph.floors, corner_starts_of(graph.floors)
    corners = floors.corners + np.array([0, 0.03, 0])
    triangles, cell_of = fan_triangles(starts)
    fill = coloured(corners[triangles], np.where(reached[cell_of, None], _REACHED, _STRANDED))
    edges = coloured(corners[outline_pairs(starts)[np.repeat(reached, np.diff(starts))]], _CELL_EDGE)
    links = (airborne := graph.links_of_kind(DROP))[reached[airborne["source"]]]
    drops = _thinned(links[links["kind"] == DROP], 2.0)
    falls = coloured(np.stack([drops["start"], drops["end"]], axis=1), _LINK_COLOURS[DROP])
    arcs = _link_arcs(_thinned(links[links["kind"] > DROP], 8.0), gravity)
    return Sketch(fill, lines=False, culled=True), Sketch(together([edges, falls, arcs]), lines=True)
