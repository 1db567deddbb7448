"""Writes files whole or not at all, and finds the folder for tlink's caches."""

import errno
import os
import secrets
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

_DRAFT_SUFFIX = ".part"
_LONGEST_STEM = 40


@contextmanager
def writing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Opens a draft that takes the place of `path` once the block ends without an error.

    Until then an older file stays as it is, and of two writers the last wins whole. A `private`
    file is for its owner alone. Any other keeps the older one's permissions, or follows the umask.
    A pipe or a device, such as /dev/stdout, is simply written to.
    """
    if is_stream(path):
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()  # a link stays a link
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        code = errno.EISDIR if target.is_dir() else errno.EACCES
        raise OSError(code, os.strerror(code), str(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    name = f".{target.name[:_LONGEST_STEM]}.{secrets.token_hex(4)}{_DRAFT_SUFFIX}"
    draft = target.with_name(name)
    try:
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        with draft.open("wb") as stream:
            if target.exists() and not private:
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield stream
            stream.flush()
            os.fsync(stream)
        draft.replace(target)
    except OSError as error:
        if error.filename == str(draft) or error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_files(contents: Mapping[Path, bytes], *, private: bool = False) -> None:
    """Writes files that belong together. None is replaced until all are written."""
    with ExitStack() as drafts:
        for path, content in contents.items():
            stream = drafts.enter_context(writing(path, private=private))
            stream.write(content)
            stream.flush()


def write_file(path: Path, content: bytes, *, private: bool = False) -> None:
    write_files({path: content}, private=private)


def is_stream(path: Path) -> bool:
    """Whether this is a pipe or a device. /dev/stdout is, even if the shell sends it to a file."""
    is_descriptor = str(path).startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return is_descriptor or path.is_fifo() or path.is_char_device()


def is_draft(path: Path) -> bool:
    """Whether this is what a writer leaves behind if it is killed."""
    return path.name.startswith(".") and path.suffix == _DRAFT_SUFFIX


def cache_folder() -> Path:
    """`TLINK_CACHE_DIR`, or else the user's own, such as ~/.cache/tlink. It is made private."""
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("TLINK_CACHE_DIR") or user_cache_path("tlink"))
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
