"""Annotates an archive's sources, except those that a cache remembers."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from typing import TYPE_CHECKING, Protocol

import orjson

from tlink.archive.source import Source
from tlink.document import Document, Failure
from tlink.document.model import DateSource

if TYPE_CHECKING:
    from tlink.archive.cache import Cache

# Failures pass through an annotator untouched, so one holds a remembered document's place.
_PLACEHOLDER = Failure("", "")
# Its annotations name the models. They also show most changes to a server's code.
_PROBE = "Ann Reed said that the dam did not open on 5 May 2020. Two days later she resigned."
_PROBE_OPTIONS = orjson.OPT_SORT_KEYS | orjson.OPT_NON_STR_KEYS


class DocumentAnnotator(Protocol):
    """What annotates documents, in this process or on a server."""

    def annotate(self, text: str) -> Document: ...

    def annotate_all(
        self, documents: Iterable[Document | Failure]
    ) -> Iterator[Document | Failure]: ...


@dataclass(slots=True)
class Tally:
    """What a run has annotated so far.

    `dates` counts documents by where their date came from, with None for the undated.
    `undated` names those.
    """

    dates: Counter[DateSource | None] = field(default_factory=Counter)
    remembered: int = 0
    undated: list[str] = field(default_factory=list)


def annotate_sources(
    sources: Iterable[Source | Failure],
    annotator: DocumentAnnotator,
    tally: Tally,
    cache: "Cache | None" = None,
    *,
    trees: bool = True,
) -> Iterator[Source | Failure]:
    """The sources in order, as they are ready, each with its document annotated.

    Without `trees`, a remembered document comes without its sentences.
    """
    probe = annotator.annotate(_PROBE) if cache else Document("", "")
    annotator_key = blake2b(orjson.dumps(probe, option=_PROBE_OPTIONS)).digest()
    waiting: deque[tuple[Source | Failure, bytes, Document | None]] = deque()

    def unseen() -> Iterator[Document | Failure]:
        for source in sources:
            if isinstance(source, Failure):
                waiting.append((source, b"", None))
                yield source
            else:
                key = cache.key(source.document, annotator_key) if cache else b""
                remembered = cache.annotated(key, source, trees=trees) if cache else None
                waiting.append((source, key, remembered))
                yield _PLACEHOLDER if remembered else source.document

    for result in annotator.annotate_all(unseen()):
        source, key, remembered = waiting.popleft()
        outcome = remembered or result
        if isinstance(outcome, Failure):
            yield outcome
        elif isinstance(source, Source):
            if cache and not remembered and outcome.models == probe.models:
                cache.remember(key, source.file, outcome)
            if outcome.date_source == DateSource.LAST_DAY_TOLD:
                source.date_source = DateSource.LAST_DAY_TOLD
            tally.dates[source.date_source] += 1
            if source.date_source is None:
                tally.undated.append(source.name)
            tally.remembered += remembered is not None
            yield replace(source, document=outcome)
    if cache:
        cache.prune()
