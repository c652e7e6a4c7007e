"""Every real level, in one process. `test_command_line.py` takes one of each kind through the real commands."""

from contextlib import closing

import numpy as np
import pytest

from engine.client.pilot import Pilot
from engine.host.hosting import Version, parcel_of
from engine.package.codec import decode_level, encode_level
from engine.render.driver import open_renderer
from studio.pictures import picture_frame
from tests.matches.links import Net
from tests.support import compiled, each_corpus_level


@pytest.fixture(scope="module")
def renderer():
    with closing(open_renderer()) as opened:
        yield opened


@each_corpus_level(".map", ".obj", ".glb")
def test_every_real_level_compiles_verifies_draws_and_plays(path, renderer):
    level = decode_level(package := encode_level(compiled(path)[1]))
    pixels = renderer.draw(picture_frame(level, (160, 90), None, None, None, path.suffix == ".glb"))
    assert np.abs(np.diff(pixels.astype(int), axis=1)).max() > 8  # Sky alone has no edges.
    net, pilot = Net(version=Version(level, package, parcel_of(package))), Pilot(clock=lambda: net.now)
    guest = net.join(pilot=lambda visit, now: pilot(visit))
    while guest.visit.steps < 64:
        net.run(0.1)
    prediction = guest.visit.playing.prediction
    assert prediction.player.distance > 0.2 and prediction.corrections == 0 < guest.line.acknowledged
