import math
import random
from collections import Counter
from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from tlink.crowd import crowdtruth
from tlink.crowd.judgments import collect
from tlink.crowd.scoring import score
from tlink.protocols.scores import METHODS, Judgment, Options
from tlink.runtime.errors import InputError, LimitError

EPSILON = 1e-8
jobs = st.dictionaries(
    st.tuples(st.sampled_from("1234"), st.sampled_from("abcde")),
    st.frozensets(st.sampled_from("xyz"), min_size=1),
    min_size=1,
)


def scored(rows, labels=(), **options):
    """Each row is "UNIT WORKER LABELS", with a letter a label."""
    judgments = [Judgment(u, w, tuple(answer)) for u, w, answer in map(str.split, rows)]
    return score(collect(judgments, labels), Options(**options))


def rows_of(job):
    return [f"{unit} {worker} {''.join(labels)}" for (unit, worker), labels in job.items()]


def mean(pairs):
    pairs = list(pairs)
    return sum(value * weight for value, weight in pairs) / max(sum(w for _, w in pairs), EPSILON)


def by_the_formulas(job, closed, rounds):
    """The paper's sums, pair by pair."""
    crowd = {u: [w for v, w in job if v == u] for u, _ in job}
    crowd = {unit: workers for unit, workers in crowd.items() if len(workers) > 1}
    done = {i: [u for u in crowd if i in crowd[u]] for each in crowd.values() for i in each}
    units, workers, labels = (dict.fromkeys(names, 1) for names in (crowd, done, "xyz"))

    def dot(x, y):
        return sum(labels[a] * x[a] * y[a] for a in labels)

    def vector(u, weights):
        return {a: sum(weight for j, weight in weights if a in job[u, j]) for a in labels}

    def cosine(x, y, guard=0):
        norm = math.sqrt(dot(x, x) * dot(y, y))
        return EPSILON if norm < guard else dot(x, y) / norm

    def pair(u, i, j):
        return cosine(vector(u, [(i, 1)]), vector(u, [(j, 1)]))

    def with_rest(u, i):
        rest = [(j, workers[j]) for j in crowd[u] if j != i]
        return cosine(vector(u, [(i, workers[i])]), vector(u, rest), EPSILON)

    def worker(i):
        peers = [(u, j) for u in done[i] for j in crowd[u] if j != i]
        with_peers = mean((pair(u, i, j), workers[j] * units[u]) for u, j in peers)
        return with_peers * mean((with_rest(u, i), units[u]) for u in done[i])

    def unit(u):
        return mean((pair(u, i, j), workers[i] * workers[j]) for i, j in combinations(crowd[u], 2))

    def label(a):
        terms = []
        for i, j in permutations(done, 2):
            gave = [u for u in done[i] if u in done[j] and a in job[u, j]]
            if total := sum(units[u] for u in gave):
                both = sum(units[u] for u in gave if a in job[u, i])
                terms.append((both / total, workers[i] * workers[j]))
        return max(mean(terms), EPSILON) if sum(w for _, w in terms) > EPSILON else EPSILON

    for _ in range(rounds):
        units, workers, labels = (
            {u: unit(u) for u in units},
            {i: worker(i) for i in workers},
            {a: label(a) if closed else 1 for a in labels},
        )
    return units, workers


@pytest.mark.parametrize(
    ("labels", "rounds", "workers"),
    [
        ("", 13, [0.549060963352, 0.639368940533, 0.292267736433]),
        ("xy", 11, [0.619244257166, 0.687171465157, 0.367536419885]),
    ],
)
def test_crowdtruth_gives_the_packages_values(labels, rounds, workers):
    scores = scored(["1 a x", "1 b x", "1 c y", "2 a xy", "2 b y", "2 c y"], labels)
    assert (scores.rounds, scores.converged) == (rounds, True)
    assert [worker.quality for worker in scores.workers] == approx(workers, abs=1e-11)
    qualities = [0.431623600767, 0.907135370099] if labels else []
    assert [label.quality for label in scores.labels] == approx(qualities, abs=1e-11)


@pytest.mark.parametrize(("labels", "matrix"), [("", 0), ("xyz", 0), ("xyz", 1000)])
@given(job=jobs)
def test_crowdtruth_equals_the_formulas(job, labels, matrix):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(crowdtruth, "_MAX_MATRIX", matrix)
        scores = scored(rows_of(job), labels, max_rounds=4)
    for found, expected in zip(
        (scores.units, scores.workers), by_the_formulas(job, labels, scores.rounds), strict=True
    ):
        qualities = {each.id: each.quality for each in found if each.quality is not None}
        assert qualities == approx(expected, abs=1e-6)


