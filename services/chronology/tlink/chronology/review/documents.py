"""Knows a document again, though it has been renamed or edited."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple
from zlib import crc32

from tlink.chronology.review.decisions import DocumentKey
from tlink.document.model import DateSource, Document, Span

_SKETCHED = 12
"""A sketch holds the smallest hashes of so many sentences, which makes it a fair sample."""
_MOSTLY = 0.5
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n")
_HASH_DIGITS = 8
_REACH = 400


class Found(NamedTuple):
    """A document, with its place in the collection."""

    number: int
    document: Document


def key_of(document: Document) -> DocumentKey:
    sketch = "".join(sorted(_sentence_hashes(document.text))[:_SKETCHED])
    return DocumentKey(document.id, digest_of(document.text), sketch, _own_date(document))


def digest_of(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def sentence_around(text: str, words: Span) -> Span:
    """Goes by punctuation, since a document in a timeline no longer has its sentences."""
    before = _SENTENCE_END.finditer(text, max(words.start - _REACH, 0), words.start)
    after = _SENTENCE_END.search(text, words.end, words.end + _REACH)
    start = max((gap.end() for gap in before), default=max(words.start - _REACH, 0))
    return Span(start, after.start() if after else min(words.end + _REACH, len(text)))


class DocumentFinder:
    """Is shown each document once, and keeps only those that best fit a key."""

    def __init__(self, keys: Iterable[DocumentKey]) -> None:
        self._by_clue: defaultdict[str, list[DocumentKey]] = defaultdict(list)
        for key in set(keys):
            for clue in {*_sketched(key), _file_name(key.id)}:
                self._by_clue[clue].append(key)
        self._best: dict[DocumentKey, tuple[tuple[float, ...], Found | None]] = {}

    def see(self, number: int, document: Document) -> None:
        if not self._by_clue or not document.text:
            return
        hashes, digest = _sentence_hashes(document.text), digest_of(document.text)
        shared = Counter(key for clue in hashes for key in self._by_clue.get(clue, ()))
        for key in {*shared, *self._by_clue.get(_file_name(document.id), ())}:
            share = shared[key] / max(len(_sketched(key)), 1)
            if (fit := _fit(key, document, digest == key.digest, share)) is None:
                continue
            best, _ = self._best.get(key, ((), None))
            if fit > best:
                self._best[key] = fit, Found(number, document)
            elif fit == best and digest != key.digest:
                self._best[key] = fit, None  # either could be meant

    def found(self) -> dict[DocumentKey, Found]:
        return {key: found for key, (_, found) in self._best.items() if found}


def _fit(
    key: DocumentKey, document: Document, is_unchanged: bool, share: float
) -> tuple[float, ...] | None:
    """The greater, the better. None if this is another document, as a form filled in again is."""
    has_name = _file_name(document.id) == _file_name(key.id)
    date = _own_date(document)
    has_other_date = bool(key.date and date and key.date != date)
    is_alike = share >= _MOSTLY
    if not has_name and (has_other_date or not is_alike):
        return None
    if has_name and not share and len(_sketched(key)) > 2:
        return None
    has_id = document.id == key.id
    return is_alike, has_name and is_unchanged, has_id, has_name, is_unchanged, share


def _own_date(document: Document) -> datetime.date | None:
    is_from_outside = document.date_source in (DateSource.FILE_NAME, DateSource.DEFAULT)
    return None if is_from_outside else document.date


def _file_name(identifier: str) -> str:
    """The slash keeps a name from being taken for a hash."""
    return "/" + identifier.rpartition("/")[2]


def _sketched(key: DocumentKey) -> list[str]:
    return [key.sketch[at : at + _HASH_DIGITS] for at in range(0, len(key.sketch), _HASH_DIGITS)]


def _sentence_hashes(text: str) -> set[str]:
    sentences = ("".join(each.split()) for each in _SENTENCE_END.split(text))
    return {f"{crc32(each.encode(errors='replace')):08x}" for each in sentences if each}
