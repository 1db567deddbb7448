"""Whether one telling only restates another, so that merging them can hide nothing.

The scorer learnt from news, where two like sentences are mostly of one happening. In a contract or
a case report they mostly are not: "Section 5(a) is deleted", "Section 5(b) is deleted".
"""

import re

from tlink.chronology.happenings.tellings import Tellings
from tlink.document.model import Status
from tlink.english.lexicon import GOVERNORS, MODIFIERS, REPORTING

DENIALS = frozenset({Status.DENIED, Status.NEGATED})

_IN_ONE_DOCUMENT = 0.85
"""A writer who tells a thing twice has little to add. This much of one phrase must be in the other
sentence."""
_ACROSS_DOCUMENTS = 0.55
_IN_A_BLANK = 2
"""Sentences of one form differ in up to so many words."""
_MARK = re.compile(
    r"\d(?:\.?\d)*(?:\(\w+\))*|\b(?:left|right|upper|lower|front|rear|positive|negative)\b"
)
"""A number, or another word that tells like things apart."""
_AGAIN = re.compile(r"\b(?:again|another)\b")


class Restating:
    """Compares tellings, by their places."""

    def __init__(self, tellings: Tellings) -> None:
        self._tellings = tellings
        # "Denied paying" and "police say" add nothing to what happened.
        self._framing = set(tellings.stems.of([*GOVERNORS, *MODIFIERS, *REPORTING, "denied"]))
        self._contents: dict[int, set[int]] = {}
        self._forms: dict[int, list[int]] = {}

    def holds(self, first: int, second: int) -> bool:
        one, other = self._tellings.items[first], self._tellings.items[second]
        sentences = self._tellings.sentence_of
        marks, rivals = (set(_MARK.findall(each.phrase.replace(",", ""))) for each in (one, other))
        if sentences[first] == sentences[second] or (marks - rivals and rivals - marks):
            return False
        if one.extent == other.extent and self._differ_only_in_marks(first, second):
            return False
        in_one_document = one.document == other.document
        if in_one_document and _AGAIN.findall(one.phrase) != _AGAIN.findall(other.phrase):
            return False
        least = _IN_ONE_DOCUMENT if in_one_document else _ACROSS_DOCUMENTS
        if (one.status in DENIALS) == (other.status in DENIALS):
            return max(self._share(first, second), self._share(second, first)) >= least
        # A writer does not contradict their own word, and "not in blood" does not deny "in urine".
        if in_one_document and Status.NEGATED in (one.status, other.status):
            return False
        denial, claim = (first, second) if one.status in DENIALS else (second, first)
        return self._share(denial, claim) >= _ACROSS_DOCUMENTS

    def contrast(self, first: int, second: int) -> bool:
        """Whether their sentences are one form, filled in with other words: "stamped the pump
        file", "stamped the valve file". Their dates and their own words do not count."""
        one, other = self._form(first), self._form(second)
        sentence_of = self._tellings.sentence_of
        if abs(len(one) - len(other)) >= _IN_A_BLANK or sentence_of[first] == sentence_of[second]:
            return False
        own, rivals = set(one).difference(other), set(other).difference(one)
        if not (own and rivals) or max(len(own), len(rivals)) > _IN_A_BLANK:
            return False
        arguments = (*self._tellings.arguments[first], *self._tellings.arguments[second])
        if own | rivals <= self._framing.difference(arguments):  # "admits", "denies"
            return False
        fixed = [stem for stem in one if stem not in own]
        is_one_form = fixed == [stem for stem in other if stem not in rivals]
        return is_one_form and len(fixed) >= max(len(own), len(rivals))

    def _form(self, place: int) -> list[int]:
        if place not in self._forms:
            tellings, telling = self._tellings, self._tellings.items[place]
            words = tellings.sentences.words[tellings.sentence_of[place]]
            free = tellings.stems.in_text(f"{telling.words} {telling.time}")
            self._forms[place] = [word for word in words if word not in free]
        return self._forms[place]

    def _differ_only_in_marks(self, first: int, second: int) -> bool:
        """The mark may lie beyond the phrase: "was paid (invoice 7)", "was paid (invoice 8)"."""
        tellings = self._tellings
        one, other = (tellings.sentence_texts[tellings.sentence_of[n]] for n in (first, second))
        return one != other and _MARK.sub("", one) == _MARK.sub("", other)

    def _share(self, place: int, other: int) -> float:
        """How much of one's phrase is in the other's sentence or phrase. Rare words weigh more."""
        tellings, content = self._tellings, self._content(place)
        if not content:
            return 0
        said = self._content(other).union(tellings.sentences.words[tellings.sentence_of[other]])
        rarity = tellings.stems.rarity.__getitem__
        return sum(map(rarity, content & said)) / sum(map(rarity, content))

    def _content(self, place: int) -> set[int]:
        if place not in self._contents:
            telling, stems = self._tellings.items[place], self._tellings.stems
            own = stems.in_text(telling.words)
            content = set(stems.in_text(telling.phrase))
            self._contents[place] = content.difference(own, self._framing)
        return self._contents[place]
