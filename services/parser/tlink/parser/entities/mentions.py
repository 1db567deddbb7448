"""The names, nouns and pronouns of a document: all that can refer to someone or something."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from tlink.document import Document, Sentence
from tlink.document.model import ROOT, BlockKind
from tlink.document.spans import by_sentence, words_of
from tlink.parser.entities.sexes import FEMALE_CHANCES
from tlink.parser.entities.spans import name_spans
from tlink.parser.entities.weights import FEMALE, Floats

_NOUNS = frozenset({"NN", "NNS"})
_PRONOUNS = frozenset({"PRP", "PRP$"})
_WANTED = _NOUNS | _PRONOUNS
_NOT_REFERRING = frozenset({"compound", "amod", "flat", "fixed", "obl:unmarked", "nmod:unmarked"})
_NOT_PROSE = (BlockKind.CODE, BlockKind.MARKUP)


class MentionForm(IntEnum):
    """How a mention refers."""

    NAME = 0
    NOUN = 1
    PRONOUN = 2
    PAIR = 3
    """Two or more joined by "and", for which "they" may stand."""


@dataclass(slots=True, eq=False)
class Referent:
    """Whoever or whatever some mentions refer to.

    `kind` is a column of `EntityWeights.kinds`. `female` is the chance that a person is a woman.
    A pair has its `members`.
    """

    name: str
    kind: int
    is_named: bool
    female: float = 0.5
    members: Sequence["EntityMention"] = ()


@dataclass(slots=True, eq=False)
class EntityMention:
    """A name, noun or pronoun in the sentence at `index`. `head` is its top word in the tree.

    `text` is a name as written, or else the head in lower case. `chances` has the columns of
    `EntityWeights.kinds`. `descriptions` are the nouns beside a name that say what it is. A mention
    that is `beside` another is the same thing said twice: "Ann Lee, the mayor".
    """

    sentence: Sentence
    index: int
    words: range
    head: int
    form: MentionForm
    text: str
    title: str = ""
    chances: Sequence[float] = ()
    referent: Referent | None = None
    beside: "EntityMention | None" = None
    descriptions: list[str] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.sentence.starts[self.words.start]

    @property
    def end(self) -> int:
        return self.sentence.ends[self.words.stop - 1]

    @property
    def relation(self) -> str:
        return self.sentence.deprels[self.head]

    @property
    def is_plural(self) -> bool:
        return self.form is MentionForm.PAIR or self.sentence.xpos[self.head] in ("NNS", "NNPS")

    def word_before(self, distance: int = 1) -> str:
        place = self.words.start - distance
        return self.sentence.words[place].lower() if place >= 0 else ""

    def below(self, *relations: str) -> list[int]:
        """The head's dependents that have one of these relations."""
        heads, deprels, head = self.sentence.heads, self.sentence.deprels, self.head
        return [w for w, above in enumerate(heads) if above == head and deprels[w] in relations]


def find_mentions(document: Document, kinds: Sequence[Floats]) -> list[EntityMention]:
    """The mentions in text order. `kinds` is `EntityWeights.kinds` of each sentence."""
    times = by_sentence(document.sentences, document.times)
    is_code = np.zeros(len(document.text) + 1, bool)
    for block in document.blocks:
        if block.kind in _NOT_PROSE:
            is_code[block.start : block.end] = True
    mentions: list[EntityMention] = []
    rows, first_row = [], 0
    for index, sentence in enumerate(document.sentences):
        timed = {word for time in times.get(index, ()) for word in words_of(sentence, time)}
        found = _of_sentence(document.text, sentence, index, timed)
        for mention in found:
            if not is_code[sentence.starts[mention.head]]:
                mentions.append(mention)
                rows.append((first_row + mention.words.start, first_row + mention.words.stop))
        first_row += len(sentence.words)
    if mentions:
        for mention, chances in zip(mentions, _chances(np.concatenate(kinds), rows), strict=True):
            first = mention.sentence.words[mention.words.start].lower()
            chances[FEMALE] = FEMALE_CHANCES.get(first, chances[FEMALE])
            mention.chances = chances
    return mentions


