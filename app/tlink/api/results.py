"""What every result of the API can do: show itself, and give its JSON."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from typing import Any, TypeVar

import orjson

from tlink.reports.layout import Part, as_html, as_lines

Item = TypeVar("Item")

JSON_OPTIONS = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS


class Displayable:
    """Something that prints as the command's text, and shows as tables in a notebook.

    A dataclass that inherits this needs `repr=False`, or it writes a `__repr__` of its own.
    """

    def parts(self) -> Iterable[Part]:
        """The lines and tables that show it."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(as_lines(self.parts()))

    def _repr_html_(self) -> str:
        return as_html(self.parts())


class Result(Displayable):
    """The result of a command."""

    def record(self) -> dict[str, Any]:
        """What the command prints as JSON. Its values may be dataclasses and dates."""
        return fields_of(self)

    def to_json(self) -> dict[str, Any]:
        """What the command prints with `--format json`, in plain lists and dicts."""
        plain: dict[str, Any] = orjson.loads(orjson.dumps(self.record(), option=JSON_OPTIONS))
        return plain


class Listing(Displayable, list[Item]):
    """A list that shows itself as `show` lays it out."""

    def __init__(self, items: Iterable[Item], show: Callable[[list[Item]], Iterable[Part]]) -> None:
        super().__init__(items)
        self._show = show

    def parts(self) -> Iterable[Part]:
        return self._show(self)


def one_after_another(results: Iterable[Displayable]) -> Iterator[Part]:
    """Lays out a `Listing` of results that show themselves."""
    for result in results:
        yield from result.parts()


def fields_of(value: Any, kind: Any = None) -> dict[str, Any]:
    """A dataclass's fields, or those of its base `kind`. Unlike `asdict`, it copies nothing."""
    return {field.name: getattr(value, field.name) for field in fields(kind or value)}
