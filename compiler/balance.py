"""How fair a map is: each team's ways to each objective, and the spawns that can see each other."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from compiler.checks.subject import Subject
from compiler.navigation.chokepoints import Chokepoints
from compiler.pipeline import Compiler
from compiler.questions import Access, Balance, SightLine
from engine.arrays import Array, as_vec, place_name
from engine.collision.probes import probe
from engine.navigation.routes import Router
from engine.package.level import Pass
from library.documents.map import MapDocument
from library.documents.naming import kind_of
from library.documents.objects import Camp, MapObject, Settlement


def _title(item: MapObject) -> str:
    kind = f"{getattr(item, 'team', '')} {kind_of(item).lower()}".strip().capitalize()
    name = item.name.encode(errors="replace").decode()
    return f"{kind} {name or place_name(item.position)}" if name or kind[-4:] != "flag" else kind  # type: ignore[union-attr]


def _starts_by_team(subject: Subject) -> dict[str, Array]:
    """A team starts at its spawns, and at the camps of the settlements that it owns. With no teams, all are one."""
    starts = [(subject.spawns[key].team, subject.landings[key][0]) for key in subject.spawn_cells]  # type: ignore[index]
    for _, camp in subject.document.of_kind(Camp):
        if isinstance(settlement := subject.document.objects.get(camp.settlement), Settlement):
            starts.append((settlement.team, camp.position))
    teams = [team for team in ("red", "blue") if team in dict(starts)] or [""] * bool(starts)
    return {team or "any": np.array([place for own, place in starts if own == team]) for team in teams}


def _quickest(router: Router, queries: Array) -> tuple[float | None, int]:
    seconds = [route.seconds if route.reachable else np.inf for route in router.routes(queries)]
    return (round(min(seconds), 2) if np.isfinite(min(seconds)) else None), int(np.argmin(seconds))


def _access(subject: Subject) -> Iterator[Access]:
    teams, regions = _starts_by_team(subject), subject.regions
    cells = dict(sorted(subject.goal_cells.items()))
    if not cells or not teams:
        return
    goals = {
        key: (subject.controller.stand(item.position, 2 * subject.hull.height) or [item.position])[0]
        for key, item in subject.goals.items()
    }
    flier = subject.prover.router(
        np.array([(*start, *goal) for own in teams.values() for start in own for goal in goals.values()])
    )
    start_cells = {team: np.array([subject.cell_under(as_vec(start)) for start in own]) for team, own in teams.items()}
    walked = regions.spread(regions.holding(np.concatenate([*start_cells.values()])) | subject.on_foot[0])
    chokepoints = Chokepoints(subject.walker.graph, walked[regions.of], subject.world, subject.profile)
    for done, (key, cell) in enumerate(cells.items()):
        subject.report_progress(done, len(cells))
        for team, starts in teams.items():
            queries = np.hstack([starts, np.tile(goals[key], (len(starts), 1))])
            (on_foot, nearest), (flying, best) = _quickest(subject.walker, queries), _quickest(flier, queries)
            openings = (
                [] if on_foot is None else chokepoints.between(starts, start_cells[team], as_vec(goals[key]), cell)
            )
            yield Access(
                team,
                _title(subject.goals[key]),
                key,
                as_vec(goals[key]),
                on_foot,
                min(filter(lambda own: own is not None, (on_foot, flying)), default=None),  # type: ignore[type-var]
                (as_vec(starts[nearest]), as_vec(starts[best])),
                None if openings is None else len(openings),
                tuple(openings or ()),
            )


def _sight_lines(subject: Subject) -> list[SightLine]:
    """Only what is drawn opaque hides a player."""
    distinct = {(spawn.position, spawn.team): key for key, spawn in subject.spawns.items()}.values()
    spawns, layout = {key: subject.spawns[key] for key in distinct}, subject.layout
    enemies = {"red", "blue"} if {"red", "blue"} <= {spawn.team for spawn in spawns.values()} else {""}
    pairs = [pair for pair in combinations(spawns, 2) if {spawns[key].team for key in pair} == enemies]
    eyes = np.array([[spawns[key].position for key in pair] for pair in pairs]).reshape(-1, 2, 3) + (
        0,
        subject.profile.eye_height,
        0,
    )
    opaque = layout.world_of(
        np.flatnonzero((layout.summary["passes"] & 1 << Pass.OPAQUE > 0) & ~layout.summary["volume"])
    )
    distances = np.linalg.norm(eyes[:, 1] - eyes[:, 0], axis=1)
    is_clear = (probe(opaque, eyes[:, 0], eyes[:, 1] - eyes[:, 0])["item"] < 0) & (
        distances > subject.profile.hull_width
    )
    lines = [
        SightLine(
            pairs[index],
            (spawns[pairs[index][0]].position, spawns[pairs[index][1]].position),
            round(float(distances[index]), 1),
        )
        for index in np.flatnonzero(is_clear)
    ]
    return sorted(lines, key=lambda line: line.distance)


def balance_of(compiler: Compiler, document: MapDocument) -> Balance:
    subject = Subject(compiler, document, (), ())
    return Balance(tuple(_access(subject)), tuple(_sight_lines(subject)))