def _chances(kinds: Floats, rows: list[tuple[int, int]]) -> list[list[float]]:
    """For each run of rows, the mean of their log-odds as chances. The first row tells the sex."""
    starts, stops = np.array(rows).T
    sums = np.vstack([np.zeros(kinds.shape[1]), kinds.cumsum(axis=0, dtype=np.float64)])
    odds = np.exp((sums[stops] - sums[starts]) / (stops - starts)[:, None])
    odds[:, :FEMALE] /= odds[:, :FEMALE].sum(axis=1, keepdims=True)
    odds[:, FEMALE] = np.clip(1 / (1 + np.exp(-kinds[starts, FEMALE])), 0.05, 0.95)
    chances: list[list[float]] = odds.tolist()
    return chances


def _of_sentence(text: str, sentence: Sentence, index: int, timed: set[int]) -> list[EntityMention]:
    heads, deprels = sentence.heads, sentence.deprels
    by_head: dict[int, EntityMention] = {}
    taken = set(timed)
    for words, title in name_spans(sentence, timed):
        tops = [word for word in words if heads[word] not in words]
        head = next((word for word in tops if deprels[word] != "compound"), tops[-1])
        name = " ".join(text[sentence.starts[words[0]] : sentence.ends[words[-1]]].split())
        name = name.replace("- ", "-")  # broken at the end of a line
        # "Judge Lee" may hang from its title.
        while title and deprels[head] == "flat" and heads[head] < head:
            head = heads[head]
        by_head[head] = EntityMention(sentence, index, words, head, MentionForm.NAME, name, title)
        taken.update(words, [head])
    for word, tag in enumerate(sentence.xpos):
        if tag in _WANTED and word not in taken and deprels[word] not in _NOT_REFERRING:
            form, lower = (
                MentionForm.NOUN if tag in _NOUNS else MentionForm.PRONOUN,
                sentence.words[word].lower(),
            )
            by_head[word] = EntityMention(sentence, index, range(word, word + 1), word, form, lower)
    found = [by_head[head] for head in sorted(by_head)]
    for mention in found:
        if heads[mention.head] != ROOT and (other := by_head.get(heads[mention.head])):
            _note_description(mention, other)
    return sorted([*found, *_pairs(found, by_head)], key=lambda mention: mention.head)


def _note_description(below: EntityMention, above: EntityMention) -> None:
    """Links the two halves of "Ann Lee, the mayor", "the mayor, Ann Lee" and "Lee is mayor"."""
    relation = below.relation
    if relation == "nsubj" and above.form is MentionForm.NOUN and not above.below("case"):
        if below.form is not MentionForm.NOUN and below.text != "it":
            above.beside = below
    elif relation in ("appos", "nmod:desc") and {below.form, above.form} == {
        MentionForm.NAME,
        MentionForm.NOUN,
    }:
        name, noun = (below, above) if below.form is MentionForm.NAME else (above, below)
        if not noun.is_plural:
            noun.beside = name
            name.descriptions.append(noun.text)
            name.head = above.head if noun is above else name.head


def _pairs(
    found: list[EntityMention], by_head: dict[int, EntityMention]
) -> Iterator[EntityMention]:
    joined: dict[EntityMention, list[EntityMention]] = {}
    for mention in found:
        first = mention.relation == "conj" and by_head.get(mention.sentence.heads[mention.head])
        if first and not mention.beside:
            joined.setdefault(first, [first]).append(mention)
    for first, members in joined.items():
        pair = EntityMention(
            first.sentence, first.index, first.words, first.head, MentionForm.PAIR, "and"
        )
        pair.referent = Referent("", 0, is_named=False, members=members)
        yield pair
