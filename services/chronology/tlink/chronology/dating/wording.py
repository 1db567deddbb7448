"""What the words around a time say of it: that it is a bound, a citation or a count."""

from dataclasses import replace
from typing import NamedTuple

from tlink.chronology.dating.period import duration_of
from tlink.chronology.dating.readings import is_numbered_day
from tlink.chronology.dating.story import TimeMention
from tlink.document import Sentence
from tlink.document.model import ROOT, Relation
from tlink.english.signals import is_bracketed_year
from tlink.english.syntax import Syntax

WITHIN = frozenset({"on", "in", "at", "during"})
_ADMITTED = frozenset("admission hospitalize hospitalise hospitalization hospitalisation".split())
ADMISSION = _ADMITTED | {"presentation", "consultation", "arrival"}
"""The words for the day from which a case report counts."""
_BOUNDS = {
    **dict.fromkeys(("before", "prior to", "ahead of"), Relation.BEFORE),
    **dict.fromkeys(("after", "following", "beyond"), Relation.AFTER),
    **dict.fromkeys(("by", "until", "till", "up to", "through"), Relation.BEFORE_OR_OVERLAP),
    **dict.fromkeys(("since", "from"), Relation.OVERLAP_OR_AFTER),
}
# Trees seldom make one preposition of these.
_LIMITS = {
    **dict.fromkeys(
        ("no later than", "not later than", "on or before"), Relation.BEFORE_OR_OVERLAP
    ),
    **dict.fromkeys(
        ("no earlier than", "not earlier than", "on or after"), Relation.OVERLAP_OR_AFTER
    ),
}
# The value of "the end of May" is all of May, so what comes before it may lie in May.
_LATE_PARTS = frozenset({"end", "close", "late", "later", "mid", "middle"})
_EARLY_PARTS = frozenset({"start", "beginning", "early", "earlier", "mid", "middle"})
_PARTS = _LATE_PARTS | _EARLY_PARTS
_COUNTING = frozenset({"after", "before", "following", "from", "of", "prior", "since", "post"})
_LONGEST_NAME = 6
_CLOSING = (["ended"], ["ending"], ["to"], ["ended", "on"], ["ending", "on"])
_SPEAKERS_DAYS = frozenset({"today", "tonight", "tomorrow", "yesterday"})
_OF_THE_PRESENT = frozenset({"this", "last", "next", "ago"})
_DATELINE = frozenset({"date", "dated", "published", "posted", "updated"})
_BESIDE_A_DATELINE = frozenset({"first", "last", "time", "publication", "on", "at"})
_MONTHS_IN = {"quarter": 3, "year": 12}


class Named(NamedTuple):
    """What a time is counted from: the lemma that tells it best, and its words."""

    lemma: str
    name: str


def marker_of(syntax: Syntax, mention: TimeMention) -> str:
    """The time's preposition, also in "by the end of May"."""
    return syntax.markers[_with_its_part(syntax, mention.head)]


def bound_of(syntax: Syntax, mention: TimeMention) -> Relation | None:
    """The relation that the time's preposition gives, if that makes it a bound."""
    start = mention.words.start
    if limit := _LIMITS.get(" ".join(syntax.forms[max(start - 3, 0) : start])):
        return limit
    marker, own = marker_of(syntax, mention), syntax.forms[start : mention.words.stop]
    if marker != "from" and marker in own[1:]:  # "the week before last"
        return None
    bound = _BOUNDS.get(marker)
    around = syntax.forms[max(start - 2, 0) : mention.words.stop]
    if bound is Relation.BEFORE and not _LATE_PARTS.isdisjoint(around):
        return Relation.BEFORE_OR_OVERLAP
    if bound is Relation.AFTER and not _EARLY_PARTS.isdisjoint(around):
        return Relation.OVERLAP_OR_AFTER
    return bound


def _is_citation(syntax: Syntax, mention: TimeMention) -> bool:
    """Whether this is the year of "(Ng and Kan, 2012)", which dates a source and not the story."""
    word = mention.head
    if not mention.time.text.isdigit() or not is_bracketed_year(syntax.sentence, word):
        return False
    name = word - 1 - (syntax.forms[word - 1] == ",")
    return syntax.tags[name] == "NNP" or syntax.forms[name].endswith(".")


def telling_times(
    syntax: Syntax, mentions: list[TimeMention]
) -> tuple[list[TimeMention], dict[str, int]]:
    """A sentence's times, less citations and with two that name one period as one.

    Also gives the months of each period of account, by the id of the time that ends it.
    """
    telling: list[TimeMention] = []
    months: dict[str, int] = {}
    for mention in (each for each in mentions if not _is_citation(syntax, each)):
        last = telling[-1] if telling else None
        is_bracketed = last and syntax.forms[last.words.stop : mention.words.start] == ["("]
        if last and is_bracketed and is_numbered_day(mention.time):  # "the next morning (day 4)"
            telling[-1] = replace(last, time=mention.time)
        elif last and is_bracketed and last.time.type == mention.time.type == "TIME":
            continue  # "19:00 IST (13:30 GMT)"
        elif last and (length := _months_of_account(syntax, last, mention)):
            telling[-1], months[mention.time.id] = mention, length
        else:
            telling.append(mention)
    return telling, months


