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
    from tlink.chronology.digests import Digester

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

    def count(self, source: Source) -> None:
        self.dates[source.date_source] += 1
        if source.date_source is None:
            self.undated.append(source.name)


def annotate_sources(
    sources: Iterable[Source | Failure],
    annotator: DocumentAnnotator,
    tally: Tally,
    cache: "Cache | None" = None,
    *,
    trees: bool = True,
    digester: "Digester | None" = None,
) -> Iterator[Source | Failure]:
    """The sources in order, as they are ready, each with its document annotated.

    Without `trees`, a remembered document comes without its sentences. With a `digester`, each
    source has a digest in place of its annotations, which is all that a timeline needs.
    """
    memory = _Memory(cache, annotator.annotate(_PROBE), digester, trees) if cache else None
    waiting: deque[tuple[Source | Failure, bytes, Source | None]] = deque()

    def unseen() -> Iterator[Document | Failure]:
        for source in sources:
            if isinstance(source, Failure):
                waiting.append((source, b"", None))
                yield source
            else:
                key, remembered = memory.recall(source) if memory else (b"", None)
                waiting.append((source, key, remembered))
                yield _PLACEHOLDER if remembered else source.document

    for result in annotator.annotate_all(unseen()):
        source, key, done = waiting.popleft()
        if done:
            tally.remembered += 1
        elif isinstance(result, Document) and isinstance(source, Source):
            done = replace(source, document=result)
            if memory:
                memory.keep(key, done)
        else:
            assert isinstance(result, Failure)
            yield result
            continue
        if digester and not done.digest:
            done = _digested(done, digester)
            if memory:
                memory.keep(key, done)
        if done.document.date_source == DateSource.LAST_DAY_TOLD:
            done.date_source = DateSource.LAST_DAY_TOLD
        tally.count(done)
        yield done
    if cache:
        cache.prune()


class _Memory:
    """What a cache has of one annotator's work. `probe` is a text that it has annotated."""

    def __init__(
        self, cache: "Cache", probe: Document, digester: "Digester | None", trees: bool
    ) -> None:
        self._cache, self._models, self._trees = cache, probe.models, trees
        self._annotator = blake2b(orjson.dumps(probe, option=_PROBE_OPTIONS)).digest()
        self._options = digester.key if digester else b""

    def recall(self, source: Source) -> tuple[bytes, Source | None]:
        """Its key; and the source with its digest, or else with its annotations, or None."""
        key = self._cache.key(source.document, self._annotator)
        if self._options and (digested := self._cache.digested(key, source, self._options)):
            return key, digested
        document = self._cache.annotated(key, source, trees=self._trees)
        return key, replace(source, document=document) if document else None

    def keep(self, key: bytes, source: Source) -> None:
        if source.document.models != self._models:  # a server has activated another meanwhile
            return
        if source.digest:
            source.digest.fingerprint()  # it is stored too
            self._cache.remember_digest(key, source, self._options)
        else:
            self._cache.remember(key, source.file, source.document)


def _digested(source: Source, digester: "Digester") -> Source:
    whole = source.document
    bare = Document(whole.id, whole.text, whole.date, models=whole.models, message=whole.message)
    bare.date_source = whole.date_source
    return replace(source, document=bare, digest=digester.digest(whole))
