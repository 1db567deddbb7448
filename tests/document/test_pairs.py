"""Levels and subtrees, on a parse built by hand."""

import pytest

from tlink.document import Document, Event, Sentence, Time
from tlink.document.pairs import pairs_of
from tlink.document.trees import Tree, path_tree, time_tree

ROWS = """Officials 1 nsubj | said -1 root | envoys 3 nsubj | left 1 ccomp | on 6 case | last 6 amod
    | Sunday 3 obl | to 8 mark | investigate 3 advcl"""


@pytest.fixture
def document():
    words, heads, deprels = zip(*(row.split() for row in ROWS.split("|")), strict=True)
    text = " ".join(words)
    starts = [len(" ".join(words[:n])) + bool(n) for n in range(len(words))]
    ends = [start + len(word) for start, word in zip(starts, words, strict=True)]
    sentence = Sentence(
        list(words), starts, ends, heads=list(map(int, heads)), deprels=list(deprels)
    )
    events = [Event(words[n], starts[n], ends[n], words[n]) for n in (1, 3, 8)]
    times = [Time("t1", starts[5], ends[6], "last Sunday")]
    return Document("case", text, None, [sentence], events, times)


def test_levels_rank_by_tree_distance_and_then_by_distance_in_the_text(document):
    assert [(p.event.id, p.level, p.path) for p in pairs_of(document)] == [
        ("left", 0, (3, 6)),
        ("investigate", 1, (8, 3, 6)),
        ("said", 2, (1, 3, 6)),
    ]


def test_the_path_keeps_its_prepositions_and_nothing_else(document):
    assert [str(path_tree(pair)) for pair in pairs_of(document)] == [
        "(ccomp left (obl (case on) sunday))",
        "(ccomp left (obl (case on) sunday) (advcl investigate))",
        "(root said (ccomp left (obl (case on) sunday)))",
    ]


def test_the_time_tree_holds_the_expression(document):
    assert str(time_tree(next(pairs_of(document)))) == "(obl (amod last) sunday)"


def test_brackets_in_words_are_escaped():
    assert str(Tree("punct", (Tree("("),))) == "(punct -LRB-)"


def test_a_cyclic_tree_does_not_hang(document):
    document.sentences[0].heads[1] = 3
    assert len(list(pairs_of(document))) == 3
