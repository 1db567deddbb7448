"""Takes what was deleted out of Redis's files too, which otherwise keep every write ever made."""

import time
from typing import Any

from redis import ResponseError

_DUE = "tlink-rewrites"  # a sorted set of the times at which the files are to be written anew
_HOUR = 3_600


def erase_soon(redis: Any, after_seconds: float = 0) -> None:
    """To go with a deletion, in its transaction if it has one."""
    due = time.time() + after_seconds
    redis.zadd(_DUE, {str(due): due})


def erase_within_an_hour(redis: Any) -> None:
    """For deletions so frequent that each cannot have the files written anew."""
    due = (time.time() // _HOUR + 1) * _HOUR
    redis.zadd(_DUE, {str(due): due})


def erase_what_is_due(redis: Any) -> None:
    """For a server to repeat. A Redis that does not allow it is left to its own rewrites."""
    if not (due := redis.zrangebyscore(_DUE, "-inf", time.time())):
        return
    try:
        if redis.info("persistence").get("aof_enabled"):
            redis.bgrewriteaof()
    except ResponseError as error:
        if "in progress" in str(error):  # that one may have begun before the deletion
            return
    redis.zrem(_DUE, *due)
