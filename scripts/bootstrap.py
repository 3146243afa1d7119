"""What `run` and `run.cmd` do: set up .venv if need be, then start the command or the tests."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
COMPANION = PROGRAMS / ("companion.exe" if os.name == "nt" else "companion")
STAMP = VENV / "set-up"
"""A line each: the checkout's folder, the hash of pyproject.toml, and `test` if that is there."""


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
    if not PYTHON.exists() or not any(PROGRAMS.glob("pip*")):
        step(
            [sys.executable, "-m", "venv", "--clear", VENV],
            "On Debian or Ubuntu, install the package python3-venv first.",
        )
    project = f"{ROOT}[test]" if for_tests else ROOT
    step(
        [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--editable", project],
        f"It needs the internet once. If you are online, delete {VENV} and try again.",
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
