"""Reads what a caller gives a campaign: its budget, its annotators and its gold questions."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from tlink.api.inputs import FilePath
from tlink.protocols.items import Item, Kind
from tlink.runtime.errors import OptionError

Gold: TypeAlias = FilePath | Iterable[Item]
"""Gold questions, or a table of them."""


def checked_budget(budget: int | str) -> str:
    """The budget as a `Plan` has it. Refuses an empty one, which a shell makes of "$300"."""
    if not (amount := str(budget).strip()):
        raise OptionError("the budget is empty. For money write 300usd")
    return "" if amount.lower() == "all" else amount


def split_names(given: str | Iterable[str]) -> list[str]:
    """The names in one text or several, each of which may list some with commas."""
    lists = [given] if isinstance(given, str) else given
    return [name.strip() for names in lists for name in names.split(",") if name.strip()]


def gold_questions(given: Gold, kind: Kind) -> list[Item]:
    """The questions themselves, or those of a table."""
    if not isinstance(given, str | os.PathLike):
        return list(given)
    from tlink.formats.tables.items import GOLD_COLUMNS, read_gold
    from tlink.formats.tables.table import open_table

    with open_table(Path(given), GOLD_COLUMNS) as table:
        return read_gold(table, kind)
