"""Which words of each sentence stand for which of the document's people and organisations."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tlink.document.model import ROOT, Document, Entity
from tlink.english.syntax import Syntax

_RELATIVE_PRONOUNS = frozenset({"who", "whom", "which", "that"})


class Naming(NamedTuple):
    """Words that stand for an entity or, as "they" may, for several."""

    words: range
    entities: list[Entity]


def namings_by_sentence(document: Document) -> dict[int, list[Naming]]:
    """Each sentence's namings, in text order."""
    ends = [sentence.end for sentence in document.sentences]
    found: dict[tuple[int, int, int], list[Entity]] = defaultdict(list)
    for entity in document.entities:
        for span in entity.mentions:
            if (index := bisect_right(ends, span.start)) < len(ends):
                sentence = document.sentences[index]
                start = bisect_right(sentence.ends, span.start)
                found[index, start, bisect_left(sentence.starts, span.end)].append(entity)
    namings: dict[int, list[Naming]] = defaultdict(list)
    for index, start, stop in sorted(found):
        if start < stop:
            namings[index].append(Naming(range(start, stop), found[index, start, stop]))
    return namings


class Cast:
    """The people and organisations of one sentence."""

    def __init__(self, syntax: Syntax, namings: list[Naming]) -> None:
        self.syntax, self.namings = syntax, namings
        # In "Lee's wife", the shorter naming has the word "Lee".
        longest_first = sorted(namings, key=lambda naming: -len(naming.words))
        self._at = {word: naming.entities for naming in longest_first for word in naming.words}

    def at(self, noun: int) -> list[Entity]:
        """Whom the noun stands for, alone or with the name beside it: "the mayor, Ann Lee"."""
        beside = (noun, *self.syntax.below(noun, "appos", "flat"))
        if self._at.keys().isdisjoint(beside):
            return []
        found = [self._at[word] for word in beside if word in self._at]
        return max(found, key=lambda entities: entities[0].is_named)

    def all_at(self, noun: int) -> Iterator[Entity]:
        """The same, for each part of "Lee and Chan"."""
        for word in (noun, *self.syntax.below(noun, "conj")):
            yield from self.at(word)


def listed(entities: list[Entity]) -> str:
    """Such as "Ann, Bo and Cy"."""
    *others, last = (entity.name for entity in entities)
    return f"{', '.join(others)} and {last}" if others else last


def subject_of(syntax: Syntax, verb: int) -> int | None:
    """The verb's subject, which may stand before another verb: "Lee paid and left"."""
    while syntax.heads[verb] != ROOT and verb not in syntax.with_subject:
        head, relation = syntax.heads[verb], syntax.relations[verb]
        if relation == "acl" and syntax.markers[verb] == "":
            return head
        if relation == "xcomp" and (objects := syntax.below(head, "obj", "iobj")):
            return objects[0]
        if relation not in ("conj", "xcomp"):
            return None
        verb = head
    for subject in syntax.below(verb, "nsubj"):
        is_relative = syntax.is_relative(verb) and syntax.forms[subject] in _RELATIVE_PRONOUNS
        return syntax.heads[verb] if is_relative else subject
    return None


def is_passive(syntax: Syntax, verb: int) -> bool:
    if syntax.tags[verb] != "VBN":
        return False
    while syntax.shares_auxiliaries(verb) and not syntax.below(verb, "aux"):
        verb = syntax.heads[verb]
    is_bare = syntax.relations[verb] == "acl" and not syntax.below(verb, "aux")
    return is_bare or syntax.has(verb, "aux:pass") or syntax.has(verb, "nsubj:pass")
