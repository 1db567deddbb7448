"""Scores relations, events and times against a corpus's answers."""

from collections.abc import Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from tlink.api.corpora import Exclusions, warn_skipped
from tlink.api.inputs import FilePath, Inputs, flattened
from tlink.api.reporting import Reporter
from tlink.api.results import Result, fields_of
from tlink.api.reviewed import load_labels
from tlink.api.services import ModelSource, Services, TaggerSource
from tlink.api.training import given_options
from tlink.chronology.happenings.evaluation import score_happenings
from tlink.chronology.stage import place_events
from tlink.classifier.evaluation import runs
from tlink.document import Document
from tlink.formats.corpora.merge import document_name
from tlink.protocols.classifier import PRESETS, DocumentClassifier, TrainingOptions
from tlink.protocols.labels import has_checked_dates
from tlink.reports.layout import Part, Table
from tlink.reports.score_tables import cautions, score_tables, verdict
from tlink.runtime.errors import OptionError

_MOST_NAMED = 5


@dataclass(frozen=True, repr=False, kw_only=True)
class Evaluated(Result, runs.Evaluation):
    """The scores, and the number of links and documents that were `skipped`, by reason."""

    skipped: dict[str, int]

    def record(self) -> dict[str, Any]:
        return runs.Evaluation.to_json(self)

    def parts(self) -> Iterator[Part]:
        yield f"{self.model} on {self.documents:,} documents"
        for table in score_tables(self):
            yield from ("", table.title, Table(table.header, table.rows))
        if self.against:
            yield from ("", verdict(self.model, self.against))


def evaluate(
    *corpora: Inputs,
    model: "ModelSource | None" = None,
    against: "ModelSource | None" = None,
    report: FilePath | None = None,
    review: FilePath | None = None,
    own_values: bool = False,
    same_sentence: bool = False,
    exclude: Exclusions = None,
    folds: int | None = None,
    base: "ModelSource | None" = None,
    preset: str | None = None,
    tree_kernel: str | None = None,
    cost: float | None = None,
    engine: str | None = None,
    tagger: "TaggerSource | None" = None,
    server: str | None = None,
    reporter: Reporter | None = None,
) -> Evaluated:
    """Scores a model, alone or `against` another, and writes a `report` page of its errors.

    With `folds`, it cross-validates the training that `base`, `preset`, `tree_kernel` and `cost`
    describe, and `against` may name a preset. With a `review` file, the corpora are the documents
    that were reviewed, and the answers are its checked entries.
    """
    reporter = reporter or Reporter()
    options = TrainingOptions(
        **given_options(preset=preset, base=base, tree_kernel=tree_kernel, cost=cost)
    )
    if folds and model:
        raise OptionError("`folds` trains its own models: leave `model` out, or use `base`.")
    if not folds and options != TrainingOptions():
        raise OptionError("`preset`, `base`, `tree_kernel` and `cost` need `folds`.")
    given = list(flattened(corpora))
    corpus = load_labels(given, review, exclude, reporter, engine=engine, server=server)
    with Services(server, engine, tagger) as services, reporter.stages() as progress:
        documents, parser, classifier = corpus.documents, services.parser, None
        if same_sentence:
            documents = runs.within_sentences(documents, parser, corpus, progress)
        if folds:
            from tlink.classifier.evaluation.cross_validation import evaluate_by_folds

            evaluation, outcomes = evaluate_by_folds(
                documents,
                parser,
                options,
                folds,
                base=services.model(base) if base else None,
                against=_rival_of_folds(against, services),
                own_values=own_values,
                progress=progress,
            )
        else:
            classifier = services.classifier(model)
            rival = services.classifier(against) if against else None
            evaluation, outcomes = runs.evaluate(
                documents,
                parser,
                classifier,
                rival,
                own_values=own_values,
                place_events=place_events,
                score_happenings=score_happenings,
                progress=progress,
            )
        if report:
            from tlink.reports.evaluation import write_evaluation

            write_evaluation(Path(report), evaluation, outcomes, classifier, _names(given))
    warn_skipped(corpus.skipped, reporter)
    if tagger and (seen := _seen_by(tagger, corpus.documents)):
        reporter.warn(
            f"the tagger was trained on {len(seen):,} of these documents, such as {seen[0]}, "
            "so its scores are too high"
        )
    unchecked = (document for document in corpus.documents if not has_checked_dates(document))
    if predicted := sum("classifier" in document.models for document in unchecked):
        reporter.warn(
            f"{predicted:,} of these documents hold tlink's own predictions; unless someone has"
            " corrected them, the scores only compare tlink with itself"
        )
    for caution in cautions(evaluation):
        reporter.warn(caution)
    return Evaluated(**fields_of(evaluation), skipped=dict(corpus.skipped))


def _seen_by(tagger: "TaggerSource", documents: list[Document]) -> list[str]:
    """A tagger keeps only the names of its documents."""
    from tlink.parser.crf import load_tagger

    own = load_tagger(tagger) if isinstance(tagger, str | PathLike) else tagger
    names = set(map(document_name, getattr(getattr(own, "tagger", own), "documents", ())))
    return [document.id for document in documents if document_name(document.id) in names]


def _names(corpora: list[str | Document]) -> list[str]:
    """The first few corpora, each with its folder, since many are called "test"."""
    paths = (Path(each).resolve() for each in corpora if isinstance(each, str))
    names = [f"{path.parent.name}/{path.name}" for path in paths]
    if count := sum(isinstance(each, Document) for each in corpora):
        names.insert(0, f"{count:,} documents in memory")
    others = len(names) - _MOST_NAMED
    return [*names[:_MOST_NAMED], f"and {others:,} more"] if others > 0 else names


def _rival_of_folds(
    against: "ModelSource | None", services: Services
) -> TrainingOptions | DocumentClassifier | None:
    if isinstance(against, str) and against in PRESETS:
        return TrainingOptions(against)
    return services.classifier(against) if against else None
