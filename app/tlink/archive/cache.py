"""Remembers the text and annotations of files, so that a second run does only what has changed.

It keeps the models that were refitted after an upgrade, too, and what merging last found.

Everything is stored under a hash of all that it depends on, the code included, so nothing in it
can be stale. It holds users' words, so it is private, and keeps them no longer than their files do.
"""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import TypeVar

import zstandard
from msgspec import DecodeError, msgpack

from tlink.archive.fingerprint import code_fingerprint
from tlink.archive.source import Source
from tlink.chronology.digests import Digest
from tlink.document import Document, Sentence
from tlink.formats.documents.extract import Extract
from tlink.runtime.errors import InputError
from tlink.runtime.files import cache_folder

MAX_IDLE_DAYS = 30
_DAY = 86_400
_WRITES_A_COMMIT = 200
# `uses` is apart from `contents`, so that noting a use does not write a document again.
_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS uses (key PRIMARY KEY, file, day) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS contents (key PRIMARY KEY, value, trees);
    DROP TABLE IF EXISTS results;
"""
_NOTE_USE = """
    INSERT INTO uses VALUES (?1, ?2, ?3)
    ON CONFLICT (key) DO UPDATE SET file = ?2, day = ?3 WHERE file != ?2 OR day != ?3
"""
_OWN_TABLES = {"uses", "contents", "results"}  # the last is that of release 0.1

Value = TypeVar("Value")


def default_cache_path() -> Path | None:
    """The file in the user's own cache folder, or None if there is no place for one."""
    with suppress(OSError, RuntimeError):
        folder = cache_folder()
        return folder / "documents.sqlite" if os.access(folder, os.W_OK) else None
    return None


