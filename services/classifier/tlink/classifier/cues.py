"""The facts about a pair that the default model goes by. Each is a short string."""

import datetime
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tlink.classifier.clauses import Clauses
from tlink.document import Time
from tlink.document.pairs import Pair
from tlink.document.ranges import date_range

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
_TENSES = {"future": "future", "would": "future", "modal": "future", "present": "present"}
_VERB_KINDS = {
    lemma: kind
    for kind, lemmas in {
        "report": "say tell add report announce note state explain declare write quote cite confirm "
        "disclose comment describe acknowledge insist claim argue warn admit deny decline testify "
        "recall suggest indicate show stress",
        "intend": "expect plan hope intend schedule want aim seek propose predict forecast "
        "anticipate project estimate due slate set promise pledge vow prepare need likely",
        "commit": "agree decide offer order ask urge call vote approve sign try attempt threaten",
        "begin": "begin start open launch resume",
        "end": "end stop finish complete expire close",
        "last": "continue remain stay keep hold own have be believe think know live include",
        "change": "rise fall increase drop climb jump gain grow surge plunge slip soar compare",
    }.items()
    for lemma in lemmas.split()
}


class TimeCues(NamedTuple):
    """`when` places the time against the document's date. The host is the word that it modifies."""

    when: str
    unit: str
    preposition: str
    pointer: str
    time_deprel: str
    host_form: str
    host_kind: str
    host_marker: str
    phrase: str
    host_lemma: str


class EventCues(NamedTuple):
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
    """The rival is another time that is nearer to the event. `turn` is how the path meets the host."""

    level: str
    side: str
    turn: str
    event_signal: str
    time_signal: str
    rival: str
    shape: str


def time_cues(pair: Pair, clauses: Clauses, date: datetime.date | None) -> TimeCues:
    sentence, word = pair.sentence, pair.time_word
    host = sentence.heads[word] if sentence.heads[word] >= 0 else word
    clause, lemma = clauses[host], sentence.lemmas[host].lower()
    phrase, pointer = _wording(pair.time.text)
    when, unit = _place(pair.time, date)
    if not when:
        # Without a date, the words and the tense tell much the same.
        when = _POINTERS.get(pointer) or _TENSES.get(clause.tense, "past")
        if when == "past" and not pointer and phrase.endswith("day"):
            when = "recent"
    return TimeCues(
        when,
        unit,
        clauses[word].marker,
        pointer,
        sentence.deprels[word],
        clause.form,
        _VERB_KINDS.get(lemma, ""),
        clause.marker,
        phrase,
        lemma,
    )


def event_cues(word: int, clauses: Clauses) -> EventCues:
    sentence, clause = clauses.sentence, clauses[word]
    lemma, head = sentence.lemmas[word].lower(), sentence.heads[word]
    return EventCues(
        clause.form,
        clause.tense,
        _VERB_KINDS.get(lemma, ""),
        clause.marker,
        sentence.deprels[word],
        clause.adverb,
        f"{clause.auxiliaries} {sentence.xpos[word]}",
        _VERB_KINDS.get(sentence.lemmas[head], "") if head >= 0 else "none",
        lemma,
    )


def path_cues(pair: Pair, clauses: Clauses, nearest: Pair) -> PathCues:
    """`nearest` is the pair of the same event with the shortest path."""
    path, heads, deprels = pair.path, pair.sentence.heads, pair.sentence.deprels
    top = top_of(path, heads)
    rising, falling = path[:top], path[top + 1 : -1]
    turn = f"{min(len(rising), 2)}{min(len(path) - top - 1, 3)}"
    return PathCues(
        "0123"[min(pair.level, 3)],
        "before" if pair.event.start < pair.time.start else "after",
        turn,
        _signal(rising[::-1], clauses),
        _signal(falling, clauses),
        "" if nearest is pair else _order(nearest.time, pair.time),
        " ".join([deprels[word] for word in rising] + ["^"] + [deprels[word] for word in falling]),
    )


def top_of(path: Sequence[int], heads: Sequence[int]) -> int:
    """The place on the path of its highest word."""
    top = 0
    while top + 1 < len(path) and heads[path[top]] == path[top + 1]:
        top += 1
    return top


_SIGNALS = frozenset("after before following since until when while if to as because ahead".split())


def _signal(words: Sequence[int], clauses: Clauses) -> str:
    """What joins a branch of the path to its top: an ordering word, or else the top relation."""
    for word in words:
        clause = clauses[word]
        if clause.marker in _SIGNALS:
            return clause.marker
        if clause.adverb == "when":
            return "when"
    return clauses.sentence.deprels[words[0]] if words else ""


@lru_cache(maxsize=4096)
def _wording(text: str) -> tuple[str, str]:
    words = text.lower().replace("-", " ").split()
    pointer = next((word for word in words if word in _POINTERS or word == "later"), "")
    return _DIGIT.sub("0", " ".join(words)), pointer


def _place(time: Time, date: datetime.date | None) -> tuple[str, str]:
    """Where the time lies from the date, or "" if that is unknown; and its kind or size."""
    value = time.value or ""
    if time.type in ("DURATION", "SET"):
        return time.type, time.type
    if value in _REFERENCES:
        return _REFERENCES[value], "reference"
    days, unit = date_range(value), _unit(value)
    if days is None or date is None:
        return "", unit
    today = date.toordinal()
    if days.first > today:
        return "future", unit
    if days.last >= today:
        return ("today" if days.first == days.last else "current"), unit
    return ("recent" if days.first >= today - _RECENT_DAYS else "past"), unit


@lru_cache(maxsize=4096)
def _unit(value: str) -> str:
    """Told from the value's shape, so that `XXXX-XX-XX` is a day too."""
    parts = value.partition("T")[0].split("-")
    if "T" in value:
        return "clock"
    if len(parts) == 2:
        return (
            "month"
            if parts[1][:1] in "01X"
            else "week"
            if parts[1][1:2] in "012345X" and parts[1][0] == "W"
            else "season"
        )
    return "day" if len(parts) > 2 else "year" if value else ""


def _order(rival: Time, time: Time) -> str:
    ours, theirs = date_range(time.value), date_range(rival.value)
    if ours is None or theirs is None:
        return "duration" if rival.type == "DURATION" else "unknown"
    if theirs.last < ours.first:
        return "before"
    return "after" if theirs.first > ours.last else "within"
