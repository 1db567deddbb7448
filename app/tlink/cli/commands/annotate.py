"""`tlink annotate`: text in, timeline out."""

from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from tlink import api
from tlink.cli.inputs import input_options
from tlink.cli.options import engine_option, server_option, tagger_option
from tlink.cli.output import warn
from tlink.cli.terminal import Terminal
from tlink.cli.timeline_options import timeline_format_option, timeline_options

_UNDATED_NAMED = 5


@click.command()
@input_options
@timeline_format_option
@click.option(
    "-o",
    "--out",
    "outs",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Write a file in the format that its name says: .html, .docx, .pdf, .xlsx, .csv, .md,"
    " .ics, .timelinejs.json, .jsonl, .tml or .txt. May be repeated."
    " With --format timeml it may be a folder.",
)
@timeline_options
@click.option(
    "--cache",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Remember the work here, so that a second run does only new and changed files."
    "  [default: in your own cache folder, if there is an --out and FILE is not one text]",
)
@click.option("--no-cache", is_flag=True, help="Remember nothing.")
@engine_option
@click.option("--model", metavar="DIR", help="A trained model's folder or, on a server, its name.")
@tagger_option
@server_option
def command(
    files: tuple[str, ...],
    output_format: str,
    outs: tuple[Path, ...],
    cache: Path | None,
    no_cache: bool,
    **options: Any,
) -> None:
    """Make one timeline of the events in texts.

    FILE is text, HTML, PDF, a scan, .docx, .odt, .rtf, e-mail, a table with a text column, JSON
    Lines of {id, text, date}, a folder or zip of any of these, or - for standard input.

    \b
    tlink annotate article.txt --date 2024-03-13
    tlink annotate archive/ --out timeline.html --out timeline.xlsx
    """
    source = click.get_current_context().get_parameter_source("output_format")
    asked = None if source is ParameterSource.DEFAULT else output_format
    place = not no_cache and (cache or (bool(outs) and not _is_one_text(files)))
    terminal = Terminal()
    written = api.annotate_to(outs, files, format=asked, cache=place, reporter=terminal, **options)
    click.get_current_context().ensure_object(list).append(written)  # see `main`
    _report(written, outs)
    terminal.finish()


def _is_one_text(files: tuple[str, ...]) -> bool:
    first = Path(files[0])
    return len(files) == 1 and not first.is_dir() and first.suffix in ("", ".txt", ".md")


def _report(written: "api.Written", outs: tuple[Path, ...]) -> None:
    tally, timeline = written.tally, written.timeline
    total = tally.dates.total()
    if tally.undated:
        warn(_about_undated(tally.undated, total))
    if not total or not (timeline or outs):
        return
    dates = ", ".join(f"{origin} {n:,}" for origin, n in tally.dates.most_common() if origin)
    unchanged = f", {tally.remembered:,} unchanged since the last run" if tally.remembered else ""
    click.echo(f"Documents: {total:,}{unchanged}. Dated by: {dates or 'nothing'}.", err=True)
    if timeline:
        click.echo(timeline.summary(), err=True)
    if outs:
        click.echo(f"Wrote {', '.join(map(str, outs))}", err=True)


def _about_undated(names: list[str], total: int) -> str:
    effect = 'no date, so times such as "yesterday" stay undated'
    if total == 1:
        return f"the document has {effect}; give one with --date"
    more = f" and {len(names) - _UNDATED_NAMED:,} more" if names[_UNDATED_NAMED:] else ""
    return (
        f"{len(names):,} of {total:,} documents {'have' if names[1:] else 'has'} {effect}: "
        f"{', '.join(names[:_UNDATED_NAMED])}{more}. Give one date for all with --date, or each "
        "its own with --manifest"
    )
