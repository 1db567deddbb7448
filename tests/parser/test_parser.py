"""The parser's contract, with the bundled model."""

import copy
import datetime
import random
import socket
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlink.document import Document, Event, Sentence, Time
from tlink.document.pairs import lineage, pairs_of
from tlink.parser.bundled.encoder import Encoder
from tlink.parser.checks import MAX_DOCUMENT_CHARACTERS
from tlink.parser.parser import Parser
from tlink.runtime.errors import InputError, LimitError, PreconditionError

DATE = datetime.date(2024, 3, 13)
TEXTS = [
    "The council approved the plan on Monday. Nobody objected. Work will start in May.",
    "The minister resigned the post on Friday. Reporters waited. She will speak in June.",
    "",
    "Flooding closed the road for three days after the storm hit on 5 March.",
]


def parse(parser, text, **fields):
    return parser.parse([Document("case", text, DATE, **fields)])[0]


def test_a_past_tense_has_the_lemma_of_its_participle(parser):
    (sentence,) = parse(parser, "He shot the guard, fed the dog and fled.").sentences
    assert [sentence.lemmas[word] for word in (1, 5, 9)] == ["shoot", "feed", "flee"]


def test_a_plain_sentence(parser):
    document = parse(parser, "The workers finished the bridges in 1994.")
    (sentence,) = document.sentences
    assert sentence.lemmas == ["the", "worker", "finish", "the", "bridge", "in", "1994", "."]
    assert sentence.upos == ["DET", "NOUN", "VERB", "DET", "NOUN", "ADP", "NUM", "PUNCT"]
    assert sentence.heads == [1, 2, -1, 4, 2, 6, 2, 2]
    assert sentence.deprels == ["det", "nsubj", "root", "det", "obj", "case", "obl", "punct"]
    assert [(p.event.text, p.time.value, p.level) for p in pairs_of(document)] == [
        ("finished", "1994", 0)
    ]
    assert document.models == {"parser": parser.model}


def test_a_result_is_the_same_alone_and_in_any_batch(parser):
    documents = [Document(str(n), text, DATE) for n, text in enumerate(TEXTS)]
    alone = [parser.parse([document], vectors=True)[0] for document in documents]
    assert any(sentence.vectors for sentence in alone[0].sentences)
    assert parser.parse(documents * 400, vectors=True) == alone * 400


def test_neighbours_of_any_length_change_no_bit_of_a_reading():
    rng, vocabulary, encoder = random.Random(0), " ".join(TEXTS).split(), Encoder()
    lengths = [1, 1, 2, 500, 160, *(rng.randrange(1, 70) for _ in range(60))]
    sentences = [Sentence(rng.choices(vocabulary, k=n), [0] * n, [1] * n) for n in lengths]

    def read(some):
        readings = encoder.read(some, [True] * len(some), all_trees=True)
        return [(r.parsed, *map(bytes, (r.events, r.times, r.vectors))) for r in readings]

    assert read(sentences) == [read([sentence])[0] for sentence in sentences]


def test_more_threads_than_copies_of_the_network_all_get_their_results(parser):
    texts = [text * repeats for text in TEXTS * 3 for repeats in (5, 80)]
    with ThreadPoolExecutor(len(texts)) as pool:
        together = list(pool.map(lambda text: parse(parser, text), texts))
    assert together == [parse(parser, text) for text in texts]


def test_skipping_trees_changes_no_mention_or_pair(parser):
    documents = [Document(str(n), text, DATE) for n, text in enumerate(TEXTS)]
    full, quick = parser.parse(documents), parser.parse(documents, all_trees=False)
    assert not quick[0].sentences[1].heads
    for one, other in zip(full, quick, strict=True):
        assert (one.events, one.times) == (other.events, other.times)
        assert list(pairs_of(one)) == list(pairs_of(other))


@pytest.mark.parametrize("text", ["", " \n", "\ufeff", "\0"])
def test_empty_text_has_nothing_in_it(parser, text):
    document = parse(parser, text)
    assert (document.sentences, document.events, document.times) == ([], [], [])


def test_a_byte_order_mark_changes_only_offsets(parser):
    plain, marked = (parse(parser, mark + "In 1994 the dam opened.") for mark in ("", "\ufeff"))
    assert [(t.start, t.value) for t in marked.times] == [(4, "1994")]
    assert [e.text for e in marked.events] == [e.text for e in plain.events] == ["opened"]


