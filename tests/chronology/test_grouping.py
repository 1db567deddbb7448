"""The parts that group mentions, on inputs that are written by hand."""

import datetime
import random
from itertools import permutations

import numpy as np
import pytest

from tlink.api import evaluate
from tlink.archive.source import Source
from tlink.chronology.collection import build_chronology
from tlink.chronology.happenings.bags import Wanted, bags_of, overlap
from tlink.chronology.happenings.clustering import Clusters
from tlink.chronology.happenings.dates import extent_of
from tlink.chronology.happenings.neighbours import nearest_passages
from tlink.chronology.happenings.scores import conll_f1, pair_scores
from tlink.chronology.happenings.words import Tokenizer, read_word, stems_of
from tlink.document.model import Document, Event, Message, Span, Statement, When
from tlink.formats.corpus import read_corpus
from tlink.protocols.chronology import ALL_ENTRIES, TimelineOptions
from tlink.views.merged import Timeline
from tlink.views.plain import text_lines

DAY = "2024-01-09"  # a Tuesday
BODY = "Please find the figures for the first quarter below, and tell me what you make of them."


def test_conll_f1_of_a_worked_example():
    # MUC: 2 of 3 links each way. B³: 11/15 each way. CEAF-e: two pairs of groups, each 4/5 alike.
    assert conll_f1("aaabb", "xxyyy") == pytest.approx((2 / 3 + 11 / 15 + 4 / 5) / 3)
    assert pair_scores("aaabb", "xxyyy") == (0.5, 0.5)
    assert conll_f1("aabc", "xxyz") == pytest.approx(1)


def test_conll_f1_agrees_with_its_definition():
    def f1(score, gold, ours):
        recall, precision = score(gold, ours), score(ours, gold)
        return 2 * recall * precision / (recall + precision or 1)

    def muc(keys, others):
        kept = sum(len(key) - sum(bool(key & other) for other in others) for key in keys)
        return kept / sum(len(key) - 1 for key in keys)

    def b_cubed(keys, others):
        return sum(len(key & other) ** 2 / len(key) for key in keys for other in others) / 9

    def ceaf(keys, others):
        orders = permutations([*others, *[set()] * (4 - len(others))], len(keys))
        best = max(
            sum(2 * len(a & b) / (len(a) + len(b)) for a, b in zip(keys, order, strict=True))
            for order in orders
        )
        return best / len(keys)

    for seed in range(30):
        chance = random.Random(seed)
        labels = [chance.choices("abcd", k=9) for _ in range(2)]
        groups = [[{n for n in range(9) if each[n] == x} for x in set(each)] for each in labels]
        expected = sum(f1(score, *groups) for score in (muc, b_cubed, ceaf)) / 3
        assert conll_f1(*labels) == pytest.approx(expected)


def test_one_likely_pair_does_not_chain_two_groups():
    within = [(0, 1, 0.95), (2, 3, 0.95)]
    clusters = Clusters(range(4), [*within, (1, 2, 0.9), (0, 3, 0.1)])
    clusters.join(0.5)
    first, second, third, fourth = map(clusters.names().get, range(4))
    assert first == second != third == fourth


def bags(texts, width):
    ends = np.cumsum([len(text) + 1 for text in texts])
    wanted = Wanted(np.r_[0, ends[:-1]], ends, width)
    return bags_of(Tokenizer().tokens("\n".join(texts)), [wanted])[0]


def test_the_overlap_of_bags_is_the_cosine_of_their_weighted_words():
    words, chance = (
        "lease warehouse tenant Leeds morphine wrist glacier 1,500".split(),
        random.Random(0),
    )
    drawn = [chance.choices(words, k=chance.randrange(7)) for _ in range(20)]
    found = bags([chance.choice([" ", ", the ", "/"]).join(some) for some in drawn], 8)
    counts = np.array([[some.count(word) for word in words] for some in drawn])
    rarity = [read_word(word).rarity for word in words]
    dense = (counts > 0) * (1 + np.log(np.maximum(counts, 1))) * rarity
    dense /= np.maximum(np.linalg.norm(dense, axis=1, keepdims=True), 1e-9)
    rows, others = np.divmod(np.arange(400), 20)
    assert overlap(found[rows], found[others]) == pytest.approx((dense @ dense.T).ravel(), abs=2e-3)


def test_a_full_bag_keeps_its_rarest_words():
    (bag,) = bags(["house morphine water glacier"], 2)
    assert set(bag["stem"]) == set(stems_of(["morphine", "glacier"]))


def test_a_passage_has_few_neighbours_however_many_are_like_it():
    nearest = nearest_passages(bags(["lease warehouse"] * 500 + ["glacier"], 4))["stem"]
    assert nearest.shape[1] < 25
    assert nearest[:, 0].tolist() == list(range(1, 502))
    assert not nearest[-1, 1:].any()


