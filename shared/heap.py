"""Spares a long-lived process most of the work of managing its memory."""

import contextlib
import ctypes
import gc

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's numbers for them
_MEGABYTE = 2**20


def freeze_heap() -> None:
    """Call it after the imports. A page or a search makes thousands of objects, and hardly a cycle."""
    gc.freeze()
    gc.set_threshold(20_000)
    # Or glibc hands each page's memory back to the kernel, and pays for it again on the next.
    with contextlib.suppress(AttributeError):  # another C library
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_TRIM_THRESHOLD, 32 * _MEGABYTE)
        mallopt(_MMAP_THRESHOLD, 16 * _MEGABYTE)
