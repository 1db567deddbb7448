"""The parts of a model that other services learn: events, times and dates, and time words.

The classifier keeps their weights and the documents that taught them, and reads neither.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tlink.batching.parsing import Progress, parse_all
from tlink.classifier.model import Model
from tlink.classifier.parts import Part
from tlink.classifier.sources import sources_missing, sources_of
from tlink.document import Document
from tlink.document.unmarked import raw_text
from tlink.formats.corpora.merge import fingerprint
from tlink.protocols.classifier import TrainingOptions
from tlink.protocols.corrections import (
    DATES,
    EVENTS,
    LEARNT,
    TIME_WORDS,
    TIMES,
    Corrections,
    DateLearner,
    Lesson,
)
from tlink.protocols.labels import teaching
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import PreconditionError


@dataclass
class Learnt:
    """The parts, with the documents and the fingerprints of the sentences that taught them."""

    parts: dict[str, Part] = field(default_factory=dict)
    sources: dict[str, list[Document]] = field(default_factory=dict)
    sentences: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)

    def add(self, name: str, lesson: Lesson, sources: list[Document], **description: str) -> None:
        weights = np.frombuffer(lesson.weights, np.uint8)
        self.parts[name] = Part.of({"examples": lesson.examples, **description}, weights=weights)
        self.sources[name] = sources
        self.sentences += map(fingerprint, lesson.sentences)
        self.skipped.update(lesson.skipped)


def learn_corrections(
    documents: Sequence[Document],
    options: TrainingOptions,
    base: Model | None,
    parser: DocumentParser,
    dates: DateLearner | None,
    progress: Progress,
) -> Learnt:
    """Learns each part that the documents or the base have labels for, from those of both."""
    learnt, sources = Learnt(), _sources(documents, options, base)
    time_words = options.time_words or (base.corrections.time_words if base else "")
    corrections = Corrections(time_words=time_words)
    if time_words:
        parser.adapted(corrections).parse([Document("time words", "")])  # refuses bad lines
        lines = [line for line in time_words.splitlines() if "=" in line.partition("# ")[0]]
        learnt.parts[TIME_WORDS] = Part({"examples": len(lines), "text": time_words}, {})
    for part in (name for name in (EVENTS, TIMES) if sources[name]):
        progress(f"learning {part}", 0)
        lesson = parser.learn(sources[part], part)
        learnt.add(part, lesson, sources[part])
        corrections = replace(corrections, **{part: lesson.weights})  # type: ignore[arg-type]
    if labelled := sources[DATES]:
        if dates is None:
            raise PreconditionError("learning dates needs the chronology's learner")
        raw = list(map(raw_text, labelled))
        parsed = parse_all(raw, parser.adapted(corrections), progress, all_trees=True)
        learnt.add(DATES, dates.learn(labelled, parsed), labelled, network=dates.name)
    return learnt


def _sources(
    documents: Sequence[Document], options: TrainingOptions, base: Model | None
) -> Mapping[str, list[Document]]:
    """New labels come first, and replace the base's for the same sentences of the same text."""
    sources = {}
    for part in LEARNT:
        is_wanted = part in options.parts if options.parts else options.preset != "paper"
        new = teaching(documents, part, is_asked=bool(options.parts)) if is_wanted else []
        covered = {(each.text, *each.judged) for each in new}
        earlier = _earlier(base, part)
        sources[part] = new + [each for each in earlier if (each.text, *each.judged) not in covered]
    return sources


def _earlier(base: Model | None, part: str) -> list[Document]:
    if base is None or part not in base.parts:
        return []
    if (documents := sources_of(base, part)) is None:
        raise sources_missing(base)
    return documents
