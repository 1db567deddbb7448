"""The facts about a pair that the default model goes by. Each is a short string."""

import datetime
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tlink.document import Time
from tlink.document.model import ROOT
from tlink.document.pairs import Pair
from tlink.document.ranges import date_range
from tlink.document.spans import words_of
from tlink.document.values import read_value
from tlink.english.clauses import Clauses
from tlink.english.lexicon import VERB_KINDS

_RECENT_DAYS = 3
_DIGIT = re.compile(r"\d")
_REFERENCES = {"PRESENT_REF": "now", "PAST_REF": "past", "FUTURE_REF": "future"}
# Where a time lies from the moment of writing, if one of its words tells.
_POINTERS = {
    **dict.fromkeys(["yesterday"], "recent"),
    **dict.fromkeys(["today", "tonight"], "today"),
    **dict.fromkeys(["this", "current"], "current"),
    **dict.fromkeys(["last", "ago", "earlier", "previous", "prior", "past", "latest"], "past"),
    **dict.fromkeys(["tomorrow", "next", "coming", "upcoming"], "future"),
}
_SIGNALS = frozenset("after before following since until when while if to as because ahead".split())
_TENSES = {"future": "future", "would": "future", "modal": "future", "present": "current"}


class TimeCues(NamedTuple):
    """The facts about a pair's time.

    `when` places the time against the document's date. The host is the word that it modifies.
    """

    when: str
    unit: str
    preposition: str
    pointer: str
    time_deprel: str
    host_form: str
    host_tense: str
    host_kind: str
    host_marker: str
    host_deprel: str
    phrase: str
    host_lemma: str
    word_before: str
    word_after: str


class EventCues(NamedTuple):
    """The form of an event's own clause, and the kind of verb that governs it."""

    form: str
    tense: str
    kind: str
    marker: str
    event_deprel: str
    adverb: str
    auxiliaries: str
    governor_kind: str
    lemma: str


class PathCues(NamedTuple):
    """The facts about the path between a pair's event and its time.

    `turn` counts the steps up and down. The rival is another time, nearer to the event.
    """

    level: str
    side: str
    turn: str
    event_signal: str
    time_signal: str
    rival: str
    rival_when: str
    top_kind: str
    distance: str
    shape: str


def time_cues(pair: Pair, clauses: Clauses, date: datetime.date | None) -> TimeCues:
    """Reads the cues of a pair's time. `date` is the document's."""
    sentence, (word, host) = pair.sentence, _word_and_host(pair)
    deprels, words = sentence.deprels, sentence.words
    clause, lemma = clauses[host], sentence.lemmas[host].lower()
    phrase, pointer = _wording(pair.time.text)
    span = words_of(sentence, pair.time)
    return TimeCues(
        when_of(pair, clauses, date),
        _unit(pair.time.type, pair.time.value),
        clauses[word].marker,
        pointer,
        deprels[word],
        clause.form,
        clause.tense,
        VERB_KINDS.get(lemma, ""),
        clause.marker,
        deprels[host],
        phrase,
        lemma,
        words[span.start - 1].lower() if span.start else "",
        words[span.stop].lower() if span.stop < len(words) else "",
    )


def when_of(pair: Pair, clauses: Clauses, date: datetime.date | None) -> str:
    """Where the pair's time lies from the document's date, or from the moment of writing."""
    phrase, pointer = _wording(pair.time.text)
    if place := _place(pair.time, date, pointer):
        return place
    _, host = _word_and_host(pair)
    return _guess_place(phrase, pointer, clauses[host].tense)


def event_cues(word: int, clauses: Clauses) -> EventCues:
    """Reads the cues of the event whose head is this word."""
    sentence, clause = clauses.sentence, clauses[word]
    lemma, head = sentence.lemmas[word].lower(), sentence.heads[word]
    return EventCues(
        clause.form,
        clause.tense,
        VERB_KINDS.get(lemma, ""),
        clause.marker,
        sentence.deprels[word],
        clause.adverb,
        f"{clause.auxiliaries} {sentence.xpos[word]}",
        VERB_KINDS.get(sentence.lemmas[head], "") if head != ROOT else "none",
        lemma,
    )


