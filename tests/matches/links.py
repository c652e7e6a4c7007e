"""A host and its clients, on a simulated clock and simulated links."""

import functools
import math
import random
from collections import deque

import numpy as np

from compiler.pipeline import Compiler
from engine.client.line import Line
from engine.client.visit import Visit
from engine.host.game import Game
from engine.host.hosting import Hosting, Version, parcel_of
from engine.match.controls import Controls
from engine.match.setup import Setup
from engine.match.tables import ORDER
from engine.net.weather import FAIR, Crossing
from engine.package.codec import decode_level, encode_level
from library.documents.objects import Spawn
from map_studio.edits import box
from tests.support import document_of

SECRET = b"sixteen of these"


def version_of(document):
    package = encode_level(Compiler().level(document))
    return Version(decode_level(package), package, parcel_of(package))


def pit(*items):
    walls = [box((x, 0, -21), (x + 1, 30, 21)) for x in (-21, 20)] + [
        box((-20, 0, z), (20, 30, z + 1)) for z in (-21, 20)
    ]
    spawns = [Spawn((x, 0, z)) for x in (-12, -4, 4, 12) for z in (-12, -4, 4, 12)]
    return document_of(box((-20, -1, -20), (20, 0, 20)), box((-20, 30, -20), (20, 31, 20)), *walls, *spawns, *items)


@functools.cache
def pit_version():
    return version_of(pit())


class End:
    """A `Channel`. A tenth of its datagrams are doubled in bad weather, and in an outage nothing passes."""

    def __init__(self, net, weather):
        self._net, self._weather, self.closed, self.other = net, weather, None, None
        self._messages, self._datagrams = deque(), Crossing(weather, net.luck.getrandbits(32))

    @property
    def has_room(self):
        """Congestion control holds datagrams back soon after an outage begins."""
        return not self._net.outage[0] + 0.3 < self._net.now < self._net.outage[1]

    @property
    def backlog(self):
        return sum(len(message) for _, message in self.other._messages)

    def send_message(self, message):
        self.other._messages.append((self._net.now + self._weather.round_trip / 2000, message))

    def send_datagrams(self, datagrams):
        for datagram in () if self._net.is_out else datagrams:
            assert len(datagram) <= 1170, "it would not fit in a packet"
            for _ in range(1 + (self._weather.jitter > 0 and self._net.luck.random() < 0.1)):
                self.other._datagrams.send(self._net.now, datagram)

    def take_messages(self):
        taken = []
        while self._messages and self._messages[0][0] <= self._net.now and not self._net.is_out:
            taken.append(self._messages.popleft()[1])
        return taken

    def take_datagrams(self):
        return self._datagrams.arrivals(self._net.now)

    def close(self, reason):
        self.closed = self.other.closed = self.closed or reason


class Guest:
    """It keeps all that it ordered and all that it was told."""

    def __init__(self, net, channel, pilot, secret):
        self._net, self.pilot, self.channel = net, pilot, channel
        self.line = Line(channel, secret, f"Guest {len(net.guests)}")
        self.visit, self.heard, self.orders, self.is_paused = Visit(self.line, Controls()), [], {}, False
        self.visit.on_happening, self._asked, submit = self.heard.append, None, self.line.submit
        self.line.submit = lambda order: self.orders.__setitem__(submit(order), np.frombuffer(order, ORDER)[0])

    @property
    def player(self):
        return self._net.arena.players[self.line.scene.slot]

    def step(self):
        line, now = self.line, self._net.now
        self.visit.listen(now)
        if line.stage != self._asked:
            self._asked = line.stage
            line.fetch(line.stage.package)
        for digest in list(line.fetched):
            self.visit.install(line.stage, decode_level(line.fetched.pop(digest)), digest)
        if self.visit.playing and self.pilot:
            self.pilot(self.visit, now)
        if not self.is_paused:
            self.visit.step()
        if line.stage and self._net.steps % 2:
            line.send(now)


class Net:
    def __init__(self, seed=0, version=None, **setup):
        version = version or pit_version()
        self.steps, self.outage, self.luck, self.guests = 0, (math.inf, math.inf), random.Random(seed), []
        self.game = Game(version.level, Setup(seed=seed, **setup))
        self.hosting, self.arena = Hosting(self.game, version, SECRET), self.game.arena
        self.happened, self.lives, step = [], {}, self.game.step

        def watched(*orders):
            self.happened += (happenings := step(*orders))
            self.lives[self.arena.step] = self.arena.arms["life"].copy()
            return happenings

        self.game.step = watched

    @property
    def now(self):
        return self.steps / 128

    @property
    def is_out(self):
        return self.outage[0] <= self.now < self.outage[1]

    def call(self, weather=FAIR):
        near, far = End(self, weather), End(self, weather)
        near.other, far.other = far, near
        self.hosting.connect(far, self.now)
        return near

    def join(self, weather=FAIR, pilot=None, secret=SECRET):
        self.guests.append(Guest(self, self.call(weather), pilot, secret))
        return self.guests[-1]

    def run(self, seconds, watch=lambda: None):
        for _ in range(round(seconds * 128)):
            self.steps += 1
            self.hosting.listen(self.now)
            self.hosting.step()
            self.hosting.send(self.now)
            for guest in self.guests:
                if guest.channel.closed is None:
                    guest.step()
            watch()


class Fighter:
    """Runs about, and aims every weapon at the nearest player that it is shown."""

    def __init__(self, seed):
        self._luck, self._steps = random.Random(seed), 0

    def __call__(self, visit, now):
        self._steps += 1
        if self._steps % 4:
            return
        sight, controls, luck = visit.look(now), visit.controls, self._luck
        offsets = [sight.feet[slot] - sight.feet[sight.own.slot] for slot in sight.living if slot != sight.own.slot]
        east, up, south = min(offsets, key=np.linalg.norm, default=(1, 0, 0))
        controls.face(math.degrees(math.atan2(-east, -south)), math.degrees(math.atan2(up, math.hypot(east, south))))
        if self._steps % 32 == 0:
            chances = {"forward": 0.5, "left": 0.3, "fire": 0.6, "jump": 0.1, "chi": 0.03, "warp": 0.05, "net": 0.05}
            for name, chance in chances.items():
                controls.press(name) if luck.random() < chance else controls.release(name)
            if luck.random() < 0.15:
                controls.choose(luck.randrange(5))
