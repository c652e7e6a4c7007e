"""A playtest's package leaves out the walk graph, which only bots need, and which is most of a landscape's size."""

from dataclasses import replace

from engine.match.spawns import start_points
from engine.navigation.graph import empty_graph
from engine.package.codec import encode_level
from engine.package.level import Level


def lean_package(level: Level) -> bytes:
    """With no spawn, players start at a place that the graph gives, so that becomes one."""
    markers = level.markers if level.spawns else (*level.markers, *start_points(level))
    return encode_level(replace(level, markers=markers, graph=empty_graph()))
