"""The protocol, through loss, delay, jitter, duplicates and outages."""

from collections import Counter

import msgspec
import numpy as np
import pytest
from pytest import approx

from engine.client.interpolation import Timeline
from engine.client.recent import MOST_EFFECTS, Recent
from engine.match.controls import Controls
from engine.match.happenings import Happening, Kind
from engine.match.setup import BOW
from engine.match.tables import ALIVE, BODY, CANCEL, FIRE, OBJECTIVE, PARTS, RELEASE
from engine.movement.state import JUMP, QUANTA
from engine.net.fragments import Reassembly, fragments_of
from engine.net.journal import Journal, Receipts, retry_after
from engine.net.messages import MOST_WAITING, decode_datagram, encode
from engine.net.scenes import Board, Moment
from engine.net.weather import Weather
from map_studio.edits import box
from tests.matches.links import Fighter, Net, pit, version_of

STORMS = {
    "fair": (Weather(), False),
    "lossy": (Weather(30, 10, 10), False),
    "slow": (Weather(400, 40, 2), False),
    "reordered": (Weather(100, 80, 5), False),
    "outage": (Weather(200, 30, 10), True),
}


@pytest.fixture(scope="module", params=STORMS)
def fought(request):
    """Four fight for 25 seconds. Then they let go, and all that is on its way arrives."""
    (weather, has_outage), net = STORMS[request.param], Net(list(STORMS).index(request.param), goal=1000)
    guests, net.revived, net.longest = [net.join(weather, Fighter(own)) for own in range(4)], set(), Counter()
    net.outage = (12, 14) if has_outage else net.outage

    def watch():
        for guest in guests if net.steps % 4 == 0 else ():
            ended = {own.serial for own in guest.heard[-200:] if own.kind == Kind.END}
            net.revived |= ended & {own.serial for own in guest.visit.recent.projectiles}
            net.longest |= Counter(pending=len(guest.line.pending))
        for peer in net.hosting.peers:
            net.longest |= Counter(orders=len(peer.orders), journal=len(peer.journal), cosmetics=len(peer.cosmetics))

    net.run(25, watch)
    for guest in guests:
        guest.pilot = None
        guest.visit.controls.release()
    net.run(9, watch)
    assert [guest.channel.closed for guest in guests] == [None] * 4
    net.had_outage = has_outage
    return net


def of_kind(happenings, *kinds):
    return [own for own in happenings if own.kind in kinds]


def test_every_hit_is_counted_exactly_once(fought):
    hits = of_kind(fought.happened, Kind.HIT)
    assert len(hits) > 10 and max(Counter((own.actor, own.ticket, own.target) for own in hits).values()) == 1
    for guest in fought.guests:
        own_hits = [own for own in hits if guest.player.occupant in (own.actor, own.target)]
        assert Counter(of_kind(guest.heard, Kind.HIT)) == Counter(own_hits)
        assert Counter(of_kind(guest.heard, Kind.KILL)) == Counter(of_kind(fought.happened, Kind.KILL))


def test_no_release_is_invented(fought):
    orders = {guest.player.occupant: guest.orders for guest in fought.guests}
    arrows = [own for own in of_kind(fought.happened, Kind.LAUNCH) if own.detail == BOW]
    assert arrows and all(orders[own.actor][own.ticket]["buttons"] & RELEASE for own in arrows)


def test_no_projectile_is_revived_or_left_in_the_air(fought):
    assert not fought.revived and all(not guest.visit.recent.projectiles for guest in fought.guests)
    assert all(of_kind(guest.heard, Kind.LAUNCH) for guest in fought.guests)


def test_no_old_life_shoots_or_is_hit(fought):
    guests = {guest.player.occupant: guest for guest in fought.guests}
    instant = {(own.actor, own.ticket) for own in of_kind(fought.happened, Kind.BEAM, Kind.SWING)}
    hits = [own for own in of_kind(fought.happened, Kind.HIT) if (own.actor, own.ticket) in instant]
    for hit in hits:
        order, before = guests[hit.actor].orders[hit.ticket], fought.lives[hit.step - 1]
        shooter, victim = guests[hit.actor].player.slot, guests[hit.target].player.slot
        assert order["life"] == before[shooter] and fought.lives[order["seen"]][victim] == before[victim] > 0
    assert hits


def test_clients_converge_on_the_hosts_state(fought):
    for guest in fought.guests:
        prediction, slot = guest.visit.playing.prediction, guest.player.slot
        for ours, theirs in ((prediction.player.state, fought.arena.states), (prediction.arms, fought.arena.arms)):
            timers = [name for name in ours.dtype.names if name.endswith("recharge")]
            assert all(np.array_equal(ours[name][0], theirs[name][slot]) for name in {*ours.dtype.names} - {*timers})
        assert guest.line.scene.moment.bodies.tobytes() == fought.arena.bodies.tobytes()


def test_queues_stay_bounded_and_only_an_outage_hands_off(fought):
    longest = fought.longest
    assert max(longest["pending"], longest["orders"]) <= MOST_WAITING and longest["cosmetics"] <= 20
    assert 0 < longest["journal"] < 100 and not any(map(len, (peer.journal for peer in fought.hosting.peers)))
    assert fought.hosting.handoffs == 4 * fought.had_outage


def test_scenes_stay_fresh_for_sixteen_players_at_100_ms_and_5_percent():
    net, ages = Net(5), []
    guests = [net.join(Weather(100, 5, 5), Fighter(own)) for own in range(16)]
    net.run(3)
    net.run(8, lambda: ages.append([net.now - own.line.scene.sent for own in guests]))
    assert 0.05 < np.percentile(ages, 99, axis=0).max() < 0.12
    assert [peer.round_trip for peer in net.hosting.peers] == approx([0.115] * 16, abs=0.015)


