"""Printing: results to standard output, progress and warnings to standard error."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click
import orjson

from tlink.api.results import JSON_OPTIONS, Listing, Result
from tlink.reports.layout import Part, Table, as_lines, printable

FLAGS = "tlink.flags"
"""The key under which click's context holds the flags of the running command."""

_OPTION = re.compile(r"`(\w+)`")


def print_json(value: object) -> None:
    """One line of JSON. Dataclasses, dates and NumPy values are written as they are."""
    click.echo(orjson.dumps(value, option=JSON_OPTIONS))


def print_parts(parts: Iterable[Part]) -> None:
    """Lines and tables, with nothing in them that a terminal would obey."""
    click.echo("\n".join(as_lines(parts)))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns: text to the left, numbers to the right, fractions to three places."""
    print_parts([Table(header, rows)])


def show(result: Result, output_format: str, *advice: str) -> None:
    """A result as JSON, or as text that is followed by lines of `advice`."""
    if output_format == "json":
        print_json(result.record())
    else:
        print_parts([*result.parts(), *advice])


def show_listing(listing: Listing[Any], output_format: str, key: str) -> None:
    """A list as text, or as JSON under this `key`."""
    if output_format == "json":
        print_json({key: list(listing)})
    else:
        print_parts(listing.parts())


def say_written(rows: int, out: Path, output_format: str) -> None:
    """Says that a table was saved."""
    say(output_format, f"Wrote {rows:,} rows to {out}.", file=str(out), rows=rows)


def say(output_format: str, message: str, /, **fields: object) -> None:
    """An outcome: the message as text, or the fields as JSON."""
    if output_format == "json":
        print_json(fields)
    else:
        print_parts([message])


def note(message: str) -> None:
    """News that is no part of the result."""
    click.echo(printable(message), err=True)


def warn(message: str) -> None:
    """Prints a warning to standard error."""
    note(f"Warning: {message}")


def with_flags(message: str, context: click.Context) -> str:
    """The message with the running command's options as flags: `min_workers` is --min-workers."""

    def spell(option: re.Match[str]) -> str:
        flag = "--" + option[1].replace("_", "-")
        return flag if flag in context.meta.get(FLAGS, ()) else option[0]

    return _OPTION.sub(spell, message)
