"""What `audit`, `repair` and `tagger` share."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from tlink.api import open_parser
from tlink.cli.models import stages
from tlink.cli.output import warn
from tlink.document import Document
from tlink.formats.corpus import Corpus, read_corpus
from tlink.formats.notes import Notes
from tlink.protocols.audit import CorpusAuditor
from tlink.protocols.tasks import Kind
from tlink.protocols.verdicts import Verdict


@contextmanager
def open_auditor(
    server: str | None, engine: str | None, tagger: Path | None
) -> Iterator[CorpusAuditor]:
    if server:
        from tlink.api.services import refuse_parser_options
        from tlink.client.audit import AuditClient
        from tlink.client.connection import Connection

        refuse_parser_options(engine, tagger)
        with Connection(server) as connection:
            yield AuditClient(connection)
    else:
        from tlink.crowd.audit.auditor import Auditor

        with stages() as progress:
            yield Auditor(open_parser(engine, None, tagger), progress)


def load_corpus(paths: Iterable[Path], exclude: Collection[str] = ()) -> Corpus:
    """The corpus, with a warning if any of its mentions or documents were left out."""
    corpus = read_corpus(paths, exclude)
    # These commands are about mentions, so links that take no part in them are no news.
    warn_skipped({why: n for why, n in corpus.skipped.items() if "links" not in why})
    return corpus


def read_verdicts(
    paths: Iterable[Path], kind: Kind, documents: Sequence[Document]
) -> list[Verdict]:
    from tlink.formats.corpora.verdicts import read_scores

    notes = Notes()
    verdicts = [verdict for path in paths for verdict in read_scores(path, kind, documents, notes)]
    warn_skipped(notes.skipped)
    return verdicts


def warn_skipped(counts: Mapping[str, int]) -> None:
    if summary := Notes(Counter(counts)).summary():
        warn(summary)
