"""Reads what a caller gives as a labelled corpus: files, folders and `Document`s."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from tlink.api.inputs import FilePath, Inputs, flattened
from tlink.api.reporting import Reporter
from tlink.document import Document
from tlink.formats.corpora.merge import document_name
from tlink.formats.corpus import EXCLUDED, Corpus, read_corpus, read_exclusions
from tlink.formats.notes import Notes
from tlink.protocols.items import Kind
from tlink.protocols.verdicts import Verdict

Exclusions: TypeAlias = FilePath | Collection[str] | None
"""The names of documents to leave out, or a file that has one a line."""


def load_corpus(inputs: Inputs, exclude: Exclusions, reporter: Reporter) -> Corpus:
    """The documents of the files, each once, and then those that are in memory."""
    is_file = isinstance(exclude, str | os.PathLike)
    names = read_exclusions(Path(exclude)) if isinstance(exclude, str | os.PathLike) else exclude
    given = list(flattened(inputs))
    corpus = read_corpus((each for each in given if isinstance(each, str)), names or ())
    unwanted = set(map(document_name, names or ()))
    for document in (each for each in given if isinstance(each, Document)):
        if document_name(document.id) in unwanted:
            corpus.skip(EXCLUDED)
        else:
            corpus.documents.append(document)
    if is_file and not corpus.skipped[EXCLUDED]:
        reporter.warn(f"{exclude} names none of these documents")
    return corpus


def load_mentions(inputs: Inputs, exclude: Exclusions, reporter: Reporter) -> Corpus:
    """A corpus for work on its events and times, with a warning if any were left out."""
    corpus = load_corpus(inputs, exclude, reporter)
    warn_skipped({why: n for why, n in corpus.skipped.items() if "links" not in why}, reporter)
    return corpus


def read_verdicts(
    paths: Iterable[Path], kind: Kind, documents: Sequence[Document], reporter: Reporter
) -> list[Verdict]:
    """The crowd's scores of these documents' events or times."""
    from tlink.formats.corpora.verdicts import read_scores

    notes = Notes()
    verdicts = [verdict for path in paths for verdict in read_scores(path, kind, documents, notes)]
    warn_skipped(notes.skipped, reporter)
    return verdicts


def warn_skipped(counts: Mapping[str, int], reporter: Reporter) -> None:
    """One warning that counts what was skipped, by reason."""
    if summary := Notes(Counter(counts)).summary():
        reporter.warn(summary)
