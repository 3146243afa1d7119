"""Four path-traced renders to try the reader on. `truth.json` says what each shows."""

from pathlib import Path

FOLDER = Path(__file__).parent
