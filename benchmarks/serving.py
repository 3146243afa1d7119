"""A real `companion serve` on loopback, with a data folder of its own, for the benchmarks."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Served:
    process: subprocess.Popen[str]
    port: int

    def fetch(self, path: str, body: object = None, method: str = "POST") -> bytes:
        """GET, or with a body POST or another `method`. Anything but success raises."""
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=600)) as line:
            line.request("GET" if body is None else method, path, data)
            answer = line.getresponse()
            content = answer.read()
        if answer.status != 200:
            raise RuntimeError(f"{path}: {answer.status} {content[:300]!r}")
        return content

    def ask(self, path: str, body: object = None) -> Any:
        return json.loads(self.fetch(path, body))

    def peak_mb(self) -> int:
        """The most memory that the server has held. Only Linux tells."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) // 1024


@contextmanager
def serving(folder: str | Path) -> Iterator[Served]:
    command = [sys.executable, "-m", "companion", "serve", "--no-browser", "--port", "0"]
    environment = os.environ | {"COMPANION_DATA": str(folder)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            address = re.search(r":(\d+)$", process.stdout.readline())
            yield Served(process, int(address[1]) if address else sys.exit("It did not start."))
        finally:
            process.kill()
