"""`tlink annotate`: text in, timeline out."""

import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from tlink.cli.inputs import Failures, input_options, warn_of
from tlink.cli.options import engine_option, format_option, server_option, tagger_option
from tlink.cli.output import progress, warn
from tlink.cli.timeline_options import timeline_options
from tlink.protocols.chronology import TimelineOptions

if TYPE_CHECKING:
    from tlink.archive.annotating import Tally
    from tlink.archive.source import Reading
    from tlink.views.merged import Timeline

CACHE_NAME = ".tlink-cache"


@click.command()
@input_options
@format_option("html", "timeml", "csv", "xlsx")
@click.option(
    "-o",
    "--out",
    "outs",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Write a file in the format that its name says: .html, .xlsx, .csv, .jsonl, .tml or .txt."
    " May be repeated. With --format timeml it may be a folder.",
)
@timeline_options
@click.option(
    "--cache",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Remember the work here, so that a second run does only new and changed files."
    f"  [default: {CACHE_NAME} beside --out, unless FILE is one text]",
)
@click.option("--no-cache", is_flag=True, help="Remember nothing.")
@engine_option
@click.option("--model", metavar="DIR", help="A trained model's folder or, on a server, its name.")
@tagger_option
@server_option
def command(
    files: tuple[str, ...],
    reading: "Reading",
    output_format: str,
    outs: tuple[Path, ...],
    timeline_options: TimelineOptions,
    mentions: bool,
    cache: Path | None,
    no_cache: bool,
    engine: str | None,
    model: str | None,
    tagger: Path | None,
    server: str | None,
) -> None:
    """Make one timeline of the events in texts.

    FILE is text, HTML, PDF, .docx, e-mail, a table with a text column, JSON Lines of {id, text,
    date}, a folder of any of these, or - for standard input.

    \b
    tlink annotate article.txt --date 2024-03-13
    tlink annotate archive/ --out timeline.html --out timeline.xlsx
    """
    from tlink.api.annotator import Annotator
    from tlink.archive.annotating import Tally, annotate_sources
    from tlink.archive.inputs import Archive
    from tlink.cli.timeline_outputs import choose_outputs, write_outputs

    source = click.get_current_context().get_parameter_source("output_format")
    asked = None if source is ParameterSource.DEFAULT else output_format
    outputs = choose_outputs(asked, outs, files, mentions=mentions)
    cache = None if no_cache else cache or _default_cache(files, outs)
    reading = replace(reading, ignored=frozenset(filter(None, (*outs, cache))))
    tally, failures = Tally(), Failures()
    with ExitStack() as exits:
        store = None
        if cache:
            from tlink.archive.cache import Cache

            store = exits.enter_context(closing(Cache(cache)))
        archive = Archive(files, reading, store)
        annotator = Annotator(engine=engine, model=model, server=server, tagger=tagger)
        results = annotate_sources(archive, annotator, tally, store)
        total = archive.expected_count() if sys.stderr.isatty() else None
        sources = failures.skip(progress(results, "documents", total))
        timeline = write_outputs(sources, outputs, timeline_options, failures)

    warnings = tally.warnings + archive.warnings()
    if reading.date and tally.dates.total() == 1 and "--date" not in tally.dates:
        (origin,) = tally.dates
        warnings.append(f"--date was not used, since the document has its own date ({origin})")
    warn_of(warnings)
    _report(tally, timeline, outs)
    failures.finish()


def _default_cache(files: tuple[str, ...], outs: tuple[Path, ...]) -> Path | None:
    first = Path(files[0])
    is_one_text = len(files) == 1 and not first.is_dir() and first.suffix in ("", ".txt", ".md")
    folders = (out.parent for out in outs if not out.is_char_device() and not out.is_fifo())
    folder = None if is_one_text else next(folders, None)
    return folder and folder / CACHE_NAME


def _report(tally: "Tally", timeline: "Timeline | None", outs: tuple[Path, ...]) -> None:
    total = tally.dates.total()
    if undated := tally.dates[None]:
        which = "the document has" if total == 1 else f"{undated:,} of {total:,} documents have"
        warn(f'{which} no date, so times such as "yesterday" stay undated; give one with --date')
    if not total or not (timeline or outs):
        return
    dates = ", ".join(f"{origin} {n:,}" for origin, n in tally.dates.most_common() if origin)
    unchanged = f", {tally.remembered:,} unchanged since the last run" if tally.remembered else ""
    click.echo(f"Documents: {total:,}{unchanged}. Dated by: {dates or 'nothing'}.", err=True)
    if timeline:
        click.echo(timeline.summary(), err=True)
    if outs:
        click.echo(f"Wrote {', '.join(map(str, outs))}", err=True)
