import datetime
import random
import weakref
from dataclasses import replace
from decimal import Decimal

import orjson
import pytest

from tlink.active.budget import Budget
from tlink.active.candidates import candidates_of, keeping_labels, pack, unpack
from tlink.active.selection import select
from tlink.active.strategies import STRATEGIES
from tlink.document import Failure, Link, Relation
from tlink.runtime.errors import InputError, PreconditionError


@pytest.fixture
def pool(classified):
    draw = random.Random(0)
    return [
        classified(f"d{n}", f"Name{n}", [draw.uniform(0.3, 1) for _ in range(3)]) for n in range(60)
    ]


def keys(selection):
    return [pick.question.key for pick in selection.items]


@pytest.mark.parametrize("strategy", STRATEGIES)
class TestEveryStrategy:
    def test_spends_the_budget_and_no_more(self, pool, strategy):
        selection = select(pool, Budget(money=Decimal("1.30")), strategy=strategy)
        assert len(set(keys(selection))) == 10
        assert (selection.cost, selection.saved) == (Decimal("1.20"), Decimal("20.40"))
        assert all(f"Level {pick.question.level}" in pick.reason for pick in selection.items)

    def test_a_seed_gives_one_pick_in_any_order(self, pool, strategy):
        first, second = (
            select(documents, Budget(7), strategy=strategy, seed=3)
            for documents in (pool, pool[::-1])
        )
        assert first == second

    def test_picks_from_the_levels_that_it_allows(self, pool, strategy):
        levels = {p.question.level for p in select(pool, Budget(999), strategy=strategy).items}
        assert levels == ({1, 2} if strategy in ("default", "no-level-0") else {0, 1, 2})

    def test_leaves_out_what_was_handed_out(self, pool, strategy):
        first = select(pool, Budget(20), strategy=strategy)
        second = select(pool, Budget(20), strategy=strategy, exclude=keys(first))
        assert len({*keys(first), *keys(second)}) == 40
        assert (second.pool.labelled, second.pool.open) == (20, 160)

    def test_picks_wire_copy_once(self, classified, strategy):
        copies = [classified("a", "Smith"), classified("b", '"SMITH,'), classified("c", "Smith")]
        selection = select(copies, Budget(9), strategy=strategy)
        assert [pick.question.level for pick in selection.items].count(1) == 1
        assert selection.pool.repeated == 6
        assert selection.pool.by_level == {"0": 1, "1": 1, "2": 1, "3+": 0}

    def test_a_label_covers_an_earlier_copy(self, classified, strategy):
        labelled = classified("b", "Smith")
        labelled.links.append(Link("e3", "t1", Relation.AFTER))
        selection = select([classified("a", "Smith"), labelled], Budget(9), strategy=strategy)
        events = [pick.question.event.text for pick in selection.items]
        assert "said" in events
        assert "hoped" not in events

    def test_an_empty_pool_costs_nothing(self, strategy):
        selection = select([], Budget(5), strategy=strategy)
        assert (selection.items, selection.cost, selection.pool.pairs) == ([], 0, 0)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_another_seed_gives_another_pick(pool, strategy):
    first, second = (select(pool, Budget(9), strategy=strategy, seed=seed) for seed in (1, 2))
    assert keys(first) != keys(second)


def test_unsure_pairs_come_before_sure_ones(classified):
    pool = [classified(f"d{n}", f"Name{n}", (0.999,) * 3) for n in range(30)]
    pool.append(classified("odd", "Smith", (0.1, 0.2, 0.999)))
    (default,) = select(pool, Budget(1)).items
    assert (default.question.event.text, default.score) == ("hoped", 0.8)
    assert "20% sure" in default.reason
    anywhere = select(pool, Budget(2), strategy="uncertainty").items
    assert {(pick.question.event.text, pick.score) for pick in anywhere} == {
        ("left", 0.9),
        ("hoped", 0.8),
    }


def test_a_random_pick_does_not_follow_the_default_one(classified):
    pool = [classified(f"d{n}", f"Name{n}", (0.7,) * 3) for n in range(300)]
    first, second = (keys(select(pool, Budget(50), strategy=s)) for s in ("default", "random"))
    assert len(set(first) & set(second)) < 12  # chance gives 3


def test_structures_get_picks_in_proportion_even_if_one_scores_a_little_higher():
    structures = ["common"] * 40 + ["rare"] * 20
    order = STRATEGIES["default"].rank([0.51] * 40 + [0.5] * 20, structures, [*map(str, range(60))])
    assert [structures[index] for index in order[:15]].count("rare") == 4


def test_a_new_document_beats_a_slightly_better_pair_of_the_same():
    assert STRATEGIES["default"].rank([0.5, 0.5, 0.48], "xyz", "aab") == [0, 2, 1]


def test_only_a_shortlist_of_the_pool_is_held(classified):
    class Tracked(datetime.date):
        """Unlike a date, it can be referred to weakly."""

    alive, most = weakref.WeakValueDictionary(), 0

    def pool():
        nonlocal most
        for n in range(7000):
            alive[n] = date = Tracked(2024, 3, 13)
            most = max(most, len(alive))
            yield replace(classified(f"d{n}", f"Name{n}"), date=date)

    assert select(pool(), Budget(10)).pool.documents == 7000
    assert most < 3100


def test_labelled_copies_late_in_a_pool_cost_no_picks(classified):
    pool = [classified(f"d{n}", f"Name{n}", [n / 1500] * 3) for n in range(1500)]
    labelled = [
        replace(document, links=[replace(link, confidence=None) for link in document.links])
        for document in pool[:1400]
    ]
    early, late = (
        select(documents, Budget(150)) for documents in (labelled + pool, pool + labelled)
    )
    assert len(late.items) == 150
    assert late.to_json() == early.to_json()


def test_mistakes_are_named(pool):
    with pytest.raises(InputError, match="choose from default"):
        select(pool, Budget(1), strategy="best")
    with pytest.raises(PreconditionError, match="classify"):
        select([replace(pool[0], links=[])], Budget(1))


def test_labels_survive_annotation_and_json(classified):
    given = replace(classified("a", "Smith"), links=[Link("e1", "t1", Relation.AFTER)])
    failure = Failure("x", "unreadable")

    def annotate(entries):
        return [e if e is failure else classified("a", "Smith") for e in entries]

    first, second = keeping_labels(annotate, [failure, given])
    candidates = candidates_of(second)
    assert first is failure
    assert [(c.confidence, c.label) for c in candidates] == [
        (0.9, None),
        (0.6, None),
        (0.7, "AFTER"),
    ]
    assert list(unpack(orjson.loads(orjson.dumps(pack(candidates))))) == candidates
