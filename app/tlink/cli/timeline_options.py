"""The options that shape a timeline, which `annotate` and `batch` share."""

import datetime
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from tlink.cli.options import stacked
from tlink.protocols.chronology import DEFAULT_CONFIDENCE, TimelineOptions
from tlink.runtime.errors import InputError

_options = stacked(
    click.option(
        "--min-confidence",
        type=click.FloatRange(0, 1),
        default=DEFAULT_CONFIDENCE,
        show_default=True,
        help="List entries below this apart, as doubtful.",
    ),
    click.option(
        "--origin",
        "origins",
        metavar="NAME=DATE",
        multiple=True,
        help="The date that a story counts days from, such as admission=2022-03-03.",
    ),
    click.option(
        "--zone",
        metavar="ZONE",
        help="Show clock times that have a zone in this one: UTC, EST, +02:00 or Europe/Rome.",
    ),
    click.option(
        "--mentions",
        is_flag=True,
        help="In CSV and workbooks, write a row for each place that tells an entry.",
    ),
)


def timeline_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options. They are passed together as `timeline_options`, except `mentions`."""

    @wraps(command)
    def with_options(*arguments: Any, **given: Any) -> None:
        origins = dict(map(_origin, given.pop("origins")))
        options = TimelineOptions(given.pop("min_confidence"), origins, given.pop("zone"))
        command(*arguments, timeline_options=options, **given)

    return _options(with_options)


def _origin(setting: str) -> tuple[str, datetime.date]:
    from tlink.formats.dates import parse_date

    name, _, date = setting.rpartition("=")
    if not name.strip():
        raise click.BadParameter(f"{setting!r} is not NAME=DATE", param_hint="--origin")
    try:
        return name, parse_date(date)
    except InputError as error:
        raise click.BadParameter(str(error), param_hint="--origin") from error