@pytest.mark.parametrize(
    ("one", "other", "clash"),
    [
        (When("", DAY, DAY), When("", "2024-01-01", "2024-01-31"), False),
        (When("", DAY, DAY), When("", None, "2024-01-08"), True),
        (When("", DAY, DAY, "10:01", "10:01"), When("", DAY, DAY, "10:01:30", "10:01:30"), False),
        (When("", DAY, DAY, "10:01", "10:01"), When("", DAY, DAY, "10:02", "10:02"), True),
        (
            When("", DAY, DAY, "23:00", "23:00", "EST"),
            When("", "2024-01-10", "2024-01-10", "04:00", "04:00", "UTC"),
            False,
        ),
        (When("", day=3, origin="admission"), When("", day=4, origin="admission"), True),
    ],
)
def test_dates_clash_if_they_cannot_both_hold(one, other, clash):
    one, other = extent_of(one, 0), extent_of(other, 0)
    assert one.clashes(other) == other.clashes(one) == clash


def test_a_time_with_no_year_fits_only_its_own_days():
    values = ["XXXX-01-09", "XXXX-WXX-2", "XXXX-07-14", "XXXX-WXX-3", "P3Y"]
    extent = extent_of(When("", DAY, DAY), 0)
    assert list(filter(extent.fits, values)) == values[:2]


def mail(day, time, zone=None, sender="Ann Lee", body=BODY):
    header = Message(sender, ["Bo Chan"], "Budget", time, zone)
    return Document(f"{day} {time} {sender}", body, datetime.date(2024, 1, day), message=header)


def test_a_message_that_is_quoted_in_other_zones_is_one_entry():
    quoted = [mail(9, "21:05", sender="alee@example.org"), mail(10, "03:05", sender="Lee, Ann")]
    documents = [*quoted * 5, mail(9, "18:05:31", "-0800")]
    (entry,) = build_chronology(documents, TimelineOptions()).entries
    assert (len(entry.mentions), entry.sources, entry.when.zone) == (11, 1, "-0800")


@pytest.mark.parametrize(
    "other",
    [mail(10, "18:05"), mail(9, "18:06"), mail(9, "19:05", "-0800"), mail(9, "18:05", body="No.")],
)
def test_another_message_on_the_subject_is_another_entry(other):
    assert len(build_chronology([mail(9, "18:05", "-0800"), other], TimelineOptions()).entries) == 2


def test_the_text_leads_with_key_entries_and_counts_the_rest():
    def text(**options):
        timeline = Timeline(TimelineOptions(**options))
        timeline.add(Source(document, "log.txt"))
        return "\n".join(text_lines(timeline, 100))

    document = Document("log", "x" * 40)
    for number in range(40):
        span, when = Span(number, number + 1), When("9 January 2024", DAY, DAY)
        document.statements.append(Statement(f"step {number}.", span, span, when=when))
        document.statements[-1].importance = 0.9 if number < 12 else 0.1
    assert (text().count("* step"), text(top=ALL_ENTRIES).count("* step")) == (12, 40)
    assert "These are the 12 key entries. --all adds 28 dated." in text()


def test_a_cat_file_names_its_happenings(tmp_path):
    tokens = "".join(f'<token t_id="{n}" sentence="0">fell</token>' for n in range(4))
    events = "".join(
        f'<ACTION_STATE m_id="{n}"><token_anchor t_id="{n}"/></ACTION_STATE>' for n in range(4)
    )
    (tmp_path / "a.xml").write_text(
        f'<Document doc_name="a.xml">{tokens}<Markables>{events}</Markables><Relations>'
        '<CROSS_DOC_COREF r_id="1" note="ACT7"><source m_id="0"/></CROSS_DOC_COREF>'
        '<INTRA_DOC_COREF r_id="2"><source m_id="1"/><source m_id="2"/></INTRA_DOC_COREF>'
        "</Relations></Document>"
    )
    (document,) = read_corpus([tmp_path]).documents
    assert [event.happening for event in document.events] == ["ACT7", "a/2", "a/2", None]


def test_evaluate_scores_happenings():
    def labelled(name, text, word, happening):
        event = Event("e1", start := text.index(word), start + len(word), word)
        event.happening = happening
        return Document(name, text, events=[event])

    quake = "A strong earthquake struck Qeshm island in Iran on 27 November 2005{}."
    scores = evaluate(
        labelled("a", quake.format(""), "struck", "quake"),
        labelled("b", quake.format(", officials said"), "struck", "quake"),
        labelled("c", "The nurse resigned from the clinic.", "resigned", "quake"),
    ).record()["happenings"]
    assert (scores["count"], scores["pair_precision"]) == (3, 1)
    assert scores["pair_recall"] == pytest.approx(1 / 3)
    assert scores["conll_f1"] == pytest.approx(conll_f1("aaa", "aab"))
