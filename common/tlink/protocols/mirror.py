"""Converts the services' types to and from protobuf messages that have the same fields.

What comes in is validated by pydantic, with messages that name the field. Documents go through
`document.codec` instead, which is several times faster and spares annotation that import.
"""

import datetime
import re
from enum import Enum
from functools import cache
from typing import Any, TypeVar

from google.protobuf.message import Message
from pydantic import TypeAdapter, ValidationError

from tlink.runtime.errors import InputError

Value = TypeVar("Value")
Wire = TypeVar("Wire", bound=Message)

_adapter: Any = cache(TypeAdapter)


def to_message(kind: type[Wire], value: object = None, **fields: object) -> Wire:
    """A message with the value's fields, or else with the given ones, converted at any depth."""
    descriptor: Any = kind.DESCRIPTOR
    return kind(**_outgoing_fields(descriptor, fields if value is None else value))


def from_message(kind: type[Value], message: Message, field: str = "") -> Value:
    """The message, or one of its fields, as `kind`. An absent field keeps its default."""
    fields = _incoming_fields(message)
    try:
        value: Value = _adapter(kind).validate_python(fields.get(field) if field else fields)
    except ValidationError as error:
        raise InputError(describe_invalid(error, field)) from error
    return value


def describe_invalid(error: ValidationError, within: str = "") -> str:
    """The place and the cause of the first fault."""
    first = error.errors()[0]
    place = ".".join(str(part) for part in (within, *first["loc"]) if part != "")
    return f"{place}: {first['msg']}" if place else first["msg"]


def _outgoing_fields(descriptor: Any, source: Any) -> dict[str, Any]:
    """Raises `TypeError` for a field that the contract lacks, rather than lose it on the way."""
    is_mapping = isinstance(source, dict)
    kind: type = type(source)
    names = source.keys() if is_mapping else _field_names(kind)
    if unknown := [name for name in names if name not in descriptor.fields_by_name]:
        raise TypeError(f"{descriptor.full_name} has no field for {', '.join(unknown)}")
    values = source.get if is_mapping else lambda name: getattr(source, name)
    return {field.name: _outgoing(field, values(field.name)) for field in descriptor.fields}


@cache
def _field_names(kind: Any) -> tuple[str, ...]:
    """The fields of a dataclass or a named tuple."""
    return tuple(getattr(kind, "_fields", None) or kind.__dataclass_fields__)


def _outgoing(field: Any, value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_outgoing(field, each) for each in value]
    if isinstance(value, Enum):
        return _prefix(field.enum_type.name) + value.name
    if isinstance(value, datetime.date):
        return value.isoformat()
    if field.message_type is None or value is None or isinstance(value, dict):
        return value
    return _outgoing_fields(field.message_type, value)


def _incoming_fields(message: Any) -> dict[str, Any]:
    return {
        field.name: _incoming(field, getattr(message, field.name))
        for field in message.DESCRIPTOR.fields
        if _is_set(message, field)
    }


def _is_set(message: Any, field: Any) -> bool:
    if field.has_presence:
        return bool(message.HasField(field.name))
    return field.enum_type is None or bool(getattr(message, field.name))


def _incoming(field: Any, value: Any) -> Any:
    if field.enum_type:
        known = field.enum_type.values_by_number.get(value)
        name = known.name.removeprefix(_prefix(field.enum_type.name)) if known else ""
        return name.lower().replace("_", "-")
    if field.message_type is None:
        return list(value) if field.is_repeated else value
    if field.message_type.GetOptions().map_entry:
        return dict(sorted(value.items()))
    return list(map(_incoming_fields, value)) if field.is_repeated else _incoming_fields(value)


@cache
def _prefix(enum_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", enum_name).upper() + "_"
