from itertools import pairwise, product

import numpy as np
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlink.document import Document
from tlink.formats.corpus import read_corpus
from tlink.parser.crf import CrfTagger, load_tagger
from tlink.parser.crf.tagger import LABELS, decode_labels, encode_labels
from tlink.parser.crf.training import fit_tagger
from tlink.parser.parser import Parser
from tlink.runtime.errors import InputError, NotFoundError


@given(
    st.integers(0, 1000),
    st.lists(st.lists(st.sampled_from("abcz"), min_size=1), min_size=1, max_size=4),
)
def test_decoding_finds_the_best_path(seed, words):
    weights, transitions = np.split(np.random.default_rng(seed).normal(size=(8, 5)), [3])
    rows = dict(zip("abc", weights, strict=True))

    def score(path):
        states = sum(
            rows[f][label]
            for word, label in zip(words, path, strict=True)
            for f in word
            if f in rows
        )
        return states + sum(transitions[step] for step in pairwise(path))

    path = [LABELS.index(label) for label in CrfTagger("abc", weights, transitions).label(words)]
    assert score(path) == pytest.approx(max(map(score, product(range(5), repeat=len(words)))))


def test_adjacent_mentions_stay_apart_and_a_time_wins_an_overlap():
    events, times = [range(1), range(1, 3), range(4, 5)], [range(3, 5)]
    assert decode_labels(encode_labels(6, events, times)) == (events[:2], times)


def test_any_feature_name_survives_training():
    odd = ["a --> O: 1", "b\nc", "d:2", "é\0"]
    tagger = fit_tagger(
        [([[name], ["other"]], ["B-event", "O"]) for name in odd] * 20
        + [([["other"], [name]], ["O", "B-event"]) for name in odd] * 20
    )
    assert [tagger.label([[name], ["other"]]) for name in odd] == [["B-event", "O"]] * 4
    assert [tagger.label([["other"], [name]])[1] for name in odd] == ["B-event"] * 4


def test_a_label_that_the_corpus_lacks_never_opens_a_sentence():
    """Nothing leads to an event here, so an unused label would be the cheapest way to one."""
    tagger = fit_tagger(
        [([["won"], ["it"], ["all"]], ["B-event", "O", "O"]), ([["won"]], ["B-event"])] * 20
    )
    assert set(tagger.label([["unknown"], ["won"]])) <= {"O", "B-event"}


def test_a_trained_tagger_marks_text_its_corpus_s_way(tlink, marked_news, tmp_path):
    result = tlink("tagger", "train", marked_news, "--out", tmp_path / "crf", "--format", "json")
    summary, tagger = orjson.loads(result.stdout), load_tagger(tmp_path / "crf")
    assert (summary["name"], summary["events"], len(tagger.documents)) == (tagger.name, 72, 24)
    text = "Drivers said that the strike halted 9 buses on Thursday."
    (document,) = Parser(tagger=tagger).parse([Document("new", text)])
    assert [mention.text for mention in document.events + document.times] == [
        "said",
        "halted",
        "Thursday",
    ]
    assert document.models["tagger"] == tagger.name


@pytest.mark.parametrize(
    "damage",
    [
        {"weights": [[1, 2]]},
        {"weights": [[None] * 5]},
        {"features": [[]]},
        {"transitions": "x"},
        {"format": 2},
    ],
)
def test_a_damaged_tagger_is_refused(tmp_path, damage):
    CrfTagger(["a"], np.ones((1, 5)), np.zeros((5, 5))).save(tmp_path)
    path = tmp_path / "tagger.json"
    path.write_bytes(orjson.dumps(orjson.loads(path.read_bytes()) | damage))
    with pytest.raises(InputError, match=r"tagger\.json: this tagger"):
        load_tagger(tmp_path)


def test_a_folder_without_a_tagger_says_how_to_make_one(tmp_path):
    with pytest.raises(NotFoundError, match="tlink tagger train"):
        load_tagger(tmp_path)


def test_the_four_experiments(tlink, marked_news, tmp_path):
    """The crowd agrees with the experts, and also gives "strike" 0.5."""
    lines = ["document,sentence,label,score"]
    for document in read_corpus([marked_news]).documents:
        strike = document.text.index("strike")
        labels = {f"{e.text}__{e.start}__{e.end}": 0.9 for e in document.events}
        labels[f"strike__{strike}__{strike + 6}"] = 0.5
        lines += [
            f"{document.id},{document.text},{label},{score}" for label, score in labels.items()
        ]
    (scores := tmp_path / "scores.csv").write_text("\n".join(lines))
    result = tlink(
        *("tagger", "experiments", marked_news, "--test", marked_news / "news03.tml"),
        *("--scores", scores, "--threshold", 0.4, "--threshold", 0.6, "--threshold", 1),
        *("--report", tmp_path / "report.html", "--format", "json"),
    )
    results, mixed = orjson.loads(result.stdout), pytest.approx(6 / 7)
    assert (results["train_sentences"], results["test_sentences"]) == (46, 2)
    assert (results["expert_expert"], results["test_threshold"], results["chosen"]) == (1, 0.6, 1)
    assert results["expert_crowd"] == results["crowd_expert"] == [mixed, 1, 0]
    assert results["crowd_crowd"] == [[1, mixed, 0], [mixed, 1, 0], [0, 0, 0]]
    assert (tmp_path / "report.html").read_text().count("<svg") == 2
