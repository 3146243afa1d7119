"""What `run` and `run.cmd` do: set up .venv if need be, then start the command or the tests."""

import hashlib
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
COMPANION = PROGRAMS / ("companion.exe" if os.name == "nt" else "companion")
STAMP = VENV / "set-up"
"""A line each: the checkout's folder, the hash of pyproject.toml, and `test` if that is there."""

WHEELS = {
    "win-amd64": range(11, 15),
    "win-arm64": range(11, 15),
    "macosx-x86_64": range(11, 14),
    "macosx-arm64": range(11, 15),
    "linux-x86_64": range(11, 15),
    "linux-aarch64": range(11, 15),
}
"""The N of each Python 3.N for which every dependency has a wheel, as check_wheels.py finds."""
DESCRIBE = """
import platform, sys, sysconfig
system = sysconfig.get_platform()
if sys.platform == "darwin":
    system = "macosx-" + platform.machine()
is_usual = sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
print("python", system if is_usual else "other", sys.version_info[1])
"""


def has_wheels(python: list[str]) -> bool | None:
    """None if this command does not run a Python."""
    try:
        said = subprocess.run(
            [*python, "-c", DESCRIBE], stdin=subprocess.DEVNULL, capture_output=True
        ).stdout.decode(errors="replace")
    except OSError:
        return None
    found = re.fullmatch(r"python (\S+) (\d+)\s*", said)
    return int(found[2]) in WHEELS.get(found[1], ()) if found else None


def pythons() -> Iterator[list[str]]:
    """This one, and then the others that may be installed, the newest first."""
    yield [sys.executable]
    for minor in sorted({minor for minors in WHEELS.values() for minor in minors}, reverse=True):
        yield ["py", f"-3.{minor}"] if os.name == "nt" else [f"python3.{minor}"]
    yield ["python"]


def step(command: list[str | Path], advice: str) -> None:
    """Run a step of the set-up, leaving standard input and output to the real command."""
    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        sys.exit(f"Setting up failed. {advice}")


def set_up(for_tests: bool) -> None:
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    wanted = [str(ROOT), digest, *(["test"] if for_tests else [])]
    found = STAMP.read_text(encoding="utf-8").splitlines() if STAMP.exists() else []
    if found[: len(wanted)] == wanted and PYTHON.exists() and COMPANION.exists():
        STAMP.touch()  # `run` goes by its age
        return
    print("Setting up Domino Companion. This takes a minute, once.", file=sys.stderr, flush=True)
    suitable = next(filter(has_wheels, pythons()), None)
    is_unsuitable = suitable and has_wheels([str(PYTHON)]) is False
    if is_unsuitable or not PYTHON.exists() or not any(PROGRAMS.glob("pip*")):
        # With no suitable Python this one is tried, as its wheels may have come out by now.
        step(
            [*(suitable or [sys.executable]), "-m", "venv", "--clear", VENV],
            "On Debian or Ubuntu, install the package python3-venv first.",
        )
    install = ["install", "--disable-pip-version-check", "--only-binary", ":all:", "--editable"]
    step(
        [PYTHON, "-m", "pip", *install, f"{ROOT}[test]" if for_tests else ROOT],
        f"It needs the internet once. If you are online, delete {VENV} and try again. "
        "A Mac needs macOS 13 or later, or 14 if it has an Intel processor."
        if suitable
        else "Some libraries are not ready for this Python. Install the 64-bit Python 3.13 from "
        "https://www.python.org/downloads/ beside it, and start again.",
    )
    # pip compiles no editable install, and some machines forbid Python to do so as it runs.
    subprocess.run([PYTHON, "-m", "compileall", "-q", ROOT / "companion"], stdout=sys.stderr)
    STAMP.write_text("\n".join(wanted) + "\n", encoding="utf-8")


def main(words: list[str]) -> int:
    for_tests = words[:1] == ["test"]
    set_up(for_tests)
    if for_tests:
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *words[1:]]
    else:
        command = [str(COMPANION), *(words or ["serve"])]
    if os.name != "nt":  # on Windows, exec would hand the prompt back at once
        os.execv(command[0], command)
    return subprocess.run(command).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