class Cache:
    """The cache, in one SQLite file. What was stored before an interruption is kept."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._unsaved: dict[bytes, tuple[bytes, bytes]] = {}
        self._used: dict[bytes, str] = {}
        self._unsaved_uses: list[bytes] = []
        self._lock = threading.RLock()  # a client reads its documents on a thread of its own
        self._unpack = zstandard.ZstdDecompressor().decompress
        self._file_on_disk = lru_cache(maxsize=1024)(_file_on_disk)
        if not path.exists():
            path.touch(0o600)
        with self._explained():
            self._database = sqlite3.connect(path, timeout=60, check_same_thread=False)
            tables = self._database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            if not _OWN_TABLES.issuperset(name for (name,) in tables):
                raise InputError(f"{path}: this is another program's database; name a new file")
            self._database.executescript(_SCHEMA)
        with suppress(PermissionError):  # it is another user's
            path.chmod(0o600)

    def extract(self, content: bytes, name: str, kind: str, read: Callable[[], Extract]) -> Extract:
        """What `read` makes of a file's content."""
        return self._made_once(_key(kind.encode(), content), name, Extract, read)

    def model(self, recipe: object, name: str, refit: Callable[[], bytes]) -> bytes:
        """What `refit` makes of the model in a file. `recipe` is all else that it depends on."""
        return self._made_once(_key(b"model", msgpack.encode(recipe)), name, bytes, refit)

    def key(self, document: Document, probe: bytes) -> bytes:
        """What a document's annotations depend on. `probe` stands for the annotator."""
        return _key(probe, msgpack.encode(replace(document, id="")))

    def annotated(self, key: bytes, source: Source, *, trees: bool) -> Document | None:
        """The source's document as it was annotated. Its `trees` take most of the time to load."""
        if (document := self._get(key, "value", Document)) is None:
            return None
        document.id, document.text = source.document.id, source.document.text
        if trees:
            document.sentences = self._get(key, "trees", list[Sentence]) or []
        self._note_use(key, source.file)
        return document

    def remember(self, key: bytes, name: str, annotated: Document) -> None:
        """Stores an annotated document of the file with this name."""
        bare = replace(annotated, id="", text="", sentences=[])
        self._note_use(key, name, (_packed(bare), _packed(annotated.sentences)))

    def digested(self, key: bytes, source: Source, options: bytes) -> Source | None:
        """The source as it was digested, with the options that these bytes stand for."""
        own_key = _digest_key(key, source, options)
        if (found := self._get(own_key, "value", tuple[Document, Digest])) is None:
            return None
        bare, digest = found
        bare.id, bare.text = source.document.id, source.document.text
        self._note_use(own_key, source.file)
        self._note_use(key, source.file)
        return replace(source, document=bare, digest=digest)

    def remember_digest(self, key: bytes, source: Source, options: bytes) -> None:
        """Stores a source that has a digest. `key` is that of its annotated document."""
        value = _packed((replace(source.document, id="", text=""), source.digest))
        self._note_use(_digest_key(key, source, options), source.file, (value, b""))

    def findings(self) -> bytes | None:
        """What merging found in the last large collection."""
        return self._get(_key(b"findings"), "value", bytes)

    def remember_findings(self, content: bytes) -> None:
        """They hold no words, and so belong to no file."""
        self._note_use(_key(b"findings"), "", (_packed(content), b""))

    def prune(self) -> None:
        """After a whole run, forgets files that are gone, their older versions, and the idle."""
        self._save()
        files_read, idle = set(self._used.values()) - {""}, _today() - MAX_IDLE_DAYS
        with self._explained(), self._database:
            outdated = [
                [key]
                for key, file, day in self._database.execute("SELECT key, file, day FROM uses")
                if key not in self._used
                and (day < idle or file in files_read or (file and not _is_file(file)))
            ]
            self._database.executemany("DELETE FROM uses WHERE key = ?", outdated)
            self._database.executemany("DELETE FROM contents WHERE key = ?", outdated)

    def close(self) -> None:
        self._save()
        self._database.close()

    def _made_once(
        self, key: bytes, name: str, kind: type[Value], make: Callable[[], Value]
    ) -> Value:
        if (value := self._get(key, "value", kind)) is None:
            self._note_use(key, name, (_packed(value := make()), b""))
        else:
            self._note_use(key, name)
        return value

    def _get(self, key: bytes, column: str, kind: type[Value]) -> Value | None:
        with self._lock, self._explained():
            query = f"SELECT {column} FROM contents WHERE key = ?"
            row = self._database.execute(query, [key]).fetchone()
            return msgpack.decode(self._unpack(row[0]), type=kind) if row else None

    def _note_use(self, key: bytes, name: str, new: tuple[bytes, bytes] | None = None) -> None:
        with self._lock:
            self._used[key] = self._file_on_disk(name)
            self._unsaved_uses.append(key)
            if new:
                self._unsaved[key] = new
            if len(self._unsaved) >= _WRITES_A_COMMIT:
                self._save()

    def _save(self) -> None:
        with self._lock, self._explained(), self._database:
            contents = [(key, *values) for key, values in self._unsaved.items()]
            uses = [(key, self._used[key], _today()) for key in self._unsaved_uses]
            self._database.executemany("REPLACE INTO contents VALUES (?, ?, ?)", contents)
            self._database.executemany(_NOTE_USE, uses)
            self._unsaved, self._unsaved_uses = {}, []

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, zstandard.ZstdError, DecodeError) as error:
            advice = "delete it, or run with `no_cache`"
            raise InputError(f"{self._path}: this cache is unusable ({error}); {advice}") from error


class Findings:
    """The cache as merging's `Memory`. Merging outlasts the reading, so it opens the file anew."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def recall(self) -> bytes | None:
        with closing(Cache(self._path)) as cache:
            return cache.findings()

    def keep(self, content: bytes) -> None:
        with closing(Cache(self._path)) as cache:
            cache.remember_findings(content)


def _key(*parts: bytes) -> bytes:
    return blake2b(b"\0".join((code_fingerprint(), *parts)), digest_size=20).digest()


def _digest_key(key: bytes, source: Source, options: bytes) -> bytes:
    """The ids of a document's mentions come from its own."""
    return _key(key, options, source.document.id.encode(errors="replace"))


def _packed(value: object) -> bytes:
    return zstandard.ZstdCompressor(level=1, write_checksum=True).compress(msgpack.encode(value))


def _today() -> int:
    return int(time.time() // _DAY)


def _file_on_disk(name: str) -> str:
    """The file that holds "mail.mbox#3/report.pdf"; or "" if there is none, as for a pipe."""
    while name and not _is_file(name):
        name = name[: max(name.rfind("/"), name.rfind("#"), 0)]
    return name and os.path.abspath(name).encode(errors="replace").decode()  # noqa: PTH100


def _is_file(name: str) -> bool:
    return os.path.isfile(name)  # noqa: PTH113 (this one never raises)
