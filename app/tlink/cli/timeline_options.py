"""The options that shape a timeline, which `annotate` and `batch` share."""

import datetime

import click

from tlink.cli.inputs import read_date
from tlink.cli.options import format_option, stacked
from tlink.cli.paths import FILE
from tlink.protocols.chronology import ALL_ENTRIES, DEFAULT_CONFIDENCE


def _origins(
    _: click.Context, __: click.Parameter, settings: tuple[str, ...]
) -> dict[str, datetime.date]:
    origins = {}
    for setting in settings:
        name, _equals, date = setting.rpartition("=")
        if not name.strip():
            raise click.BadParameter(f"{setting!r} is not NAME=DATE", param_hint="--origin")
        origins[name] = read_date(date, "--origin")
    return origins


dating_options = stacked(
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
        callback=_origins,
        help="The date that a story counts days from, such as admission=2022-03-03.",
    ),
    click.option(
        "--zone",
        metavar="ZONE",
        help="Show clock times that have a zone in this one: UTC, EST, +02:00 or Europe/Rome.",
    ),
)

timeline_options = stacked(
    dating_options,
    click.option(
        "--review",
        type=FILE,
        help="Apply the decisions in this file, which `tlink review` keeps.",
    ),
    click.option("--who", metavar="NAME", help="Only the entries of this person or organisation."),
    click.option("--conflicts", is_flag=True, help="Only the entries whose sources disagree."),
    click.option(
        "--top", type=click.IntRange(1), metavar="N", help="Only the N most important entries."
    ),
    click.option("--all", "top", flag_value=ALL_ENTRIES, type=int, help="Fold no entry away."),
    click.option(
        "--mentions",
        is_flag=True,
        help="In CSV and workbooks, write a row for each place that tells an entry.",
    ),
)

timeline_format_option = format_option(
    "html", "timeml", "csv", "xlsx", "docx", "pdf", "markdown", "ics", "timelinejs"
)
