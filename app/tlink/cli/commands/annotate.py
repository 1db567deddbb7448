"""`tlink annotate`: text in, timeline out."""

import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from tlink.cli.inputs import Failures, describe, input_options, warn_of
from tlink.cli.options import engine_option, format_option, server_option, tagger_option
from tlink.cli.output import progress, warn
from tlink.cli.replacing import check_not_read
from tlink.cli.timeline_options import timeline_options
from tlink.protocols.chronology import TimelineOptions

if TYPE_CHECKING:
    from tlink.archive.annotating import Tally
    from tlink.archive.source import Reading
    from tlink.cli.timeline_outputs import Output
    from tlink.timeline.merged import Timeline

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
    from tlink.cli.timeline_outputs import DocumentWriter, write_timeline
    from tlink.timeline.merged import Timeline

    outputs = _outputs(output_format, outs, files)
    merged = [replace(output, mentions=mentions) for output in outputs if output.is_merged]
    cache = None if no_cache else cache or _default_cache(files, outs)
    reading = replace(reading, ignored=frozenset(filter(None, (*outs, cache))))
    timeline, tally, failures = Timeline(timeline_options), Tally(), Failures()
    stdout = sys.stdout.buffer
    with ExitStack() as exits:
        store = None
        if cache:
            from tlink.archive.cache import Cache

            store = exits.enter_context(closing(Cache(cache)))
        archive = Archive(files, reading, store)
        annotator = Annotator(engine=engine, model=model, server=server, tagger=tagger)
        writers = [DocumentWriter(each, stdout, exits) for each in outputs if not each.is_merged]
        results = annotate_sources(archive, annotator, tally, store)
        total = archive.expected_count() if sys.stderr.isatty() else None
        for source in failures.skip(progress(results, "documents", total)):
            for writer in writers:
                writer.write(source)
            if merged:
                timeline.add(source)

    left_out = [describe(failure) for failure in failures.found]
    for output in merged if timeline.sources else ():
        write_timeline(timeline, output, stdout, left_out)
    stdout.flush()
    warnings = (
        tally.warnings + archive.warnings() + (timeline.chronology.warnings if merged else [])
    )
    if reading.date and tally.dates.total() == 1 and "--date" not in tally.dates:
        (origin,) = tally.dates
        warnings.append(f"--date was not used, since the document has its own date ({origin})")
    warn_of(warnings)
    _report(tally, timeline if merged else None, outs)
    failures.finish()


def _outputs(output_format: str, outs: tuple[Path, ...], files: tuple[str, ...]) -> "list[Output]":
    """Each --out, and standard output if there is none or if none is in the --format asked for."""
    from tlink.cli.timeline_outputs import FORMAT_BY_SUFFIX, Output

    source = click.get_current_context().get_parameter_source("output_format")
    asked = source is not ParameterSource.DEFAULT
    outputs = []
    for path in outs:
        named = FORMAT_BY_SUFFIX.get(path.suffix.lower())
        if not named and (not asked or output_format == "xlsx"):
            endings = ", ".join(FORMAT_BY_SUFFIX)
            raise click.UsageError(f"--out {path}: the name must end in one of {endings}")
        check_not_read(path, files)
        path.parent.mkdir(parents=True, exist_ok=True)
        outputs.append(Output(named or output_format, path))
    if not outs or (asked and all(output.format != output_format for output in outputs)):
        if output_format == "xlsx":
            raise click.UsageError("a workbook needs a file; add --out timeline.xlsx")
        outputs.append(Output(output_format))
    return outputs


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
