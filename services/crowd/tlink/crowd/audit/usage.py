"""Where each marked token or lemma occurs, with its mark and without."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tlink.crowd.audit.marked import AuditedSentence
from tlink.runtime.stopping import checkpoint


class Use(NamedTuple):
    """One place where a phrase occurs."""

    sentence: AuditedSentence
    words: range


@dataclass(slots=True)
class Uses:
    """The places where a phrase is marked, and those where it is not."""

    marked: list[Use] = field(default_factory=list)
    unmarked: list[Use] = field(default_factory=list)

    @property
    def total(self) -> int:
        return len(self.marked) + len(self.unmarked)


Phrase = tuple[tuple[str, str], ...]
"""Tokens or lemmas, each with its part of speech."""
Usage = dict[Phrase, Uses]


def usage(sentences: Sequence[AuditedSentence], kind: str, *, lemmas: bool) -> Usage:
    """The uses of each phrase that is somewhere a mention of this kind."""
    checkpoint()

    def phrase(sentence: AuditedSentence) -> Phrase:
        return tuple(zip(sentence.lemmas if lemmas else sentence.tokens, sentence.pos, strict=True))

    uses: Usage = defaultdict(Uses)
    for sentence in sentences:
        whole = phrase(sentence) if sentence.marks[kind] else ()
        for words, _ in sentence.marks[kind]:
            uses[whole[words.start : words.stop]].marked.append(Use(sentence, words))
    openings = {known[:length] for known in uses for length in range(1, len(known) + 1)}
    firsts = {known[0] for known in uses}
    for sentence in sentences:
        whole, covered = phrase(sentence), sentence.covered(kind)
        for first in [index for index, word in enumerate(whole) if word in firsts]:
            for last in range(first, len(whole)):
                if last in covered or (part := whole[first : last + 1]) not in openings:
                    break
                if part in uses:
                    uses[part].unmarked.append(Use(sentence, range(first, last + 1)))
    return dict(uses)


def within(whole: Usage, corpora: Collection[str]) -> Usage:
    """What `usage` would give for the sentences of these corpora alone."""
    return {
        phrase: Uses(marked, [use for use in uses.unmarked if use.sentence.corpus in corpora])
        for phrase, uses in whole.items()
        if (marked := [use for use in uses.marked if use.sentence.corpus in corpora])
    }
