"""Remembers the text and annotations of files, so that a second run does only what has changed.

Everything is stored under a hash of all that it depends on, the code included, so nothing in it
can be stale. It holds users' words, so it is private, and keeps them no longer than their files do.
"""

import os
import re
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from hashlib import blake2b
from importlib import metadata
from pathlib import Path
from typing import Any

import msgspec
import orjson

import tlink
from tlink.archive.source import Source
from tlink.document import Document
from tlink.formats.documents.extract import Extract
from tlink.formats.jsonl import from_record, to_record
from tlink.runtime.errors import InputError
from tlink.runtime.files import cache_folder

MAX_IDLE_DAYS = 30
_WRITES_A_COMMIT = 200
_LARGEST_HASHED_BYTES = 1 << 20
_READERS = ("lxml", "pypdfium2", "python-docx", "rapidocr", "trafilatura")
_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS remembered (key PRIMARY KEY, file, used, value);
    CREATE INDEX IF NOT EXISTS by_file ON remembered (file, used);
    DROP TABLE IF EXISTS results;
"""
_OWN_TABLES = {"remembered", "results"}  # the second is that of release 0.1


def default_cache_path() -> Path | None:
    """The file in the user's own cache folder, or None if there is no place for one."""
    with suppress(OSError, RuntimeError):
        folder = cache_folder()
        return folder / "documents.sqlite" if os.access(folder, os.W_OK) else None
    return None


class Cache:
    """One SQLite file. What was stored before an interruption is kept."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._started = time.time()
        self._unsaved: dict[bytes, tuple[str, bytes | None]] = {}
        self._files_met: set[str] = set()
        if not path.exists():
            path.touch(0o600)
        with self._explained():
            # A client reads its documents on a thread of its own.
            self._database = sqlite3.connect(path, timeout=60, check_same_thread=False)
            tables = self._database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            if not _OWN_TABLES.issuperset(name for (name,) in tables):
                raise InputError(f"{path}: this is another program's database; name a new file")
            self._database.executescript(_SCHEMA)
        with suppress(PermissionError):  # it is another user's
            path.chmod(0o600)

    def extract(self, content: bytes, name: str, kind: str, read: Callable[[], Extract]) -> Extract:
        key = _key(kind.encode(), content)
        if (stored := self._get(key, name)) is not None:
            return msgspec.convert(stored, Extract)
        extract = read()
        self._put(key, name, extract)
        return extract

    def key(self, document: Document, models: dict[str, str]) -> bytes:
        """What a document's annotations depend on. Its id is not part of that."""
        return _key(orjson.dumps([sorted(models.items()), replace(document, id="")]))

    def annotated(self, key: bytes, source: Source) -> Document | None:
        if (stored := self._get(key, source.file)) is None:
            return None
        document = source.document
        annotated = from_record(stored | {"text": document.text}, "", sentences=True)
        annotated.id = document.id
        annotated.events_given, annotated.times_given = document.events_given, document.times_given
        return annotated

    def remember(self, key: bytes, name: str, annotated: Document) -> None:
        self._put(key, name, to_record(replace(annotated, id="", text=""), sentences=True))

    def prune(self) -> None:
        """After a whole run, forgets files that are gone, their older versions, and the idle."""
        self._save()
        with self._explained(), self._database:
            execute, execute_each = self._database.execute, self._database.executemany
            idle = self._started - MAX_IDLE_DAYS * 86_400
            execute("DELETE FROM remembered WHERE used < ?", [idle])
            files = [file for (file,) in execute("SELECT DISTINCT file FROM remembered")]
            outdated = (
                (file, self._started)
                for file in filter(None, files)
                if file in self._files_met or not os.path.isfile(file)  # noqa: PTH113 (never raises)
            )
            execute_each("DELETE FROM remembered WHERE file = ? AND used < ?", outdated)

    def close(self) -> None:
        self._save()
        self._database.close()

    def _get(self, key: bytes, name: str) -> Any:
        with self._explained():
            query = self._database.execute("SELECT value FROM remembered WHERE key = ?", [key])
            if (row := query.fetchone()) is None:
                return None
            self._note(key, name, None)
            return orjson.loads(zlib.decompress(row[0]))

    def _put(self, key: bytes, name: str, value: object) -> None:
        self._note(key, name, zlib.compress(orjson.dumps(value), level=1))

    def _note(self, key: bytes, name: str, value: bytes | None) -> None:
        """A value of None only marks the stored one as used."""
        file = _file_on_disk(name)
        self._files_met.add(file)
        self._unsaved[key] = file, value
        if len(self._unsaved) >= _WRITES_A_COMMIT:
            self._save()

    def _save(self) -> None:
        unsaved, self._unsaved = self._unsaved, {}
        now = time.time()
        with self._explained(), self._database:
            for key, (file, value) in list(unsaved.items()):
                if value is None:
                    marking = "UPDATE remembered SET file = ?, used = ? WHERE key = ?"
                    self._database.execute(marking, (file, now, key))
                else:
                    storing = "REPLACE INTO remembered VALUES (?, ?, ?, ?)"
                    self._database.execute(storing, (key, file, now, value))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, zlib.error) as error:
            advice = "delete it, or run with `no_cache`"
            raise InputError(f"{self._path}: this cache is unusable ({error}); {advice}") from error


def _key(*parts: bytes) -> bytes:
    return blake2b(b"\0".join((code_fingerprint(), *parts)), digest_size=20).digest()


@cache
def code_fingerprint() -> bytes:
    """A hash of tlink's own files, and of the versions of the libraries that it reads with."""
    digest = blake2b(repr([_version(name) for name in _READERS]).encode())
    for root in map(Path, tlink.__path__):
        for path in sorted(root.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                # The models' weights are large, and a document's `models` names them.
                size = path.stat().st_size
                digest.update(f"\0{path.relative_to(root)}\0{size}\0".encode())
                digest.update(path.read_bytes() if size <= _LARGEST_HASHED_BYTES else b"")
    return digest.digest()


def _version(package: str) -> str | None:
    with suppress(metadata.PackageNotFoundError):
        return metadata.version(package)
    return None


def _file_on_disk(name: str) -> str:
    """The file that holds "mail.mbox#3/report.pdf"; or "" if there is none, as for a pipe."""
    ends = [len(name), *(mark.start() for mark in reversed(list(re.finditer("[/#]", name))))]
    found = next((name[:end] for end in ends if os.path.isfile(name[:end])), None)  # noqa: PTH113
    return str(Path(found).resolve()).encode(errors="replace").decode() if found else ""