@pytest.mark.parametrize("shove", [False, True])
def test_prediction_is_corrected_only_when_the_host_disagrees(shove):
    net = Net(equipment=("shadow",))
    guest = net.join(Weather(120, 30, 10), Fighter(1))
    net.run(6)
    before = guest.visit.playing.prediction.corrections
    net.arena.states["velocity"][0] += int(3 * QUANTA) * shove
    net.run(10)
    assert guest.visit.playing.prediction.corrections - before == shove
    assert guest.visit.playing.prediction.player.distance > 30


def test_a_live_update_reaches_every_player_and_keeps_them_in_place():
    net = Net()
    guests = [net.join(Weather(80 * own, 10, 5)) for own in range(3)]
    net.run(4)
    places, changed = net.arena.states["position"].copy(), version_of(pit(box((-1, 0, -1), (1, 2, 1))))
    net.hosting.offer(changed, net.now)
    net.run(2)
    assert {own.visit.playing.level.geometry_hash for own in guests} == {changed.level.geometry_hash}
    assert net.arena.level is changed.level and all(own.visit.is_in_step for own in guests)
    assert np.array_equal(net.arena.states["position"], places) and net.hosting.handoffs == 0


def test_a_stall_of_the_host_leaves_no_lasting_delay():
    net = Net()
    guest = net.join(Weather(50))
    net.run(2)
    usual, step, net.hosting.step = len(guest.line.pending), net.hosting.step, lambda: None
    net.run(0.3)
    net.hosting.step = step
    net.run(0.2)
    assert len(guest.line.pending) > usual + 20
    net.run(3)
    assert len(guest.line.pending) <= usual + 1 and guest.visit.playing.prediction.corrections == 0


def test_an_older_grant_is_ignored():
    net = Net()
    guest = net.join()
    net.run(1)
    old, guest.is_paused = guest.line.scene, True
    net.run(1)
    assert (guest.line.epoch, guest.line._install(old), guest.line.epoch) == (1, False, 1)


def test_a_big_scene_arrives_whole_or_not_at_all():
    data, reassembly = np.random.default_rng(1).bytes(2000), Reassembly()
    (old_first, old_second), (first, second) = (map(decode_datagram, fragments_of(step, data)) for step in (2, 4))
    assert [reassembly.add(piece) for piece in (old_first, second, old_second, first, first)] == [None] * 3 + [
        data,
        None,
    ]


def test_a_record_waits_once_is_retried_in_time_and_is_cancelled_by_its_receipt():
    journal, receipts = Journal(), Receipts()
    for step in range(3):
        journal.add(msgspec.Raw(encode(Happening(Kind.END, step))), is_urgent=False)

    def sent_at(now):
        datagram = journal.datagram(now, 0.1, is_urgent=False)
        return [number for number, _ in decode_datagram(datagram).numbered] if datagram else []

    assert [sent_at(now) for now in (0, 0.14, 9, 9)] == [[1, 2, 3], [], [1, 2, 3], []]
    assert [receipts.is_new(number) for number in (3, 1, 3, 1)] == [True, True, False, False]
    journal.take_receipt(receipts.receipted, receipts.gap_map)
    assert sent_at(20) == [2]
    retries = [[retry_after(trip, is_urgent) for trip in (0, 0.1, 9)] for is_urgent in (True, False)]
    assert retries == [approx([0.015, 0.05, 0.08]), approx([0.06, 0.15, 0.4])]


def test_an_end_that_overtakes_its_launch_still_ends_the_projectile():
    recent = Recent()
    recent.add(
        Happening(kind, 0, serial=serial) for kind, serial in ((Kind.END, 1), (Kind.LAUNCH, 1), (Kind.LAUNCH, 2))
    )
    recent.add(Happening(Kind.BEAM, step) for step in range(1000))
    assert ([own.serial for own in recent.projectiles], len(recent.effects)) == ([2], MOST_EFFECTS)


def test_others_are_interpolated_but_never_across_a_warp():
    timeline = Timeline()
    for step, x, cuts in ((0, 0, 1), (2, 1, 1), (4, 50, 2)):
        bodies = np.array([((x * PARTS, 0, 0), 0, 0, ALIVE, cuts)], BODY)
        moment = Moment(Board(step, 0, 0, 0, 0, (0, 0), (0, 0)), bodies, np.zeros(0, OBJECTIVE))
        timeline = timeline.with_moment(moment, step / 128)
    assert [timeline.blend_at((step + 6) / 128).feet[0, 0] for step in (1, 3, 5)] == approx([0.5, 1, 50])


@pytest.mark.parametrize(
    ("name", "script", "sent"),
    [
        ("jump", ["pr", "", "p", "rp", "", ""], [JUMP, 0, JUMP, 0, JUMP, JUMP]),
        ("fire", ["pr", "", "", "p", "d", ""], [FIRE, RELEASE, 0, FIRE, CANCEL, 0]),
    ],
)
def test_taps_between_steps_are_not_lost_and_losing_focus_is_no_release(name, script, sent):
    controls, seen = Controls(), []
    moves = {"p": lambda: controls.press(name), "r": lambda: controls.release(name), "d": controls.release}
    for letters in script:
        for letter in letters:
            moves[letter]()
        seen.append(int(controls.command()["buttons"][0]))
    assert seen == sent
