"""The package as others get it. Its dependencies come from this environment, so nothing is downloaded."""

import shutil
import subprocess
import sys
import sysconfig
import zipfile

from tests.support import ROOM, ROOT, answer


def test_a_wheel_built_from_a_git_url_compiles_draws_and_plays_outside_the_checkout(tmp_path):
    def run(*command, **options):
        return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout

    source = tmp_path / "source"
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    for command in ("init", "add .", "-c user.name=test -c user.email=test@localhost commit -m test"):
        run("git", *command.split(), cwd=source)
    pip, offline = (sys.executable, "-m", "pip"), ("--no-deps", "--no-index", "--no-build-isolation")
    run(*pip, "wheel", *offline, "--wheel-dir", tmp_path, f"git+{source.as_uri()}")
    (wheel,) = tmp_path.glob("*.whl")
    assert not any(name.startswith(("tests", "benchmarks")) for name in zipfile.ZipFile(wheel).namelist())

    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    python = tmp_path / "venv" / "bin" / "python"
    run(*pip, "--python", python, "install", *offline, wheel)
    (packages,) = (tmp_path / "venv").glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    assert run(python, "-P", "-c", "import engine; print(engine.__file__)").startswith(str(packages))

    options = {
        "program": [tmp_path / "venv" / "bin" / "sfstudio"],
        "cwd": tmp_path,
        "env": {"SFSTUDIO_KERNELS": str(tmp_path / "kernels")},
    }
    assert (
        answer("compile", ROOM, "-o", "a.sfpak", **options)["package_hash"]
        == answer("compile", ROOM, "-o", tmp_path / "b.sfpak")["package_hash"]
    )
    assert answer("render", "a.sfpak", "-o", "a.png", **options)["frame_ms"] > 0
    assert answer("playtest", "a.sfpak", "--headless", "--seconds", 1, **options)["distance"] > 1
