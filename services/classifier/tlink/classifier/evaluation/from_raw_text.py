"""Runs a model over the raw text of labelled documents, as it runs for a user."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from tlink.batching.batches import batches
from tlink.batching.parsing import Progress
from tlink.classifier.evaluation import mentions, raw
from tlink.classifier.evaluation.awareness import score_awareness
from tlink.document import Document
from tlink.document.links import has_labels
from tlink.document.unmarked import raw_text
from tlink.formats.corpora.merge import document_name, fingerprint
from tlink.pipeline import Pipeline, PlaceEvents
from tlink.protocols.classifier import DocumentClassifier, ModelInfo
from tlink.protocols.corrections import LEARNT
from tlink.protocols.labels import has_checked_dates
from tlink.protocols.parser import DocumentParser
from tlink.runtime.cores import on_all_cores

MAX_LISTED_ERRORS = 2_000
_TELLING_WORDS = 12  # a shorter sentence may well be in two documents


class FromRawText:
    """One model's `scores`, by their names in `Evaluation`.

    Events and times are the parser's. With `place_events`, links and dates are the pipeline's.
    """

    def __init__(
        self,
        documents: Sequence[Document],
        parser: DocumentParser,
        classifier: DocumentClassifier,
        place_events: PlaceEvents | None,
        progress: Progress,
    ) -> None:
        adapted, self.trained_on = parser.adapted(classifier.corrections), []
        pipeline = Pipeline(parser, classifier, place_events) if place_events else None

        def run(batch: list[Document]) -> list[tuple[Document, Document, Document | None]]:
            parsed = adapted.parse(list(map(raw_text, batch)), all_trees=False)
            whole = [raw_text(each) for each in batch if _needs_pipeline(each)]
            placed = iter(pipeline.annotate(whole) if pipeline and whole else ())
            return [
                (gold, found, next(placed, None) if _needs_pipeline(gold) else None)
                for gold, found in zip(batch, parsed, strict=True)
            ]

        self._tagged: list[tuple[Document, Document]] = []
        self._dated: list[tuple[Document, Document]] = []
        linked: list[tuple[Document, Document]] = []
        done = 0
        for results in on_all_cores(run, batches(documents)):
            progress("tagging", (done := done + len(results)) / len(documents))
            if not classifier.info.parts.keys().isdisjoint(LEARNT):
                self.trained_on += trained_on([found for _, found, _ in results], classifier.info)
            for gold, found, placed in results:
                if placed:
                    (self._dated if has_checked_dates(gold) else linked).append((gold, placed))
                if not has_checked_dates(gold):
                    found = replace(found, sentences=[])
                    self._tagged.append((raw.judged_part(gold, gold), raw.judged_part(found, gold)))
        self.scores: dict[str, Any] = {
            "events": mentions.score_events(self._tagged),
            "times": mentions.score_times(self._tagged),
            "whole_job": raw.score_whole_job(linked),
            "dates": raw.score_dates(self._dated),
        }
        self.awareness = score_awareness([pair for pair in linked if pair[0].tlinks])
        kinds = [kind for kind in ("event", "time") if self.scores[f"{kind}s"]]
        errors = (each for each in raw.mention_errors(self._tagged) if each.kind in kinds)
        self.errors = list(islice(errors, MAX_LISTED_ERRORS)) or None

    def gains(self, other: "FromRawText") -> list[raw.ScoreGain]:
        """Over another model, on the same documents."""
        return list(filter(None, map(raw.gain, self._tallies(), other._tallies())))

    def _tallies(self) -> list[raw.Tallies]:
        return [
            raw.Tallies("event F1", mentions.event_tallies(self._tagged)),
            raw.Tallies("relaxed time F1", mentions.time_tallies(self._tagged)),
            raw.date_tallies(self._dated),
            raw.listing_tallies(self._dated),
        ]


def _needs_pipeline(gold: Document) -> bool:
    return bool(gold.tlinks) or has_labels(gold) or has_checked_dates(gold)


def trained_on(parsed: Sequence[Document], info: ModelInfo) -> list[str]:
    """The documents that share a sentence with the model's: a long one, or any if names agree."""
    names, sentences = set(map(document_name, info.documents)), set(info.sentences)
    return [
        document.id
        for document in parsed
        if any(
            fingerprint(document.text[sentence.start : sentence.end]) in sentences
            and (len(sentence.words) >= _TELLING_WORDS or document_name(document.id) in names)
            for sentence in document.sentences
        )
    ]
