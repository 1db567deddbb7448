"""Word and Excel files are zip archives of XML. This guards the opening of both."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

from tlink.runtime.errors import InputError, LimitError

MAX_UNPACKED_BYTES = 512 << 20
# The libraries have no error of their own for a damaged file. XML errors are SyntaxErrors.
_DAMAGE = (
    AttributeError,
    BadZipFile,
    EOFError,
    LookupError,
    RuntimeError,
    OSError,
    SyntaxError,
    TypeError,
    ValueError,
    zlib.error,
)


@contextmanager
def opening(
    file: BinaryIO, name: str, kind: str, limit: int = MAX_UNPACKED_BYTES
) -> Iterator[None]:
    """Refuses an archive that unpacks past `limit`, and names the file if it proves damaged."""
    try:
        if sum(part.file_size for part in ZipFile(file).infolist()) > limit:
            raise LimitError(f"{name}: unpacks past the limit of {limit >> 20} MB")
        yield
    except _DAMAGE as error:
        raise InputError(f"{name}: not a readable {kind}; it may be damaged or locked") from error
