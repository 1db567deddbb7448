"""The kernel over a pair's cues and their conjunctions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from tlink.classifier.cues import EventCues, PathCues, TimeCues, event_cues, path_cues, time_cues
from tlink.classifier.kernels.features import Codes, FeatureKernel, decode, encode
from tlink.classifier.pairing import PairedSentence
from tlink.document.pairs import Pair

CUES = (*TimeCues._fields, *EventCues._fields, *PathCues._fields)
_MIXERS = np.array([0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D], np.uint32)


@dataclass(frozen=True, kw_only=True)
class CueKernel(FeatureKernel):
    """The share of `templates` on which two pairs agree. A template names up to three cues."""

    kind = "cues"
    cues: ClassVar[tuple[str, ...]] = CUES
    templates: tuple[tuple[str, ...], ...]

    def views(self, sentences: Sequence[PairedSentence[Any]]) -> list[bytes]:
        return [view for sentence in sentences for view in _views(sentence)]

    def hashes(self, views: Sequence[bytes]) -> tuple[Codes, NDArray[np.intp]]:
        codes = decode(views).reshape(len(views), len(self.cues))
        columns, multipliers, salts = self._mixing
        hashes = codes.take(columns[0], 1) * multipliers[0]
        for place in range(1, len(columns)):
            hashes += codes.take(columns[place], 1) * multipliers[place]
        hashes += salts
        return hashes.ravel(), np.full(len(views), len(self.templates))

    @cached_property
    def _mixing(self) -> tuple[NDArray[np.intp], Codes, Codes]:
        """For each place in each template, the cue's column and its multiplier, or 0 if empty."""
        columns = np.zeros((max(map(len, self.templates)), len(self.templates)), np.intp)
        multipliers = np.zeros(columns.shape, np.uint32)
        for number, names in enumerate(self.templates):
            columns[: len(names), number] = [self.cues.index(name) for name in names]
            multipliers[: len(names), number] = _MIXERS[: len(names)]
        return columns, multipliers, decode([encode(list(map(" ".join, self.templates)))])


def _views(sentence: PairedSentence[Pair]) -> Iterator[bytes]:
    pairs, clauses, date = sentence.pairs, sentence.clauses, sentence.document.date
    times = {id(pair.time): time_cues(pair, clauses, date) for pair in pairs if pair.level == 0}
    nearest: dict[int, Pair] = {}
    for pair in pairs:
        if len(pair.path) < len(nearest.setdefault(pair.event_word, pair).path):
            nearest[pair.event_word] = pair
    time_codes = {time: encode(cues) for time, cues in times.items()}
    event_codes = {word: encode(event_cues(word, clauses)) for word in nearest}
    for pair in pairs:
        rival = nearest[word := pair.event_word]
        path = path_cues(pair, clauses, rival, times[id(rival.time)].when)
        yield time_codes[id(pair.time)] + event_codes[word] + encode(path)
