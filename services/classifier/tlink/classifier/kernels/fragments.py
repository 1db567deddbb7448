"""A convolution kernel over the small fragments of the path tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tlink.classifier.kernels.features import Codes, FeatureKernel, decode, encode
from tlink.classifier.pairing import PairedSentence
from tlink.document.pairs import Pair
from tlink.english.clauses import Clauses


@dataclass(frozen=True, kw_only=True)
class FragmentKernel(FeatureKernel):
    """Counts the shared fragments of up to three nodes, where PT counts those of every size.

    A word of the path is a node, labelled with its relation and its side (the event's, the time's,
    or the top), over its lemma, its auxiliaries, modal or copula, and its marker. So few fragments
    can be listed, which makes a prediction a few look-ups.
    """

    kind = "fragments"

    def views(self, sentences: Sequence[PairedSentence[Pair]]) -> list[bytes]:
        return [view for sentence in sentences for view in _views(sentence)]

    def hashes(self, views: Sequence[bytes]) -> tuple[Codes, NDArray[np.intp]]:
        return decode(views), np.array([len(view) // 4 for view in views])


def _views(sentence: PairedSentence[Pair]) -> Iterator[bytes]:
    known: dict[tuple[str, int], bytes] = {}  # a sentence's paths share most of their words
    for pair in sentence.pairs:
        sides = ("e" * pair.top + "^").ljust(len(pair.path), "t")
        view = b""
        for node in zip(sides, pair.path, strict=True):
            if node not in known:
                known[node] = _fragments(*node, sentence.clauses)
            view += known[node]
        yield view


def _fragments(side: str, word: int, clauses: Clauses) -> bytes:
    """Those in which this word's node is the lowest one of the path."""
    sentence, clause = clauses.sentence, clauses[word]
    node = side if side == "^" else side + sentence.deprels[word]
    fragments = [
        node,
        f"{side} {sentence.lemmas[word]}",
        f"{node} {clause.form}",
        f"{side} {clause.auxiliaries} {sentence.xpos[word]}",
    ]
    if side != "^":
        head = sentence.heads[word]
        fragments += [
            f"{node} >{clause.marker}",
            f"{node} >{clause.marker} {clause.form} <{clauses[head].form}",
            f"{node} >{clause.marker} <{sentence.lemmas[head]}",
        ]
    return encode(fragments)
