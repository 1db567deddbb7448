"""`tlink review`: correct a timeline on its page."""

import gc
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from tlink import api
from tlink.cli.inputs import input_options
from tlink.cli.options import engine_option, server_option, tagger_option
from tlink.cli.output import note
from tlink.cli.terminal import Terminal
from tlink.cli.timeline_options import dating_options


@click.command()
@input_options
@click.option(
    "--review",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep the decisions in this file, and go on from those in it."
    "  [default: NAME.review.jsonl here, after the first FILE]",
)
@click.option("--by", metavar="NAME", help="Sign the decisions so.  [default: your user name]")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="On 127.0.0.1.  [default: a free one]"
)
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@dating_options
@click.option("--no-cache", is_flag=True, help="Annotate afresh, and remember nothing.")
@engine_option
@click.option("--model", metavar="DIR", help="A trained model's folder or, on a server, its name.")
@tagger_option
@server_option
def command(
    files: tuple[str, ...],
    review: Path | None,
    port: int,
    no_browser: bool,
    no_cache: bool,
    **options: Any,
) -> None:
    """Check and correct a timeline in your browser.

    FILE is as for `tlink annotate`. Every decision is on disk before the page confirms it. Stop
    with Ctrl-C.

    \b
    tlink review case/
    tlink annotate case/ --review case.review.jsonl --out chronology.docx
    """
    name = "stdin" if files[0] == "-" else Path(files[0]).resolve().stem
    path = review or Path(f"{name}.review.jsonl")
    cache = None if no_cache else api.default_cache()
    opened = api.open_review(files, review=path, cache=cache, reporter=Terminal(), **options)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), opened.serving(port) as link:
        note(opened.timeline.summary())
        note(f"Decisions are kept in {path}. Open this link, and stop with Ctrl-C:")
        gc.freeze()  # looking through a large timeline for garbage would delay a decision
        click.echo(link)
        if not no_browser and sys.stdout.isatty():
            click.launch(link)
        while True:
            signal.pause()
