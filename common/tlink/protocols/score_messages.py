"""The types of `scores` to and from protobuf. Their fields have the same names on both sides."""

from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, cast, get_args, get_type_hints

from google.protobuf.message import Message

Plain = TypeVar("Plain")


def message_fields(value: Any) -> Any:
    """A dataclass as the keyword arguments of its message."""
    if isinstance(value, list) and value and is_dataclass(value[0]):
        return [message_fields(item) for item in value]
    if is_dataclass(value):
        return {name: message_fields(getattr(value, name)) for name in value.__dataclass_fields__}
    return value


def from_message(kind: type[Plain], message: Message) -> Plain:
    """An optional field that is unset takes the dataclass's default, or else None."""
    values: dict[str, Any] = {}
    for name, inner, has_default in _layout(cast(type, kind)):
        value, field = getattr(message, name), message.DESCRIPTOR.fields_by_name[name]
        if field.has_presence and not message.HasField(name):
            values |= {} if has_default else {name: None}
        elif inner is dict:
            values[name] = dict(sorted(value.items()))
        elif field.is_repeated:
            values[name] = [from_message(inner, item) for item in value] if inner else list(value)
        else:
            values[name] = from_message(inner, value) if inner else value
    return kind(**values)


@cache
def _layout(kind: Any) -> list[tuple[str, Any, bool]]:
    """Each field's name; `dict`, the dataclass that it holds, or None; and if it has a default."""
    layout = []
    for field, hint in zip(fields(kind), get_type_hints(kind).values(), strict=True):
        inner = next(filter(is_dataclass, (hint, *get_args(hint))), None)
        is_map = getattr(hint, "__origin__", None) is dict
        layout.append((field.name, dict if is_map else inner, field.default is not MISSING))
    return layout
