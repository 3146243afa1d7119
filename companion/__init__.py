"""Domino Companion: score Domingo and get hints in three domino solitaires, from a photo."""

import os

__version__ = "1.0.0"

# onnxruntime's official builds report to their maker unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
