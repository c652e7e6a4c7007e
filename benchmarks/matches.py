"""Bots, and the host under load."""

import json
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil

from benchmarks.driving import SFSTUDIO, run_command
from benchmarks.inputs import corpus_map
from benchmarks.report import Row, seconds


def _answer(*arguments: object) -> Any:
    return json.loads(run_command(*arguments, "--json"))


def _dedicated(package: Path) -> Iterator[Row]:
    with subprocess.Popen([*SFSTUDIO, "host", str(package)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as host:
        assert host.stderr
        invite = next(found[0].decode() for line in host.stderr if (found := re.search(rb"shadowfrag://\S+", line)))
        for title in ("first time", "again"):
            spent = seconds(lambda: run_command("join", invite, "--headless", "--seconds", 0.1), 1)
            yield Row(f"`join` Highlands on loopback, {title}", spent, "s")
        processes = [parent := psutil.Process(host.pid), *parent.children()]
        before = sum(sum(own.cpu_times()[:2]) for own in processes)
        time.sleep(10)
        share = (sum(sum(own.cpu_times()[:2]) for own in processes) - before) * 10
        yield Row("an idle host", share, "% of a core", 1)
        host.terminate()


def matches() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        dojo, highlands, moonspire = map(Path, _answer("new", f"{folder}/p")["maps"])
        for path, mode in ((dojo, "ffa"), (moonspire, "ctf"), (corpus_map("lqdm3"), "ffa")):
            spent = _answer("simulate", path, "--mode", mode, "--bots", 8, "--seconds", 300)["seconds"]
            yield Row(
                f"`simulate` 8 bots, {path.stem}, {mode}", 300 / spent, "× real time", at_least=50, note="one core"
            )
        run_command("compile", highlands, "--light", "draft", "-o", package := Path(folder, "highlands.sfpak"))
        for mode in ("shogun", "ffa"):
            report = _answer("simulate", package, "--mode", mode, "--bots", 64, "--seconds", 600)
            note = f"median {report['step_ms']['p50']:.2f} ms; {report['stuck']} stuck in 640 bot-minutes"
            yield Row(f"host step p99, 64 bots, Highlands, {mode}", report["step_ms"]["p99"], "ms", 2, note=note)
        for clients in (16, 64, 72, 96):
            report = _answer("capacity", package, "--clients", clients, "--seconds", 20)
            note = (
                f"{report['steps_per_second']} Hz, {report['handoffs']} handoffs, {report['host_cores']:.0%} of a core;"
                f" p99 of step {report['step_ms']['p99']:.1f} ms and of feedback {report['feedback_ms']['p99']:.0f} ms"
            )
            age, target = report["position_age_ms"]["p99"], 30 if clients <= 64 else None
            yield Row(f"{report['connected']} clients, worst p99 position age", age, "ms", target, note=note)
        yield from _dedicated(package)
