"""Who gets into a match, who is dropped, and what a lie gains."""

import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from engine.errors import StudioError
from engine.match.happenings import Kind
from engine.match.setup import BOW, STARS
from engine.match.tables import FIRE, ORDER
from engine.movement.state import FULL_TILT, QUANTA
from engine.net import messages, scenes
from engine.net.invites import Invite, parse_invite
from engine.net.messages import PROTOCOL, Buy, Hello, Inputs, Note, Ready, Want, encode
from engine.net.packing import Packer
from engine.net.scenes import ORDERS
from tests.matches.bout import RULES, choice, ground
from tests.matches.links import SECRET, Fighter, Net, pit_version, version_of

GREETING = Hello(PROTOCOL, SECRET)


def ready(**changes):
    version = pit_version()
    fields = {"package_hash": version.parcel.digest, "gameplay_fingerprint": version.level.gameplay_fingerprint}
    return Ready(0, **fields | changes)


def inputs(first=1, count=1, receipted=0, **fields):
    orders = np.zeros(count, ORDER)
    for name, value in fields.items():
        orders[name] = value
    return encode(Inputs(0, first, count, ORDERS.pack(orders), receipted, b"", 0, 0))


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        (lambda: [Hello(PROTOCOL, b"a guess"), ready()], "secret is wrong"),
        (lambda: [Hello(PROTOCOL + 1, SECRET)], f"version differs: the host's is {PROTOCOL}"),
        (lambda: [[0, 99, {"a later": "greeting"}]], "version differs"),
        (lambda: [GREETING, ready(package_hash="0" * 64)], "package hash differs"),
        (lambda: [GREETING, ready(gameplay_fingerprint="other")], "gameplay fingerprint differs"),
        (lambda: [Want(pit_version().parcel.digest)], "malformed"),
        (list, "no invite was shown"),
    ],
)
def test_a_stranger_is_refused_with_the_reason(said, reason):
    net = Net()
    caller = net.call()
    for message in said():
        caller.send_message(encode(message))
    net.run(5.1)
    assert reason in caller.closed and not (net.arena.players or net.hosting.peers)
    assert len(b"".join(caller.take_messages())) < 300


def test_a_65th_player_is_refused_and_bots_count():
    net = Net(bots=62)
    guests = [net.join() for _ in range(3)]
    net.run(0.2)
    assert [own.channel.closed for own in guests] == [
        None,
        None,
        "the match is full: it holds 64 players, bots included",
    ]


RUDE = {
    "nonsense": (lambda end: end.send_datagrams([b"\xc1nonsense"]), "malformed"),
    "a tilt too large": (lambda end: end.send_datagrams([inputs(forward=10 * FULL_TILT)]), "malformed"),
    "a false receipt": (lambda end: end.send_datagrams([inputs(receipted=10**6)]), "malformed"),
    "a long note": (lambda end: end.send_message(encode(Note((0, 0, 0), "x" * 401))), "malformed"),
    "a note nowhere": (lambda end: end.send_message(encode(Note((float("nan"), 0, 0), ""))), "malformed"),
    "a second greeting": (lambda end: end.send_message(encode(GREETING)), "malformed"),
    "many requests": (lambda end: [end.send_message(encode(Buy(1))) for _ in range(100)], "too often"),
    "many datagrams": (lambda end: end.send_datagrams([inputs()] * 2000), "too often"),
}


def joined_by_hand(net):
    caller, version = net.call(), net.hosting._version
    for message in (GREETING, Ready(0, version.parcel.digest, version.level.gameplay_fingerprint)):
        caller.send_message(encode(message))
    net.run(0.1)
    return caller, net.hosting.peers[-1].player


@pytest.mark.parametrize("offence", RUDE)
def test_a_bad_message_drops_only_its_sender(offence):
    net, (act, reason) = Net(), RUDE[offence]
    polite = net.join()
    rude, _ = joined_by_hand(net)
    act(rude)
    net.run(0.5)
    assert reason in rude.closed and (polite.channel.closed, len(net.arena.players)) == (None, 1)


def test_a_client_that_never_gives_a_receipt_is_dropped_before_its_journal_grows_without_end():
    net = Net()
    deaf, player = joined_by_hand(net)
    for _ in range(50):
        for _ in range(100):
            net.arena.tell(Kind.AURA, player)
        net.run(2 / 128)
    assert "could not keep up" in deaf.closed


@pytest.fixture(scope="module")
def field():
    return version_of(ground())


def test_sending_orders_faster_gains_no_speed_and_no_shots(field):
    net = Net(version=field)
    liar, player = joined_by_hand(net)
    net.run(3.5)
    start, peer, life = net.arena.states["position"][0] / QUANTA, net.hosting.peers[0], net.arena.arms["life"][0]
    for _ in range(5 * 128):
        known = peer.orders.acknowledged + len(peer.orders)
        tilts = {"forward": -FULL_TILT, "right": FULL_TILT * int(np.sign(-start[0]))}
        liar.send_datagrams(
            [inputs(known + 1, 64, buttons=FIRE | choice(STARS), life=life, seen=net.arena.step, **tilts)]
        )
        net.run(1 / 128)
    lead = 0.6  # Half a second may be caught up, once.
    assert 45 < np.linalg.norm(net.arena.states["position"][0] / QUANTA - start) < 10 * (5 + lead)
    assert player.attacks == approx(4 * 5 / (3 * RULES.star_interval + RULES.star_reload), abs=2)


