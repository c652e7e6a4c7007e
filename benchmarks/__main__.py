"""Prints a Markdown table. Arguments choose groups by name, and one alone gives only its rows."""

import os
import subprocess
import sys
import tempfile

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the command does.

from benchmarks import endurance, light, matches, navigation, pipeline, sounds, terrain, window
from benchmarks.report import HEADER
from compiler.warm_up import ensure_kernels, ensure_match_kernels, load_compiler_kernels, load_light_kernels
from engine.kernels import kernel_folder
from engine.memory import tune_memory

GROUPS = (
    window.start_up,
    window.latency,
    window.large_maps,
    window.workshop,
    sounds.sound_panel,
    sounds.sound_import,
    sounds.mixing,
    pipeline.import_and_compile,
    pipeline.one_edit,
    pipeline.movement,
    pipeline.frames,
    light.live_light,
    light.whole_compile,
    light.beside_cycles,
    navigation.movement_links,
    navigation.questions,
    navigation.beside_recast,
    terrain.highlands_window,
    terrain.highlands_edits,
    terrain.ten_times,
    matches.matches,
    endurance.long_sitting,
    endurance.at_the_limits,
)
_IN_A_WINDOW = sounds.sound_panel, terrain.highlands_window, endurance.long_sitting


def main() -> None:
    if not os.environ.get("SFSTUDIO_CORPUS"):
        print("Skipping the benchmarks: SFSTUDIO_CORPUS is not set.")
        return
    groups = {own.__name__: own for own in GROUPS}
    if unknown := sorted(set(sys.argv[1:]) - groups.keys()):
        sys.exit(f"There is no group called {unknown[0]}. There are: {', '.join(groups)}.")
    if len(sys.argv) != 2:
        print(HEADER, flush=True)
        # A process each, so that none inherits the memory or the threads of another.
        failed = [own for own in sys.argv[1:] or groups if subprocess.call([sys.executable, "-m", "benchmarks", own])]
        sys.exit(f"These failed: {', '.join(failed)}." if failed else 0)
    tune_memory()
    ensure_kernels(lambda *progress: None)
    ensure_match_kernels(lambda *progress: None)
    load_compiler_kernels()
    load_light_kernels()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(SFSTUDIO_KERNELS=str(kernel_folder()), SFSTUDIO_HOME=home)
        group = groups[sys.argv[1]]
        if (group.__module__ == window.__name__ or group in _IN_A_WINDOW) and not os.environ.get("DISPLAY"):
            print(f"Skipping {group.__name__}: there is no display.", file=sys.stderr)
            return
        for row in group():
            print(row, flush=True)


main()
