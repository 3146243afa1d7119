"""What only a real process shows: pipes, consoles and imports."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from subprocess import PIPE

import pytest

from tests.cli.fakes import ARTICLE, OPENING

COMPANION = [sys.executable, "-m", "companion"]
LINE = json.dumps(OPENING).encode() + b"\n"


@pytest.fixture(autouse=True)
def buffered_output(monkeypatch):
    """As users have it, whatever the machine that runs the tests asks for."""
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


def test_each_hint_is_flushed_before_the_next_line_is_read():
    command = [*COMPANION, "hint", "--json", "--think", "0", "-"]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE) as process:
        for _ in range(2):
            process.stdin.write(LINE)
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["place"]
    assert process.returncode == 0


def test_a_hint_on_a_position_loads_no_picture_library():
    program = (
        "import sys; from companion.cli import companion\n"
        "try: companion(['hint', '--think', '0', '-'])\n"
        "finally: print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", program], input=LINE, capture_output=True)
    loaded = set(done.stderr.decode().split())
    assert done.returncode == 0
    assert "companion.advice" in loaded
    assert not loaded & {"cv2", "onnxruntime", "PIL", "flask", "rich"}


def test_a_closed_pipe_ends_it_quietly():
    with subprocess.Popen(
        [*COMPANION, "score", "-"], stdin=PIPE, stdout=PIPE, stderr=PIPE
    ) as process:
        process.stdout.close()
        process.stdin.write(LINE)
        process.stdin.close()
        assert process.stderr.read() == b""
    assert process.returncode == 1


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_gets_a_message():
    with open("/dev/full", "wb") as full:
        done = subprocess.run([*COMPANION, "score", "-"], input=LINE, stdout=full, stderr=PIPE)
    assert done.returncode == 1
    assert done.stderr.decode().splitlines() == ["Error: [Errno 28] No space left on device"]


@pytest.mark.parametrize("encoding", ["cp437", "cp932"])
def test_a_console_that_lacks_a_character_gets_a_plainer_one(tmp_path, encoding):
    path = tmp_path / "ドミンゴ🎲.txt"
    path.write_text("1 2 3 4 5 6 1")
    done = subprocess.run(
        [*COMPANION, "score", path, path],
        env={**os.environ, "PYTHONIOENCODING": encoding},
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert ("5x5" if encoding == "cp437" else "ドミンゴ?") in done.stdout.decode(encoding)


def test_many_inputs_show_a_bar_on_a_terminal_and_keep_it_out_of_the_answers(tmp_path):
    pty = pytest.importorskip("pty")
    path = tmp_path / "grid.txt"
    path.write_bytes(ARTICLE)
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "TTY_COMPATIBLE": "1", "TTY_INTERACTIVE": "1"}
    command = [*COMPANION, "score", "--json", path, path]
    with subprocess.Popen(command, stdout=PIPE, stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # how Linux says that the terminal has closed
            while more := os.read(screen, 4096):
                shown += more
        os.close(screen)
        assert [json.loads(line)["score"] for line in process.stdout] == [26, 26]
    assert b"50%" in shown
