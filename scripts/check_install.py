"""Install the project as a user would, into new environments outside the checkout, and try it.

    python scripts/check_install.py            from a wheel, and from a local git URL
    python scripts/check_install.py --lowest   the tests, on the lowest versions allowed

Both take what is committed, and need the package index. Words after --lowest go to pytest.
"""

import argparse
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import tomllib
import urllib.request
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAX_MODEL_BYTES = 6_000_000
PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
LANGUAGES = {"en": "Domingo", "ja": "ドミンゴ"}
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def expect(holds: object, claim: str) -> None:
    print("ok    " if holds else "FAILED", claim, flush=True)
    if not holds:
        sys.exit(1)


def output(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{done.stdout}FAILED {' '.join(map(str, command))}")
    return done.stdout


def new_environment(folder: Path, *requirements: str | Path) -> Path:
    """Returns the folder of its programs."""
    venv.create(folder, with_pip=True)
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    output(programs / "python", *PIP, "install", *requirements)
    return programs


def check_wheel(wheel: Path, clone: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
    tracked = set(output("git", "-C", clone, "ls-files", "companion").splitlines())
    packed = {name for name in sizes if ".dist-info/" not in name}
    expect(packed == tracked, f"the wheel holds the package, no more: {packed ^ tracked or 'same'}")
    models = sum(size for name, size in sizes.items() if name.endswith(".onnx"))
    expect(0 < models <= MAX_MODEL_BYTES, f"the models take {models / 1e6:.1f} MB")


def check_scoring(programs: Path) -> None:
    installed = output(programs / "python", "-m", "pip", "list", "--format=freeze")
    expect(not re.search(r"(?im)^(torch|numba|onnx)==", installed), "no PyTorch is installed")
    ask = "from companion.samples import FOLDER; print(FOLDER)"
    samples = Path(output(programs / "python", "-c", ask).strip())
    expect(samples.resolve().is_relative_to(programs.parent.resolve()), "it is the installed copy")
    truth = json.loads((samples / "truth.json").read_bytes())["domingo.jpg"]["score"]
    answer = json.loads(output(programs / "companion", "score", "--json", samples / "domingo.jpg"))
    expect(answer["score"] == truth, f"the sample scores {answer['score']}")


def fetch(address: str, language: str = "en") -> str:
    request = urllib.request.Request(address, headers={"Accept-Language": language})
    with DIRECT.open(request, timeout=30) as response:
        return str(response.read().decode(errors="replace"))


def check_serving(programs: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    command = [str(programs / "companion"), "serve", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + 60
            while server.poll() is None and time.monotonic() < deadline and not listens(port):
                time.sleep(0.2)
            for language, word in LANGUAGES.items():
                page = fetch(address, language)
                expect(f'lang="{language}"' in page and word in page, f"the page in {language}")
            files = re.findall(r'(?:src|href)="(/static/[^"]+)"', page)
            expect(files and all(fetch(address + f) for f in files), "its scripts and styles")
        finally:
            server.terminate()


def listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def check_installs(scratch: Path, clone: Path) -> None:
    output(sys.executable, *PIP, "wheel", "--no-deps", "--wheel-dir", scratch, clone)
    (wheel,) = scratch.glob("*.whl")
    check_wheel(wheel, clone)
    for name, source in {"wheel": str(wheel), "git": f"git+{clone.as_uri()}"}.items():
        print(f"From {name}:", flush=True)
        programs = new_environment(scratch / name, source)
        check_scoring(programs)
        check_serving(programs)


def check_lowest(scratch: Path, clone: Path, pytest_words: list[str]) -> None:
    project = tomllib.loads((clone / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    ranges = project["dependencies"] + project["optional-dependencies"]["test"]
    expect(all(">=" in allowed for allowed in ranges), "every dependency has a floor")
    floors = [allowed.replace(">=", "==") for allowed in ranges]
    print(*floors, flush=True)
    programs = new_environment(scratch / "lowest", *floors, "--editable", clone)
    tests = subprocess.run([programs / "python", "-m", "pytest", "-q", *pytest_words], cwd=clone)
    expect(tests.returncode == 0, "the tests pass on the lowest versions")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--lowest", nargs=argparse.REMAINDER)
    lowest = parser.parse_args().lowest
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ["COMPANION_DATA"] = str(scratch / "data")
        os.environ.pop("PYTHONPATH", None)
        output("git", "clone", "--quiet", ROOT, scratch / "clone")
        os.chdir(scratch)
        try:
            if lowest is None:
                check_installs(scratch, scratch / "clone")
            else:
                check_lowest(scratch, scratch / "clone", lowest)
        finally:
            os.chdir(ROOT)  # Windows cannot delete the working folder


if __name__ == "__main__":
    main()
