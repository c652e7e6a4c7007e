import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from hypothesis import settings

from engine.folders import cache_folder

# Kernels stay in the user's cache, since compiling them takes longer than the tests. All else is thrown away.
os.environ.setdefault("SFSTUDIO_KERNELS", str(cache_folder() / "kernels"))
os.environ.update(SFSTUDIO_VALIDATE="1", SFSTUDIO_AUDIO="none")
os.environ.pop("SFSTUDIO_DEBUG", None)
if lavapipe := sorted(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json")):
    os.environ["VK_ICD_FILENAMES"] = os.pathsep.join(map(str, lavapipe))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def kernels():
    from compiler.warm_up import ensure_kernels, ensure_match_kernels

    ensure_kernels(lambda *progress: None)
    ensure_match_kernels(lambda *progress: None)


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """Gives each test its own user folders, and fails it on a validation message or a leaked thread."""
    monkeypatch.setenv("SFSTUDIO_HOME", str(tmp_path_factory.mktemp("home")))
    before = set(threading.enumerate())
    yield
    if gpu := sys.modules.get("engine.render.gpu"):
        messages, gpu.validation_messages[:] = list(gpu.validation_messages), []
        assert messages == []
    for thread in set(threading.enumerate()) - before:
        if not isinstance(thread, threading._DummyThread):
            thread.join(5)
            assert not thread.is_alive(), f"{thread.name} was left running"


@pytest.fixture(scope="session")
def display():
    """A private X server with a window manager, so that focus and the pointer behave as on a desktop."""
    quiet = {"stderr": subprocess.DEVNULL, "stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
    # The server ends by itself when its last client does. Ending it sooner would make Qt abort this process.
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-terminate"], **quiet)
    os.environ.update(DISPLAY=f":{server.stdout.readline().strip()}", QT_QPA_PLATFORM="xcb")
    with subprocess.Popen(["openbox", "--startup", "echo ready"], **quiet) as manager:
        manager.stdout.readline()
        yield os.environ["DISPLAY"]
        manager.terminate()
