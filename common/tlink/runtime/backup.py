"""Backups of the durable store: gzipped JSON Lines that any Redis or Valkey can take back.

Both ways go through scratch keys. So a backup shows one instant, a restore happens whole or not at
all, and neither holds the store's contents in this process's memory. The scratch keys are on a
short lease, so that they go by themselves if this process is killed.
"""

import gzip
import secrets
import threading
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import IO, Any

import orjson
from redis import RedisError

from tlink.runtime.erasing import erase_soon
from tlink.runtime.errors import InputError, PreconditionError, UnavailableError

FORMAT = 1
LEASE_SECONDS = 15
_PIECE_BYTES = 2**20
_LONGEST_LINE = 2**30
_DAMAGE = (AttributeError, EOFError, KeyError, TypeError, ValueError, gzip.BadGzipFile, zlib.error)

# The bare prefix is the lease's key. It never outlasts another, so while it is there, all are.
_RENEW = """
if redis.call('EXPIRE', ARGV[1], ARGV[2]) == 0 then return end
for _, key in ipairs(redis.call('KEYS', ARGV[1] .. '?*')) do redis.call('EXPIRE', key, ARGV[2]) end
"""
_COPY = """
local copied = {}
for _, key in ipairs(redis.call('KEYS', 'tlink:*')) do
  redis.call('COPY', key, ARGV[1] .. key)
  redis.call('EXPIRE', ARGV[1] .. key, ARGV[2])
  copied[#copied + 1] = {key, redis.call('TYPE', key).ok, redis.call('PEXPIRETIME', key)}
end
return copied
"""
_SWAP = """
if redis.call('EXISTS', ARGV[1]) == 0 then return -1 end
local old = redis.call('KEYS', 'tlink:*')
if #old > 0 and ARGV[2] == '0' then return 0 end
for _, key in ipairs(old) do redis.call('UNLINK', key) end
for key, expires in pairs(cjson.decode(ARGV[3])) do
  redis.call('RENAME', ARGV[1] .. key, key)
  if expires == '-1' then redis.call('PERSIST', key) else redis.call('PEXPIREAT', key, expires) end
end
return 1
"""
# The command that adds a piece of each type. A piece is that command's arguments.
_WRITERS = {
    "string": "APPEND",
    "hash": "HSET",
    "set": "SADD",
    "zset": "ZADD",
    "list": "RPUSH",
    "stream": "XADD",
}


def back_up(client: Any, stream: IO[bytes]) -> int:
    """Writes every key of tlink's, and gives their number."""
    with _scratch(client, "backup") as scratch, gzip.GzipFile("", "wb", 3, stream) as out:
        keys = sorted(client.eval(_COPY, 0, scratch, LEASE_SECONDS))
        out.write(_line({"tlink_backup": FORMAT}))
        for key, kind, expires in keys:
            head = {"key": key.decode(), "type": kind.decode(), "expires": expires}
            for piece in _pieces(client, scratch + key.decode(), kind.decode()):
                out.write(_line(head | {"values": [b64encode(v).decode() for v in piece]}))
        if not client.exists(scratch):
            raise _lapsed("backup")
        out.write(_line({"keys": len(keys)}))
    return len(keys)


def restore(client: Any, stream: IO[bytes], name: str, *, replace: bool) -> int:
    """Gives the number of keys. Unless told to `replace` it, the store must be empty."""
    expiry: dict[str, str] = {}
    with _scratch(client, "restore") as scratch:
        writes, size = client.pipeline(), 0
        for key, command, values, expires in _read(stream, name):
            writes.execute_command(command, scratch + key, *values)
            writes.expire(scratch + key, LEASE_SECONDS)
            expiry[key] = str(expires)
            if (size := size + sum(map(len, values)) + 100) > _PIECE_BYTES:
                writes.execute()
                size = 0
        writes.execute()
        outcome = client.eval(_SWAP, 0, scratch, int(replace), orjson.dumps(expiry))
    if outcome < 0:
        raise _lapsed("restore")
    if not outcome:
        raise PreconditionError(
            "the store already holds data: add `replace` to put the backup in its place"
        )
    if replace:
        erase_soon(client)
    return len(expiry)


@contextmanager
def _scratch(client: Any, work: str) -> Iterator[str]:
    """A prefix for keys that last as long as the block."""
    prefix, over = f"tlink-{work}:{secrets.token_hex(8)}:", threading.Event()

    def renew() -> None:
        while not over.wait(LEASE_SECONDS / 5):
            with suppress(RedisError):
                client.eval(_RENEW, 0, prefix, LEASE_SECONDS)

    client.set(prefix, "", ex=LEASE_SECONDS)
    threading.Thread(target=renew, daemon=True).start()
    try:
        yield prefix
    finally:
        over.set()
        for key in client.scan_iter(f"{prefix}*", 1_000):
            client.unlink(key)


def _lapsed(work: str) -> UnavailableError:
    return UnavailableError(
        f"the {work} stood still for over {LEASE_SECONDS} seconds, and was dropped: run it again"
    )


def _line(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE)


def _pieces(client: Any, key: str, kind: str) -> Iterator[list[bytes]]:
    if kind == "string":
        for start in range(0, max(client.strlen(key), 1), _PIECE_BYTES):
            yield [client.getrange(key, start, start + _PIECE_BYTES - 1)]
    elif kind == "list":
        for start in range(0, client.llen(key), 100):
            yield client.lrange(key, start, start + 99)
    elif kind == "set":
        yield from _grouped((member,) for member in client.sscan_iter(key, count=100))
    elif kind == "hash":
        yield from _grouped(client.hscan_iter(key, count=100))
    elif kind == "zset":
        scored = client.zscan_iter(key, count=100, score_cast_func=bytes)
        yield from _grouped((score, member) for member, score in scored)
    elif kind == "stream":
        after = b"-"
        while entries := client.xrange(key, after, count=50):
            yield from ([entry, *chain.from_iterable(fields.items())] for entry, fields in entries)
            after = b"(" + entries[-1][0]
    else:
        raise PreconditionError(f"the store holds a {kind}, which a backup cannot take")


def _grouped(entries: Iterator[tuple[bytes, ...]]) -> Iterator[list[bytes]]:
    piece: list[bytes] = []
    size = 0
    for entry in entries:
        piece += entry
        size += sum(map(len, entry)) + 100
        if size > _PIECE_BYTES:
            yield piece
            piece, size = [], 0
    if piece:
        yield piece


def _read(stream: IO[bytes], name: str) -> Iterator[tuple[str, str, list[bytes], int]]:
    try:
        with gzip.GzipFile(fileobj=stream, mode="rb") as file:
            records = map(orjson.loads, iter(lambda: file.readline(_LONGEST_LINE), b""))
            if next(records)["tlink_backup"] > FORMAT:
                raise InputError(f"{name} was made by a newer version of tlink")
            while "keys" not in (record := next(records)):
                if not record["key"].startswith("tlink:"):
                    raise ValueError
                values = list(map(b64decode, record["values"]))
                yield record["key"], _WRITERS[record["type"]], values, int(record["expires"])
            file.read(1)  # at its end, gzip checks its sum
    except (*_DAMAGE, StopIteration):
        raise InputError(f"{name} is not a tlink backup, or is cut short or damaged") from None
