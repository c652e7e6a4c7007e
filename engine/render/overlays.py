"""Pictures of what the controller collides with, and of where the graph says a player can walk."""

import numpy as np

from engine.arrays import Array, fan_triangles, outline_pairs
from engine.collision.effects import SOLID
from engine.collision.outlines import convex_polygons
from engine.collision.world import World
from engine.navigation.graph import DROP, WALK, Graph, corner_starts_of
from engine.render.figures import EFFECT_COLOURS
from engine.render.sketch import Sketch, coloured, shaded, together, triangle_edges

_SOLID_EDGE = (255, 150, 60, 220)
_LINK_COLOURS = np.array([(0, 0, 0, 0), (255, 200, 80, 150), EFFECT_COLOURS[1], EFFECT_COLOURS[3], EFFECT_COLOURS[2]])
_REACHED, _STRANDED = (40, 190, 255), (130, 120, 150)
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
    times = np.linspace(0, 1, _ARC_POINTS)[None, :, None]
    arcs = links["start"][:, None] * (1 - times) + links["end"][:, None] * times
    arcs[..., 1:2] += gravity / 2 * np.minimum(links["seconds"], 3)[:, None, None] ** 2 * times * (1 - times)
    lines = np.stack([arcs[:, :-1], arcs[:, 1:]], axis=2).reshape(-1, 2, 3)
    return coloured(lines, np.repeat(_LINK_COLOURS[links["kind"]], _ARC_POINTS - 1, axis=0))


def navigation_overlay(graph: Graph, reached: Array, gravity: float) -> tuple[Sketch, ...]:
    """`reached` says which cells a player can walk to; the others are dimmed."""
    floors, starts = graph.floors, corner_starts_of(graph.floors)
    corners, colours = floors.corners + np.array([0, 0.03, 0]), np.where(reached[:, None], _REACHED, _STRANDED)
    triangles, cell_of = fan_triangles(starts)
    fill = coloured(corners[triangles], np.column_stack([colours, np.where(reached, 105, 60)])[cell_of])
    outline_colours = np.column_stack([colours // 2, np.full(len(colours), 70)])
    edges = coloured(corners[outline_pairs(starts)], np.repeat(outline_colours, np.diff(starts), axis=0))
    links = graph.links[(graph.links["kind"] != WALK) & reached[graph.links["source"]]]
    drops = links[links["kind"] == DROP]
    falls = coloured(np.stack([drops["start"], drops["end"]], axis=1), _LINK_COLOURS[DROP])
    return Sketch(fill, lines=False), Sketch(
        together([edges, falls, _link_arcs(links[links["kind"] > DROP], gravity)]), lines=True
    )
