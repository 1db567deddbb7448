"""Campaigns in Redis: a record that changes, and a pool of JSON Lines that does not."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any

from redis import Redis

from tlink.active.campaigns.record import RECORD, CampaignRecord
from tlink.runtime.erasing import erase_soon
from tlink.runtime.errors import AlreadyExistsError, LimitError, NotFoundError, PreconditionError
from tlink.runtime.parts import batched
from tlink.runtime.stopping import checkpoint

MAX_POOL_BYTES = 64 << 20
MAX_BYTES_OF_ALL_POOLS = 512 << 20
_LINES_A_CHUNK = 200
_SIZES = "tlink:active:campaigns"

_CREATE = """
if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 1 then return 'taken' end
local used = tonumber(ARGV[2])
for _, size in ipairs(redis.call('HVALS', KEYS[1])) do used = used + size end
if used > tonumber(ARGV[3]) then return 'full' end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
redis.call('SET', KEYS[2], ARGV[4])
for i = 5, #ARGV do redis.call('RPUSH', KEYS[3], ARGV[i]) end
return 'stored'
"""
_REPLACE = """
local stored = redis.call('GET', KEYS[1])
if stored == ARGV[1] then redis.call('SET', KEYS[1], ARGV[2]) end
return stored == ARGV[1] or stored == ARGV[2]
"""


def compress(lines: Iterable[bytes]) -> list[bytes]:
    """A pool as the chunks that are stored."""
    chunks, size = [], 0
    for page in batched(lines, _LINES_A_CHUNK):
        chunks.append(zlib.compress(b"\n".join(page)))
        if (size := size + len(chunks[-1])) > MAX_POOL_BYTES:
            raise LimitError(f"a campaign's pool is limited to {MAX_POOL_BYTES >> 20} MiB, packed")
    return chunks


def decompress(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The lines of a pool's stored chunks."""
    for chunk in chunks:
        checkpoint()
        yield from zlib.decompress(chunk).split(b"\n")


class CampaignStore:
    """Reads and writes campaigns' records and pools."""

    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._create = redis.register_script(_CREATE)
        self._replace = redis.register_script(_REPLACE)

    def names(self) -> list[str]:
        return sorted(name.decode() for name in self._redis.hkeys(_SIZES))

    def check_free(self, name: str) -> None:
        if self._redis.hexists(_SIZES, name):
            raise _taken(name)

    def create(self, record: CampaignRecord, chunks: list[bytes]) -> None:
        sizes = sum(map(len, chunks)), MAX_BYTES_OF_ALL_POOLS
        arguments: list[Any] = [record.name, *sizes, RECORD.dump_json(record), *chunks]
        outcome = self._create([_SIZES, *_keys(record.name)], arguments)
        if outcome == b"taken":
            raise _taken(record.name)
        if outcome == b"full":
            limit = MAX_BYTES_OF_ALL_POOLS >> 20
            raise LimitError(f"the campaigns' pools fill their {limit} MiB: delete an old campaign")

    def edit(self, name: str) -> tuple[CampaignRecord, Callable[[], None]]:
        """The record, and a function that stores it unless another caller has changed it."""
        key, _ = _keys(name)
        if (stored := self._redis.get(key)) is None:
            raise NotFoundError(f"there is no campaign named {name[:80]!r}")
        record = RECORD.validate_json(stored)

        def save() -> None:
            if not self._replace([key], [stored, RECORD.dump_json(record)]):
                raise PreconditionError(f"{name} was changed meanwhile: look at its status first")

        return record, save

    def pool(self, name: str) -> Iterator[bytes]:
        (_, key), places = _keys(name), count()
        return decompress(iter(lambda: self._redis.lindex(key, next(places)), None))

    def delete(self, name: str) -> None:
        self._redis.pipeline().unlink(*_keys(name)).hdel(_SIZES, name).execute()
        erase_soon(self._redis)


def _keys(name: str) -> tuple[str, str]:
    return f"tlink:active:campaign:{name}", f"tlink:active:pool:{name}"


def _taken(name: str) -> AlreadyExistsError:
    return AlreadyExistsError(f"there is already a campaign named {name!r}")
