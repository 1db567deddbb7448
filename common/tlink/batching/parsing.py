"""Parses documents for a classifier: a batch, or a corpus on all cores with its progress."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from tlink.batching.batches import batches
from tlink.document import Document
from tlink.document.links import GRAPH_KINDS, LinkKind
from tlink.document.unmarked import unmarked
from tlink.protocols.classifier import DocumentClassifier
from tlink.protocols.parser import DocumentParser
from tlink.runtime.cores import on_all_cores
from tlink.runtime.stopping import checkpoint

Progress = Callable[[str, float], None]
"""Is told the stage, and how much of it is done. It may raise to stop the work."""


def no_progress(stage: str, fraction: float) -> None:
    """The `Progress` that shows nothing. It still lets cancelled work stop."""
    checkpoint()


def parse_for(
    classifier: DocumentClassifier,
    parser: DocumentParser,
    documents: Sequence[Document],
    kind: LinkKind = LinkKind.TIME,
) -> list[Document]:
    """With only the trees and vectors that this classifier reads for this kind of link."""
    is_whole = kind in GRAPH_KINDS
    parser = parser.adapted(classifier.corrections)
    return parser.parse(documents, all_trees=is_whole, vectors=is_whole or classifier.needs_vectors)


def parsed_batches(
    documents: Sequence[Document],
    parser: DocumentParser,
    progress: Progress = no_progress,
    *,
    all_trees: bool = False,
    vectors: bool = True,
) -> Iterator[list[Document]]:
    """By default, as a classifier needs them."""
    parse = partial(parser.parse, all_trees=all_trees, vectors=vectors)
    done = 0
    for parsed in on_all_cores(parse, batches(documents)):
        done += len(parsed)
        progress("parsing", done / len(documents))
        yield parsed


def parse_all(
    documents: Sequence[Document],
    parser: DocumentParser,
    progress: Progress = no_progress,
    **options: bool,
) -> list[Document]:
    return list(chain.from_iterable(parsed_batches(documents, parser, progress, **options)))


def parsed_blind(
    documents: Sequence[Document], parser: DocumentParser, progress: Progress = no_progress
) -> Iterator[tuple[Document, Document]]:
    """Each document with a whole parse that has not seen its mentions, and has the parser's own."""
    bare = list(map(unmarked, documents))
    parsed = parsed_batches(bare, parser, progress, all_trees=True, vectors=False)
    return zip(documents, chain.from_iterable(parsed), strict=True)
