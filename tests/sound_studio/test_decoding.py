"""Sound files as people bring them. The first group is written by sox and ffmpeg."""

import os
import struct
import subprocess

import numpy as np
import pyloudnorm
import pytest
from pytest import approx

from engine.audio.bank import RATE
from engine.errors import StudioError
from library.documents.sounds import Take
from library.sounds.decoding import SUFFIXES, decode_sound
from library.sounds.rendering import encode_wav, render
from library.sounds.signals import QUIETEST, loudness_of
from tests.sound_studio.signals import floats, level_of, read_wav, tone, wav, written
from tests.support import CORPUS, answer, needs_corpus, sfstudio

SOX = {
    "u8": "-b 8 -e unsigned",
    "s24": "-b 24 -t wavpcm",
    "s32": "-b 32",
    "f32": "-b 32 -e float",
    "rifx": "-B",
    "rifx24": "-B -b 24",
    "96k": "-b 24 -r 96000",
    "mu-law": "-c 1 -r 8000 -e mu-law",
    "a-law": "-c 1 -r 8000 -e a-law",
    "gsm": "-c 1 -r 8000 -e gsm-full-rate",
    "ms-adpcm": "-e ms-adpcm",
}
FFMPEG = {
    "f64": "-c:a pcm_f64le -f wav",
    "rf64": "-rf64 always -f wav",
    "ima-adpcm": "-c:a adpcm_ima_wav -f wav",
    "opposite-phase": "-af pan=stereo|c0=c0|c1=-1*c0 -f wav",
    "left-only": "-af pan=stereo|c0=c0 -f wav",
    "centre-of-six": "-af pan=5.1|FC=c0 -f wav",
    "bext": "-write_bext 1 -metadata title=étouffé -f wav",
    "cbr": "-b:a 192k -f mp3",
    "vbr": "-q:a 2 -f mp3",
    "22k": "-ac 1 -ar 22050 -b:a 64k -f mp3",
    "vbr-bare": "-q:a 2 -write_xing 0 -f mp3",
    "mp3-in-wav-bare": "-c:a libmp3lame -f wav",
    "vorbis": "-c:a libvorbis -f ogg",
    "opus": "-c:a libopus -f ogg",
    "flac": "-f flac",
    "aiff": "-f aiff",
}


def converted(data, loops=False):
    source = decode_sound(data)
    return render(Take("", "0" * 64, len(source.samples), loop=source.loop), source.samples, loops)


def riff(*chunks):
    body = b"WAVE" + b"".join(
        name + struct.pack("<I", len(data)) + data + bytes(len(data) % 2) for name, data in chunks
    )
    return b"RIFF" + struct.pack("<I", len(body)) + body


def float_wav(samples, rate=RATE):
    return riff(
        (b"fmt ", struct.pack("<HHIIHH", 3, 1, rate, 4 * rate, 4, 32)), (b"data", np.asarray(samples, "<f4").tobytes())
    )


CHIRP = np.pad(0.5 * np.sin(2 * np.pi * np.cumsum(np.geomspace(300, 3000, 77_175)) / 44_100), (11_025, 0))
PLAIN = wav(CHIRP, 44_100)
FORM, DATA = (b"fmt ", PLAIN[20:36]), (b"data", PLAIN[44:])


