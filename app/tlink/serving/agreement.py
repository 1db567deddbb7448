"""Keeps workers to their server's engine and tagger, so that a batch gives what a call gives."""

from contextlib import suppress

from redis import RedisError

from tlink.runtime.errors import PreconditionError
from tlink.runtime.settings import Settings
from tlink.runtime.stores import open_durable

_KEY = "tlink-parser"  # it is no data, so it stays out of backups, which take "tlink:*"


class Agreement:
    """A process that parses for itself, and the queue in whose Redis the server leaves word."""

    def __init__(self, settings: Settings, *, parses: bool) -> None:
        url = settings.redis_url
        self._redis = open_durable(url) if url and parses else None
        self._own = _describe(settings) if self._redis else ""
        self._announced = False

    def announce(self) -> None:
        """For a server to repeat, since its Redis may come up later."""
        if self._redis and not self._announced:
            with suppress(RedisError):
                self._announced = bool(self._redis.set(_KEY, self._own))

    def check(self) -> None:
        """For a worker to repeat, since its server may be started again with other options."""
        with suppress(RedisError):
            stored = self._redis.get(_KEY) if self._redis else None
            if isinstance(stored, bytes) and stored.decode() != self._own:
                raise PreconditionError(
                    f"this worker has {self._own}, but the server that last started has "
                    f"{stored.decode()}: give both the same `engine` and `tagger`, or set "
                    "TLINK_GATEWAY to let the server parse"
                )


def _describe(settings: Settings) -> str:
    tagger = "bundled"
    if settings.tagger:
        from tlink.parser.crf import load_tagger

        tagger = load_tagger(settings.tagger).name
    return f"engine {settings.engine} and tagger {tagger}"
