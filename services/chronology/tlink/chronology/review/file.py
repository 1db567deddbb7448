"""The review file on disk. Several processes may add to one."""

import codecs
import fcntl
import os
from pathlib import Path

from tlink.chronology.review.decisions import HEADER, MAX_CHARACTERS, Decision, read_log
from tlink.runtime.errors import InputError, LimitError, NotFoundError

_UTF_16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def read_review(path: Path) -> str:
    """The text of a review file, once it is known to be one."""
    if not path.is_file():
        raise NotFoundError(f"{path}: there is no such review file; `tlink review` makes one")
    text = read_text(path)
    try:
        read_log(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return text


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        fcntl.flock(file, fcntl.LOCK_SH)
        if os.fstat(file.fileno()).st_size > MAX_CHARACTERS:
            raise LimitError(f"{path}: a review file may have at most {MAX_CHARACTERS:,} bytes")
        content = file.read()
    # A write that was cut short may end inside a character, which must spoil only its own line.
    return content.decode("utf-16" if content.startswith(_UTF_16) else "utf-8", "replace")


def append(path: Path, *decisions: Decision) -> None:
    """Makes the file if there is none. Returns once the decisions are on disk."""
    with path.open("a+b", buffering=0) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        size, content = file.seek(0, os.SEEK_END), b"".join(each.line() for each in decisions)
        if size + len(content) > MAX_CHARACTERS:
            raise LimitError(f"{path}: a review file may have at most {MAX_CHARACTERS:,} bytes")
        if os.pread(file.fileno(), 2, 0) in _UTF_16:
            raise InputError(f"{path}: this file is in UTF-16; save it as UTF-8 to add to it")
        if not size:
            content = HEADER.encode() + content
        elif os.pread(file.fileno(), 1, size - 1) != b"\n":
            content = b"\n" + content
        try:
            while content:
                content = content[file.write(content) :]
            os.fsync(file)
        except OSError:
            file.truncate(size)  # what is not confirmed must not take effect later
            raise
    if not size:
        folder = os.open(path.resolve().parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
