"""Seeded ways to spoil bytes, JSON and protobuf messages."""

import copy
import io
import random
import re
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

NUMBERS = (0, 1, 2, 3, 7, 50, 1_000, -1, -2, 2**31 - 1, -(2**31))
FLOATS = (0.0, 0.2, 0.5, 1.0, -1.0, 1e-300, 1e300, float("inf"), float("nan"))
TEXTS = (
    *("", " ", "\n", "\0", "a", "0", "-1", "1e999", "9" * 40, "NaN", "null", "[]", "{}", "{", "²"),
    *("*", "a:b", "..", "%s%n", "{{7*7}}", "<script>", "=1+1", "'\"", "\\", "🙂", "\u202e", "İß"),
    *("0000-00-00", "0001-01-01", "9999-12-31", "2024-02-30", "$5", "1:0", "0:4", "OVERLAP"),
    *(
        "x" * 70_000,
        "on " * 700,
        "[" * 2_000,
        "She left last Friday, and came back 99999 years later.",
    ),
)
_JSON = (None, True, 1.5, 1e308, 2**63, [], {}, [[]], [None], {"": {}}, *NUMBERS, *TEXTS)
_TOKEN = re.compile(rb"\w+")


class Damage:
    """`known` gives values that exist on the server, by field name, so that calls get further."""

    def __init__(self, seed: int, known: Mapping[str, Sequence]) -> None:
        self.chance, self.known = random.Random(seed), dict(known)

    def data(self, content: bytes) -> bytes:
        if content.startswith(b"PK") and self.chance.random() < 0.8:
            with suppress(Exception):  # it may be spoiled already, in any of many ways
                return self._archive(content)
        for _ in range(self.chance.choice((1, 1, 2, 5))):
            content = self._edit(content)
        return content

    def _edit(self, content: bytes) -> bytes:
        chance = self.chance
        start = chance.randint(0, len(content))
        end = min(start + chance.choice((1, 4, 40, 400)), len(content))
        kind = chance.randrange(8)
        if kind == 0:
            return content[:start]
        if kind > 3 and (word := _TOKEN.search(content, start)):
            return content[: word.start()] + chance.choice(TEXTS).encode() + content[word.end() :]
        middle = (b"", content[start:end] * 2, chance.randbytes(end - start))[kind % 3]
        return content[:start] + middle + content[end:]

    def _archive(self, content: bytes) -> bytes:
        """A sound zip file with one member spoiled or missing."""
        out = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(out, "w") as new:
            victim = self.chance.choice(old.namelist())
            for name in old.namelist():
                if name != victim:
                    new.writestr(name, old.read(name))
                elif self.chance.random() < 0.9:
                    new.writestr(name, self.data(old.read(name)))
        return out.getvalue()

    def json(self, value: object) -> object:
        """A copy with one value, somewhere inside it, replaced or dropped."""
        if not (isinstance(value, dict | list) and value) or self.chance.random() < 0.1:
            return self.chance.choice(_JSON)
        value = copy.copy(value)
        key = self.chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if self.chance.random() < 0.15:
            del value[key]
        else:
            value[key] = self.json(value[key])
        return value

    def fill(self, message: Message, depth: int = 0) -> Message:
        """Sets some fields to what is known, and some to nonsense."""
        nonsense = self.chance.choice((0.05, 0.2, 0.5))
        for field in message.DESCRIPTOR.fields:
            is_known = field.name in self.known or _type_name(field) in self.known
            if depth < 4 and self.chance.random() < (0.9 if is_known else nonsense):
                self._set(message, field, depth)
        return message

    def _set(self, message: Message, field: FieldDescriptor, depth: int) -> None:
        target, entry = getattr(message, field.name), field.message_type
        count = self.chance.choice((1, 1, 2, 4))
        if entry and entry.GetOptions().map_entry:
            key, value = entry.fields
            if value.message_type:
                self.fill(target[self._scalar(key)], depth + 1)
            else:
                target[self._scalar(key)] = self._scalar(value)
        elif entry:
            for inner in [target.add() for _ in range(count)] if field.is_repeated else [target]:
                self._fill_inner(inner, depth + 1)
        elif field.is_repeated:
            target.extend(self._scalar(field) for _ in range(count))
        else:
            setattr(message, field.name, self._scalar(field))

    def _fill_inner(self, message: Message, depth: int) -> None:
        if (sound := self.known.get(message.DESCRIPTOR.name)) and self.chance.random() < 0.8:
            message.CopyFrom(self.chance.choice(sound))
            for _ in range(self.chance.choice((0, 1, 1, 2))):
                self._spoil_one(message, depth)
        else:
            self.fill(message, depth)

    def _spoil_one(self, message: Message, depth: int) -> None:
        present = [field for field, _ in message.ListFields()]
        field = self.chance.choice([*message.DESCRIPTOR.fields, *present, *present])
        value = getattr(message, field.name)
        is_list = field.is_repeated and value and not hasattr(value, "keys")
        if isinstance(value, Message):
            self._spoil_one(value, depth + 1)
        elif isinstance(value, bytes):
            setattr(message, field.name, self.data(value))
        elif is_list and field.message_type:
            self._spoil_one(self.chance.choice(value), depth + 1)
        elif is_list:
            value[self.chance.randrange(len(value))] = self._scalar(field)
        else:
            self._set(message, field, depth)

    def _scalar(self, field: FieldDescriptor) -> object:
        chance, known = self.chance, self.known.get(field.name, ())
        if field.type == field.TYPE_BYTES:
            return self.data(chance.choice(known or [b"bytes"]))
        if field.type == field.TYPE_STRING:
            fitting = [value for value in known if isinstance(value, str)]
            return chance.choice(fitting if fitting and chance.random() < 0.85 else TEXTS)
        if field.type == field.TYPE_BOOL:
            return chance.random() < 0.5
        if field.type == field.TYPE_ENUM:
            return chance.choice((*field.enum_type.values_by_number, 99))
        if field.type in (field.TYPE_DOUBLE, field.TYPE_FLOAT):
            return chance.choice(FLOATS)
        is_unsigned = field.cpp_type in (field.CPPTYPE_UINT32, field.CPPTYPE_UINT64)
        return abs(chance.choice(NUMBERS)) if is_unsigned else chance.choice(NUMBERS)


def _type_name(field: FieldDescriptor) -> str:
    return field.message_type.name if field.message_type else ""
