"""Whether one telling only restates another, so that merging them can hide nothing.

The scorer learnt from news, where two like sentences are mostly of one happening. In a contract or
a case report they mostly are not: "Section 5(a) is deleted", "Section 5(b) is deleted".
"""

import re
from collections.abc import Mapping

from tlink.chronology.happenings.telling import Telling
from tlink.chronology.happenings.words import WORD, read_word, stems_in, stems_of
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

    def __init__(self, tellings: Mapping[int, Telling]) -> None:
        self._tellings = tellings
        # "Denied paying" and "police say" add nothing to what happened.
        self._framing = set(stems_of([*GOVERNORS, *MODIFIERS, *REPORTING, "denied"]))
        self._contents: dict[int, dict[int, float]] = {}
        self._forms: dict[int, list[int]] = {}

    def holds(self, first: int, second: int) -> bool:
        one, other = self._tellings[first], self._tellings[second]
        if one.shares_a_sentence(other) or not self._says_the_same(first, second):
            return False
        marks, rivals = (set(_MARK.findall(each.phrase.replace(",", ""))) for each in (one, other))
        if marks - rivals and rivals - marks:
            return False
        if one.extent == other.extent and _differ_only_in_marks(one.sentence, other.sentence):
            return False
        in_one_document = one.document == other.document
        return not in_one_document or _AGAIN.findall(one.phrase) == _AGAIN.findall(other.phrase)

    def _says_the_same(self, first: int, second: int) -> bool:
        one, other = self._tellings[first], self._tellings[second]
        in_one_document = one.document == other.document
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
        telling, rival = self._tellings[first], self._tellings[second]
        if abs(len(one) - len(other)) >= _IN_A_BLANK or telling.shares_a_sentence(rival):
            return False
        own, rivals = set(one).difference(other), set(other).difference(one)
        if not (own and rivals) or max(len(own), len(rivals)) > _IN_A_BLANK:
            return False
        roles = " ".join([*telling.arguments.values(), *rival.arguments.values()])
        arguments = stems_in(roles)
        if own | rivals <= self._framing.difference(arguments):  # "admits", "denies"
            return False
        fixed = [stem for stem in one if stem not in own]
        is_one_form = fixed == [stem for stem in other if stem not in rivals]
        return is_one_form and len(fixed) >= max(len(own), len(rivals))

    def _form(self, place: int) -> list[int]:
        if place not in self._forms:
            telling = self._tellings[place]
            free = stems_in(f"{telling.words} {telling.time}")
            self._forms[place] = [stem for stem in stems_in(telling.sentence) if stem not in free]
        return self._forms[place]

    def _share(self, place: int, other: int) -> float:
        """How much of one's phrase is in the other's sentence or phrase. Rare words weigh more."""
        if not (content := self._content(place)):
            return 0
        said = {*self._content(other), *stems_in(self._tellings[other].sentence)}
        return sum(content[stem] for stem in content if stem in said) / sum(content.values())

    def _content(self, place: int) -> dict[int, float]:
        """The stems that its phrase adds to its own word, and their rarity."""
        if place not in self._contents:
            telling = self._tellings[place]
            own = stems_in(telling.words)
            self._contents[place] = {
                stem: rarity
                for stem, rarity, _, _ in map(read_word, WORD.findall(telling.phrase))
                if stem and stem not in own and stem not in self._framing
            }
        return self._contents[place]


def _differ_only_in_marks(one: str, other: str) -> bool:
    """The mark may lie beyond the phrase: "was paid (invoice 7)", "was paid (invoice 8)"."""
    return one != other and _MARK.sub("", one) == _MARK.sub("", other)
