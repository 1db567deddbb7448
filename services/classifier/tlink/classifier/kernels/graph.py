"""The kernels of date links and event links. Their support vectors fold into weights too."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tlink.classifier.graph_cues import NODE_CUES, PAIR_CUES, between_cues, node_cues
from tlink.classifier.kernels.base import Floats
from tlink.classifier.kernels.cues import CueKernel
from tlink.classifier.kernels.features import encode
from tlink.classifier.kernels.vectors import VectorKernel
from tlink.classifier.pairing import DatePair, EventNode, EventPair, PairedSentence
from tlink.document import Document
from tlink.document.vectors import ROLE, joined, vector_of, word_vectors


@dataclass(frozen=True, kw_only=True)
class DateCueKernel(CueKernel):
    """Compares two events' cues."""

    kind = "date cues"
    cues = NODE_CUES

    def views(self, sentences: Sequence[PairedSentence[DatePair]]) -> list[bytes]:
        return [_codes(pair.node, each.document) for each in sentences for pair in each.pairs]


@dataclass(frozen=True, kw_only=True)
class EventCueKernel(CueKernel):
    """Compares the cues of two pairs of events."""

    kind = "event cues"
    cues = PAIR_CUES

    def views(self, sentences: Sequence[PairedSentence[EventPair]]) -> list[bytes]:
        return [
            _codes(pair.first, document)
            + _codes(pair.second, document)
            + encode(between_cues(pair))
            for document, pairs, _ in sentences
            for pair in pairs
        ]


@dataclass(frozen=True, kw_only=True)
class DateVectorKernel(VectorKernel):
    """Compares the encoder's vectors of two events, as it reads them in the role of an event."""

    kind = "date vectors"
    size = 2 * ROLE
    steps = 4  # finer ones are no more accurate, and make a model larger

    def vectors(self, pairs: Sequence[DatePair]) -> Floats:
        return _vectors([pair.node for pair in pairs])[:, : 2 * ROLE]


@dataclass(frozen=True, kw_only=True)
class EventVectorKernel(VectorKernel):
    """Compares the first events' vectors, the second events', and the pairs' own."""

    kind = "event vectors"
    version = 2
    size = 6 * ROLE
    steps = DateVectorKernel.steps

    def vectors(self, pairs: Sequence[EventPair]) -> Floats:
        first, second = (_vectors([pair[end] for pair in pairs]) for end in (0, 1))
        return np.hstack([first[:, : 2 * ROLE], second[:, : 2 * ROLE], joined(first, second)])


def _vectors(nodes: Sequence[EventNode]) -> NDArray[np.float32]:
    return word_vectors([vector_of(node.sentence, node.event) for node in nodes])


def _codes(node: EventNode, document: Document) -> bytes:
    node.cues = node.cues or encode(node_cues(node, document.date))
    return node.cues
