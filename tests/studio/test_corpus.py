"""Every real level, in one process. `test_command_line.py` takes one of each kind through the real commands."""

from contextlib import closing

import numpy as np
import pytest

from engine.client.pilot import Pilot
from engine.client.player import LocalPlayer
from engine.match.controls import Controls
from engine.match.match import Match
from engine.movement.controller import Controller
from engine.package.codec import decode_level, encode_level
from engine.render.driver import open_renderer
from studio.pictures import picture_frame
from tests.support import compiled, each_corpus_level


@pytest.fixture(scope="module")
def renderer():
    with closing(open_renderer()) as opened:
        yield opened


@each_corpus_level(".map", ".obj", ".glb")
def test_every_real_level_compiles_verifies_draws_and_plays(path, renderer):
    level = decode_level(encode_level(compiled(path)[1]))
    pixels = renderer.draw(picture_frame(level, (160, 90), None, None, None, path.suffix == ".glb"))
    assert np.abs(np.diff(pixels.astype(int), axis=1)).max() > 8  # Sky alone has no edges.
    match, pilot = Match(level), Pilot()
    hosted = match.players[match.join()]
    player = LocalPlayer(Controller(level.world, level.profile), Controls(), hosted.state)
    for number in range(1, 65):
        pilot(player)
        hosted.offer(number, [player.step().item()])
        match.step()
    assert player.distance > 0.2 and hosted.state.tobytes() == player.state.tobytes()
