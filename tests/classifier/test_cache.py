"""The Gram cache changes the time, and never the answer."""

import random
import socket

import pytest
from prometheus_client import REGISTRY

from tests.fixtures.classifier import reports
from tlink.classifier import cache
from tlink.classifier.cache import TileCache
from tlink.classifier.examples import examples_of
from tlink.classifier.gram import gram_matrix
from tlink.classifier.presets import preset_for
from tlink.classifier.training import train
from tlink.protocols.classifier import TrainingOptions
from tlink.runtime.stores import open_cache

KERNEL = preset_for(TrainingOptions("paper")).kernel


@pytest.fixture(scope="module")
def views():
    return [example.views for example in examples_of(KERNEL, reports(825))]


def computed_share(redis, views, kernel=KERNEL):
    """Also checks that the matrix is the one without a cache, bit for bit."""
    tiles = TileCache(redis, kernel)
    assert (gram_matrix(kernel, views, tiles) == gram_matrix(kernel, views)).all()
    return tiles.misses / (tiles.hits + tiles.misses)


def shuffled(views):
    return random.Random(0).sample(views, len(views))


def tile_keys(redis):
    return sorted(key for key in redis.keys() if not key.endswith(b"groups"))  # noqa: SIM118


def test_a_tenth_more_examples_in_any_order_compute_under_a_quarter(redis, views):
    assert computed_share(redis, views[:1500]) == 1
    assert 0 < computed_share(redis, shuffled(views)) < 0.25
    assert computed_share(redis, views) == 0


def test_examples_may_leave_and_come_back(redis, views):
    computed_share(redis, views[:800])
    fewer = shuffled(views[:800])[:770]
    assert computed_share(redis, fewer) == 0
    assert computed_share(redis, fewer + views[800:880]) < 0.25
    assert 0 < computed_share(redis, views[:880]) < 0.25


def test_other_settings_share_nothing(redis, views):
    computed_share(redis, views[:100])
    other = preset_for(TrainingOptions("paper", tree_kernel="sst")).kernel
    assert computed_share(redis, views[:100], other) == 1


DAMAGE = {
    "evicted": lambda redis, key, other: redis.delete(key),
    "flipped": lambda redis, key, other: redis.setrange(key, 401, b"\x17"),
    "cut": lambda redis, key, other: redis.set(key, redis.get(key)[:99]),
    "misplaced": lambda redis, key, other: redis.set(key, redis.get(other)),
    "another type": lambda redis, key, other: redis.delete(key) and redis.lpush(key, "x"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_tile_is_computed_again(redis, views, damage):
    computed_share(redis, views[:800])
    DAMAGE[damage](redis, *tile_keys(redis)[:2])
    assert computed_share(redis, views[:800]) == pytest.approx(1 / 3)
    assert computed_share(redis, views[:800]) == 0


def test_damaged_groups_are_harmless(redis, views):
    computed_share(redis, views[:600])
    (key,) = redis.keys("*groups")
    sound = redis.zrange(key, 0, -1)[0]
    redis.zadd(key, {b"odd": 1, sound[:8] * 400: 1, sound[::-1]: 1, sound[8:]: 1})
    computed_share(redis, views[:600])
    redis.set(key, "text")
    assert computed_share(redis, views[:600]) == 1


def test_a_cache_that_is_down_or_silent_is_done_without(views):
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        url = f"redis://127.0.0.1:{listener.getsockname()[1]}"
        assert computed_share(open_cache(url), views[:600]) == 1
        listener.listen()
        assert computed_share(open_cache(f"{url}?socket_timeout=0.1"), views[:600]) == 1


def test_a_slow_cache_is_given_up(redis, views, monkeypatch):
    monkeypatch.setattr(cache, "_SLOW_SECONDS", 0)
    assert computed_share(redis, views[:600]) == 1
    assert not redis.keys()


def test_the_model_is_the_same_and_the_metrics_count(redis, parser, small_model):
    def counted(name):
        return REGISTRY.get_sample_value(f"tlink_gram_cache_{name}_total")

    before = counted("hits"), counted("misses")
    for _ in range(2):
        model = train(reports(40), parser, name="small", cache=redis).model
        assert model.info.id == small_model.info.id
    assert (counted("hits") - before[0], counted("misses") - before[1]) == (80 * 80, 80 * 80)
