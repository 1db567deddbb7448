"""Converts between a dataclass and the protobuf message that has the same fields.

The conversion of each field is worked out once, from its type, so a new field needs no code here.
An enum's members match by name: `Status.FACT` is `EVENT_STATUS_FACT`. A field that is unset in the
message, or an empty string where None is allowed, takes the dataclass's default.
"""

import datetime
from collections.abc import Callable
from dataclasses import MISSING, Field, fields, is_dataclass
from enum import Enum
from functools import cache
from operator import attrgetter, itemgetter
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from google.protobuf.message import Message

from tlink.runtime.errors import InputError

Value = TypeVar("Value")
Wire = TypeVar("Wire", bound=Message)
Convert = Callable[[Any], Any]


def encode(value: object, kind: type[Wire]) -> Wire:
    """The dataclass as a message of this kind."""
    return kind(**_writer(type(value), kind.DESCRIPTOR)(value))


def decode(message: Message, kind: type[Value]) -> Value:
    """The message as a dataclass of this kind. Raises `InputError` for a bad date or enum."""
    value: Value = _reader(kind, message.DESCRIPTOR)(message)
    return value


def _paired(kind: Any, descriptor: Any) -> list[tuple[Field[Any], Any, Any]]:
    """Each field of the dataclass, with its type and its field in the contract."""
    hints = get_type_hints(kind)
    if differing := hints.keys() ^ descriptor.fields_by_name.keys():
        raise TypeError(f"{kind.__name__} and {descriptor.full_name} differ in {sorted(differing)}")
    return [
        (field, _without_none(hints[field.name]), descriptor.fields_by_name[field.name])
        for field in fields(kind)
    ]


def _without_none(hint: Any) -> Any:
    return get_args(hint)[0] if isinstance(hint, UnionType) else hint


def _numbers(kind: type[Enum], descriptor: Any) -> dict[Enum, int]:
    prefix = descriptor.values_by_number[0].name.removesuffix("UNSPECIFIED")
    return {member: descriptor.values_by_name[prefix + member.name].number for member in kind}


def _make_writer(kind: Any, descriptor: Any) -> Convert:
    """A function from the dataclass to the keyword arguments of the message."""
    plan = [
        # An optional field is left unset where it has its default.
        (field.name, _outgoing(hint, wire), field.default if wire.has_presence else None)
        for field, hint, wire in _paired(kind, descriptor)
    ]

    def write(source: object) -> dict[str, Any]:
        values = {}
        for name, convert, unset in plan:
            value = getattr(source, name)
            if value is not None and (unset is None or value != unset):
                values[name] = convert(value) if convert else value
        return values

    return write


def _outgoing(hint: Any, wire: Any) -> Convert | None:
    """None where protobuf takes the value as it is."""
    if get_origin(hint) is list:
        return _for_items(_outgoing(get_args(hint)[0], wire))
    if get_origin(hint) is dict:
        return _for_values(_outgoing(get_args(hint)[1], wire.message_type.fields_by_name["value"]))
    if is_dataclass(hint):
        return _writer(hint, wire.message_type)
    if issubclass(hint, Enum):
        return _numbers(hint, wire.enum_type).__getitem__
    return datetime.date.isoformat if hint is datetime.date else None


def _make_reader(kind: Any, descriptor: Any) -> Convert:
    """A function from the message to the dataclass."""
    getters = [_getter(field, hint, wire) for field, hint, wire in _paired(kind, descriptor)]
    return lambda message: kind(*[get(message) for get in getters])


def _getter(field: Field[Any], hint: Any, wire: Any) -> Convert:
    """A function from the message to the value of one field."""
    name, default, get = field.name, field.default, attrgetter(field.name)
    convert = _incoming(hint, wire)
    read: Convert = (lambda message: convert(get(message))) if convert else get
    if default is MISSING:
        return read
    if wire.has_presence:
        return lambda message: read(message) if message.HasField(name) else default
    if default is None or isinstance(default, Enum):
        return lambda message: read(message) if get(message) else default
    return read


def _incoming(hint: Any, wire: Any) -> Convert | None:
    if get_origin(hint) is list:
        # A slice is the quickest way to make a list of a repeated field.
        return _for_items(_incoming(get_args(hint)[0], wire)) or itemgetter(slice(None))
    if get_origin(hint) is dict:
        value = wire.message_type.fields_by_name["value"]
        return _for_values(_incoming(get_args(hint)[1], value)) or dict
    if is_dataclass(hint):
        return _reader(hint, wire.message_type)
    if issubclass(hint, Enum):
        return _enum_reader(hint, wire)
    return _read_date if hint is datetime.date else None


def _for_items(convert: Convert | None) -> Convert | None:
    return None if convert is None else lambda items: list(map(convert, items))


def _for_values(convert: Convert | None) -> Convert | None:
    return None if convert is None else lambda items: {key: convert(items[key]) for key in items}


def _enum_reader(kind: type[Enum], wire: Any) -> Convert:
    members = {number: member for member, number in _numbers(kind, wire.enum_type).items()}

    def read(number: int) -> Enum:
        if number not in members:
            raise InputError(f"a {wire.name} is not set, or is not one that this version knows")
        return members[number]

    return read


def _read_date(text: str) -> datetime.date:
    try:
        return datetime.datetime.fromisoformat(text).date()
    except ValueError:
        raise InputError(f"the date {text[:40]!r} is not a day written as YYYY-MM-DD") from None


_writer: Callable[[Any, Any], Convert] = cache(_make_writer)
_reader: Callable[[Any, Any], Convert] = cache(_make_reader)