@pytest.mark.parametrize("method", METHODS)
class TestEveryMethod:
    @given(job=jobs, labels=st.sampled_from(["", "xyz"]), shuffler=st.randoms())
    def test_gives_fractions_whatever_the_row_order(self, method, job, labels, shuffler):
        rows = rows_of(job)
        scores = scored(rows, labels, method=method)
        assert scored(shuffler.sample(rows, len(rows)), labels, method=method) == scores
        values = [each.quality or 0 for each in scores.units + scores.workers]
        values += [value for unit in scores.units for value in unit.scores.values()]
        assert all(0 <= value <= 1 for value in values)

    def test_is_defined_on_no_judgments(self, method):
        scores = scored([], method=method)
        assert (scores.units, scores.workers, scores.agreement.alpha) == ([], [], None)

    @pytest.mark.parametrize(("labels", "first"), [("", "x"), ("yxz", "y")])
    @pytest.mark.parametrize("rows", [["1 a y", "1 b x"], ["1 a y", "1 b x", "1 c y", "1 d x"]])
    def test_reports_a_tie(self, method, rows, labels, first):
        scores = scored(rows, labels, method=method)
        assert (scores.units[0].label, sorted(scores.units[0].tied)) == (first, ["x", "y"])
        assert "tie" in scores.warnings[0]

    def test_reports_a_unit_with_one_judgment(self, method):
        scores = scored(["1 a x", "1 b x", "2 c y"], method=method)
        lone = scores.units[1]
        assert (lone.label, lone.quality, lone.judgments, lone.scores) == ("y", None, 1, {"y": 1})
        assert scores.workers[2].quality is None
        assert "one judgment" in scores.warnings[0]

    def test_gives_no_label_on_too_few_judgments(self, method):
        rows = ["1 a x", "1 b x", "2 a x", "2 b x", "2 c x"]
        assert [u.label for u in scored(rows, method=method, min_judgments=3).units] == [None, "x"]


def test_a_loop_that_is_cut_short_says_so():
    scores = scored(["1 a x", "1 b x", "1 c y", "2 a xy", "2 b y", "2 c y"], max_rounds=2)
    assert (scores.rounds, scores.converged) == (2, False)
    assert "not converged" in scores.warnings[-1]


def simulated(accuracies, units=200):
    generator = random.Random(1)
    truth = {str(unit): generator.choice("xyz") for unit in range(units)}
    return truth, [
        f"{unit} w{worker} {right if generator.random() < accuracy else generator.choice('xyz')}"
        for unit, right in truth.items()
        for worker, accuracy in enumerate(accuracies)
    ]


def test_dawid_skene_learns_whom_to_trust():
    truth, rows = simulated([0.9, 0.9, 0.9, 0, 0, 0, 0])
    right = {
        method: sum(unit.label == truth[unit.id] for unit in scored(rows, method=method).units)
        for method in ("majority", "dawid-skene")
    }
    assert right["dawid-skene"] >= 192 > right["majority"]
    qualities = [worker.quality for worker in scored(rows, method="dawid-skene").workers]
    hits = Counter(w for unit, w, label in map(str.split, rows) if label == truth[unit])
    assert qualities == approx([hits[worker] / len(truth) for worker in sorted(hits)], abs=0.03)


def test_random_and_constant_workers_are_likely_spammers():
    truth, rows = simulated([0.7] * 6 + [0], units=60)
    scores = scored(rows + [f"{unit} same x" for unit in truth])
    assert [worker.id for worker in scores.workers if worker.spammer] == ["same", "w6"]


def test_alpha_is_krippendorffs_on_his_own_example():
    coders = {"a": "123321412...", "b": "1233224125.3", "c": ".3332342251.", "d": "12332441251."}
    rows = [f"{u} {w} {v}" for w, given in coders.items() for u, v in enumerate(given) if v != "."]
    agreement = scored(rows).agreement
    assert agreement.alpha == approx(0.743, abs=5e-4)
    assert agreement.pairwise == approx(43 / 55)


def test_workers_who_fail_the_gold_are_discarded():
    answers = {"good": "xxxx", "fair": "xxxx", "bad": "yyxy", "new": "y"}
    judgments = [
        Judgment(str(unit), worker, (label,), gold=("X",) if unit < 3 else ())
        for worker, labels in answers.items()
        for unit, label in enumerate(labels)
    ]
    scores = score(collect(judgments), Options())
    (bad,) = (worker for worker in scores.workers if worker.screened)
    assert (bad.id, bad.gold_correct, bad.gold_answered, bad.quality) == ("bad", 1, 3, None)
    assert scores.skipped == {"screened": 4}
    assert scores.units[3].scores == {"x": 1, "y": 0}


@pytest.mark.parametrize("options", [{"method": "x"}, {"max_rounds": 0}, {"tolerance": math.nan}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        scored(["1 a x"], **options)


def test_too_many_pairs_are_refused_before_they_are_listed():
    rows = [f"1 w{worker} x" for worker in range(8000)]
    assert scored(rows).units[0].quality == approx(1)
    with pytest.raises(LimitError, match="open task"):
        scored(rows, "xy")
