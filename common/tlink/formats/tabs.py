"""Headerless tab-separated files, in which a quotation mark is an ordinary character."""

import re
from collections.abc import Iterator
from pathlib import Path

from tlink.formats.text import decode
from tlink.runtime.errors import InputError


def read_rows(path: Path, columns: int) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its line number."""
    text = decode(path.read_bytes(), str(path))
    for number, line in enumerate(re.split(r"\r\n|[\r\n]", text), start=1):
        if line.strip():
            cells = [cell.strip() for cell in line.split("\t")]
            if len(cells) < columns or any(cells[columns:]):
                raise InputError(
                    f"{path}, line {number}: expected {columns} columns separated by tabs, "
                    f"and found {len(cells)}"
                )
            yield number, cells[:columns]
