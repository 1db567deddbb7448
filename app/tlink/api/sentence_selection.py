"""Picks the sentences of a pool whose events, or times, are worth labelling."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from tlink.active.budget import DEFAULT_JUDGMENTS, DEFAULT_PRICE, Budget
from tlink.active.sentences import PickedSentences, pick_sentences
from tlink.active.strategies import strategy_named
from tlink.api.corpora import load_corpus
from tlink.api.inputs import FilePath, Inputs, flattened, read_documents
from tlink.api.reporting import Failures, Reporter
from tlink.api.results import Result, fields_of
from tlink.api.services import ModelSource, Services
from tlink.batching.batches import each_document
from tlink.batching.parsing import parse_all
from tlink.document import Document
from tlink.document.model import Span
from tlink.document.spans import is_judged_in
from tlink.document.unmarked import raw_text
from tlink.formats.corpora.merge import fingerprint
from tlink.formats.tables import sentence_sheet
from tlink.formats.tables.sheet import SUFFIXES, check_new_sheet
from tlink.protocols.corrections import EVENTS, TIMES
from tlink.protocols.parser import DocumentParser
from tlink.reports.layout import Part
from tlink.runtime.errors import OptionError


@dataclass(frozen=True, repr=False)
class SelectedSentences(Result, PickedSentences):
    """The picked sentences, the best first, with the model's guesses marked."""

    def save(self, sheet: FilePath) -> None:
        """Writes a new .csv or .xlsx sheet to correct, which `train` reads back."""
        check_new_sheet(Path(sheet))
        sentence_sheet.write_sentences(Path(sheet), self.items)

    def record(self) -> dict[str, Any]:
        items = [asdict(item) | {"date": item.date and str(item.date)} for item in self.items]
        return fields_of(self) | {"items": items}

    def parts(self, most: int | None = 20) -> Iterator[Part]:
        """The first `most` sentences, and then the figures of the pool."""
        shown = self.items[:most]
        yield from (f"{number}. {item.marked}" for number, item in enumerate(shown, 1))
        if len(shown) < len(self.items):
            yield f"... and {len(self.items) - len(shown):,} more"
        yield ""
        yield (
            f"Documents: {self.documents:,}. Sentences: {self.sentences:,}, of which "
            f"{self.left_out:,} repeated, labelled or handed out. "
            f"Picked: {len(self.items):,}, with {self.words:,} words."
        )


def select_sentences(
    *pool: Inputs,
    budget: int | str,
    task: str = EVENTS,
    price: float | str = str(DEFAULT_PRICE),
    judgments: int = DEFAULT_JUDGMENTS,
    strategy: str = "default",
    seed: int = 0,
    exclude: Inputs = (),
    relabel: bool = False,
    out: FilePath | None = None,
    model: "ModelSource | None" = None,
    engine: str | None = None,
    server: str | None = None,
    reporter: Reporter | None = None,
    **reading: Any,
) -> SelectedSentences:
    """Picks sentences for the `task`, "events" or "times", within a number or an amount of money.

    `exclude` are sheets and labelled corpora whose sentences are taken, as are those that the pool
    itself has labels for, unless `relabel`. `out` is a new sheet to write them to.
    """
    failures = Failures(reporter := reporter or Reporter())
    limit = Budget.parse(str(budget), str(price), judgments).limit
    if task not in (EVENTS, TIMES):
        raise OptionError(f"`task` must be {EVENTS} or {TIMES}, not {task!r:.40}")
    chance = seed if strategy_named(strategy).name == "random" else None
    if out:
        check_new_sheet(Path(out))
    documents = reporter.counting(read_documents(pool, reading, reporter), "documents")
    with Services(server, engine) as services:
        taken = _taken(exclude, services.parser, reporter)
        parser = services.parser.adapted(services.classifier(model).corrections, chances=True)

        def parse(batch: list[Document]) -> Iterator[Document]:
            for given, parsed in zip(batch, parser.parse(list(map(raw_text, batch))), strict=True):
                yield parsed if relabel else replace(parsed, judged=labelled_spans(given, task))

        parsed = failures.skip(each_document(parse, documents))
        picked = pick_sentences(parsed, task, limit, taken=taken, seed=chance)
    failures.finish()
    result = SelectedSentences(**fields_of(picked))
    if out and result.items:
        result.save(out)
    if result.documents and len(result.items) < limit:
        reporter.warn(f"the budget buys {limit:,} sentences, but {len(result.items):,} are left")
    return result


def labelled_spans(document: Document, task: str) -> list[Span]:
    """Where people have marked the document's events, or times."""
    mentions = document.events if task == EVENTS else document.times
    if document.models or not (mentions or document.judged):
        return []
    return document.judged or [Span(0, len(document.text))]


def _taken(exclude: Inputs, parser: DocumentParser, reporter: Reporter) -> set[str]:
    """The fingerprints of every sentence in a sheet, and of a corpus's judged ones."""
    given = list(flattened(exclude))
    paths = [Path(each) for each in given if isinstance(each, str)]
    sheets = [path for path in paths if path.suffix.lower() in SUFFIXES]
    texts = [
        sentence.text
        for path in sheets
        for _, sentence, _ in sentence_sheet.read_sentence_rows(path)
    ]
    others = [each for each in given if not (isinstance(each, str) and Path(each) in sheets)]
    for parsed in parse_all(load_corpus(others, None, reporter).documents, parser, vectors=False):
        is_judged = is_judged_in(parsed)
        texts += [parsed.text[s.start : s.end] for s in parsed.sentences if is_judged(s.start)]
    return set(map(fingerprint, texts))
