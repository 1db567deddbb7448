"""A `cached_property` for objects of which each call has its own."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):  # noqa: N801
    """As Python 3.12's. In 3.11 all objects of a class share one lock, so that a sentence waits
    for as long as another thread takes over a book."""

    def __init__(self, func: Callable[[Any], Value]) -> None:
        super().__init__(func)
        self.lock = nullcontext()
