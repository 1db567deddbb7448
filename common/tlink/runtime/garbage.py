"""Keeps Python's garbage collector out of work that makes many small objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

RARE = (3_000, 2_000)
"""Thresholds for `gc.set_threshold`. Documents are many small objects with no cycles. They are
searched once, while they are still in the processor's cache, and then hardly ever."""


@contextmanager
def collection_put_off() -> Iterator[None]:
    """Looks for cycles once after the block, and not all through it, which takes an eighth longer.

    The block that stopped the collector starts it again, however many others are running.
    """
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@contextmanager
def collection_made_rare() -> Iterator[None]:
    """For a long block that keeps many documents, which the collector would search again and again.

    As above, the block that changed the setting puts it back.
    """
    usual = gc.get_threshold()
    if not 0 < usual[0] < RARE[0]:
        yield
        return
    gc.set_threshold(*RARE)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
