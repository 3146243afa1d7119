"""Check that every dependency has a wheel on each laptop, for each Python that `run` may pick.

It asks the package index, and needs uv: pip install '.[wheels]'. Nothing is installed.
"""

import os
import subprocess
import sys
from pathlib import Path

from scripts.bootstrap import WHEELS

ROOT = Path(__file__).resolve().parent.parent
TARGETS = {
    "win-amd64": "x86_64-pc-windows-msvc",
    "win-arm64": "aarch64-pc-windows-msvc",
    "macosx-x86_64": "x86_64-apple-darwin",
    "macosx-arm64": "aarch64-apple-darwin",
    "linux-x86_64": "x86_64-manylinux_2_28",
    "linux-aarch64": "aarch64-manylinux_2_28",
}
MINORS = range(11, 17)
OLDEST_MACOS = {"macosx-x86_64": "14.0", "macosx-arm64": "13.0"}


def resolved(system: str, minor: int) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "uv", "pip", "compile", str(ROOT / "pyproject.toml")]
    command += ["--only-binary", ":all:", "--python", sys.executable, "--no-python-downloads"]
    command += ["--python-platform", TARGETS[system], "--python-version", f"3.{minor}"]
    settings = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS.get(system, "")}
    return subprocess.run(command, env=settings, capture_output=True, encoding="utf-8")


def main() -> int:
    wrong = 0
    for system in TARGETS:
        for minor in MINORS:
            done, listed = resolved(system, minor), minor in WHEELS[system]
            if listed and done.returncode:
                print(f"FAILED {system}, Python 3.{minor}:\n{done.stderr}")
                wrong += 1
            elif not done.returncode:
                print(
                    f"ok     {system}, Python 3.{minor}" + ("" if listed else ": add it to WHEELS")
                )
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
