"""The callback that a device runs, rendered offline."""

import ctypes
import hashlib
import re
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from engine.audio.bank import RATE, Bank, BankCue, Clip, Playback, decode_bank, describe_bank, encode_bank
from engine.audio.cue_player import CuePlayer
from engine.audio.mixer import Mixer
from engine.audio.mixing import BLOCK, CEILING, DUCK_ATTACK, DUCK_RELEASE, DUCKED_GAIN, STEAL_FRAMES
from engine.package.container import DamagedError
from tests.sound_studio.signals import Tape, floats, pcm, tone
from tests.support import wait_for

NOISE = pcm(np.random.default_rng(1).uniform(-0.4, 0.4, 3000))


def steady(level, frames=RATE):
    return pcm(np.full(frames, level))


def bank_of(playback=Playback(), **cues):  # noqa: B008
    """A cue whose name begins with "ambience" loops, and one that begins with "reserved" is that."""
    digests = {data: hashlib.sha256(data).hexdigest() for takes in cues.values() for data in takes}
    built = {
        name: BankCue(
            not name.startswith("reserved"),
            playback,
            tuple(Clip(digests[data], (0, len(data) // 2) if name.startswith("ambience") else None) for data in takes),
        )
        for name, takes in cues.items()
    }
    return Bank(built, {digest: data for data, digest in digests.items()})


def player_of(bank):
    player = CuePlayer(seed=1)
    player.swap(bank)
    return player, Tape(player.mixer)


@pytest.mark.parametrize("pieces", [[4096], [1, 255, 700, 3140]])
def test_a_clip_comes_out_as_it_went_in_whatever_the_device_asks_for(pieces):
    tape = Tape(Mixer())
    tape.mixer.play(NOISE)
    for frames in pieces:
        tape.run(frames)
    assert np.array_equal(tape.stereo.T, [np.pad(floats(NOISE), (0, len(tape.left) - 3000))] * 2)
    assert tape.mixer.playing() == []


@pytest.mark.parametrize("loop", [(0, 3000), (100, 164), (777, 2999)])
@pytest.mark.parametrize("pitch", [0, 0.6, -12, 19])
def test_a_loop_is_half_open_at_any_pitch(loop, pitch):
    tape, clip = Tape(Mixer()), floats(NOISE)
    tape.mixer.play(NOISE, loop=loop, pitch=pitch)
    unrolled = np.concatenate([clip[: loop[1]], np.resize(clip[slice(*loop)], 40_000)])
    heard = tape.run(40 * BLOCK).left
    assert heard == approx(
        np.interp(np.arange(len(heard)) * 2 ** (pitch / 12), np.arange(len(unrolled)), unrolled), abs=3e-6
    )


def test_panning_keeps_power_and_follows_the_listener_and_distance():
    def ears(position, yaw=0):
        tape = Tape(Mixer())
        tape.mixer.listen_from((0, 0, 0), yaw)
        tape.mixer.play(steady(0.25), Playback(near=4, far=40), position=position)
        return tape.run(BLOCK).stereo[10] / 0.25

    assert ears((0, 0, -3)) == approx([1, 1])
    assert (right := ears((3, 0, 0)))[1] > 3 * right[0] and np.square(right).sum() == approx(2)
    assert ears((0, 0, -3), yaw=90) == approx(right)
    assert ears((0, 0, -8)) == approx([(0.5 - 0.1) / 0.9] * 2)
    assert ears((0, 0, -40)) == approx([0, 0])


@pytest.mark.parametrize(("bus", "ducks"), [("effects", 1), ("ambience", 1), ("confirmation", 0), ("interface", 0)])
def test_speech_ducks_effects_and_ambience_alone(bus, ducks):
    tape, spoken = Tape(Mixer()), 20 * BLOCK
    tape.mixer.play(steady(0.5), Playback(bus))
    tape.run(BLOCK).mixer.play(steady(0, spoken - 1), Playback("speech"))
    frames = np.arange(len(heard := tape.run(120 * BLOCK).left)) - BLOCK
    depth = np.minimum(frames / DUCK_ATTACK, 1 - (frames - spoken) / DUCK_RELEASE).clip(0, 1)
    assert heard == approx(0.5 * (1 - ducks * (1 - DUCKED_GAIN) * depth), abs=1e-6)


def test_ambience_crossfades_with_equal_power():
    player, tape = player_of(bank_of(ambience_a=[steady(0.5)], ambience_b=[steady(-0.25)]))
    player.hold("zone", "ambience_a", seconds=0)
    tape.run(BLOCK)
    player.hold("zone", "ambience_b")
    turn = ((np.arange(len(heard := tape.run(200 * BLOCK).left)) - BLOCK) / RATE).clip(0, 1) * np.pi / 2
    assert heard == approx(0.5 * np.cos(turn) - 0.25 * np.sin(turn), abs=1e-6)
    assert len(player.mixer.playing()) == 1


def test_after_a_swap_what_is_playing_finishes_on_its_old_samples():
    player, tape = player_of(bank_of(step=[bytes(bytearray(NOISE))]))
    player.fire("step")
    tape.run(BLOCK)
    new = bank_of(step=[steady(0.125, 500)])
    player.adopt(describe_bank(new), new.samples)
    litter = [bytes([number]) * len(NOISE) for number in range(99)]  # It would take the place of freed samples.
    player.fire("step")
    expected = floats(NOISE)
    expected[BLOCK : BLOCK + 500] += 0.125
    assert litter and np.array_equal(tape.run(12 * BLOCK).left[:3000], expected)


def test_a_swap_crossfades_a_loop_that_changed_and_leaves_one_that_did_not():
    player, tape = player_of(bank_of(ambience_a=[steady(0.5)], ambience_b=[NOISE]))
    for name in ("ambience_a", "ambience_b"):
        player.hold(name, name, seconds=0)
    tape.run(BLOCK)
    player.swap(bank_of(ambience_a=[steady(0.25)], ambience_b=[NOISE]))
    turn = ((np.arange(len(heard := tape.run(50 * BLOCK).left)) - BLOCK) / (0.2 * RATE)).clip(0, 1) * np.pi / 2
    assert heard == approx(0.5 * np.cos(turn) + 0.25 * np.sin(turn) + np.resize(floats(NOISE), len(heard)), abs=1e-6)


def test_a_bank_that_fails_its_checks_is_not_adopted():
    player, _ = player_of(old := bank_of(step=[NOISE]))
    new = bank_of(ambience=[steady(0.1, 100)])
    (digest,), description = new.samples, describe_bank(new)
    faults = [(description, {}), (description, {digest: steady(0.2, 100)}), (description[:-9], new.samples)]
    for fault in [*faults, (description.replace(b"[0,100]", b"[0,101]"), new.samples)]:
        with pytest.raises(DamagedError):
            player.adopt(*fault)
        assert player.bank is old
    assert decode_bank(encode_bank(new)).samples == new.samples


def test_a_full_cue_fades_out_its_oldest_voice():
    player, tape = player_of(bank_of(Playback(voices=1), step=[steady(0.5)]))
    for _ in range(2):
        player.fire("step")
        tape.run(2 * BLOCK)
    turn = (np.arange(BLOCK) / STEAL_FRAMES).clip(0, 1) * np.pi / 2
    assert tape.left[2 * BLOCK : 3 * BLOCK] == approx(
        0.5 * np.cos(turn) + 0.5, abs=0.021
    )  # The limiter takes the rest.


def test_with_every_voice_taken_the_least_important_makes_way():
    tape, clip = Tape(Mixer()), steady(0.001)
    voices = [tape.mixer.play(clip, Playback(priority=40 if index == 9 else 50)) for index in range(64)]
    tape.run(BLOCK)
    _, louder = (tape.mixer.play(clip, Playback(priority=priority)) for priority in (30, 45))
    assert tape.run(2 * BLOCK).mixer.playing() == [*voices[:9], *voices[10:], louder]


def test_the_limiter_holds_the_ceiling_without_clipping():
    tape = Tape(Mixer())
    for _ in range(64):
        tape.mixer.play(pcm(tone(1000, level=0.9)))
    heard = tape.run(40 * BLOCK).left
    assert np.abs(heard).max() <= CEILING + 1e-6
    assert heard[2000:] == approx(tone(1000, level=CEILING)[2000 : len(heard)], abs=0.002)


def test_takes_are_shuffled_without_repeats_and_a_reserved_cue_is_silent():
    player, _ = player_of(bank_of(step=[steady(level / 8, 9) for level in (1, 2, 3)], reserved=[NOISE]))
    heard = []
    for _ in range(60):
        player.fire("step")
        player.fire("reserved")
        heard.append(round(8 * player.mixer.render(BLOCK).max()))
    rounds = np.reshape(heard, (-1, 3))
    assert (np.sort(rounds) == [1, 2, 3]).all() and np.diff(heard).all() and len(np.unique(rounds, axis=0)) > 2


def test_the_callback_goes_on_through_swaps_while_python_holds_the_interpreter():
    banks = [
        bank_of(**{f"ambience{index}": [pcm(tone(pitch + index, 0.1, 0.01))] for index in range(64)})
        for pitch in (200, 300)
    ]
    player, _ = player_of(banks[0])
    assert player.open_device() is None
    for name in banks[0].cues:
        player.hold(name, name)
    wait_for(lambda: player.mixer.frames_mixed)
    for turn in range(1, 4):
        player.swap(banks[turn % 2])
        before = player.mixer.frames_mixed
        ctypes.PyDLL(None).usleep(200_000)  # Calls through PyDLL keep the GIL.
        assert player.mixer.frames_mixed >= before + 10 * BLOCK
    player.close()


def test_the_callback_calls_nothing_that_could_allocate_or_lock(tmp_path):
    script = "from engine.audio.mixing import compiled_callback; print(compiled_callback().inspect_llvm())"
    done = subprocess.run(
        [sys.executable, "-c", script], env={"SFSTUDIO_KERNELS": tmp_path}, capture_output=True, text=True, check=True
    )
    bodies = re.findall(r"^define [^\n]*?@(_ZN\w+)(.*?)^}", done.stdout, re.MULTILINE | re.DOTALL)
    used = {name for _, body in bodies for name in re.findall(r"@([\w.]+)", body)} - {name for name, _ in bodies}
    assert any("_fill" in name for name, _ in bodies)
    # An exception that could be raised would be named here too, and is the only way into the wrapper's Python calls.
    assert {name for name in used if not name.startswith("llvm.")} <= {"pow", "sin", "cos", "sqrt"}
