"""Tells one state of the installed code from any other, for the cache."""

import os
import sys
from functools import cache
from hashlib import blake2b
from pathlib import Path

import tlink

_LARGEST_READ_BYTES = 1 << 20


@cache
def code_fingerprint() -> bytes:
    """A hash of tlink's own files, and of the names and versions of the installed libraries."""
    digest = blake2b(repr(_libraries()).encode())
    for root in tlink.__path__:
        for folder, folders, files in os.walk(root):
            folders[:] = sorted(set(folders) - {"__pycache__"})
            for name in sorted(files):
                digest.update(os.fsencode(f"\0{folder.removeprefix(root)}/{name}\0"))
                digest.update(_state(Path(folder, name)))
    return digest.digest()


def _state(path: Path) -> bytes:
    """A file's content or, for weights that would be slow to read, its size and time."""
    status = path.stat()
    if status.st_size > _LARGEST_READ_BYTES:
        return f"{status.st_size} {status.st_mtime_ns}".encode()
    return path.read_bytes()


def _libraries() -> list[str]:
    """Such as "lxml-6.0.2.dist-info". Adding the `ocr` extra changes what a PDF gives."""
    return sorted(each.name for folder in sys.path for each in Path(folder).glob("*.dist-info"))
