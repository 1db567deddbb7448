"""Connections to the durable Redis and the cache."""

from urllib.parse import parse_qs, urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tlink.runtime.errors import LimitError, TlinkError, UnavailableError


def open_durable(url: str) -> redis.Redis:
    return _open(url, connect_seconds=2, reply_seconds=20)


def open_cache(url: str) -> redis.Redis:
    """A slow cache is worse than none, so it gets little time."""
    return _open(url, connect_seconds=0.25, reply_seconds=2)


def _open(url: str, connect_seconds: float, reply_seconds: float) -> redis.Redis:
    # A write whose reply was lost may have happened, so nothing is sent twice. The pool still
    # replaces a connection that broke while it was idle.
    return redis.Redis.from_url(
        url,
        retry=Retry(NoBackoff(), 0),
        socket_connect_timeout=connect_seconds,
        socket_timeout=reply_seconds,
        max_connections=1_000,
        protocol=2,
    )


def celery_url(redis_url: str) -> str:
    """Celery has its own way to spell a Unix socket, and checks no certificate unless told to."""
    query = urlsplit(redis_url).query
    if redis_url.startswith("rediss://") and "ssl_cert_reqs" not in parse_qs(query):
        return f"{redis_url.removesuffix('?')}{'&' if query else '?'}ssl_cert_reqs=required"
    return redis_url.replace("unix://", "redis+socket://", 1)


def answers(store: redis.Redis) -> bool:
    """Whether it is up and can write: Redis refuses a ping while its disk is failing."""
    try:
        return bool(store.ping())
    except redis.RedisError:
        return False


def store_error(error: redis.RedisError) -> TlinkError | None:
    """What to tell a user of a store's failure, or None if the failure is a bug."""
    if isinstance(error, redis.AuthenticationError):
        return UnavailableError("Redis refuses the password in TLINK_REDIS_URL")
    if "CERTIFICATE_VERIFY_FAILED" in str(error):
        return UnavailableError(
            "Redis's certificate is not trusted, or names another host: to trust your own, add "
            "?ssl_ca_certs=FILE to TLINK_REDIS_URL"
        )
    if isinstance(error, redis.ConnectionError | redis.TimeoutError):
        return UnavailableError(
            "the store (Redis) is not answering: try again shortly, or see the server's log"
        )
    if isinstance(error, redis.OutOfMemoryError) or "MISCONF" in str(error):
        return LimitError("the store (Redis) is out of memory or disk space")
    return None
