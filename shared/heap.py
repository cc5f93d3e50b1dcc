"""Spares a long-lived process most of the garbage collector's work."""

import gc


def settle_heap() -> None:
    """Call it after the imports. A page or a search makes thousands of objects, and hardly a cycle."""
    gc.freeze()
    gc.set_threshold(20_000)
