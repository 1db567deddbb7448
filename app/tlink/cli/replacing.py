"""Writing a file so that an older one of its name stays until the new one is whole."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import click

from tlink.runtime.errors import InputError


def check_replaceable(path: Path) -> None:
    """A pipe or a device would not be written to, but removed."""
    if str(path) == "-" or (path.exists() and not path.is_file()):
        raise InputError(f"{path}: name an ordinary file to write")


def check_not_read(path: Path, inputs: Iterable[str | Path]) -> None:
    if path.is_file() and any(Path(file).exists() and path.samefile(file) for file in inputs):
        raise click.UsageError(f"{path} would overwrite a file that is being read")


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[IO[bytes]]:
    # Not click's atomic files, which take the old one's place even after an error.
    check_replaceable(path)
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.touch(mode)
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
