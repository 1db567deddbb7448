"""Shows how documents are parsed, and why their links are predicted as they are."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from tlink.api.inputs import Inputs, read_documents
from tlink.api.reporting import Failures, Reporter
from tlink.api.results import Listing, Result, one_after_another
from tlink.api.services import ModelSource, Services, TaggerSource
from tlink.batching.batches import each_document
from tlink.batching.parsing import parse_for
from tlink.document import Document, Sentence
from tlink.document.links import LinkKind, kind_named
from tlink.protocols.classifier import Explanation
from tlink.reports import parses


@dataclass(frozen=True, repr=False)
class Parsed(Result):
    """A document with its sentences, trees, events and times."""

    document: Document

    def to_conllu(self) -> str:
        """The trees in CoNLL-U."""
        from tlink.formats.corpora.conllu import write_conllu

        return write_conllu(self.document)

    def record(self) -> dict[str, Any]:
        return parses.parse_record(self.document)

    def parts(self) -> list[str]:
        return parses.parse_lines(self.document)


@dataclass(frozen=True, repr=False)
class Explained(Result):
    """A document's links, each with the training examples that weighed most in it."""

    document: Document
    explanations: list[Explanation]
    kind: LinkKind = LinkKind.TIME

    def record(self) -> dict[str, Any]:
        return parses.explanation_record(self.document, self.explanations, self.kind)

    def parts(self) -> list[str]:
        return parses.explanation_lines(self.document, self.explanations, self.kind)


def parse(*inputs: Inputs, **options: Any) -> Listing[Parsed]:
    """The results of `parse_each`, as a list."""
    return Listing(parse_each(*inputs, **options), one_after_another)


def parse_each(
    *inputs: Inputs,
    engine: str | None = None,
    tagger: "TaggerSource | None" = None,
    server: str | None = None,
    reporter: Reporter | None = None,
    **reading: Any,
) -> Iterator[Parsed]:
    """Each document's parse, as it is ready. Given sentences and words are kept, but no trees."""
    failures = Failures(reporter := reporter or Reporter())
    with Services(server, engine, tagger) as services:
        parser = services.parser
        results = each_document(
            lambda batch: parser.parse(list(map(without_trees, batch))),
            read_documents(inputs, reading, reporter),
        )
        yield from map(Parsed, failures.skip(reporter.counting(results, "documents")))
    failures.finish()


def explain(*inputs: Inputs, **options: Any) -> Listing[Explained]:
    """The results of `explain_each`, as a list."""
    return Listing(explain_each(*inputs, **options), one_after_another)


def explain_each(
    *inputs: Inputs,
    model: "ModelSource | None" = None,
    examples: int = 3,
    kind: str = LinkKind.TIME,
    engine: str | None = None,
    server: str | None = None,
    reporter: Reporter | None = None,
    **reading: Any,
) -> Iterator[Explained]:
    """Each document's explanations, as they are ready. Given links are the ones explained.

    `kind` is "links", "date_links" or "event_links".
    """
    wanted = kind_named(kind)
    failures = Failures(reporter := reporter or Reporter())
    with Services(server, engine) as services:
        parser, classifier = services.parser, services.classifier(model)

        def explain_batch(batch: list[Document]) -> Iterator[Explained]:
            parsed = parse_for(classifier, parser, batch, wanted)
            explained = classifier.explain(parsed, examples, wanted)
            return map(partial(Explained, kind=wanted), parsed, explained)

        documents = read_documents(inputs, reading, reporter)
        yield from failures.skip(each_document(explain_batch, documents))
    failures.finish()


def without_trees(document: Document) -> Document:
    """The document with only the words of its sentences."""
    return replace(
        document, sentences=[Sentence(s.words, s.starts, s.ends) for s in document.sentences]
    )
