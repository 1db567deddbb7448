import gzip
import io
import json

import pytest

from tlink.runtime.backup import back_up, restore
from tlink.runtime.errors import InputError, PreconditionError
from tlink.runtime.private_redis import durable_redis
from tlink.runtime.stores import open_durable


def fill(redis):
    redis.set("tlink:empty", "")
    redis.set("tlink:large", bytes(range(256)) * 9_000, ex=1_000)
    redis.hset("tlink:hash", mapping={number: b"\xff\n" * number for number in range(1_500)})
    redis.sadd("tlink:set", *range(300))
    redis.zadd("tlink:zset", {"a": 0.1, "b": float("inf"), "c": 1798883421.123456})
    redis.rpush("tlink:list", *range(250), 0)
    for number in range(1_100):
        redis.xadd("tlink:stream", {"a": number, "b": b"\xff"})


def contents(redis):
    readers = {
        b"string": redis.get,
        b"hash": redis.hgetall,
        b"stream": redis.xrange,
        b"set": redis.smembers,
        b"zset": lambda key: redis.zrange(key, 0, -1, withscores=True),
        b"list": lambda key: redis.lrange(key, 0, -1),
    }
    return {
        key: (readers[redis.type(key)](key), redis.pexpiretime(key)) for key in redis.scan_iter()
    }


@pytest.fixture
def saved(redis):
    fill(redis)
    back_up(redis, stream := io.BytesIO())
    return stream.getvalue()


def test_every_type_comes_back_with_its_expiry(redis, saved):
    before = contents(redis)
    redis.flushall()
    assert restore(redis, io.BytesIO(saved), "file", replace=False) == 7
    assert contents(redis) == before


def test_data_is_replaced_only_on_request(redis, saved):
    before = contents(redis)
    redis.set("tlink:newer", 1)
    with pytest.raises(PreconditionError, match="`replace`"):
        restore(redis, io.BytesIO(saved), "file", replace=False)
    assert redis.exists("tlink:newer")
    restore(redis, io.BytesIO(saved), "file", replace=True)
    assert contents(redis) == before


@pytest.mark.parametrize(
    "spoil",
    [
        lambda saved: saved[:-3],
        lambda saved: saved[: len(saved) // 2],
        lambda _: b"",
        lambda _: b"plain text",
        lambda _: gzip.compress(b'{"tlink_backup": 99}\n'),
        lambda saved: gzip.compress(gzip.decompress(saved).replace(b"tlink:set", b"other:set")),
    ],
)
def test_a_damaged_backup_changes_nothing(redis, saved, spoil):
    redis.set("tlink:newer", 1)
    before = contents(redis)
    with pytest.raises(InputError, match=r"^file "):
        restore(redis, io.BytesIO(spoil(saved)), "file", replace=True)
    assert contents(redis) == before


def test_the_commands_move_a_running_store_to_a_new_folder(tlink, tmp_path):
    old, new, file = tmp_path / "old", tmp_path / "new", tmp_path / "saved.gz"
    assert "holds no data" in tlink("backup", file, "--data-dir", old).stderr
    with durable_redis(old) as (url, _):
        fill(store := open_durable(url))
        before = contents(store)
        saving = tlink("backup", file, "--data-dir", old, "--format", "json")
    assert json.loads(saving.stdout) == {"keys": 7}
    assert tlink("restore", file, "--data-dir", new).exit_code == 0
    with durable_redis(new) as (url, _):
        assert contents(open_durable(url)) == before
