"""Models in the durable Redis: their names, their exported bytes, and which one is active."""

from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import orjson
from redis import Redis, RedisError

from tlink.protocols.classifier import ModelInfo
from tlink.runtime.erasing import erase_soon
from tlink.runtime.errors import AlreadyExistsError, LimitError, NotFoundError, PreconditionError

FORMAT = 1
MAX_MODELS = 200
MAX_STORED_BYTES = 2**30
DELETED_SECONDS = 7 * 24 * 3600
"""A deleted model's bytes stay this long, for the jobs that started with it."""

_NAMES = "tlink:classifier:models"
_ACTIVE = "tlink:classifier:active"


class ModelEntry(NamedTuple):
    """What the store lists of a model.

    `recipe` is a hash of what the model was made from, by which a repeated request is known.
    """

    info: ModelInfo
    recipe: str
    size: int


class ModelStore:
    """Reads and writes the stored models.

    Each change is one transaction, which Redis makes again if another came between.
    """

    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis

    def entries(self) -> list[ModelEntry]:
        entries = map(_entry, self._redis.hvals(_NAMES))
        return sorted(entries, key=lambda entry: (entry.info.created, entry.info.id))

    def entry(self, name: str) -> ModelEntry | None:
        record = self._redis.hget(_NAMES, name)
        return _entry(record) if record else None

    def active(self) -> str | None:
        """The active model's id, or None for the bundled model."""
        identifier: bytes | None = self._redis.get(_ACTIVE)
        return identifier.decode() if identifier else None

    def content(self, identifier: str) -> bytes:
        content: bytes | None = self._redis.get(_content_key(identifier))
        if content is None:
            raise no_such_model(identifier)
        return content

    def refitted(self, identifier: str) -> bytes | None:
        """The model as it was last refitted. The original stays, for an earlier release."""
        content: bytes | None = self._redis.get(_refitted_key(identifier))
        return content

    def keep_refitted(self, identifier: str, content: bytes) -> None:
        is_deleted = self._redis.ttl(_content_key(identifier)) != -1
        with suppress(RedisError):  # a full store costs another refit, and no more
            self._redis.set(
                _refitted_key(identifier), content, DELETED_SECONDS if is_deleted else None
            )

    def add(self, info: ModelInfo, content: bytes, recipe: str) -> ModelInfo:
        """Gives the model that is now stored: the earlier one, if the recipe is the same."""
        info = replace(info, documents=(), sentences=())
        record = {"format": FORMAT, "info": asdict(info), "recipe": recipe, "size": len(content)}

        def change(pipeline: Any) -> ModelInfo:
            entries = {e.info.name: e for e in map(_entry, pipeline.hvals(_NAMES))}
            if info.name in entries:
                return same_or_taken(entries[info.name], recipe, info.id)
            size = len(content) + sum(entry.size for entry in entries.values())
            if len(entries) >= MAX_MODELS or size > MAX_STORED_BYTES:
                limit = f"{MAX_MODELS} models or {MAX_STORED_BYTES >> 20} MiB"
                raise LimitError(f"the store is at its limit of {limit}: delete a model")
            pipeline.multi()
            pipeline.set(_content_key(info.id), content).hset(
                _NAMES, info.name, orjson.dumps(record)
            )
            return info

        stored: ModelInfo = self._redis.transaction(change, _NAMES, value_from_callable=True)
        return stored

    def activate(self, identifier: str | None) -> None:
        def change(pipeline: Any) -> None:
            if identifier:
                _require(pipeline, identifier)
            pipeline.multi()
            pipeline.set(_ACTIVE, identifier or "")

        self._redis.transaction(change, _NAMES)

    def delete(self, identifier: str) -> None:
        def change(pipeline: Any) -> None:
            name = _require(pipeline, identifier)
            if pipeline.get(_ACTIVE) == identifier.encode():
                raise PreconditionError(f"{name} is the active model: activate another first")
            pipeline.multi()
            pipeline.hdel(_NAMES, name).expire(_content_key(identifier), DELETED_SECONDS)
            pipeline.unlink(_refitted_key(identifier))
            erase_soon(pipeline, after_seconds=DELETED_SECONDS + 60)

        self._redis.transaction(change, _NAMES, _ACTIVE)


def same_or_taken(entry: ModelEntry, recipe: str, identifier: str = "") -> ModelInfo:
    """The stored model if this request repeats the one that made it; otherwise an error."""
    if recipe != entry.recipe and identifier != entry.info.id:
        raise AlreadyExistsError(
            f"another model is named {entry.info.name}: choose a new name, or delete that one"
        )
    return entry.info


def no_such_model(name: str) -> NotFoundError:
    """The error for a name or an id that is not stored."""
    return NotFoundError(f"there is no model {name[:120]!r}: see `tlink models list`")


def _require(pipeline: Any, identifier: str) -> str:
    name = identifier.partition("@")[0]
    record = pipeline.hget(_NAMES, name)
    if not record or _entry(record).info.id != identifier:
        raise no_such_model(identifier)
    return name


def _entry(record: bytes) -> ModelEntry:
    fields = orjson.loads(record)
    if fields["format"] > FORMAT:
        raise PreconditionError("the store holds a model of a later release: upgrade tlink")
    info = ModelInfo(**fields["info"] | {"documents": (), "sentences": ()})
    info = replace(info, parts=info.parts or {"links": info.examples})  # 0.1.0 listed no parts
    return ModelEntry(info, fields["recipe"], fields["size"])


def _refitted_key(identifier: str) -> str:
    return f"tlink:classifier:refitted:{identifier}"


def _content_key(identifier: str) -> str:
    return f"tlink:classifier:model:{identifier}"
