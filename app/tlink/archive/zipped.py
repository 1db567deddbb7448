"""The files in a zip, within limits that hold for all the zips inside one file together."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from tlink.formats.folders import is_litter
from tlink.runtime.errors import InputError, LimitError

MAX_UNPACKED_BYTES = 4 << 30
MAX_MEMBERS = 100_000
_ENCRYPTED = 0x1
_NAME_IS_UTF8 = 0x800


@dataclass(slots=True)
class Unpacked:
    """What the zips in one file have unpacked to so far."""

    size: int = 0
    count: int = 0


class Zip:
    """An open zip.

    `members` are the files by name, in order, less what operating systems leave among them.
    """

    def __init__(self, file: BinaryIO, name: str, unpacked: Unpacked) -> None:
        try:
            self._archive = ZipFile(file)
        except (BadZipFile, NotImplementedError, ValueError) as error:
            raise InputError(f"{name}: not a readable zip; it may be cut short") from error
        files = [member for member in self._archive.infolist() if not member.is_dir()]
        # A member gives no more than the size that it declares, so these sums are safe.
        unpacked.size += sum(member.file_size for member in files)
        unpacked.count += len(files)
        if unpacked.size > MAX_UNPACKED_BYTES:
            raise LimitError(f"{name}: unpacks past the limit of {MAX_UNPACKED_BYTES >> 20:,} MB")
        if unpacked.count > MAX_MEMBERS:
            raise LimitError(f"{name}: holds more than the limit of {MAX_MEMBERS:,} files")
        named = ((_parts(member), member) for member in files)
        self.members = [
            ("/".join((name, *parts)), member)
            for parts, member in sorted(named, key=lambda each: each[0])
            if not any(map(is_litter, parts))
        ]

    @contextmanager
    def open(self, member: ZipInfo, name: str) -> Iterator[BinaryIO]:
        """Opens a member for reading, or says why it cannot be."""
        if member.flag_bits & _ENCRYPTED:
            raise InputError(f"{name}: this is locked with a password; unpack it first")
        # The other methods unpack a whole block at once, however large.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InputError(f"{name}: this is packed in another way than by deflate; unpack it")
        try:
            with self._archive.open(member) as file:
                yield cast(BinaryIO, file)
        except (BadZipFile, EOFError, zlib.error) as error:
            raise InputError(f"{name}: this part of the zip is damaged ({error})") from error


def _parts(member: ZipInfo) -> tuple[str, ...]:
    name = member.filename
    if not member.flag_bits & _NAME_IS_UTF8:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    parts = PurePosixPath(name.replace("\\", "/")).parts
    return tuple(part for part in parts if part not in ("/", ".."))
