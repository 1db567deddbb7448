"""Tasks in Redis: one append-only stream of facts each.

A process keeps a replayed copy of the state, and appends only if the stream has not grown since.
So every decision is taken on the whole history, whichever replica takes it, and a change is either
all in Redis, before it is acknowledged, or not there at all.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeVar

from redis import Redis

from tlink.crowd.tasks.facts import FACTS, Created, Fact
from tlink.crowd.tasks.state import TaskState
from tlink.runtime.erasing import erase_soon
from tlink.runtime.errors import NotFoundError, TlinkError
from tlink.runtime.parts import batched

_NAMES = "tlink:crowd:tasks"
_FACTS_AN_ENTRY = 1000
_TASKS_IN_MEMORY = 64

SomeFact = TypeVar("SomeFact", bound=Fact)

# Gives the new entry's id; or, if the caller is behind or only reading, the entries from its last.
_APPEND = """
local entries = redis.call('XRANGE', KEYS[1], ARGV[1], '+', 'COUNT', 500)
if ARGV[2] ~= '' and #entries == 1 and entries[1][1] == ARGV[1] then
    return redis.call('XADD', KEYS[1], '*', 'facts', ARGV[2])
end
return entries
"""
_CREATE = """
if redis.call('SADD', KEYS[2], ARGV[1]) == 0 then return 0 end
for i = 2, #ARGV do redis.call('XADD', KEYS[1], '*', 'facts', ARGV[i]) end
return 1
"""


class Book:
    """One task's state, and the way to add to it."""

    state: TaskState

    def __init__(self, name: str, append: Callable[..., Any]) -> None:
        self.lock = threading.Lock()
        self._name = name
        self._append = append
        self._last = b"-"

    def read(self) -> TaskState:
        while not self._exchange([]):
            pass
        return self.state

    def record(self, decide: Callable[[TaskState], Sequence[SomeFact]]) -> Sequence[SomeFact]:
        """Stores the facts that `decide` gives, asking again if it saw an old state."""
        if self._last == b"-":
            self.read()
        while True:
            try:
                facts = decide(self.state)
            except TlinkError:
                if self._exchange([]):
                    raise
            else:
                if self._exchange(facts):
                    return facts

    def _exchange(self, facts: Sequence[Fact]) -> bool:
        """Appends the facts if the state is current; else catches up a step, and says no."""
        encoded = FACTS.dump_json(list(facts)) if facts else b""
        reply = self._append(keys=[_key(self._name)], args=[self._last, encoded])
        if isinstance(reply, bytes):
            self._replay(reply, facts)
            return True
        if self._last != b"-":
            if not reply or reply[0][0] != self._last:  # deleted, or restored from a backup
                self._last = b"-"
                return self._exchange([])
            if len(reply) == 1:
                return True
            del reply[0]
        elif not reply:
            raise _missing(self._name)
        for entry_id, (_, content) in reply:
            self._replay(entry_id, FACTS.validate_json(content))
        return False

    def _replay(self, entry_id: bytes, facts: Sequence[Fact]) -> None:
        self._last = b"-"  # so that an interruption leaves no half-applied entry behind
        if isinstance(facts[0], Created):
            self.state, facts = TaskState(facts[0]), facts[1:]
        self.state.apply(facts)
        self._last = entry_id


class Ledger:
    """Creates, opens and deletes the tasks' streams."""

    def __init__(self, redis: Redis) -> None:
        self._redis: Any = redis
        self._append = redis.register_script(_APPEND)
        self._create = redis.register_script(_CREATE)
        self._book = lru_cache(_TASKS_IN_MEMORY)(self._new_book)

    def names(self) -> list[str]:
        return sorted(name.decode() for name in self._redis.sscan_iter(_NAMES))

    def create(self, name: str, facts: list[Fact]) -> bool:
        """Stores a whole history at once, unless the name is taken."""
        entries = map(FACTS.dump_json, batched(facts, _FACTS_AN_ENTRY))
        return bool(self._create(keys=[_key(name), _NAMES], args=[name, *entries]))

    @contextmanager
    def open(self, name: str) -> Iterator[Book]:
        book = self._book(name)
        with book.lock:
            yield book

    def history(self, name: str) -> Iterator[bytes]:
        """The stored entries, each a JSON list of facts."""
        self._require(name)
        after = b"-"
        while entries := self._redis.xrange(_key(name), after, count=500):
            yield from (fields[b"facts"] for _, fields in entries)
            after = b"(" + entries[-1][0]

    def delete(self, name: str) -> None:
        self._redis.pipeline().unlink(_key(name)).srem(_NAMES, name).execute()
        erase_soon(self._redis)

    def _new_book(self, name: str) -> Book:
        self._require(name)
        return Book(name, self._append)

    def _require(self, name: str) -> None:
        if not self._redis.exists(_key(name)):
            raise _missing(name)


def _key(name: str) -> str:
    return f"tlink:crowd:task:{name}"


def _missing(name: str) -> NotFoundError:
    return NotFoundError(f"there is no campaign or task named {name[:80]!r}")
