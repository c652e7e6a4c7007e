"""Where players start."""

from engine.package.level import Level, Marker


def start_points(level: Level) -> list[Marker]:
    """The level's spawns or, if it has none, a stand-in on its largest walkable region."""
    if level.spawns:
        return level.spawns
    from engine.navigation.regions import heart_of_largest_region  # scipy is slow to import, and seldom needed.

    return [Marker("spawn", heart_of_largest_region(level.graph) or (0.0, 0.0, 0.0))]
