"""`./run`, in a copy of the checkout whose environment only writes down how it is called."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scripts import bootstrap

ROOT = Path(__file__).parent.parent
ECHO = '#!/bin/sh\necho "$(basename "$0") $* in $(basename "$(pwd -P)")"\nexit "${STATUS-0}"\n'

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the launchers tested are shell scripts")


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "ドミノ games"
    for name in ("run", "Start on macOS.command", "pyproject.toml", "scripts/bootstrap.py"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    (folder / ".venv/bin").mkdir(parents=True)
    for name in ("python", "pip", "companion"):
        (folder / ".venv/bin" / name).write_text(ECHO)
        (folder / ".venv/bin" / name).chmod(0o755)
    (tmp_path / "photos").mkdir()
    return folder


def launch(checkout, *words, launcher="run", status=0):
    return subprocess.run(
        [checkout / launcher, *words],
        cwd=checkout.parent / "photos",
        env={**os.environ, "PYTHON": sys.executable, "STATUS": str(status)},
        capture_output=True,
        encoding="utf-8",
    )


def test_it_sets_up_once_on_standard_error_and_keeps_the_callers_folder(checkout):
    first, second = launch(checkout, "score", "a.jpg"), launch(checkout, "score", "a.jpg")
    assert first.stdout == second.stdout == "companion score a.jpg in photos\n"
    assert "pip install" in first.stderr
    assert second.stderr == ""


def test_with_no_words_it_serves(checkout):
    assert [launch(checkout).stdout for _ in range(2)] == ["companion serve in photos\n"] * 2


def test_a_double_click_serves_to_the_laptop_alone(checkout):
    done = launch(checkout, launcher="Start on macOS.command")
    assert done.stdout == "companion serve in photos\n"


def test_what_the_tests_need_is_installed_for_them_alone(checkout):
    assert "[test]" not in launch(checkout).stderr
    done = launch(checkout, "test", "-q")
    assert "[test]" in done.stderr
    assert done.stdout == f"python -m pytest -q in {checkout.name}\n"
    assert launch(checkout, "test").stderr == launch(checkout).stderr == ""


def test_it_sets_up_again_when_the_dependencies_change_or_the_folder_moves(checkout):
    launch(checkout)
    (checkout / "pyproject.toml").write_text("# changed")
    assert "pip install" in launch(checkout).stderr
    assert "pip install" in launch(checkout.rename(checkout.with_name("moved"))).stderr


def test_a_set_up_that_failed_says_so_and_is_tried_again(checkout):
    failed = launch(checkout, status=1)
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "Setting up failed" in failed.stderr
    assert "pip install" in launch(checkout).stderr
    assert launch(checkout, status=2).returncode == 2


def test_no_compiler_is_ever_started(checkout):
    assert "--only-binary :all:" in launch(checkout).stderr


@pytest.mark.parametrize(
    ("own", "chosen"),
    [
        ("linux-x86_64 15", True),
        ("macosx-x86_64 14", True),
        ("other 13", True),
        ("win32 12", True),
        ("linux-x86_64 12", False),
    ],
)
def test_a_python_without_wheels_gives_way_to_another(tmp_path, monkeypatch, own, chosen):
    def python(name, description):
        (tmp_path / name).write_text(f"#!/bin/sh\necho python {description}\n")
        (tmp_path / name).chmod(0o755)
        return str(tmp_path / name)

    steps = []
    python("python3.13", "linux-x86_64 13")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "executable", python("python3", own))
    # An environment that an earlier try left behind has the same Python.
    monkeypatch.setattr(bootstrap, "PYTHON", Path(sys.executable))
    monkeypatch.setattr(bootstrap, "STAMP", tmp_path / "set-up")
    monkeypatch.setattr(bootstrap, "step", lambda command, advice: steps.append(command[:3]))
    bootstrap.set_up(for_tests=False)
    assert (["python3.13", "-m", "venv"] in steps) == chosen
