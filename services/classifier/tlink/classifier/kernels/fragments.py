"""A convolution kernel over the small fragments of the path tree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tlink.classifier.clauses import Clauses
from tlink.classifier.cues import top_of
from tlink.classifier.kernels.features import Codes, FeatureKernel, decode, encode
from tlink.document import Document
from tlink.document.pairs import Pair


@dataclass(frozen=True, kw_only=True)
class FragmentKernel(FeatureKernel):
    """Counts the shared fragments of up to three nodes, where PT counts those of every size.

    A word of the path is a node, labelled with its relation and its side (the event's, the time's,
    or the top), over its lemma, its auxiliaries, modal or copula, and its marker. So few fragments
    can be listed, which makes a prediction a few look-ups.
    """

    kind = "fragments"

    def views(self, document: Document, pairs: Sequence[Pair]) -> list[bytes]:
        views, clauses = [], None
        for pair in pairs:
            if clauses is None or clauses.sentence is not pair.sentence:
                clauses = Clauses(pair.sentence)
                known: dict[tuple[str, int], bytes] = {}
            top = top_of(pair.path, pair.sentence.heads)
            sides = "e" * top + "^" + "t" * (len(pair.path) - top - 1)
            parts = []
            for node in zip(sides, pair.path, strict=True):
                if node not in known:
                    known[node] = _fragments(*node, clauses)
                parts.append(known[node])
            views.append(b"".join(parts))
        return views

    def hashes(self, views: Sequence[bytes]) -> tuple[Codes, NDArray[np.intp]]:
        return decode(views), np.array([len(view) // 4 for view in views])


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
