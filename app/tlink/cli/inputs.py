"""The FILE... arguments of the commands that read documents, and the report of those that fail."""

import datetime
from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

import click

from tlink.cli.options import stacked
from tlink.cli.output import printable, warn
from tlink.cli.paths import FILE
from tlink.document import Document, Failure
from tlink.runtime.errors import InputError

if TYPE_CHECKING:
    from tlink.archive.source import Reading, Source

Item = TypeVar("Item")

_WARNINGS_SHOWN = 5
_input_options = stacked(
    click.argument("files", metavar="FILE...", nargs=-1, required=True),
    click.option("--date", metavar="YYYY-MM-DD", help="The date of documents that state none."),
    click.option(
        "--manifest",
        type=FILE,
        help="A table of `file` and `date`. A folder's own manifest.csv is used unasked.",
    ),
    click.option("--text-column", metavar="NAME", help="The column or JSON key of the texts."),
    click.option("--date-column", metavar="NAME", help="The column or JSON key of the dates."),
    click.option("--id-column", metavar="NAME", help="The column or JSON key of the ids."),
    click.option(
        "--date-order",
        type=click.Choice(["day-first", "month-first"], case_sensitive=False),
        help="How to read a document date such as 01/02/2024.",
    ),
)
_READING = ("manifest", "text_column", "date_column", "id_column", "date_order")


def input_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds FILE... and the options for reading them, passed as `files` and `reading`."""

    @wraps(command)
    def with_reading(*arguments: Any, date: str | None, **options: Any) -> None:
        from tlink.archive.source import Reading

        given = {name: options.pop(name) for name in _READING}
        day = None if date is None else _date(date, given["date_order"])
        command(*arguments, reading=Reading(day, **given), **options)

    return _input_options(with_reading)


def _date(spelling: str, order: Any) -> datetime.date:
    from tlink.formats.dates import parse_date

    try:
        return parse_date(spelling, order)
    except InputError as error:
        raise click.BadParameter(str(error), param_hint="--date") from error


def read_inputs(files: Iterable[str], reading: "Reading") -> Iterator[Document | Failure]:
    """The documents in FILE.... After the last, it warns of what was amiss in reading them."""
    for item in read_sources(files, reading):
        yield item if isinstance(item, Failure) else item.document


def read_sources(files: Iterable[str], reading: "Reading") -> "Iterator[Source | Failure]":
    """As `read_inputs`, with the place that each document came from."""
    from tlink.archive.inputs import Archive

    archive, warnings = Archive(files, reading), []
    for item in archive:
        if not isinstance(item, Failure):
            warnings += item.warnings + item.date_warnings
        yield item
    warn_of(warnings + archive.warnings())


def warn_of(warnings: list[str]) -> None:
    """The first few, and a count of the rest."""
    for warning in warnings[:_WARNINGS_SHOWN]:
        warn(warning)
    if len(warnings) > _WARNINGS_SHOWN:
        warn(f"and {len(warnings) - _WARNINGS_SHOWN:,} more")


def describe(failure: Failure) -> str:
    """The reason, after the document's id if the reason does not name its file."""
    named = failure.id.partition("#")[0] in failure.reason
    return failure.reason if named else f"{failure.id}: {failure.reason}"


class Failures:
    """Reports each bad file as it is met, so that the others go on, and fails at the end."""

    def __init__(self) -> None:
        self.found: list[Failure] = []

    def skip(self, items: Iterable[Item | Failure]) -> Iterator[Item]:
        for item in items:
            if isinstance(item, Failure):
                self.found.append(item)
                click.echo(f"Error: {printable(describe(item))}", err=True)
            else:
                yield item

    def finish(self) -> None:
        if len(self.found) > 1:
            click.echo(f"{len(self.found):,} files or documents were left out.", err=True)
        if self.found:
            raise click.exceptions.Exit(1)
