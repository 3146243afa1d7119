"""The trained nets, run by onnxruntime."""

import os
import threading
from pathlib import Path

import numpy as np
import onnxruntime

from companion.vision.affine import Array

WEIGHTS = Path(__file__).parent / "weights"
_MOST_THREADS = 4
"""The nets are too small to gain from more."""


def _threads() -> int:
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() else min(_MOST_THREADS, os.cpu_count() or 1)


class Net:
    """Loaded on first use. One run at a time, so that many phones cannot multiply the memory."""

    def __init__(self, name: str, folder: Path = WEIGHTS) -> None:
        self.name, self._file = name, folder / f"{name}.onnx"
        self._session: onnxruntime.InferenceSession | None = None
        self._lock = threading.Lock()

    def run(self, pixels: Array) -> Array:
        with self._lock:
            if self._session is None:
                options = onnxruntime.SessionOptions()
                options.intra_op_num_threads = _threads()
                options.add_session_config_entry("session.intra_op.allow_spinning", "0")
                # Every picture has another shape, and a plan kept for each would add up.
                options.enable_mem_pattern = False
                self._session = onnxruntime.InferenceSession(
                    self._file, options, providers=["CPUExecutionProvider"]
                )
            return np.asarray(self._session.run(None, {"pixels": pixels})[0])


FINDER, READER = Net("finder"), Net("reader")
LOW_READER = Net("low_reader")
"""The reader, trained further on what a low camera sees: half-hidden cells, and far tiles."""
