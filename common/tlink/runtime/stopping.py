"""Lets long loops notice that nobody waits for their result any more."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tlink.runtime.errors import TlinkError

_is_wanted: ContextVar[Callable[[], bool]] = ContextVar("is_wanted", default=lambda: True)


class StoppedError(TlinkError):
    """The call or job was cancelled, or its deadline passed."""

    status = "CANCELLED"


def checkpoint() -> None:
    """Raises `StoppedError` if the current call or job is no longer wanted. It is cheap."""
    if not _is_wanted.get()():
        raise StoppedError("the work was cancelled")


def current_cancellation_check() -> Callable[[], bool]:
    """This thread's test of whether its work is wanted, for a thread that helps with the work."""
    return _is_wanted.get()


@contextmanager
def while_wanted(is_wanted: Callable[[], bool]) -> Iterator[None]:
    """Makes the checkpoints inside the block ask `is_wanted`."""
    token = _is_wanted.set(is_wanted)
    try:
        yield
    finally:
        _is_wanted.reset(token)
