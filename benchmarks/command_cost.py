"""What one run of a command costs. For Linux and macOS."""

import os
import resource
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

COMPANION = str(Path(sys.executable).with_name("companion"))


@dataclass(frozen=True)
class Cost:
    output: str
    seconds: float
    peak_mb: float


def run(command: Sequence[str | Path], cap_mb: int = 4000, cap_seconds: float = 120) -> Cost:
    """Run a command, which is refused memory and then killed past the caps."""

    def cap_memory() -> None:
        if sys.platform == "linux":  # macOS does not enforce it
            resource.setrlimit(resource.RLIMIT_DATA, (cap_mb * 2**20, cap_mb * 2**20))

    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=cap_memory) as process:
        timer = threading.Timer(cap_seconds, process.kill)
        timer.start()
        output = process.stdout.read() if process.stdout else b""
        _, _, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        timer.cancel()
        timer.join()
    peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(output.decode(), seconds, peak_mb)


def prepare(make_files: Callable[..., None], *arguments: object) -> None:
    """Make large files in another process: a child's peak memory starts at its parent's size."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pool.submit(make_files, *arguments).result()