def path_cues(pair: Pair, clauses: Clauses, nearest: Pair, nearest_when: str) -> PathCues:
    """Reads the cues of a pair's path.

    `nearest` is the pair of the same event with the shortest path.
    """
    sentence, path, top, deprels = pair.sentence, pair.path, pair.top, pair.sentence.deprels
    rising, falling = path[:top], path[top + 1 : -1]
    has_rival = len(nearest.path) < len(path)
    return PathCues(
        "0123"[min(pair.level, 3)],
        "before" if pair.event.start < pair.time.start else "after",
        f"{min(len(rising), 2)}{min(len(path) - top - 1, 3)}",
        signal_of(rising[::-1], clauses),
        signal_of(falling, clauses),
        f"{rival_order(nearest.time, pair.time)} {nearest.level == 0}" if has_rival else "",
        nearest_when if has_rival and nearest.level == 0 else "",
        VERB_KINDS.get(sentence.lemmas[path[top]], ""),
        str(min(abs(path[0] - path[-1]).bit_length(), 5)),
        " ".join([deprels[word] for word in rising] + ["^"] + [deprels[word] for word in falling]),
    )


def signal_of(words: Sequence[int], clauses: Clauses) -> str:
    """What joins a branch of the path to its top: an ordering word, or else the top relation."""
    for word in words:
        clause = clauses[word]
        if clause.marker in _SIGNALS:
            return clause.marker
        if clause.adverb == "when":
            return "when"
    return clauses.sentence.deprels[words[0]] if words else ""


def _word_and_host(pair: Pair) -> tuple[int, int]:
    """The word that stands for the time in the tree, and the one that it modifies."""
    word, heads = pair.time_word, pair.sentence.heads
    if pair.sentence.deprels[word] == "conj" and heads[word] not in (ROOT, pair.event_word):
        word = heads[word]  # "in 1990 and 1992": the first of a list stands for all
    return word, word if heads[word] == ROOT else heads[word]


@lru_cache(maxsize=4096)
def _wording(text: str) -> tuple[str, str]:
    words = text.lower().replace("-", " ").split()
    pointer = next((word for word in words if word in _POINTERS or word == "later"), "")
    return _DIGIT.sub("0", " ".join(words)), pointer


def _place(time: Time, date: datetime.date | None, pointer: str) -> str:
    """Where the time lies from the document's date, or "" if its value does not tell."""
    if time.type in ("DURATION", "SET"):
        return f"{time.type} {_POINTERS.get(pointer, '')}"
    if (days := date_range(time.value)) is None or date is None:
        return _REFERENCES.get(time.value or "", "")
    today = date.toordinal()
    if days.first > today:
        return "future"
    if days.last >= today:
        return "today" if days.first == days.last else "current"
    return "recent" if days.first >= today - _RECENT_DAYS else "past"


def _guess_place(phrase: str, pointer: str, tense: str) -> str:
    """Without a date, the time's words and its clause's tense tell much the same."""
    if pointer in _POINTERS:
        return _POINTERS[pointer]
    return _TENSES.get(tense) or ("weekday" if phrase.endswith("day") else "past")


def _unit(kind: str | None, value: str | None) -> str:
    if kind in ("DURATION", "SET"):
        return kind
    parts = read_value(value)
    if value and parts.kind not in ("point", "reference"):
        # Some corpora give a DATE the value P1Y. Stored models have learned these two cues for it.
        return "clock" if "T" in value else "year"
    return parts.unit


def rival_order(rival: Time, time: Time) -> str:
    """Where the rival lies from the time."""
    ours, theirs = date_range(time.value), date_range(rival.value)
    if ours is None or theirs is None:
        return "duration" if rival.type == "DURATION" else "unknown"
    if theirs.last < ours.first:
        return "before"
    return "after" if theirs.first > ours.last else "within"
