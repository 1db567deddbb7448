"""GUM's documents as bare words, with the mentions that its annotators marked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from tlink.document import Document, Sentence
from tlink.formats.corpora.conllu import read_conllu
from training.corpora import DATA

_BRACKET = re.compile(r"\((\d+)-(\w+)[^()]*(\))?|(\d+)\)")


class Marked(NamedTuple):
    """Words of the sentence at `index` that refer to `chain`, of a `kind` such as "person"."""

    index: int
    words: range
    head: int
    chain: str
    kind: str


@dataclass(frozen=True, slots=True)
class Annotated:
    """`document` has the treebank's trees. Of two mentions with one head, the shorter is first."""

    document: Document
    marked: list[Marked]

    @property
    def bare(self) -> Document:
        """The document with its sentences and words, and no more."""
        sentences = [Sentence(s.words, s.starts, s.ends) for s in self.document.sentences]
        return replace(self.document, sentences=sentences)


def read_gum(part: str) -> Iterator[Annotated]:
    """The documents of "train", "dev" or "test"."""
    text = (DATA / "ud-gum" / f"{part}.conllu").read_text("utf-8")
    rows = (line.split("\t") for line in text.split("\n"))
    notes = (row[9] for row in rows if row[0].isdecimal())
    for document in read_conllu(text, part):
        marked = [
            mention
            for index, sentence in enumerate(document.sentences)
            for mention in _marked(index, sentence, [next(notes) for _ in sentence.words])
        ]
        yield Annotated(document, sorted(marked, key=lambda m: (m.index, m.head, len(m.words))))


def _marked(index: int, sentence: Sentence, notes: list[str]) -> Iterator[Marked]:
    opened: dict[str, list[tuple[int, str]]] = {}
    for word, note in enumerate(notes):
        brackets = note.partition("Entity=")[2].partition("|")[0]
        for opening, kind, is_closed, closing in _BRACKET.findall(brackets):
            if opening:
                opened.setdefault(opening, []).append((word, kind))
            if (is_closed or closing) and opened.get(chain := opening or closing):
                start, kind = opened[chain].pop()
                words = range(start, word + 1)
                tops = [each for each in words if sentence.heads[each] not in words]
                head = min(tops, key=lambda each: sentence.upos[each] == "PUNCT")
                yield Marked(index, words, head, chain, kind)
