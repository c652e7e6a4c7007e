"""Answers questions about a map."""

import numpy as np

from compiler.balance import balance_of
from compiler.comparing import StoredSides, differences_between, side_of
from compiler.heat import heatmap_of
from compiler.overlays import overlay_of
from compiler.pipeline import Compiler, fingerprint_of
from compiler.questions import Answer, Comparison, Heat, Journey, Overlay, Question, Ride
from compiler.trails import pinned
from engine.movement.controller import Controller
from engine.navigation.following import follow, replay
from engine.navigation.graph import locate_cells
from engine.navigation.routes import snap_reach
from library.documents.map import MapDocument
from library.documents.recordings import decode_commands


def ride(compiler: Compiler, document: MapDocument, journey: Journey) -> Ride:
    prover, layout, ends = compiler.prover(document), compiler.layout(document), np.array([journey.start, journey.goal])
    if journey.inputs:
        again = replay(Controller(layout.world, prover.profile), journey.start, decode_commands(journey.inputs))
        return Ride(f"{again.seconds:.2f} s, as recorded", again.states) if again else Ride("There is no room to start")
    for name, cell in zip(("start", "end"), locate_cells(prover.graph.floors, ends, snap_reach(prover.profile))[0]):
        if cell < 0:
            return Ride(f"A player cannot stand at the {name}")
    router = prover.router(ends, journey.moves)
    if (run := follow(Controller(layout.world, prover.profile), router, journey.start, journey.goal)) is None:
        return Ride("No way was found with these moves")
    if not run.arrived:
        return Ride("The graph has a way, and the controller could not follow it", run.states)
    route = router.routes(ends)[0]
    uses = ", ".join(name.replace("-", " ") for name in route.uses[1:] or route.uses)
    return Ride(
        f"{run.seconds:.2f} s  ·  {route.length:.0f} m  ·  {uses}",
        run.states,
        pinned(run.states, layout, journey.moves),
    )


def answer(compiler: Compiler, document: MapDocument, question: Question, stored: StoredSides | None = None) -> Answer:
    if isinstance(question, Comparison):
        paths, stored = (question.before, question.after), stored or StoredSides(compiler)
        return differences_between(*(stored.of(path) if path else side_of(compiler, document) for path in paths))
    if isinstance(question, Heat):
        floors, fingerprint = compiler.graph(document).floors, fingerprint_of(compiler.layout(document))
        return heatmap_of(floors, compiler.walked_to(document), question, fingerprint)
    if isinstance(question, Overlay):
        return overlay_of(compiler.level(document), question, compiler.prover(document))
    return ride(compiler, document, question) if isinstance(question, Journey) else balance_of(compiler, document)
