"""Sound import beside pydub and sox, the mixer, and the panel. The clips are made with sox."""

import ctypes
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.driving import longest_stall, run_command, until
from benchmarks.report import Row, seconds
from compiler.banks import compiler_for
from engine.audio.bank import RATE, Bank, BankCue, Clip, Playback
from engine.audio.cue_player import CuePlayer
from engine.audio.mixer import Mixer
from engine.audio.mixing import BLOCK, VOICES
from engine.ui.application import application
from library.project.project import Project
from library.sounds.rendering import Rendered, encode_wav
from library.sounds.starter.catalogue import starter_sounds
from sound_studio import edits
from studio.playtest import Playtest
from studio.starter.project import create_starter_project
from studio.ui.window import StudioWindow

_PYDUB = """
import pathlib, sys, pydub
for path in map(pathlib.Path, sys.argv[2:]):
    sound = pydub.AudioSegment.from_file(path).set_channels(1).set_frame_rate(48000).set_sample_width(2)
    sound.export(pathlib.Path(sys.argv[1], path.stem + ".wav"), "wav")
"""


def _quietly(*command: object) -> object:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, stdin=subprocess.DEVNULL)


def _noise(seed: int, frames: int) -> bytes:
    return (np.random.default_rng(seed).standard_normal(frames, np.float32) * 300).astype("<i2").tobytes()


def _clips(folder: Path) -> list[Path]:
    """185 of 0.3 to 3 s, in stereo at 44.1 kHz, and every other one an MP3."""
    paths = [folder / f"{number}.{'mp3' if number % 2 else 'wav'}" for number in range(185)]
    for path, length in zip(paths, np.random.default_rng(0).uniform(0.3, 3, len(paths))):
        _quietly("sox", "-n", "-r", 44_100, "-c", 2, "-b", 16, path, "synth", length, "pinknoise", "vol", 0.5)
    return paths


def sound_import() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        paths, output = _clips(Path(name)), Path(name, "out")
        ours = seconds(partial(run_command, "convert", *paths, "-o", output))
        pydub = seconds(partial(_quietly, sys.executable, "-c", _PYDUB, output, *paths), 1)
        sox = seconds(
            lambda: [_quietly("sox", own, "-r", RATE, "-c", 1, "-b", 16, output / f"{own.stem}.wav") for own in paths],
            3,
        )
        note = f"{ours:.2f} s; pydub {pydub:.1f} s"
        yield Row("`convert` 185 clips, half of them MP3", pydub / ours, "× pydub", at_least=10, note=note)
        yield Row("the same", sox / ours, "× sox", at_least=2, note=f"sox {sox:.2f} s, a process for each")
        project = create_starter_project(Path(name, "project")).root
        adding = partial(run_command, "sound", "add", "move.leap", *paths, "--replace", "--project", project)
        yield Row("`sound add` of them", seconds(adding, 1), "s")
        building = partial(run_command, "sound", "compile", "--project", project, "-o", f"{name}/a.sfbank")
        yield Row("`sound compile` with the starter sounds", seconds(partial(building, "--no-cache"), 1), "s")
        building()
        yield Row("the same, cached", seconds(building, 3), "s")


