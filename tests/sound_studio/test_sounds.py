"""Edits, banks, and the project's file of cues."""

import numpy as np
import pytest
from pytest import approx

from compiler.banks import compiler_for
from compiler.publishing import prepare, publishable, undo_batch
from engine.audio.bank import RATE, read_bank
from engine.audio.cue_player import CuePlayer
from engine.audio.events import EVENTS
from engine.audio.mixing import BLOCK
from engine.errors import StudioError
from library.project.map_files import create_project
from library.project.open_map import ChangedOnDiskError
from library.project.open_sounds import OpenSounds
from library.project.packs import decode_pack, export_pack, install_pack
from library.project.sound_files import decode_cues, load_sounds, own_cues, sounds_path
from library.sounds.signals import filtered
from library.sounds.starter.catalogue import starter_sounds
from sound_studio import edits
from sound_studio.desk import Desk
from sound_studio.handles import dragged, handles_of
from sound_studio.pictures import Outline
from tests.sound_studio.signals import Tape, floats, level_of, pcm, tone, written
from tests.support import answer, files_in, sfstudio, wait_for

CUE, FIRST = "ready.chi", ("ready.chi", 0)
NOISE = floats(pcm(np.random.default_rng(3).uniform(-0.4, 0.4, 9000)))


@pytest.fixture
def project(tmp_path):
    return create_project(tmp_path / "p", {})


@pytest.fixture
def opened(project):
    sounds = OpenSounds(project)
    yield sounds
    sounds.close()


@pytest.fixture
def bring(tmp_path, opened):
    """Gives sounds that have one cue, whose takes are these samples."""

    def bring(*takes, cue=CUE, **fields):
        paths = [written(tmp_path / f"{index}.wav", samples) for index, samples in enumerate(takes)]
        sounds = edits.add_takes({}, cue, opened.sources.import_files(paths)[0])
        return edits.set_fields(edits.set_playback(sounds, [cue], "volume", 0), [(cue, 0)], **fields)

    return bring


def heard(project, sounds, frames=RATE):
    player = CuePlayer()
    player.swap(compiler_for(project).compile(sounds)[0])
    player.fire(next(iter(sounds)))
    return Tape(player.mixer).run(frames + BLOCK).left[:frames]


def test_a_trim_keeps_exactly_its_frames(project, bring):
    assert np.array_equal(heard(project, bring(NOISE, start=1001, end=7003), 9000), np.pad(NOISE[1001:7003], (0, 2998)))


@pytest.mark.parametrize(
    ("curve", "quarter"), [("linear", 1 / 4), ("smooth", 5 / 32), ("slow", 1 / 16), ("fast", 7 / 16)]
)
def test_a_fade_follows_its_curve_from_a_silent_frame(project, bring, curve, quarter):
    fades = {"fade_in": 400, "fade_out": 2000, "in_curve": curve, "out_curve": curve}
    samples = heard(project, bring(np.full(9000, 0.5), start=100, end=5100, **fades))
    assert samples[[0, 100, 400, 2999, 4499, 4999]] == approx(
        np.multiply([0, quarter, 1, 1, quarter, 0], 0.5), abs=5e-5
    )
    assert not samples[5000:].any()


def test_a_loop_repeats_exactly_its_frames(project, bring):
    sounds = bring(NOISE, cue="ambience.rain", start=500, loop=(2000, 3001), loop_blend=0)
    assert np.array_equal(
        heard(project, sounds, 9000), np.concatenate([NOISE[500:2000], np.resize(NOISE[2000:3001], 7500)])
    )


@pytest.mark.parametrize(
    ("fields", "level"),
    [({"gain": -6.02}, 0.25), ({"high_pass": 1000}, 0.354), ({"low_pass": 500}, 0.031), ({"low_pass": 9000}, 0.5)],
)
def test_gain_and_filters_are_baked_in(project, bring, fields, level):
    assert level_of(heard(project, bring(tone(1000), **fields))[4800:]) == approx(level, abs=0.002)


def test_an_octave_up_is_half_as_long(project, bring):
    samples = heard(project, bring(tone(500), pitch=12))
    assert samples[500:23_500] == approx(tone(1000)[500:23_500], abs=1e-3) and not samples[24_000:].any()


def test_normalising_reaches_its_target_unless_that_would_clip(project, opened, bring):
    def measured(samples, *target):
        take = edits.normalised(bring(samples)[CUE].takes[0], opened.sources, *target)
        return compiler_for(project).clip(take, False).measures

    assert measured(tone(level=0.002), -18).loudness == approx(-18, abs=0.05)
    assert ((own := measured(tone(seconds=0.02), -3)).peak, own.lowered) == (approx(-0.3, abs=0.02), 0)
    assert measured(np.zeros(99), -18).peak == -70