def is_dateline(syntax: Syntax, mentions: list[TimeMention]) -> bool:
    """Whether the sentence only dates its document: "Date: 3 May", "Last updated at 9:00"."""
    if _DATELINE.isdisjoint(syntax.forms):
        return False
    times = {word for mention in mentions for word in mention.words}
    words = {form for word, form in enumerate(syntax.forms) if word not in times and form.isalnum()}
    return bool(words & _DATELINE) and words <= _DATELINE | _BESIDE_A_DATELINE


def is_of_the_present(mention: TimeMention) -> bool:
    """Whether it is like "this morning", "last week" or "a year ago", and not "the next day"."""
    words = mention.time.text.lower().split()
    return "the" not in words and not _OF_THE_PRESENT.isdisjoint(words)


def lasts_onward(syntax: Syntax, mention: TimeMention) -> bool:
    """Whether this is the length of a next step, as in "began in May and ran for a month"."""
    verb = syntax.heads[mention.head]
    is_next_step = verb != ROOT and (syntax.relations[verb], syntax.tags[verb]) == ("conj", "VBD")
    return is_next_step and mention.time.type == "DURATION" and marker_of(syntax, mention) == "for"


def is_speakers_day(mention: TimeMention) -> bool:
    """Whether it counts from the day of writing, whatever day the story has reached."""
    return not _SPEAKERS_DAYS.isdisjoint(mention.time.text.lower().split())


def is_time_limit(syntax: Syntax, mention: TimeMention) -> bool:
    """Whether this is "within 30 days", which allows any day up to the last."""
    start = mention.words.start
    return (
        mention.time.type == "DURATION" and "within" in syntax.forms[max(start - 1, 0) : start + 1]
    )


def _months_of_account(syntax: Syntax, length: TimeMention, end: TimeMention) -> int | None:
    """12 for "the year ended 31 March", and 6 for "the six months to June"."""
    words = syntax.forms[length.words.start : length.words.stop]
    if syntax.forms[length.words.stop : end.words.start] not in _CLOSING:
        return None
    if "the" not in syntax.forms[max(length.words.start - 2, 0) : length.words.stop]:
        return None
    counted = duration_of(length.time.value)
    return (counted and counted.months) or _MONTHS_IN.get(words[-1])


def tells_of_admission(sentence: Sentence) -> bool:
    """Whether it has "was admitted" or "on admission", unlike "he admitted the theft"."""
    lemmas = sentence.lemmas
    is_admitted = "admit" in lemmas and ("admit", "VBN") in zip(lemmas, sentence.xpos, strict=True)
    return is_admitted or not _ADMITTED.isdisjoint(lemmas)


def counted_from(syntax: Syntax, mention: TimeMention) -> Named | None:
    """The "surgery" of "two days after surgery", or the "Effective Date" of a contract."""
    after = mention.words.stop
    if _COUNTING.isdisjoint(syntax.forms[after - 1 : after + 1]):
        return None
    nouns: list[int] = []
    for word in range(after, min(after + _LONGEST_NAME, len(syntax.forms))):
        is_capital = syntax.sentence.words[word].istitle()
        if syntax.tags[word].startswith("NN") or is_capital:
            nouns.append(word)
        elif nouns:
            break
    if not nouns:
        return None
    telling = [word for word in nouns if syntax.forms[word] != "date"] or nouns
    name = " ".join(syntax.sentence.words[word] for word in nouns)
    return Named(syntax.lemmas[telling[-1]].lower(), name)


def governor_of(syntax: Syntax, mention: TimeMention) -> int:
    """The word that the time modifies; or its subject, in "the deadline is 5 May"."""
    word = mention.head
    subjects = syntax.below(word, "nsubj")
    if subjects and subjects[0] not in mention.words:
        return subjects[0]
    word = _with_its_part(syntax, word)
    if syntax.markers[word] == "than" and syntax.heads[word] != ROOT:  # "no later than May"
        word = syntax.heads[word] if syntax.tags[syntax.heads[word]] in ("RBR", "JJR") else word
    return word if syntax.heads[word] == ROOT else syntax.heads[word]


def _with_its_part(syntax: Syntax, word: int) -> int:
    """The "end" of "the end of May", given "May"; or else the word itself."""
    head = syntax.heads[word]
    is_part = syntax.markers[word] == "of" and syntax.forms[head] in _PARTS
    return head if is_part else word
