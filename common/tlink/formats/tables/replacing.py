"""Writes a table of results, without ever putting it in the place of a user's own."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from tlink.formats.outputs import check_replaceable
from tlink.formats.tables.table import open_table
from tlink.formats.tables.writing import write_table
from tlink.runtime.errors import InputError

_TELLING_COLUMNS = 4


def replace_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As `write_table`. An earlier file is replaced only if it opens with the same columns."""

    def has_header(path: Path) -> bool:
        with suppress(InputError), open_table(path, header) as table:
            return table.header[:_TELLING_COLUMNS] == list(header[:_TELLING_COLUMNS])
        return False

    check_replaceable(path, has_header)
    write_table(path, header, rows)
