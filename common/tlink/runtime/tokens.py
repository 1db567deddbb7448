"""A server's tokens: the two in its settings, and the named ones in its store."""

import datetime
import hashlib
import re
import secrets
import threading
import time
from collections.abc import Iterable
from typing import Any

import orjson
from redis import Redis, RedisError

from tlink.runtime.access import (
    ADMINISTRATOR,
    ANYONE,
    GRANTS,
    UNNAMED,
    Caller,
    NamedToken,
    Permission,
)
from tlink.runtime.errors import (
    AlreadyExistsError,
    InputError,
    LimitError,
    NotFoundError,
    PreconditionError,
)
from tlink.runtime.settings import Settings
from tlink.runtime.statuses import UnauthenticatedError

FORMAT = 1
MAX_TOKENS = 1_000
LEASE_SECONDS = 0.25
"""How long a replica may go on without reading the named tokens again."""

_KEY = "tlink-tokens"  # outside backups, so that a restore never brings back a withdrawn token
_NAME = re.compile(r"[\w.@-]{1,64}", re.ASCII)
_OUTAGE_SECONDS = 2.0


class Tokens:
    """Threads may share one. Only hashes are stored and compared."""

    def __init__(self, settings: Settings, redis: Redis | None = None) -> None:
        self._redis: Any = redis if settings.admin_token else None
        # Where there is no administrator, nobody else could be the owner.
        alone = UNNAMED._replace(permissions=UNNAMED.permissions | {Permission.OWNER})
        holders = {
            settings.token: UNNAMED if settings.admin_token else alone,
            settings.admin_token: ADMINISTRATOR,
        }
        self._set = {_digest(token): holder for token, holder in holders.items() if token}
        self._named: dict[str, Caller] = {}
        self._named_until, self._reading = 0.0, threading.Lock()

    def identify(self, header: str) -> Caller:
        """The caller who sends this `authorization` header."""
        if not self._set:
            return ANYONE
        scheme, _, token = header.partition(" ")
        digest = _digest(token.strip())
        if scheme.lower() == "bearer" and (found := self._set.get(digest) or self._find(digest)):
            return found
        raise UnauthenticatedError(
            "this server needs a valid token: set TLINK_TOKEN, "
            "or send the header `authorization: Bearer TOKEN`"
        )

    def add(self, name: str, grants: Iterable[Permission]) -> str:
        """Gives the secret, which cannot be had again."""
        if not self._redis:
            raise PreconditionError(
                "this server has no administrator, so a named token would guard nothing: "
                "start it with TLINK_ADMIN_TOKEN"
            )
        if not _NAME.fullmatch(name):
            raise InputError("a token's name is up to 64 letters, digits, '.', '_', '@' or '-'")
        if not (given := set(grants)) <= set(GRANTS):
            raise InputError(f"only these can be granted: {', '.join(GRANTS)}")
        if Permission.OWNER in given:
            given.add(Permission.CAMPAIGNS)
        if self._redis.hlen(_KEY) >= MAX_TOKENS:
            raise LimitError(f"a server has at most {MAX_TOKENS:,} tokens: withdraw one")
        secret = secrets.token_hex(24)
        record = {"format": FORMAT, "digest": _digest(secret), "created": time.time()}
        if not self._redis.hsetnx(_KEY, name, orjson.dumps(record | {"grants": sorted(given)})):
            raise AlreadyExistsError(f"{name} has a token already: withdraw that one first")
        time.sleep(LEASE_SECONDS)  # by then every replica has to read them again
        return secret

    def withdraw(self, name: str) -> None:
        if not (self._redis and self._redis.hdel(_KEY, name)):
            raise NotFoundError(f"there is no token named {name[:64]!r}: see `tlink tokens list`")
        time.sleep(LEASE_SECONDS)

    def named(self) -> list[NamedToken]:
        return sorted(self._stored().values(), key=lambda token: token.name)

    def _stored(self) -> dict[str, NamedToken]:
        tokens = {}
        for name, stored in (self._redis.hgetall(_KEY) if self._redis else {}).items():
            if (record := orjson.loads(stored))["format"] <= FORMAT:
                created = datetime.datetime.fromtimestamp(record["created"], datetime.UTC)
                grants = tuple(map(Permission, record["grants"]))
                tokens[record["digest"]] = NamedToken(name.decode(), grants, created)
        return tokens

    def _find(self, digest: str) -> Caller | None:
        """While Redis is down no token can be withdrawn, so those last read stay good."""
        with self._reading:
            if (asked := time.monotonic()) >= self._named_until:
                try:
                    self._named = {
                        key: Caller(token.name, frozenset({Permission.CLIENT, *token.grants}))
                        for key, token in self._stored().items()
                    }
                    self._named_until = asked + LEASE_SECONDS
                except RedisError:
                    if not self._named_until:
                        raise
                    # Callers wait once for a store that hangs, and not each in turn.
                    now = time.monotonic()
                    self._named_until = now + min(now - asked, _OUTAGE_SECONDS)
            return self._named.get(digest)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
