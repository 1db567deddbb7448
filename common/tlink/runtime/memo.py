"""Remembers what a function makes of each word."""

from collections.abc import Callable, Hashable
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

_MOST_KEYS = 2**16


class _Memo(dict[Key, Value]):
    def __init__(self, function: Callable[[Key], Value]) -> None:
        self._function = function

    def __missing__(self, key: Key) -> Value:
        if len(self) >= _MOST_KEYS:
            self.clear()  # the common words are soon back
        value = self[key] = self._function(key)
        return value


def remembered(function: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """As `lru_cache`, for a function that is mapped over every word: a hit costs half as much."""
    return _Memo(function).__getitem__
