"""The FILE... arguments of the commands that read documents, and the options for reading them."""

import datetime
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from tlink import api
from tlink.cli.options import stacked
from tlink.cli.paths import FILE
from tlink.runtime.errors import InputError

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


def input_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds FILE... and the options for reading them, passed as `files` and by their names."""

    @wraps(command)
    def with_date(*arguments: Any, date: str | None, **options: Any) -> None:
        day = None if date is None else read_date(date, "--date", options["date_order"])
        command(*arguments, date=day, **options)

    return _input_options(with_date)


def read_date(spelling: str, flag: str, order: Any = None) -> datetime.date:
    """The date that a flag was given."""
    try:
        return api.read_date(spelling, order)
    except InputError as error:
        raise click.BadParameter(str(error), param_hint=flag) from error