def test_asking_gains_no_gold_and_no_goods(field):
    net = Net(version=field, mode="shogun")
    liar, player = joined_by_hand(net)
    for gear in (BOW, BOW, 0, 7, 3, 6, 2**31 - 1):
        liar.send_message(encode(Buy(gear)))
    net.run(0.1)
    assert [own.detail for own in net.happened if own.kind == Kind.PURCHASE] == [BOW]
    assert net.arena.vitals["gold"][player.slot] == 150 - RULES.price_bow


def test_names_and_notes_stay_text():
    net, notes = Net(), []
    net.hosting.on_note = lambda author, note: notes.append((author, note.text))
    caller = net.call()
    for message in (Hello(PROTOCOL, SECRET, "\x1b[2J<b>Ü\n"), ready(), Note((1, 2, 3), "Too\x1b[2J dark\r")):
        caller.send_message(encode(message))
    net.run(0.1)
    assert notes == [("[2J<b>Ü", "Too[2J dark")]


@pytest.fixture(scope="module")
def traffic():
    """Real messages of every kind, to be damaged."""
    net, seen = Net(), []
    guest = net.join(pilot=Fighter(0))
    net.join(pilot=Fighter(1))
    for end in (guest.channel, guest.channel.other):
        end.send_message = lambda message, send=end.send_message: (seen.append(message[:400]), send(message))
        end.send_datagrams = lambda datagrams, send=end.send_datagrams: (seen.extend(datagrams), send(datagrams))
    net.run(5)
    pieces = [messages.decode_datagram(own).data for own in seen if own[1] == 21][::40]
    by_tag = {(own[1], index % 3): own for index, own in enumerate(seen)}
    return [*by_tag.values(), *pieces, scenes.encode_moment(net.game.match, 0), encode(GREETING)]


DECODERS = [getattr(own, name) for own in (messages, scenes) for name in dir(own) if name.startswith("decode_")]


@given(st.binary(max_size=200), st.randoms(use_true_random=True))
def test_every_decoder_takes_any_bytes(traffic, noise, luck):
    damaged = [noise]
    for data in map(bytearray, traffic):
        for _ in range(luck.randint(1, 3)):
            data[(at := luck.randrange(len(data))) : at + luck.randint(0, 2)] = luck.randbytes(luck.randint(1, 2))
        damaged += [bytes(data), bytes(data[: luck.randrange(len(data))])]
    refused = 0
    for decode in [*DECODERS, lambda data: ORDERS.unpack(data, 3)]:
        for data in damaged:
            try:
                decode(data)
            except ValueError:
                refused += 1
    assert len(DECODERS) == 7 and refused > len(damaged)


@given(st.randoms(use_true_random=True))
def test_damaged_traffic_stops_neither_a_host_nor_a_client(traffic, luck):
    net = Net()
    polite, *guests = (net.join() for _ in range(4))
    net.run(0.1)
    for data in map(bytearray, luck.sample(traffic, 8)):
        data[luck.randrange(len(data))] = luck.randrange(256)
        end = luck.choice([end for own in guests for end in (own.channel, own.channel.other)])
        end.send_datagrams([bytes(data)]) if data[1] >= 20 else end.send_message(bytes(data))
        with contextlib.suppress(StudioError):  # A damaged package, which a session reports.
            net.run(4 / 128)
    assert polite.channel.closed is None and polite.visit.is_in_step


@given(st.lists(st.lists(st.integers(-(2**31), 2**31 - 1), min_size=10, max_size=10), max_size=5), st.booleans())
def test_packing_is_exact(rows, as_changes):
    packer, table = Packer(ORDER, as_changes), np.array(list(map(tuple, rows)), ORDER)
    assert packer.unpack(packer.pack(table), len(rows)).tobytes() == table.tobytes()


INVITE = Invite("example.test", 4433, bytes(range(32)), bytes(range(16)))


@pytest.mark.parametrize("form", ["{}", " <{}>.\r\n", "Join me: “{}”!", "\ufeff{}"])
def test_an_invite_survives_mail_and_chat(form):
    text = str(INVITE)
    assert parse_invite(form.format(text[:60] + "\r\n " + text[60:])) == parse_invite(text.upper())._replace(
        host=INVITE.host
    )
    assert parse_invite(form.format(text)) == INVITE


@given(st.integers(0, len(str(INVITE)) - 1), st.text(max_size=20))
def test_part_of_an_invite_is_refused(length, tail):
    with pytest.raises(StudioError, match="not a whole invite"):
        parse_invite(str(INVITE)[:length] + "!" + tail)


def test_no_two_players_have_one_name():
    net = Net(bots=1)
    for name in ("Ash", "Kit", "Kit"):
        caller = net.call()
        for message in (Hello(PROTOCOL, SECRET, name), ready()):
            caller.send_message(encode(message))
    net.run(0.1)
    assert [own.name for own in net.game.roster().entrants] == ["Ash", "Ash 2", "Kit", "Kit 2"]