def test_trimming_silence_keeps_all_that_sounds(opened, bring):
    take = edits.without_silence(bring(np.pad(NOISE, 5000))[CUE].takes[0], opened.sources)
    assert (take.start, take.stop, take.fade_out) == (5000 - 48, 14_000 + 480, 480)


def test_no_drag_of_a_handle_makes_an_invalid_take(bring):
    take, random = bring(NOISE)[CUE].takes[0], np.random.default_rng(4)
    for frame in random.integers(-500, 9500, 500).tolist():
        take = dragged(take, random.choice(list(handles_of(take, True))), frame)
        assert all(take.start <= place <= take.stop for place in handles_of(take, True).values())


@pytest.mark.parametrize("step", [2, 7.3, 64, 200, 4096])
def test_the_outline_misses_no_peak_at_any_zoom(step):
    samples = np.zeros(100_000, "f4")
    samples[[50_001, 99_999]] = 1, -1
    lows, highs = Outline(samples).extremes(np.arange(0, 100_000 + step, step))
    assert (highs.argmax(), highs.sum(), lows.min()) == (approx(50_001 // step, abs=1), 1, -1)
    assert Outline(tone(100).astype("f4")[7:]).nearest_crossing(300, 400, rising=True) == approx(473.5, abs=0.5)


@pytest.mark.parametrize(
    ("takes", "options", "codes"),
    [
        ([tone(level=0.2)], {}, []),
        ([tone(level=0.2) * np.hanning(RATE) ** 40], {"gain": 20, "start": 20_000}, ["clipping"]),
        ([np.zeros(999)], {}, ["silence"]),
        ([np.pad(tone(level=0.2), (9000, 0))], {}, ["leading-delay"]),
        ([tone(100, level=0.2)], {"cue": "ambience.hum", "loop": (0, 4920), "loop_blend": 0}, ["loop-click"]),
        ([tone(100, level=0.2)], {"cue": "ambience.hum", "loop": (0, 4920)}, []),
        ([tone(level=0.03), tone(level=0.2), tone(450, level=0.2)], {}, ["loudness-outlier"]),
    ],
)
def test_a_bank_warns_of_what_would_sound_wrong(project, bring, takes, options, codes):
    warnings = compiler_for(project).compile(bring(*takes, **options))[1]
    assert [warning.code for warning in warnings][:1] == codes and {warning.take for warning in warnings} <= {0}


def test_the_starter_bank_is_clean_and_its_moves_sound_unlike_each_other(project):
    bank, warnings = compiler_for(project).compile(starter_sounds())
    assert (
        warnings == []
        and all(cue.clips for cue in bank.cues.values() if cue.active)
        and bank.cues.keys() == EVENTS.keys()
    )

    def shape(name):
        samples = np.resize(np.pad(floats(bank.samples[bank.cues[name].clips[0].digest]), (0, RATE)), RATE // 2).astype(
            "f4"
        )
        bands = [
            filtered(samples, lambda hertz, low=low: 1.0 * (hertz > low) * (hertz < 3 * low))
            for low in (60, 180, 540, 1620, 4860)
        ]
        levels = np.reshape(bands, (5, 10, -1)).std(axis=2).ravel()
        return levels / np.linalg.norm(levels)

    shapes = np.array(
        [shape(name) for name in ("move.leap", "landing.stone", "weapon.bow-release", "move.chi", "warp.arrive")]
    )
    assert np.triu(shapes @ shapes.T, 1).max() < 0.9


def test_a_bank_is_the_same_however_it_is_made_and_damage_is_found(tmp_path, project):
    good, empty = written(tmp_path / "good.wav", NOISE, 22_050), tmp_path / "empty.mp3"
    empty.touch()
    added = answer("sound", "add", "move.leap", good, empty, "--project", project.root)
    assert (added["takes"], added["refused"]) == (4, [f"{empty}: it is empty"])
    first, second = (
        answer("sound", "compile", "--project", project.root, "-o", tmp_path / "a.sfbank", *options)
        for options in (["--threads", 1, "--no-cache"], [])
    )
    assert first == second and first["clips"] == 1 + sum(len(cue.takes) for cue in starter_sounds().values())
    assert answer("verify", tmp_path / "a.sfbank")["ok"]
    data = bytearray((tmp_path / "a.sfbank").read_bytes())
    data[len(data) // 2] ^= 1
    (tmp_path / "a.sfbank").write_bytes(data)
    sfstudio("verify", tmp_path / "a.sfbank", status=1)


def test_an_edit_renders_only_its_own_clip(project, bring):
    compiler, sounds, totals = compiler_for(project), bring(NOISE, -NOISE, NOISE / 2), []
    for own in (sounds, edits.set_fields(sounds, [FIRST], gain=-1), edits.set_playback(sounds, [CUE], "volume", -3)):
        compiler.compile(own, lambda stage, done, total: totals.append(total))
    assert totals == [3, 3, 3, 1, 1]


def test_unsaved_edits_are_recovered_and_another_programs_are_kept(project, opened, bring):
    mine = bring(NOISE, start=5)
    opened.edit("Import", opened.sounds | mine)
    opened.close(keep_unsaved=True)
    other = OpenSounds(project)
    other.edit("Quieter", edits.set_playback(other.sounds, ["move.leap"], "volume", -9))
    other.save()
    opened.open(project)
    opened.recover(*opened.orphans())
    assert own_cues(opened.sounds) == mine | {"move.leap": other.sounds["move.leap"]} and opened.orphans() == []
    other.edit("Louder", edits.set_playback(other.sounds, [CUE], "volume", 3))
    other.save()
    opened.reread()
    with pytest.raises(ChangedOnDiskError, match=CUE):
        opened.save()
    opened.save("theirs")
    assert opened.sounds == other.sounds
    opened.undo()
    other.edit("Add", edits.add_takes(other.sounds, "move.hop", mine[CUE].takes))
    other.save()
    opened.edit("Louder", edits.turn_up(opened.sounds, ["move.hop", "move.chi"], 2))
    opened.save()
    assert [(len(cue.takes), cue.playback.volume) for cue in map(opened.sounds.get, ("move.hop", "move.chi"))] == [
        (4, -3),
        (2, 3),
    ]
    assert load_sounds(sounds_path(project)) == opened.sounds and not opened.is_unsaved


def test_the_file_survives_an_editor_and_a_fault_in_it_is_never_saved_over(project, opened, bring):
    opened.edit("Import", opened.sounds | (mine := bring(NOISE, cue="ambience.雨")))
    opened.save()
    text = (path := sounds_path(project)).read_bytes()
    assert decode_cues(b"\xef\xbb\xbf" + text.replace(b"\n", b"  \r\n\r\n"), path) == mine
    path.write_bytes(text + b"<<<<<<< HEAD\n")
    opened.reread()
    for act in (opened.save, lambda: opened.edit("Nothing", starter_sounds())):
        with pytest.raises(StudioError, match=r"line 4: .*merge conflict"):
            act()


def test_sounds_are_published_reverted_and_packed(tmp_path, project, opened, bring):
    opened.edit("Import", opened.sounds | (mine := bring(NOISE)))
    opened.save()
    before = files_in(project.root)
    prepare(project, publishable(project)).install()
    (project.root / "published/sounds/cues.sfcues").write_bytes((text := before["sounds/cues.sfcues"]) + b"\n")
    again = prepare(project, publishable(project))
    assert "cues.sfcues was changed outside" in again.warnings(again.changes())[0]
    (project.root / "published/sounds/cues.sfcues").write_bytes(text)
    bank = read_bank(project.root / "published/sounds/bank.sfbank")[0]
    assert bank.samples[bank.cues[CUE].clips[0].digest] == pcm(NOISE)
    opened.reread()
    assert edits.revert(edits.set_fields(opened.sounds, [FIRST], gain=3), [CUE], opened.published) == opened.sounds
    undo_batch(project)
    assert {name: data for name, data in files_in(project.root).items() if name.startswith("published")} == {}
    assert sounds_path(project).read_bytes() == before["sounds/cues.sfcues"]
    second, contents = create_project(tmp_path / "q", {}), decode_pack(export_pack(project, [CUE]))
    assert [install_pack(second, contents, "pack") for _ in range(2)] == [[sounds_path(second)], []]
    assert own_cues(load_sounds(sounds_path(second))) == mine
    assert np.array_equal(heard(second, mine, 9000), NOISE)


def test_a_and_b_can_be_heard_at_equal_loudness(opened, bring):
    opened.published, posted = bring(tone(level=0.1)), []
    opened.edit("Replace", bring(tone(level=0.4)))
    desk = Desk(opened, print, posted.append, print)
    desk.device_notice = lambda: ""  # The test runs the callback itself.
    desk.select(FIRST)
    levels = []
    for desk.equal_loudness in (False, False, True, True):
        desk.switch_side()
        wait_for(lambda: (posted and posted.pop()()) or desk.playhead is not None)
        levels.append(level_of(desk.cues.mixer.render(9600)[4800:]))
    desk.close()
    assert levels == approx([0.1, 0.4, 0.1, 0.1], abs=0.001)
