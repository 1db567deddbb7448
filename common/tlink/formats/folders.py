"""What a folder holds, as its owner sees it."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

# What operating systems, editors and Office leave beside a file.
_LITTER = re.compile(
    r"(?i)\..*|~\$.*|~.*\.tmp|.*~|.*:Zone\.Identifier|__MACOSX|thumbs\.db|desktop\.ini|Icon\r"
)


def is_litter(name: str) -> bool:
    """Whether a name is that of a file which systems and programs leave behind."""
    return bool(_LITTER.fullmatch(name))


def entries(folder: Path) -> list[Path]:
    """The files and folders in it, by name, without litter and links that lead back up the tree."""
    paths = sorted(folder.iterdir())
    return [path for path in paths if not (is_litter(path.name) or _leads_back(path))]


def walk(folder: Path, is_whole: Callable[[Path], object] = lambda _: False) -> Iterator[Path]:
    """The files at any depth. A folder that `is_whole` is given in place of its files."""
    for path in entries(folder):
        if path.is_dir() and not is_whole(path):
            yield from walk(path, is_whole)
        else:
            yield path


def _leads_back(path: Path) -> bool:
    return path.is_symlink() and path.is_dir() and any(map(path.samefile, path.absolute().parents))
