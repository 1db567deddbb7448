"""Backups of the durable store: gzipped JSON Lines that any Redis or Valkey can take back.

Both ways go through scratch keys. So a backup shows one instant, a restore happens whole or not at
all, and neither holds the store's contents in this process's memory.
"""

import gzip
import secrets
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

import orjson

from tlink.runtime.errors import InputError, PreconditionError

FORMAT = 1
_SCRATCH_SECONDS = 6 * 3_600
_PIECE_BYTES = 2**20
_LONGEST_LINE = 2**30
_DAMAGE = (AttributeError, EOFError, KeyError, TypeError, ValueError, gzip.BadGzipFile, zlib.error)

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
    scratch = f"tlink-backup:{secrets.token_hex(8)}:"
    keys = sorted(client.eval(_COPY, 0, scratch, _SCRATCH_SECONDS))
    try:
        with gzip.GzipFile("", "wb", 3, stream) as out:
            out.write(_line({"tlink_backup": FORMAT}))
            for key, kind, expires in keys:
                head = {"key": key.decode(), "type": kind.decode(), "expires": expires}
                for piece in _pieces(client, scratch + key.decode(), kind.decode()):
                    out.write(_line(head | {"values": [b64encode(v).decode() for v in piece]}))
            out.write(_line({"keys": len(keys)}))
    finally:
        _discard(client, scratch)
    return len(keys)


def restore(client: Any, stream: IO[bytes], name: str, *, replace: bool) -> int:
    """Gives the number of keys. Unless told to `replace` it, the store must be empty."""
    scratch = f"tlink-restore:{secrets.token_hex(8)}:"
    expiry: dict[str, str] = {}
    try:
        writes, size = client.pipeline(), 0
        for key, command, values, expires in _read(stream, name):
            writes.execute_command(command, scratch + key, *values)
            if key not in expiry:
                writes.expire(scratch + key, _SCRATCH_SECONDS)
                expiry[key] = str(expires)
            if (size := size + sum(map(len, values)) + 100) > _PIECE_BYTES:
                writes.execute()
                size = 0
        writes.execute()
        if not client.eval(_SWAP, 0, scratch, int(replace), orjson.dumps(expiry)):
            raise PreconditionError(
                "the store already holds data: add `replace` to put the backup in its place"
            )
    finally:
        _discard(client, scratch)
    return len(expiry)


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


def _discard(client: Any, scratch: str) -> None:
    for key in client.scan_iter(f"{scratch}*", 1_000):
        client.unlink(key)
