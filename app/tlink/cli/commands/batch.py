"""`tlink batch`."""

from pathlib import Path
from typing import Any

import click
import orjson

from tlink import api
from tlink.cli.inputs import input_options
from tlink.cli.output import print_json
from tlink.cli.serving import (
    required_server_option,
)
from tlink.cli.terminal import Terminal
from tlink.cli.timeline_options import timeline_format_option, timeline_options

DEFAULT_OUT = Path("results.jsonl")


@click.command()
@input_options
@click.option(
    "-o",
    "--out",
    "outs",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Where to write the results, as JSON Lines. For annotation it may be repeated, and takes"
    f" any name that `tlink annotate` does.  [default: {DEFAULT_OUT}]",
)
@timeline_options
@click.option(
    "--kind",
    default="annotate",
    show_default=True,
    help="The job: annotate, timeline, select, train or score.",
)
@click.option("--model", metavar="NAME", help="One of the server's models.  [default: the active]")
@click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    help="An argument of the job, such as budget=200.",
)
@click.option("--wait/--no-wait", default=True, help="With --no-wait, only submit the job.")
@click.option("--keep", is_flag=True, help="Leave the results on the server once they are written.")
@required_server_option
@timeline_format_option
def command(
    files: tuple[str, ...],
    outs: tuple[Path, ...],
    settings: tuple[str, ...],
    output_format: str,
    **options: Any,
) -> None:
    """Have a server's workers annotate files and folders, or run another job on them.

    The job is stored, and goes on if this command is interrupted. Run the same command again to
    resume. A bad document is reported and left out, and the command then exits with status 1.

    \b
    tlink batch articles/ --out links.jsonl
    tlink batch articles/ --out timeline.html --out timeline.xlsx
    tlink batch articles/ --kind select --set budget=200 --out picks.jsonl
    tlink batch export.csv --kind score --set answer=Q1 --out scores.jsonl
    """
    terminal = Terminal(resuming="Run the same command again to resume")
    # `--format text` and `--format json` choose how the job is reported, and no output.
    asked = None if output_format in ("text", "json") else output_format
    batch = api.run_batch(
        files,
        out=outs or DEFAULT_OUT,
        arguments=dict(map(_argument, settings)),
        format=asked,
        reporter=terminal,
        **options,
    )
    if output_format == "json":
        print_json(batch.record())
    elif batch.results is None:
        click.echo(
            "Run the same command without --no-wait to collect the results.", err=bool(asked)
        )
    else:
        click.echo(batch, err=bool(asked))
    terminal.finish()


def _argument(setting: str) -> tuple[str, Any]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise click.BadParameter(f"{setting!r} is not NAME=VALUE", param_hint="--set")
    try:
        read = orjson.loads(value)
    except orjson.JSONDecodeError:
        return name, value
    # A name may look like a number. The job reads a number from text wherever it wants one.
    return name, value if isinstance(read, int | float) else read
