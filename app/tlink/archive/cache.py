"""Remembers the text and annotations of files, so that a second run does only what has changed.

Everything is stored under a hash of all that it depends on, so nothing in it can be stale.
"""

import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
import orjson

from tlink.document import Document
from tlink.formats.documents.extract import Extract
from tlink.formats.jsonl import from_record, to_record
from tlink.runtime.errors import InputError

FORMAT_VERSION = 3
_WRITES_A_COMMIT = 200


class Cache:
    """One SQLite file. What was stored before an interruption is kept."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._salt = f"{FORMAT_VERSION} {version('tlink')}".encode()
        self._unsaved: dict[bytes, bytes] = {}
        with self._explained():
            # A client reads its documents on a thread of its own.
            self._database = sqlite3.connect(path, timeout=60, check_same_thread=False)
            self._database.execute("CREATE TABLE IF NOT EXISTS results (key PRIMARY KEY, value)")

    def extract(self, content: bytes, kind: str, read: Callable[[], Extract]) -> Extract:
        key = self._key(kind.encode(), content)
        if (stored := self._get(key)) is not None:
            return msgspec.convert(stored, Extract)
        extract = read()
        self._put(key, extract)
        return extract

    def key(self, document: Document, models: dict[str, str]) -> bytes:
        """What a document's annotations depend on. Its id is not part of that."""
        return self._key(orjson.dumps([sorted(models.items()), replace(document, id="")]))

    def annotated(self, key: bytes, document: Document) -> Document | None:
        if (stored := self._get(key)) is None:
            return None
        annotated = from_record(stored | {"text": document.text}, "", sentences=True)
        annotated.id = document.id
        annotated.events_given, annotated.times_given = document.events_given, document.times_given
        return annotated

    def remember(self, key: bytes, annotated: Document) -> None:
        self._put(key, to_record(replace(annotated, id="", text=""), sentences=True))

    def close(self) -> None:
        self._save()
        self._database.close()

    def _key(self, *parts: bytes) -> bytes:
        return blake2b(b"\0".join((self._salt, *parts)), digest_size=20).digest()

    def _get(self, key: bytes) -> Any:
        with self._explained():
            query = self._database.execute("SELECT value FROM results WHERE key = ?", [key])
            row = query.fetchone()
            return orjson.loads(zlib.decompress(row[0])) if row else None

    def _put(self, key: bytes, value: object) -> None:
        self._unsaved[key] = zlib.compress(orjson.dumps(value), level=1)
        if len(self._unsaved) >= _WRITES_A_COMMIT:
            self._save()

    def _save(self) -> None:
        unsaved, self._unsaved = self._unsaved, {}
        with self._explained(), self._database:
            self._database.executemany("REPLACE INTO results VALUES (?, ?)", list(unsaved.items()))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, zlib.error) as error:
            advice = "delete it, or run with --no-cache"
            raise InputError(f"{self._path}: this cache is unusable ({error}); {advice}") from error
