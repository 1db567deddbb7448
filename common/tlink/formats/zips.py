"""Opens a zip archive that a user brings, such as a Word file or a workbook, in bounded memory."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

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
def open_zip(
    file: BinaryIO, name: str, kind: str, limit: int = MAX_UNPACKED_BYTES
) -> Iterator[ZipFile]:
    """Refuses an archive that unpacks past `limit`, and names the file if it proves damaged.

    `kind` is what the file should be, such as ".docx document".
    """
    try:
        archive = ZipFile(file)
        if sum(part.file_size for part in archive.infolist()) > limit:
            raise LimitError(f"{name}: unpacks past the limit of {limit >> 20} MB")
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in archive.infolist()):
            raise InputError(f"{name}: this {kind} is packed in another way than by deflate")
        yield archive
    except _DAMAGE as error:
        raise InputError(f"{name}: not a readable {kind}; it may be damaged or locked") from error


def read_member(archive: ZipFile, name: str) -> bytes:
    """Unpacks no more than the member declares, which `ZipFile.read` would."""
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size)
