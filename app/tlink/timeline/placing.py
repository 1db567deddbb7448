"""Places a link in the calendar, and checks it against the words and tense of its sentence."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tlink.document import Document, Link, Relation, Time
from tlink.document.pairs import Pair
from tlink.document.ranges import DateRange, date_range, day_range
from tlink.document.signals import is_bracketed_year
from tlink.document.spans import words_of
from tlink.timeline.entry import PRESENT, Entry
from tlink.timeline.lexicon import REPORTING, Status
from tlink.timeline.status import Statuses
from tlink.timeline.syntax import Syntax

_BOUNDING = {
    **dict.fromkeys(("before", "prior to", "ahead of"), Relation.BEFORE),
    **dict.fromkeys(("after", "following", "beyond"), Relation.AFTER),
    **dict.fromkeys(("by", "until", "till", "up to", "through"), Relation.BEFORE_OR_OVERLAP),
    **dict.fromkeys(("since", "from"), Relation.OVERLAP_OR_AFTER),
}
# "Closed until May" is neither "closed in May" nor "closed before May", whatever a model says.
_CORRECTS = {
    Relation.BEFORE: {Relation.OVERLAP},
    Relation.AFTER: {Relation.OVERLAP},
    Relation.BEFORE_OR_OVERLAP: {Relation.OVERLAP, Relation.BEFORE},
    Relation.OVERLAP_OR_AFTER: {Relation.OVERLAP, Relation.AFTER},
}
_PERIOD_JOINS = {"from": {"to", "until", "till", "through", "-", "–"}, "between": {"and"}}
_MOVING = frozenset({"move", "postpone", "delay", "reschedule", "shift", "push", "bring", "change"})
_NEWS_DAYS = 7
"""For so long, news tells of an event in the present tense."""


class _Period(NamedTuple):
    days: DateRange
    words: range


class Placer:
    """Makes the entries of one sentence, without their phrases."""

    def __init__(
        self, document: Document, syntax: Syntax, statuses: Statuses, times: Sequence[Time]
    ) -> None:
        self._syntax = syntax
        self._statuses = statuses
        self._today = day_range(document.date) if document.date else None
        self._periods = self._find_periods(times)

    def place(self, pair: Pair, link: Link, min_confidence: float) -> Entry:
        relation, time = link.relation, pair.time
        days = self._today if time.value == PRESENT else date_range(time.value)
        if time.id in self._periods and relation.coarse is Relation.OVERLAP:
            relation, days = Relation.OVERLAP, self._periods[time.id].days
        elif days and (bound := self._bound(pair)) and relation in _CORRECTS[bound]:
            relation = bound
        status = self._status(pair)
        confidence = 1.0 if link.confidence is None else link.confidence
        span = pair.sentence.start, pair.sentence.end
        entry = Entry("", status, relation, confidence, pair.event, time, days, span)
        if relation is Relation.VAGUE:
            entry.doubt = "the sentence does not order them"
        elif confidence < min_confidence:
            entry.doubt = "low confidence"
        else:
            entry.doubt = self._clash(entry, pair)
        if status is Status.FACT and self._is_ahead(entry, pair):
            entry.status = Status.PLANNED
        return entry

    def is_idle(self, entry: Entry, pair: Pair) -> bool:
        """A bound that tense alone gives, such as "said" before "next week", is no news."""
        syntax, word = self._syntax, self._syntax.predicate(pair.event_word)
        is_preposition = syntax.relations[word] == "case"  # "according to"
        if is_preposition or self._is_citation(pair):
            return True
        if entry.relation is Relation.OVERLAP or self.is_direct(pair):
            return False
        if syntax.lemmas[word] in REPORTING and word in syntax.clauses:
            return True
        if self._today is None or entry.days is None or self._bound(pair):
            return False
        if entry.days.first > self._today.last:
            return entry.status is Status.FACT
        is_over = entry.days.last < self._today.last - _NEWS_DAYS
        return is_over and syntax.tense(word) not in ("past", None)

    def is_direct(self, pair: Pair) -> bool:
        return self._syntax.heads[pair.time_word] == self._syntax.predicate(pair.event_word)

    def time_words(self, time: Time) -> range:
        """The words of the time, or of the whole period that it begins or ends."""
        period = self._periods.get(time.id)
        return period.words if period else words_of(self._syntax.sentence, time)

    def _status(self, pair: Pair) -> Status:
        """In "could finish the work by July", the work is real, but its date is only possible."""
        status = self._statuses.of(pair.event_word)
        if status is Status.FACT and pair.event_word not in self._syntax.clauses:
            clause = next((word for word in pair.path if word in self._syntax.clauses), None)
            return status if clause is None else self._statuses.of(clause)
        return status

    def _is_citation(self, pair: Pair) -> bool:
        """As in "(Ng and Kan, 2012)", which dates a source and nothing that the sentence tells."""
        syntax, word = self._syntax, pair.time_word
        if not pair.time.text.isdigit() or not is_bracketed_year(syntax.sentence, word):
            return False
        name = word - 1 - (syntax.forms[word - 1] == ",")
        return syntax.tags[name] == "NNP" or syntax.forms[name] in ("al.", ".")

    def _find_periods(self, times: Sequence[Time]) -> dict[str, _Period]:
        """ "From 1914 to 1918" is one period, which both of its times stand for."""
        periods, syntax = {}, self._syntax
        for start, end in pairwise(times):
            first, last = date_range(start.value), date_range(end.value)
            left, right = words_of(syntax.sentence, start), words_of(syntax.sentence, end)
            joins = _PERIOD_JOINS.get(syntax.forms[left.start - 1], {"-", "–"})
            is_joined = right.start == left.stop + 1 and syntax.forms[left.stop] in joins
            is_move = _MOVING.intersection(syntax.lemmas[max(left.start - 6, 0) : left.start])
            if first and last and first.first <= last.first and is_joined and not is_move:
                label = f"{first.label} to {last.label}"
                days = DateRange(first.first, last.last, label)
                periods[start.id] = periods[end.id] = _Period(days, range(left.start, right.stop))
        return periods

    def _bound(self, pair: Pair) -> Relation | None:
        """What the time's own preposition says, also in "by the end of May"."""
        syntax, word = self._syntax, pair.time_word
        if syntax.markers[word] == "of" and syntax.heads[word] != pair.event_word:
            word = syntax.heads[word]
        return _BOUNDING.get(syntax.markers[word])

    def _clash(self, entry: Entry, pair: Pair) -> str | None:
        """A tense that does not fit the date shows that the link or the date is wrong."""
        word = self._syntax.predicate(pair.event_word)
        if self._today is None or self._statuses.is_planning(word):
            return None
        today, is_fact = self._today.last, entry.status is Status.FACT
        match self._syntax.tense(word):
            # A day's grace, for a report that was filed across the date line.
            case "past" if is_fact and (entry.earliest or today) > today + 1:
                return "past tense, but a future date"
            case "future" if (entry.latest or today) < today:
                return "future tense, but a past date"
            case "present" if is_fact and (entry.latest or today) < today - _NEWS_DAYS:
                if self._syntax.tags[word] != "VBN" and not self.is_direct(pair):
                    return "present tense, but a past date"
        return None

    def _is_ahead(self, entry: Entry, pair: Pair) -> bool:
        """Nothing that follows the document's own date is a fact yet."""
        syntax, word = self._syntax, self._syntax.predicate(pair.event_word)
        if syntax.markers[pair.time_word] == "for" and self._statuses.is_planning(word):
            return True
        if self._today is None or entry.days is None or entry.days.first <= self._today.last:
            return False
        return syntax.tense(word) != "past" and entry.relation is not Relation.BEFORE
