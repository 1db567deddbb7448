"""Reads and writes Celery's messages quickly: a plain client's may hold a whole job's items."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec
import orjson
from kombu import serialization
from kombu.utils import json as kombu_json

from tlink.jobs.model import Json
from tlink.runtime.errors import InputError

ANSWERS = "tlink-json"
"""The serializer of answers. It writes plain JSON, in which an `orjson.Fragment` may stand."""

_JSON = "application/json"
_TAG = b'"__type__"'  # Kombu writes a Python date, for one, as an object with this key

Call = tuple[list[Json], dict[str, Json]]


def register_serializer() -> None:
    """Makes `ANSWERS` known to Kombu."""
    serialization.register(ANSWERS, _encode, None, _JSON, "utf-8")


def _encode(answer: Json) -> Json:
    with suppress(orjson.JSONEncodeError):
        return orjson.dumps(answer)
    return kombu_json.dumps(answer)  # an error's message may quote half of a surrogate pair


def pass_on_unread(task: Any, app: Any, consumer: Any, **options: Any) -> Callable[..., None]:
    """A Celery `Strategy`, which calls the task with the message's body as its one argument.

    Celery's own decodes the arguments, pickles them for a worker's process, and there decodes them
    again. For a large job that takes as long as the work.
    """
    from celery.worker.strategy import default

    handle = default(task, app, consumer, **options)

    def handle_unread(message: Any, *arguments: Any, **named: Any) -> None:
        is_protocol_2 = message.content_type == _JSON and message.body[:1] == b"["
        handle(_UnreadMessage(message) if is_protocol_2 else message, *arguments, **named)

    return handle_unread


def read_call(positional: tuple[Json, ...], named: dict[str, Json]) -> Call:
    """The arguments that the client gave, from those that `pass_on_unread` gave the task."""
    if not (positional and isinstance(positional[0], _Body)):
        return list(positional), named
    try:
        call: Call = msgspec.convert(_decode(positional[0].content)[:2], Call)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not a Celery message: {str(error)[:200]}") from None
    return call


def _decode(content: bytes) -> Json:
    if _TAG not in content:
        with suppress(ValueError):  # Python clients also write NaN, and half of a surrogate pair
            return msgspec.json.decode(content)
    return kombu_json.loads(content)


@dataclass(frozen=True, repr=False)
class _Body:
    content: bytes


class _UnreadMessage:
    """Celery takes a message that has no content type to be decoded already."""

    content_type = None

    def __init__(self, message: Any) -> None:
        self._message = message
        self.payload: Json = ([_Body(message.body)], {}, {})
        self.body: Json = self.payload

    def __getattr__(self, name: str) -> Any:
        return getattr(self._message, name)
