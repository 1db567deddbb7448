"""Trains a CRF that finds events and times as a corpus marks them."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tlink.api.corpora import Exclusions, load_mentions, read_verdicts
from tlink.api.inputs import FilePath, Inputs, paths_of
from tlink.api.reporting import Reporter
from tlink.api.results import Result, fields_of
from tlink.api.services import open_parser
from tlink.document import Sentence
from tlink.parser.crf import CrfTagger, training
from tlink.parser.crf.experiments import Experiments, run_experiments
from tlink.protocols.items import Kind
from tlink.protocols.scores import THRESHOLDS
from tlink.reports.layout import Part, Table


@dataclass(frozen=True, repr=False)
class TrainedTagger(Result):
    """A new tagger, to give wherever a `tagger` is taken. `counts` are of what it learnt from."""

    tagger: CrfTagger
    counts: dict[str, int]
    seconds: float
    skipped: dict[str, int]

    @property
    def name(self) -> str:
        """Its name in the documents that it tags."""
        return self.tagger.name

    def tag(self, sentence: Sentence) -> tuple[list[range], list[range]]:
        """The words of each event, and of each time, in a parsed sentence."""
        return self.tagger.tag(sentence)

    def save(self, folder: FilePath) -> None:
        """Writes the tagger into a folder."""
        self.tagger.save(folder)

    def record(self) -> dict[str, Any]:
        return {"name": self.name, **self.counts, "seconds": self.seconds, "skipped": self.skipped}

    def parts(self) -> list[str]:
        learned = " ".join(f"{kind.title()}: {count:,}." for kind, count in self.counts.items())
        return [f"Trained {self.name} in {self.seconds:.1f} s. {learned}"]


@dataclass(frozen=True, slots=True, repr=False)
class TaggerExperiments(Result, Experiments):
    """Event F1, trained on the experts or the crowd, and tested on either."""

    def save(self, report: FilePath) -> None:
        """Writes a page with the plots and the table."""
        from tlink.reports.experiments import write_experiments_report

        write_experiments_report(Path(report), self)

    def parts(self) -> Iterator[Part]:
        yield f"Event F1, trained and tested on the experts: {self.expert_expert:.3f}"
        yield (
            f"Trained on the crowd at {self.train_threshold:g}, tested on the crowd at "
            f"{self.test_threshold:g}: {self.chosen:.3f}"
        )
        yield ""
        yield Table(
            ["Threshold", "Experts → crowd", "Crowd → experts", "Crowd → crowd"],
            [
                (step, self.expert_crowd[i], self.crowd_expert[i], self.crowd_crowd[i][i])
                for i, step in enumerate(self.thresholds)
            ],
        )


def train_tagger(
    *corpora: Inputs,
    out: FilePath | None = None,
    exclude: Exclusions = None,
    engine: str | None = None,
    reporter: Reporter | None = None,
) -> TrainedTagger:
    """Trains a tagger on the corpora's events and times, and saves it in `out`."""
    reporter, started = reporter or Reporter(), time.perf_counter()
    corpus = load_mentions(corpora, exclude, reporter)
    with reporter.stages() as progress:
        tagger = training.train_tagger(corpus.documents, open_parser(engine), progress)
    if out:
        tagger.save(out)
    counts = {
        "documents": len(tagger.documents),
        "events": sum(len(document.events) for document in corpus.documents),
        "times": sum(len(document.times) for document in corpus.documents),
    }
    if unmarked := len(corpus.documents) - len(tagger.documents):
        reporter.warn(f"Skipped documents that are not annotated: {unmarked:,}")
    for kind in (kind for kind, count in counts.items() if not count):
        reporter.warn(f"the corpus marks no {kind}, so this tagger will find none")
    seconds = round(time.perf_counter() - started, 2)
    return TrainedTagger(tagger, counts, seconds, dict(corpus.skipped))


def tagger_experiments(
    *corpora: Inputs,
    test: Inputs,
    scores: FilePath | Iterable[FilePath],
    thresholds: Sequence[float] = (),
    engine: str | None = None,
    reporter: Reporter | None = None,
) -> TaggerExperiments:
    """Trains on the experts' events or the crowd's, and tests on either.

    `scores` are the crowd's, of both corpora's events. The default thresholds are 0.05, 0.10 ... 1.
    """
    reporter = reporter or Reporter()
    held_out = load_mentions(test, None, reporter).documents
    documents = load_mentions(corpora, [each.id for each in held_out], reporter).documents
    verdicts = read_verdicts(paths_of(scores), Kind.EVENTS, [*documents, *held_out], reporter)
    with reporter.stages() as progress:
        results = run_experiments(
            documents, held_out, verdicts, open_parser(engine), thresholds or THRESHOLDS, progress
        )
    return TaggerExperiments(**fields_of(results))
