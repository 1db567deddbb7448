"""Headerless tab-separated files, in which a quotation mark is an ordinary character."""

from collections.abc import Iterator
from pathlib import Path

from tlink.formats.text import Lines
from tlink.runtime.errors import InputError


def read_rows(path: Path, columns: int) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its line number."""
    with path.open("rb") as file:
        for number, line in enumerate(Lines(file, str(path)), start=1):
            cells = [cell.strip() for cell in line.split("\t")]
            if not any(cells):
                continue
            if len(cells) < columns or any(cells[columns:]) or not all(cells[: columns - 1]):
                raise InputError(
                    f"{path}, line {number}: expected {columns} columns separated by tabs, "
                    f"and found {sum(map(bool, cells))}"
                )
            yield number, cells[:columns]
