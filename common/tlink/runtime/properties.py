"""A `cached_property` for objects of which each call has its own."""

import functools
from typing import TYPE_CHECKING, TypeVar

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):  # noqa: N801
    """As Python 3.12's, with no lock. In 3.11 all objects of a class share one, so that a sentence
    waits for as long as another thread takes over a book."""

    if not TYPE_CHECKING:  # the types are those of the base class

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = instance.__dict__[self.attrname] = self.func(instance)
            return value
