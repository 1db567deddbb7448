"""`tlink parse`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tlink.cli.inputs import Failures, input_options, read_inputs
from tlink.cli.options import engine_option, format_option, server_option, tagger_option
from tlink.cli.output import print_json, progress

if TYPE_CHECKING:
    from tlink.archive.source import Reading


@click.command()
@input_options
@format_option("conllu")
@engine_option
@tagger_option
@server_option
def command(
    files: tuple[str, ...],
    reading: "Reading",
    output_format: str,
    engine: str | None,
    tagger: Path | None,
    server: str | None,
) -> None:
    """Show sentences, trees, events, times and each pair's subtrees.

    Given CoNLL-U, it keeps the sentences and words, and predicts the rest.
    """
    from tlink.api import open_parser
    from tlink.batching.batches import each_document
    from tlink.cli.parses import parse_record, parse_text, without_trees
    from tlink.formats.corpora.conllu import write_conllu

    parser, failures = open_parser(engine, server, tagger), Failures()
    results = each_document(
        lambda documents: parser.parse(list(map(without_trees, documents))),
        read_inputs(files, reading),
    )
    for document in failures.skip(iter(progress(results, "documents"))):
        if output_format == "json":
            print_json(parse_record(document))
        elif output_format == "conllu":
            click.echo(write_conllu(document).encode(), nl=False)
        else:
            click.echo(parse_text(document))
    failures.finish()
