"""Renders to try the reader on.

`truth.json` says what four path-traced ones show. Those in `generated.json` come from the generator
of the training scenes, and so are no measure of the reader.
"""

from pathlib import Path

FOLDER = Path(__file__).parent
