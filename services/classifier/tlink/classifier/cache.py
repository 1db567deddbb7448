"""The Gram cache: tiles in Redis, keyed by the content of their examples and the kernel's settings.

A tile lies between two *groups* of examples. The cache remembers each group's members, so a later
run finds its old examples again however they are ordered, and puts only the new ones in new groups.
"""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import TYPE_CHECKING, Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from prometheus_client import Counter

from tlink.classifier.kernels.base import BLOCK_SIZE, Floats, KernelSum, Views, blocks_of

if TYPE_CHECKING:
    from redis import Redis

Digests = NDArray[np.uint64]

FORMAT = 1
_KEPT_SECONDS = 7 * 24 * 3600
_KEPT_GROUPS = 256
_SLOW_SECONDS = 2.0  # a round trip this long costs more than its tiles

_HITS = Counter("tlink_gram_cache_hits_total", "Gram entries that were read from the cache.")
_MISSES = Counter("tlink_gram_cache_misses_total", "Gram entries that the cache did not have.")
_FAULTS = Counter("tlink_gram_cache_faults_total", "Times that the cache failed.", ["cause"])
_FAILED, _SLOW, _CORRUPT = map(_FAULTS.labels, ("failed", "slow", "corrupt"))
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Group:
    """Examples by digest. The members that are `present` in this run are its examples `rows`."""

    members: Digests
    present: NDArray[np.bool_]
    rows: NDArray[np.intp]

    @classmethod
    def consecutive(cls, digests: Digests, rows: NDArray[np.intp]) -> list["Group"]:
        parts = [rows[block] for block in blocks_of(len(rows))]
        return [cls(digests[part], np.ones(len(part), bool), part) for part in parts]

    @cached_property
    def id(self) -> str:
        return blake2b(self.members.tobytes(), digest_size=12).hexdigest()

    @cached_property
    def whole(self) -> bool:
        return bool(self.present.all())


def digests_of(views: Sequence[Views]) -> Digests:
    """A hash of each example. A repeat gets one of its own."""
    digests: dict[bytes, None] = {}
    latest: dict[Views, bytes] = {}
    for view in views:
        content = latest.get(view) or b"".join(len(v).to_bytes(4, "little") + v for v in view)
        latest[view] = blake2b(content, digest_size=8).digest()
        digests[latest[view]] = None
    return np.frombuffer(b"".join(digests), "<u8")


class TileCache:
    """One run's use of the cache. After a failure or a slow reply, the run does without it."""

    def __init__(self, redis: "Redis", kernel: KernelSum) -> None:
        self._redis, self._prefix = redis, f"tlink:classifier:gram:{FORMAT}:{kernel.id}"
        self._usable = True
        self.hits = self.misses = 0

    def group(self, digests: Digests) -> list[Group]:
        """Split the examples into known groups, where most members are here, and new ones."""
        key = f"{self._prefix}:groups"
        stored = self._send(lambda pipeline: pipeline.zrange(key, 0, _KEPT_GROUPS)) or []
        sound = (
            entry for entry in stored if 0 < len(entry) <= 8 * BLOCK_SIZE and not len(entry) % 8
        )
        known = [np.frombuffer(entry, "<u8") for entry in sound]
        waiting = {digest: row for row, digest in enumerate(digests.tolist())}
        groups = []
        for members in sorted(
            known, key=lambda group: -sum(map(waiting.__contains__, group.tolist()))
        ):
            if sum(map(waiting.__contains__, members.tolist())) >= max(len(members) / 2, 32):
                rows = np.array([waiting.pop(digest, -1) for digest in members.tolist()])
                groups.append(Group(members, rows >= 0, rows[rows >= 0]))
        groups += Group.consecutive(digests, np.array(list(waiting.values()), np.intp))
        used = dict.fromkeys((group.members.tobytes() for group in groups), time.time())
        self._send(
            lambda pipeline: (
                pipeline.zadd(key, used)
                .zremrangebyrank(key, 0, -_KEPT_GROUPS - 1)
                .expire(key, _KEPT_SECONDS)
            )
        )
        return groups

    def fetch(self, group: Group, others: Sequence[Group]) -> dict[int, Floats]:
        """The tiles between `group` and the `others` that the cache has, by place in `others`."""
        values = self._send(lambda pipeline: pipeline.mget([self._key(group, o) for o in others]))
        tiles = {
            place: tile
            for place, (other, value) in enumerate(zip(others, values or (), strict=False))
            if value and (tile := self._read(group, other, value)) is not None
        }
        hits = sum(tile.size for tile in tiles.values())
        misses = len(group.rows) * sum(len(other.rows) for other in others) - hits
        self.hits, self.misses = self.hits + hits, self.misses + misses
        _HITS.inc(hits)
        _MISSES.inc(misses)
        return tiles

    def store(self, group: Group, tiles: Sequence[tuple[Group, Floats]]) -> None:
        def queue(pipeline: Any) -> None:
            for other, tile in tiles:
                pipeline.set(
                    self._key(group, other), self._write(group, other, tile), _KEPT_SECONDS
                )

        if tiles:
            self._send(queue)

    def _key(self, *groups: Group) -> str:
        return ":".join([self._prefix, *sorted(group.id for group in groups)])

    def _write(self, rows: Group, columns: Group, tile: Floats) -> bytes:
        """The entries, with NaN for absent members and the lower id's as rows; then a checksum."""
        if rows.id > columns.id:
            rows, columns, tile = columns, rows, tile.T
        if not (rows.whole and columns.whole):
            part, tile = tile, np.full((len(rows.members), len(columns.members)), np.nan, "<f4")
            tile[np.ix_(rows.present, columns.present)] = part
        content = tile.astype("<f4", copy=False).tobytes()
        return content + self._checksum(rows, columns, content)

    def _read(self, rows: Group, columns: Group, value: bytes) -> Floats | None:
        if rows.id > columns.id:
            turned = self._read(columns, rows, value)
            return None if turned is None else turned.T
        shape, content = (len(rows.members), len(columns.members)), memoryview(value)[:-4]
        sound = len(content) == 4 * shape[0] * shape[1]
        if not sound or value[-4:] != self._checksum(rows, columns, content):
            _CORRUPT.inc()
            return None
        tile = np.frombuffer(content, "<f4").reshape(shape)
        if not (rows.whole and columns.whole):
            tile = tile[rows.present].compress(columns.present, 1)
        return None if np.isnan(tile).any() else tile

    def _checksum(self, rows: Group, columns: Group, content: bytes | memoryview) -> bytes:
        """Covers the key too, so that a tile in the wrong place is noticed."""
        return crc32(content, crc32(self._key(rows, columns).encode())).to_bytes(4, "little")

    def _send(self, queue: Callable[[Any], object]) -> Any:
        """The reply to the first of the commands that `queue` puts in a pipeline, or None."""
        from redis import RedisError

        if not self._usable:
            return None
        pipeline = self._redis.pipeline(transaction=False)
        queue(pipeline)
        started = time.monotonic()
        try:
            reply = pipeline.execute()[0]
        except RedisError as error:
            self._give_up(_FAILED, type(error).__name__)
            return None
        if (seconds := time.monotonic() - started) > _SLOW_SECONDS:
            self._give_up(_SLOW, f"a reply took {seconds:.1f} s")
        return reply

    def _give_up(self, faults: Counter, detail: str) -> None:
        self._usable = False
        faults.inc()
        _log.warning(f"Training goes on without the Gram cache: {detail}")  # logs omit arguments
