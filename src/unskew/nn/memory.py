"""Gives freed memory back to the system."""

import ctypes
import sys


def release_memory() -> None:
    """glibc keeps the gaps between live tensors resident, and a new tensor seldom fits an old one's gap."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
