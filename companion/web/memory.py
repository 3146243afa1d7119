"""Keeps a server with many threads from holding each one's peak of memory for ever."""

import ctypes
import platform

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """glibc gives each thread a heap of its own, and every thread gets a picture in its turn."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