def assert_is_the_chirp(samples, delay=0, padding=0):
    assert len(samples) == approx(2 * RATE + delay + padding / 2, abs=padding / 2 + 2)
    assert (np.abs(samples) > 0.1).argmax() == approx(RATE / 4 + delay, abs=60)
    assert level_of(samples[RATE // 2 : RATE]) == approx(0.5, rel=0.06)


@pytest.mark.parametrize("kind", [*SOX, *FFMPEG])
def test_each_encoding_has_its_length_its_start_and_its_level_whatever_its_suffix(tmp_path, kind):
    (tmp_path / "in.wav").write_bytes(PLAIN)
    command = (
        f"sox -R in.wav -c 2 {SOX[kind]} out.wav"
        if kind in SOX
        else f"ffmpeg -v error -i in.wav {FFMPEG[kind]} out.wav"
    )
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True, stdin=subprocess.DEVNULL)
    is_bare = kind.endswith("bare")  # Nothing in the file declares its encoder's delay.
    samples = converted((tmp_path / "out.wav").read_bytes()).samples
    assert_is_the_chirp(samples, 1203 * is_bare, 2300 * (is_bare or kind in ("ima-adpcm", "vorbis")))


@pytest.mark.parametrize(
    "data",
    [
        riff((b"JUNK", bytes(27)), FORM, (b"iXML", b"<BWFXML/>"), DATA),
        riff(FORM, (b"LIST", b"INFOINAM\x08\0\0\0\xe9touff\xe9\0"), DATA),
        PLAIN[:4] + bytes(4) + PLAIN[8:40] + bytes(4) + PLAIN[44:],
        PLAIN[:4] + b"\xff" * 4 + PLAIN[8:40] + b"\xff" * 4 + PLAIN[44:],
        wav(np.tile(CHIRP, 2), 44_100)[: len(PLAIN) + 1],
    ],
    ids=["odd chunks", "latin-1", "unfinished", "streamed", "cut short"],
)
def test_a_rough_wav_gives_what_a_clean_one_does(data):
    assert_is_the_chirp((clip := converted(data)).samples)
    assert clip == converted(PLAIN)


def test_peaks_above_one_are_lowered_and_never_clipped():
    clip = converted(float_wav(tone(level=2)))
    assert (clip.samples, clip.lowered) == (approx(tone(level=1), abs=3e-4), approx(6.02))


@pytest.mark.parametrize(
    "chunk",
    [
        (b"smpl", struct.pack("<15I", 0, 0, 22676, 60, 0, 0, 0, 1, 0, 1, 0, 22_050, 66_149, 0, 0)),
        (
            b"cue ",
            struct.pack("<I", 2)
            + b"".join(struct.pack("<II4sIII", 1, 0, b"data", 0, 0, at) for at in (22_050, 66_150)),
        ),
    ],
    ids=["smpl", "cue"],
)
def test_loop_points_are_whole_frames_and_the_join_does_not_click(chunk):
    clip = converted(riff(FORM, DATA, chunk), loops=True)
    assert clip.loop == decode_sound(encode_wav(clip)).loop == (24_000, 72_000)
    twice = np.tile(clip.samples[slice(*clip.loop)], 2)
    assert np.abs(np.diff(twice[47_990:48_010], 2)).max() < 0.003


@pytest.mark.parametrize("rate", [8000, 22_050, 44_100, 96_000])
def test_a_sweep_has_no_artefact_above_minus_eighty_decibels(rate):
    def sweep(times):
        return 0.9 * np.sin(2 * np.pi * (20 + times * 0.42 * min(rate, RATE) / 4) * times)

    samples = converted(float_wav(sweep(np.arange(2 * rate) / rate), rate)).samples
    pieces = (own[RATE // 10 : -RATE // 10].reshape(-1, 480) for own in (samples, sweep(np.arange(2 * RATE) / RATE)))
    for piece, ideal in zip(*pieces):
        assert (gain := piece @ ideal / (ideal @ ideal)) == approx(1, abs=0.001)
        assert level_of(piece - gain * ideal) < 0.9e-4


def test_what_is_above_the_new_rate_is_removed_and_dither_keeps_what_is_below_a_bit():
    assert level_of(converted(float_wav(tone(30_000, rate=96_000), 96_000)).samples[4800:-4800]) < 0.5e-4
    faint = tone(1000, level=0.4 / 32768)
    assert floats(converted(float_wav(faint)).pcm) @ faint / (faint @ faint) == approx(1, abs=0.05)


def test_loudness_agrees_with_pyloudnorm_and_is_finite_for_the_short_and_the_silent():
    noise = np.random.default_rng(2).normal(size=4 * RATE) * np.repeat([0.2, 0.001, 0.05, 0.1], RATE)
    for samples in (noise, tone(997, 2), tone(60, 2)):
        assert loudness_of(samples.astype("f4")) == approx(pyloudnorm.Meter(RATE).integrated_loudness(samples), abs=0.1)
    assert QUIETEST == loudness_of(np.zeros(9, "f4")) < loudness_of(tone(seconds=0.01).astype("f4")) < -20


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"notes about footsteps\n" * 99, "not a sound"),
        (b"#EXTM3U\n#EXTINF:1,\nother.wav\n", "not a sound"),
        (wav([]), "no sound"),
        (float_wav([0, np.nan]), "NaN"),
        (wav(np.zeros(100 * 3600 * 2), 100), "limit"),
    ],
    ids=["empty", "text", "playlist", "no frames", "nan", "two hours"],
)
def test_what_is_not_a_sound_is_refused_with_its_cause(data, cause):
    with pytest.raises(StudioError, match=cause):
        decode_sound(data)


def test_a_batch_names_what_it_refuses_and_converts_the_rest_with_no_other_program(tmp_path):
    paths = [
        written(tmp_path / "ünï 足音.mp3", CHIRP, 44_100),
        tmp_path / "empty.wav",
        written(tmp_path / "b.wav", tone()),
    ]
    paths[1].touch()
    assert (
        "empty.wav: it is empty" in sfstudio("convert", *paths, "-o", tmp_path / "out", env={"PATH": os.devnull}).stderr
    )
    assert_is_the_chirp(read_wav(tmp_path / "out" / "ünï 足音.wav"))
    assert (tmp_path / "out" / "b.wav").read_bytes() == paths[2].read_bytes()
    assert answer("convert", paths[2], "-o", tmp_path / "one.wav")


@needs_corpus
def test_every_real_sound_is_as_long_and_as_loud_as_ffmpeg_finds_it():
    paths = sorted(path for path in CORPUS.rglob("*") if path.suffix.lower() in SUFFIXES)
    for path in paths:
        command = [
            "ffmpeg",
            "-v",
            "quiet",
            "-i",
            path,
            "-af",
            "aresample=48000:rematrix_maxval=1",
            "-ac",
            "1",
            "-f",
            "f32le",
            "-",
        ]
        theirs = np.frombuffer(
            subprocess.run(command, capture_output=True, check=True, stdin=subprocess.DEVNULL).stdout, "<f4"
        )
        ours = decode_sound(path.read_bytes()).samples
        assert (len(ours), level_of(ours)) == (approx(len(theirs), abs=50), approx(level_of(theirs), rel=0.1)), path
    assert paths


def test_a_tag_that_is_not_utf8_is_no_obstacle(tmp_path):
    words = ["ffmpeg", "-loglevel", "error", "-f", "lavfi", "-i", "sine=d=0.25", "-metadata", "title=ZZZZZZ"]
    subprocess.run([*words, tmp_path / "clean.wav"], check=True)
    (tmp_path / "latin.wav").write_bytes((tmp_path / "clean.wav").read_bytes().replace(b"ZZZZZZ", b"\xe9touf\xe9"))
    answer("convert", tmp_path / "clean.wav", tmp_path / "latin.wav", "-o", tmp_path / "out")
    assert (tmp_path / "out/latin.wav").read_bytes() == (tmp_path / "out/clean.wav").read_bytes()
