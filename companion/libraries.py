"""What to tell a player whose system lacks something that one of our libraries needs."""

from companion.rules.errors import CompanionError
from companion.rules.messages import say


def explained(error: ImportError) -> CompanionError:
    reason = (str(error).strip().splitlines() or [""])[-1]
    if "DLL load failed" not in str(error):
        message = say(
            "A part of Domino Companion cannot be loaded: {reason}. Install the system library "
            "that this names, if any. Otherwise delete the .venv folder and start again.",
            reason=reason.rstrip("."),
        )
    elif "cv2" in str(error):
        message = say(
            "Windows lacks its Media Feature Pack, which pictures need. Add it under Settings → "
            "Optional features, and start again."
        )
    else:
        message = say(
            "Windows lacks the Microsoft Visual C++ runtime, which reading photos needs. Install "
            "it from https://aka.ms/vs/17/release/vc_redist.x64.exe (on an ARM laptop, "
            "vc_redist.arm64.exe), and start again."
        )
    return CompanionError("missing-library", message)