def test_accents_read_the_same_composed_or_not(parser):
    text = "Zoë Müller-Gaë left the café in Besançon after the fête on Friday."
    composed, decomposed = (parse(parser, normalize(form, text)) for form in ("NFC", "NFD"))
    assert composed.sentences[0].heads == decomposed.sentences[0].heads
    assert composed.sentences[0].xpos == decomposed.sentences[0].xpos


def test_unpunctuated_text_keeps_all_its_times(parser):
    document = parse(parser, "we left today and " * 500)
    assert [time.value for time in document.times] == ["2024-03-13"] * 500


def test_a_time_with_no_value_can_still_be_paired(parser):
    (pair,) = pairs_of(parse(parser, "They argued for a while."))
    assert (pair.event.text, pair.time.value) == ("argued", None)


def test_a_callers_spans_and_values_are_kept_and_its_document_is_untouched(parser):
    text = "The launch slipped from Monday to Friday."
    times = [Time("b", 34, 40, "Friday", "DATE", "2030-01-04"), Time("a", 24, 30, "Monday")]
    source = Document("case", text, DATE, events=[Event("x", 4, 10, "launch")], times=times)
    before = copy.deepcopy(source)
    (document,) = parser.parse([source])
    assert source == before
    assert document.events == source.events
    assert [(t.id, t.value) for t in document.times] == [("a", "2024-03-11"), ("b", "2030-01-04")]


def test_given_means_that_there_are_no_others(parser):
    document = parse(parser, TEXTS[0], events_given=True)
    assert not document.events
    assert len(document.times) == 2


def test_a_callers_words_are_kept(parser):
    sentence = Sentence(["New York", "didn't", "vote"], [0, 9, 16], [8, 15, 20])
    (parsed,) = parse(parser, "New York didn't vote", sentences=[sentence]).sentences
    assert parsed.words == sentence.words
    assert parsed.deprels.count("root") == 1


@pytest.mark.parametrize(
    ("fields", "error", "message"),
    [
        ({"text": "x" * (MAX_DOCUMENT_CHARACTERS + 1)}, LimitError, "5,000,000"),
        ({"text": "a \ud83c"}, InputError, "offset 2"),
        ({"text": "It rained", "events": [Event("e", 3, 40, "rained")]}, InputError, "3 to 40"),
        (
            {"text": "a b", "times": [Time("t", 0, 1, "a"), Time("t", 2, 3, "b")]},
            InputError,
            "id 't'",
        ),
        (
            {"text": "a", "sentences": [Sentence(["a"] * 501, [0] * 501, [1] * 501)]},
            LimitError,
            "500",
        ),
    ],
)
def test_unfit_documents_are_refused_by_name(parser, fields, error, message):
    with pytest.raises(error, match=f"'bad'.*{message}"):
        parser.parse([Document("bad", **fields)])


def test_a_flood_of_pairs_is_refused(parser):
    events = [Event(f"e{n}", 0, 4, "Left") for n in range(1000)]
    times = [Time(f"t{n}", 5, 10, "today") for n in range(1000)]
    with pytest.raises(LimitError, match="1,000,000 event-time pairs"):
        parse(parser, "Left today.", events=events, times=times)


def test_it_loads_without_the_network(monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    assert parse(Parser(), "It rained today.").times[0].value == "2024-03-13"


def test_a_missing_model_says_how_to_get_it(tmp_path):
    with pytest.raises(PreconditionError, match="install tlink again"):
        Encoder(tmp_path)


PIECES = """on in at last next the of - – , . ( ) to and 3 15 31 99 1999 2024 0 12:30 pm a.m. May
    March Friday ago years a half second quarter every 1/2 '90s BC mid- left will opened ² ٣
    🎉""".split()


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=25).map(" ".join), max_size=5),
    st.none() | st.dates(),
)
def test_any_text_gives_trees_and_mentions_that_do_not_overlap(parser, texts, date):
    for document in parser.parse([Document("case", text, date) for text in texts]):
        mentions = sorted((*document.events, *document.times), key=lambda m: m.start)
        assert all(document.text[m.start : m.end] == m.text for m in mentions)
        assert all(first.end <= second.start for first, second in pairwise(mentions))
        assert all(time.type and time.value != "" for time in document.times)
        for sentence in document.sentences:
            roots = {lineage(sentence.heads, word)[-1] for word in range(len(sentence.words))}
            assert [sentence.deprels[root] for root in roots] == ["root"]
