"""Printing: results to standard output, progress and warnings to standard error."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

import click
import orjson

Item = TypeVar("Item")

FLAGS = "tlink.flags"
"""The key under which click's context holds the flags of the running command."""

_OPTION = re.compile(r"`(\w+)`")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def print_json(value: object) -> None:
    """One line of JSON. Dataclasses, dates and NumPy values are written as they are."""
    click.echo(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS))


def printable(text: str) -> str:
    """Users' text on one line, with nothing in it that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def warn(message: str) -> None:
    click.echo(f"Warning: {printable(with_flags(message))}", err=True)


def with_flags(message: str) -> str:
    """The message with the running command's options as flags: `min_workers` is --min-workers."""
    context = click.get_current_context(silent=True)
    if context is None or "`" not in message:
        return message
    flags = context.meta.get(FLAGS, ())

    def spell(option: re.Match[str]) -> str:
        flag = "--" + option[1].replace("_", "-")
        return flag if flag in flags else option[0]

    return _OPTION.sub(spell, message)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns: text to the left, numbers to the right, fractions to three places."""
    values = [list(row) for row in rows]
    numeric = [any(isinstance(row[i], int | float) for row in values) for i in range(len(header))]
    lines = [list(header), *([_cell(value) for value in row] for row in values)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, widths, numeric, strict=True)
        click.echo("  ".join(c.rjust(w) if right else c.ljust(w) for c, w, right in cells).rstrip())


def _cell(value: object) -> str:
    if value is None:
        return "-"
    return f"{value:.3f}" if isinstance(value, float) else printable(str(value))


def progress(items: Iterable[Item], unit: str, total: int | None = None) -> Iterable[Item]:
    """Shows a bar on a terminal once the work has taken a second."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    bar: Iterable[Item] = tqdm(items, total=total, unit=f" {unit}", delay=1, leave=False)
    return bar
