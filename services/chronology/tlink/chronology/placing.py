"""Places a link in the calendar, and checks it against the words and tense of its sentence."""

import re
from collections.abc import Sequence

from tlink.chronology.periods import periods_of
from tlink.chronology.placement import LOW_CONFIDENCE, PRESENT, Entry
from tlink.chronology.status import Statuses
from tlink.document import Document, Link, Relation, Time
from tlink.document.model import Status
from tlink.document.pairs import Pair
from tlink.document.ranges import DateRange, date_range, day_range
from tlink.document.signals import is_bracketed_year
from tlink.document.spans import words_of
from tlink.english.lexicon import REPORTING
from tlink.english.syntax import Syntax
from tlink.protocols.chronology import DEFAULT_CONFIDENCE

WITHIN = frozenset({"on", "in", "at", "during"})
_BOUNDING = {
    **dict.fromkeys(("before", "prior to", "ahead of"), Relation.BEFORE),
    **dict.fromkeys(("after", "following", "beyond"), Relation.AFTER),
    **dict.fromkeys(("by", "until", "till", "up to", "through"), Relation.BEFORE_OR_OVERLAP),
    **dict.fromkeys(("since", "from"), Relation.OVERLAP_OR_AFTER),
}
# Trees seldom make one preposition of these.
_LIMITS = {
    **dict.fromkeys(("no later than", "not later than"), Relation.BEFORE_OR_OVERLAP),
    **dict.fromkeys(("no earlier than", "not earlier than"), Relation.OVERLAP_OR_AFTER),
}
# "Closed until May" is neither "closed in May" nor "closed before May", whatever a model says.
_CORRECTS = {
    Relation.BEFORE: {Relation.OVERLAP},
    Relation.AFTER: {Relation.OVERLAP},
    Relation.BEFORE_OR_OVERLAP: {Relation.OVERLAP, Relation.BEFORE},
    Relation.OVERLAP_OR_AFTER: {Relation.OVERLAP, Relation.AFTER},
}
# The value of "the end of May" is all of May, so what comes before it may lie in May.
_PARTS = {
    Relation.BEFORE: re.compile(r"\b(?:end|close|later?|mid|middle)\b.", re.IGNORECASE),
    Relation.AFTER: re.compile(r"\b(?:start|beginning|early|earlier|mid|middle)\b.", re.IGNORECASE),
}
_WIDER = {Relation.BEFORE: Relation.BEFORE_OR_OVERLAP, Relation.AFTER: Relation.OVERLAP_OR_AFTER}
_STATED = 0.9
"""The least confidence of a relation that the event's own preposition gives."""
_NEWS_DAYS = 7
"""For so long, news tells of an event in the present tense."""


class Placer:
    """Makes the entries of one sentence, without their phrases."""

    def __init__(
        self, document: Document, syntax: Syntax, statuses: Statuses, times: Sequence[Time]
    ) -> None:
        self._syntax = syntax
        self._statuses = statuses
        self._today = day_range(document.date) if document.date else None
        self._periods = periods_of(syntax.sentence, times)
        self._limits = {time.id: _LIMITS.get(self._three_words_before(time)) for time in times}

    def place(self, pair: Pair, link: Link) -> Entry:
        time = pair.time
        days = self._today if time.value == PRESENT else date_range(time.value)
        relation, confidence = link.relation, 1.0 if link.confidence is None else link.confidence
        if days and (stated := self._stated(pair, days, relation)):
            relation, confidence = stated, max(confidence, _STATED)
        if time.id in self._periods and relation.coarse is Relation.OVERLAP:
            relation, days = Relation.OVERLAP, self._periods[time.id].days
        elif days:
            relation = self._corrected(pair, relation)
        status = self._status(pair)
        span = pair.sentence.start, pair.sentence.end
        entry = Entry("", status, relation, confidence, pair.event, time, days, span)
        if relation is Relation.VAGUE:
            entry.doubt = "the sentence does not order them"
        elif clash := self._clash(entry, pair):
            entry.doubt = clash
        elif confidence < DEFAULT_CONFIDENCE:
            entry.doubt = LOW_CONFIDENCE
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

    def _stated(self, pair: Pair, days: DateRange, predicted: Relation) -> Relation | None:
        """What the words leave no doubt of: "lasted until 1918", "left on Monday"."""
        if not self.is_direct(pair) or predicted is Relation.VAGUE:
            return None
        marker = self._syntax.markers[pair.time_word]
        if pair.time.id in self._periods or self._is_appointment(pair):
            return Relation.OVERLAP
        if marker != "from" and (bound := self._bound(pair)):  # "rose from last year" compares
            return bound
        is_past = self._syntax.tense(self._syntax.predicate(pair.event_word)) == "past"
        if marker == "on" and is_past and days.first == days.last:
            return Relation.OVERLAP
        is_plain = marker in WITHIN or (not marker and pair.time.text.endswith("later"))
        return predicted if is_plain and predicted is Relation.OVERLAP else None

    def _corrected(self, pair: Pair, relation: Relation) -> Relation:
        if (bound := self._bound(pair)) and relation in _CORRECTS[bound]:
            relation = bound
        is_part = relation in _PARTS and _PARTS[relation].search(pair.time.text)
        return _WIDER[relation] if is_part else relation

    def _bound(self, pair: Pair) -> Relation | None:
        """What the time's own preposition says, also in "by the end of May"."""
        syntax, word = self._syntax, pair.time_word
        if syntax.markers[word] == "of" and syntax.heads[word] != pair.event_word:
            word = syntax.heads[word]
        marker = syntax.markers[word]
        is_inside = marker != "from" and f" {marker} " in pair.time.text  # "the week before last"
        return self._limits.get(pair.time.id) or (None if is_inside else _BOUNDING.get(marker))

    def _three_words_before(self, time: Time) -> str:
        start = words_of(self._syntax.sentence, time).start
        return " ".join(self._syntax.forms[max(start - 3, 0) : start])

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

    def _is_appointment(self, pair: Pair) -> bool:
        """ "Was set for May" dates what was set, and not the setting."""
        word = self._syntax.predicate(pair.event_word)
        return self._syntax.markers[pair.time_word] == "for" and self._statuses.is_planning(word)

    def _is_ahead(self, entry: Entry, pair: Pair) -> bool:
        """Nothing that follows the document's own date is a fact yet."""
        syntax, word = self._syntax, self._syntax.predicate(pair.event_word)
        if self._is_appointment(pair):
            return True
        if self._today is None or entry.days is None or entry.days.first <= self._today.last:
            return False
        return syntax.tense(word) != "past" and entry.relation is not Relation.BEFORE
