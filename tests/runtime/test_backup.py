import gzip
import io
import json
import os
import signal
import time

import pytest

from tests.processes import TLINK, Process, eventually
from tlink import api
from tlink.runtime import backup
from tlink.runtime.backup import back_up, restore
from tlink.runtime.errors import InputError, PreconditionError, UnavailableError
from tlink.runtime.files import writing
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
    keys = set(redis.keys()) - {b"tlink-rewrites"}
    return {key: (readers[redis.type(key)](key), redis.pexpiretime(key)) for key in keys}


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
    with durable_redis(old) as server:
        fill(store := open_durable(server.url))
        before = contents(store)
        saving = tlink("backup", file, "--data-dir", old, "--format", "json")
    assert json.loads(saving.stdout) == {"keys": 7}
    assert tlink("restore", file, "--data-dir", new).exit_code == 0
    with durable_redis(new) as server:
        assert contents(open_durable(server.url)) == before


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_backup_that_is_ended_leaves_no_copy(redis, redis_url, tmp_path, number):
    redis.set("tlink:large", os.urandom(2**20))
    os.mkfifo(pipe := tmp_path / "pipe")  # nobody reads it, so the backup stands still
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # under nohup, a child would ignore it
    process = Process([*TLINK, "backup", pipe], tmp_path / "log", {"TLINK_REDIS_URL": redis_url})
    signal.signal(signal.SIGHUP, before)
    with pipe.open("rb") as reader:
        reader.read(1_000)
        assert len(redis.keys("tlink-backup:*")) == 2
        process.process.send_signal(number)
        reader.read()
    assert process.process.wait(30) != 0
    leases = [redis.ttl(key) for key in redis.keys("tlink-backup:*")]
    assert all(0 < ttl <= 15 for ttl in leases) if number == signal.SIGKILL else leases == []


class Slow(io.BytesIO):
    """A file that calls `pause` once, when part of it has passed."""

    pause = None

    def _passing(self):
        if self.tell() > 1_000 and self.pause:
            self.pause, pause = None, self.pause
            pause()

    def write(self, data):
        self._passing()
        return super().write(data)

    def read(self, size):
        self._passing()
        return super().read(size)


def test_a_slow_backup_keeps_its_lease(redis, monkeypatch):
    fill(redis)
    monkeypatch.setattr(backup, "LEASE_SECONDS", 1)
    (stream := Slow()).pause = lambda: time.sleep(1.3)
    assert back_up(redis, stream) == 7
    assert stream.pause is None


def test_work_whose_lease_ran_out_fails_rather_than_comes_out_short(redis, saved):
    def lapse():
        redis.delete(*eventually(lambda: redis.keys("tlink-*:*")))

    before, written, read = contents(redis), Slow(), Slow(saved)
    written.pause = read.pause = lapse
    with pytest.raises(UnavailableError, match="run it again"):
        back_up(redis, written)
    with pytest.raises(UnavailableError, match="run it again"):
        restore(redis, read, "file", replace=True)
    assert contents(redis) == before


def test_of_two_backups_to_one_file_the_one_that_ends_well_is_whole(redis, saved, tmp_path):
    with pytest.raises(KeyboardInterrupt), writing(file := tmp_path / "saved") as ended:
        with writing(file) as stream:
            back_up(redis, stream)
        ended.write(b"half")
        raise KeyboardInterrupt
    assert api.restore(file, data_dir=tmp_path / "data") == 7
