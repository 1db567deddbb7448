"""Checks, before the work, that a result may be written where the caller says."""

from collections.abc import Iterable
from pathlib import Path

from tlink.runtime.errors import AlreadyExistsError, InputError, OptionError


def check_ordinary_file(path: Path) -> None:
    """Refuses a pipe, a device or a folder, for work that keeps a file beside its result."""
    if str(path) == "-" or (path.exists() and not path.is_file()):
        raise InputError(f"{path}: name an ordinary file to write")


def check_not_read(path: Path, inputs: Iterable[str | Path]) -> None:
    """Refuses a file that is one of the inputs."""
    if path.is_file() and any(Path(file).exists() and path.samefile(file) for file in inputs):
        raise OptionError(f"{path} would overwrite a file that is being read")


def check_empty(folder: Path) -> None:
    """Raises unless the folder is new or empty, so that old files are not taken for new ones."""
    if folder.is_dir() and any(folder.iterdir()):
        raise AlreadyExistsError(f"{folder}: this folder is not empty; name a new one")
