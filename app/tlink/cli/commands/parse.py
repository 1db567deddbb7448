"""`tlink parse`."""

from typing import Any

import click

from tlink import api
from tlink.cli.inputs import input_options
from tlink.cli.options import engine_option, format_option, server_option, tagger_option
from tlink.cli.output import show
from tlink.cli.terminal import Terminal


@click.command()
@input_options
@format_option("conllu")
@engine_option
@tagger_option
@server_option
def command(files: tuple[str, ...], output_format: str, **options: Any) -> None:
    """Show sentences, trees, events, times and each pair's subtrees.

    Given CoNLL-U, it keeps the sentences and words, and predicts the rest.
    """
    terminal = Terminal()
    for parsed in api.parse_each(files, reporter=terminal, **options):
        if output_format == "conllu":
            click.echo(parsed.to_conllu().encode(), nl=False)
        else:
            show(parsed, output_format)
    terminal.finish()
