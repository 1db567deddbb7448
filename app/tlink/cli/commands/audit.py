"""`tlink audit`."""

from collections import Counter
from pathlib import Path
from typing import Any

import click

from tlink import api
from tlink.cli.options import engine_option, format_option, server_option, tagger_option
from tlink.cli.output import note, print_json, print_parts
from tlink.cli.paths import EXISTING, OutputFile
from tlink.cli.terminal import Terminal


@click.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, type=EXISTING)
@click.option(
    "--test",
    metavar="CORPUS",
    multiple=True,
    type=EXISTING,
    help="A test set, to audit too and to check against the others. May be repeated.",
)
@click.option(
    "--report",
    metavar="FILE.html",
    type=OutputFile(".html", ".htm"),
    help="Write a page with the tables, the plots and the findings in context.",
)
@click.option(
    "--top",
    type=click.IntRange(0),
    default=5,
    show_default=True,
    help="Findings of each kind to show in the terminal.",
)
@format_option()
@engine_option
@tagger_option
@server_option
def command(
    corpora: tuple[Path, ...], report: Path | None, top: int, output_format: str, **options: Any
) -> None:
    """Check how consistently and completely a corpus marks its events and times.

    \b
    tlink audit timebank/ aquaint/ --test platinum/ --report audit.html
    """
    audit = api.audit(corpora, reporter=Terminal(), **options)
    if output_format == "json":
        print_json(audit.record())
    else:
        print_parts(audit.parts(top))
        if any(count > top for count in Counter(each.kind for each in audit.findings).values()):
            click.echo("\nFor the rest, add --report audit.html or --format json.")
    if report:
        audit.save(report)
        note(f"Wrote {report}")
