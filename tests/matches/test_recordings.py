"""Recordings, and the reel that plays them."""

import io
import random

import pytest

from engine.bots.guide import Guide
from engine.client.reel import Reel
from engine.errors import StudioError
from engine.host.game import Game
from engine.match.setup import Setup
from engine.package.container import DamagedError
from engine.recording.chain import ChainWriter, read_chain
from engine.recording.playback import Recording, verify_recording
from engine.recording.recorder import Recorder
from map_studio.edits import box
from tests.matches.links import pit, pit_version, version_of
from tests.support import answer, sfstudio


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """Twelve seconds, of which the last two are in a changed map. With the bodies of each step."""
    path, version, setup = tmp_path_factory.mktemp("match") / "match.sfdemo", pit_version(), Setup(bots=4)
    game, bodies = Game(version.level, setup, Guide(version.level, setup)), {}
    game.record(Recorder(path, setup), version.package)
    for step in range(1, 12 * 128 + 1):
        if step == 10 * 128:
            game.swap(*version_of(pit(box((-1, 0, -1), (1, 2, 1))))[:2], 1)
        game.step()
        bodies[step] = game.arena.bodies.tobytes()
    assert game.close()[1] == ""
    return path, bodies


def test_a_reel_shows_what_happened_wherever_it_is_sought(recorded):
    path, bodies = recorded
    reel = Reel(verify_recording(path))
    for step in (900, 4, 1536, 128, 132, 700):
        reel.seek(step)
        assert reel.sight().blend.before.bodies.tobytes() == bodies[step] and not reel.missing(reel.sight())
        assert (reel.sight().level.geometry_hash == pit_version().level.geometry_hash) == (step < 1280)
    reel.speed = 4
    reel.advance(0.5)
    assert (reel.step, len(reel.sight().roster.entrants)) == (956, 4)
    reel.advance(100)
    assert reel.is_at_end and not reel.is_playing


def test_any_changed_byte_is_detected(recorded, tmp_path):
    data, luck, changed = recorded[0].read_bytes(), random.Random(1), tmp_path / "changed.sfdemo"
    for place in [*range(130), *range(len(data) - 130, len(data)), *luck.sample(range(len(data)), 100)]:
        changed.write_bytes(data[:place] + bytes([data[place] ^ 1 << luck.randrange(8)]) + data[place + 1 :])
        with pytest.raises(DamagedError, match=r"changed\.sfdemo: it (was changed|is not a recording)"):
            verify_recording(changed)


def test_a_chain_that_was_written_again_without_the_hosts_key_has_no_seal(recorded):
    data, forged = recorded[0].read_bytes(), io.BytesIO()
    chunks, writer = list(read_chain(io.BytesIO(data), len(data))), ChainWriter(forged)
    head = 8 + 13 + 32 + 32
    forged.seek(0)
    forged.write(data[:head])
    writer._digest = data[head - 32 : head]
    for chunk in chunks[:-1]:
        writer.write(*chunk)
    writer.seal()
    with pytest.raises(DamagedError, match="seal is not its host's"):
        list(read_chain(io.BytesIO(forged.getvalue()), forged.tell()))


def test_a_cut_recording_plays_up_to_the_cut_and_says_so(recorded, tmp_path):
    (path, bodies), cut = recorded, tmp_path / "cut.sfdemo"
    cut.write_bytes(path.read_bytes()[: pit_version().parcel.size + 5000])
    reel = Reel(Recording(cut))
    reel.advance(100)
    assert 128 <= reel.step < 1280 and reel.sight().blend.before.bodies.tobytes() == bodies[reel.step]
    assert reel.missing(reel.sight()) == "The rest is missing: it is cut short, and has no seal."
    assert answer("verify", path)["ok"] and "cut short" in sfstudio("verify", cut, status=1).stderr
    cut.write_bytes(path.read_bytes()[:300])
    with pytest.raises(StudioError, match="cut short"):
        Recording(cut)
