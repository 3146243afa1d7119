"""Names from outside, made safe to print."""

import re

_CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    r"""One line with no control sequence, no change of direction and no undecodable byte.

    >>> printable("a\x1b[2J\x9b\nb")
    'a?[2J??b'
    """
    return _CONTROLS.sub("?", str(text))