def mixing() -> Iterator[Row]:
    mixer = Mixer()
    for voice in range(VOICES):
        mixer.play(_noise(voice, RATE), loop=(0, RATE), pitch=0.1 + voice / 100, position=(voice / 2, 0, 3))
    block = seconds(partial(mixer.render, 1000 * BLOCK), 9) / 1000
    yield Row("mix a block of 64 pitched, placed voices", 1e6 * block, "µs", 1e6 * BLOCK / RATE / 100)

    def bank(seed: int) -> Bank:
        cues = {str(own): BankCue(True, Playback(), (Clip(f"{seed} {own}", (0, 4800)),)) for own in range(VOICES)}
        return Bank(cues, {f"{seed} {own}": _noise(own, 4800) for own in range(VOICES)})

    player, banks = CuePlayer(), [bank(0), bank(1)]
    device = player.open_device() or "the null device"
    player.swap(banks[0])
    for name in banks[0].cues:
        player.hold(name, name)
    time.sleep(0.1)
    leads = []
    for turn in range(25):
        player.swap(banks[(turn + 1) % 2])
        start, before = time.perf_counter(), player.mixer.frames_mixed
        ctypes.PyDLL(None).usleep(200_000)  # Calls through PyDLL keep the GIL.
        leads.append((player.mixer.frames_mixed - before - (time.perf_counter() - start) * RATE) / BLOCK)
    player.close()
    late = sum(max(int(-lead) - 2, 0) for lead in leads)  # The device holds three blocks.
    yield Row("late blocks, in 25 swaps of 64 voices with the GIL held for 200 ms", late, "of 938", note=device)


def sound_panel() -> Iterator[Row]:
    application()
    with tempfile.TemporaryDirectory() as name:
        project, window = create_starter_project(Path(name, "project")), StudioWindow()
        compiler_for(Project.personal()).compile(starter_sounds())
        window.show()
        window.open(project.root)
        panel, sounds = window.sound_studio, window.sounds
        desk, waveform = panel.desk, panel.editor.waveform
        until(lambda: sounds.project == project and window.background.problems_are_current)

        def idle() -> bool:
            return desk.built() is not None and not desk.preparer.is_busy

        def change_gain() -> None:
            panel.take_form.boxes["gain"].stepDown()

        def swap_time() -> float:
            def swap(playtest: Playtest) -> None:
                old = playtest.bank
                change_gain()
                window.commands.run("apply-sounds")
                until(lambda: playtest.bank is not old and desk.cues.bank is playtest.bank)

            window.playtester.start()
            playtest = window.playtester.current
            assert playtest
            until(lambda: playtest.bank is desk.cues.bank and playtest.bank.cues)
            taken = seconds(partial(swap, playtest))
            window.playtester.close()
            return 1000 * taken

        yield Row(
            "open Sound Studio, longest stall",
            1000 * longest_stall(partial(window.show_panel, panel.title), idle),
            "ms",
        )
        yield Row("edit a cue to its bank in a running playtest", swap_time(), "ms", 250)
        for number in range(2000):
            Path(name, f"{number:04}.wav").write_bytes(encode_wav(Rendered(_noise(number, RATE // 2), None, 0)))
        yield Row(
            "import 2,000 clips in the window", seconds(partial(panel.take, sorted(Path(name).glob("*.wav"))), 1), "s"
        )
        yield Row("while their bank compiles, longest stall", 1000 * longest_stall(lambda: None, idle), "ms")
        panel.tree.choose(("move.leap", 1000))
        stalls = [longest_stall(change_gain, idle) for _ in range(5)]
        yield Row("edit one of them, longest stall", 1000 * statistics.median(stalls), "ms")
        yield Row("edit one of them to its bank in a running playtest", swap_time(), "ms", 250)
        sounds.edit("Remove", edits.remove_cue(sounds.sounds, "move.leap"))
        Path(name, "long.wav").write_bytes(encode_wav(Rendered(_noise(0, 600 * RATE), None, 0)))
        start = time.perf_counter()
        panel.take([Path(name, "long.wav")])
        until(desk.outline)
        yield Row("import a 10-minute clip to its waveform", time.perf_counter() - start, "s")
        until(idle)

        def zoom(factor: float) -> None:
            waveform.zoom(factor)
            waveform.repaint()

        for waveform.spectrogram in (False, True):
            zooms = [1000 * seconds(partial(zoom, own), 1) for own in [1.4] * 40 + [1 / 1.4] * 40]
            title = (
                f"zoom its {'spectrogram' if waveform.spectrogram else 'wave'} to single frames and back, slowest step"
            )
            yield Row(title, max(zooms), "ms", 16, note=f"median {statistics.median(zooms):.1f} ms")
        window.shut_down()
