"""What the two networks learn from: GUM's chains, and the model-labelled names of names.tsv."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tlink.archive.inputs import Archive
from tlink.archive.source import ReadingOptions, Source
from tlink.document import Document
from tlink.parser.bundled.encoder import Encoder
from tlink.parser.entities.antecedents import CLASSES, HE, SHE, antecedents_of
from tlink.parser.entities.finder import referring_mentions
from tlink.parser.entities.mentions import EntityMention, MentionFinder, MentionForm
from tlink.parser.entities.spans import name_spans
from tlink.parser.entities.weights import ORGANISATION, OTHER, PERSON, EntityWeights, Floats
from tlink.parser.sentences import split_sentences
from training.corpora import DATA
from training.entities.gum import Annotated, Marked

NAMES = Path(__file__).parent / "names.tsv"
UNKNOWN = -1
_KINDS = dict.fromkeys(("person", "man", "woman"), PERSON) | {
    "organization": ORGANISATION,
    "organisation": ORGANISATION,
}
_SEXES = {"man": 0, "woman": 1}
_USES_OF_A_NAME = 3
_NAME_WEIGHT = 3


class Word(NamedTuple):
    """`female` is 0, 1 or `UNKNOWN`."""

    hidden: Floats
    kind: int
    female: int
    weight: float


class Choice(NamedTuple):
    """A pronoun's options, a row each, and which of them are right."""

    features: NDArray[np.intp]
    is_right: NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Encoded:
    """A document of GUM as tlink parses it, with the encoder's vectors for each sentence."""

    gold: Annotated
    parsed: Document
    hidden: list[Floats]


def encode(encoder: Encoder, gold: Annotated) -> Encoded:
    bare = gold.bare
    readings = encoder.read(bare.sentences, [False] * len(bare.sentences), all_trees=True)
    parsed = replace(bare, sentences=[reading.parsed for reading in readings if reading.parsed])
    return Encoded(gold, parsed, [reading.hidden for reading in readings])


def gum_words(encoded: Encoded) -> Iterator[Word]:
    """The head of each mention, and the other words of a name."""
    sentences, sexes = encoded.gold.document.sentences, {}
    shortest: dict[tuple[int, int], Marked] = {}
    for marked in encoded.gold.marked:
        shortest.setdefault((marked.index, marked.head), marked)
        pronoun = CLASSES.get(sentences[marked.index].words[marked.head].lower())
        if pronoun in (HE, SHE):
            sexes[marked.chain] = int(pronoun == SHE)
    for (index, head), marked in shortest.items():
        sentence = sentences[index]
        names = (words for words, _ in name_spans(sentence) if head in words)
        name = next(names, None)
        words = [word for word in name or [head] if word in marked.words]
        kind = _KINDS.get(marked.kind, OTHER)
        is_surname = name is not None and len(words) == 1
        for word in words:
            tells_sex = kind == PERSON and word == words[0] and not is_surname
            female = sexes.get(marked.chain, UNKNOWN) if tells_sex else UNKNOWN
            yield Word(encoded.hidden[index][word], kind, female, 2 if name else 1)


def labelled_words(encoder: Encoder) -> Iterator[Word]:
    """The words of the first few uses of each name in names.tsv."""
    labels: dict[str, dict[str, str]] = defaultdict(dict)
    for line in NAMES.read_text("utf-8").splitlines():
        path, name, label = line.split("\t")
        labels[path][name] = label
    for path, names in labels.items():
        sources = Archive([DATA / "chronologies" / "pool" / path], ReadingOptions())
        uses = dict.fromkeys(names, _USES_OF_A_NAME)
        for source in (each for each in sources if isinstance(each, Source)):
            yield from _uses(encoder, source.document, names, uses)


def _uses(
    encoder: Encoder, document: Document, labels: dict[str, str], uses: dict[str, int]
) -> Iterator[Word]:
    for sentence in split_sentences(document):
        text = " ".join(document.text[sentence.start : sentence.end].split())
        if not any(left and name in text for name, left in uses.items()):
            continue
        (reading,) = encoder.read([sentence], [False], all_trees=True)
        for words, _ in name_spans(reading.parsed or sentence):
            spelled = document.text[sentence.starts[words[0]] : sentence.ends[words[-1]]]
            if uses.get(name := " ".join(spelled.split())):
                uses[name] -= 1
                kind, female = _KINDS.get(labels[name], OTHER), _SEXES.get(labels[name], UNKNOWN)
                for word in words:
                    own = female if word == words[0] else UNKNOWN
                    yield Word(reading.hidden[word], kind, own, _NAME_WEIGHT / len(words) ** 0.5)


def choices(encoded: Encoded, weights: EntityWeights) -> Iterator[Choice]:
    """A choice for each third-person pronoun. With no right option, standing for none is right."""
    finder = MentionFinder(encoded.parsed, weights)
    for index, hidden in enumerate(encoded.hidden):
        finder.add(index, set(), hidden)
    mentions = referring_mentions(encoded.parsed, finder.mentions())
    candidates = antecedents_of(encoded.parsed.text, mentions)
    by_head: dict[tuple[int, int], list[Marked]] = defaultdict(list)
    for marked in encoded.gold.marked:
        by_head[marked.index, marked.head].append(marked)
    chains = [_chain(mention, by_head) for mention in mentions]
    for pronoun in np.unique(candidates.pronouns).tolist():
        rows = candidates.pronouns == pronoun
        own = chains[pronoun]
        is_right = np.array(
            [bool(own) and chains[each] == own for each in candidates.options[rows]]
        )
        is_right[0] = not is_right[1:].any()
        yield Choice(candidates.features[rows], is_right)


def _chain(mention: EntityMention, by_head: dict[tuple[int, int], list[Marked]]) -> str:
    for word in (mention.head, *reversed(mention.words)):
        if marked := by_head.get((mention.index, word)):
            if mention.form is MentionForm.PAIR:
                return marked[-1].chain if len(marked) > 1 else ""
            return marked[0].chain
    return ""
