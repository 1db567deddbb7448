"""`tlink explain`."""

from functools import partial
from typing import TYPE_CHECKING

import click

from tlink.cli.inputs import Failures, input_options, read_inputs
from tlink.cli.models import model_option, open_classifier
from tlink.cli.options import engine_option, format_option, server_option
from tlink.cli.output import print_json, printable

if TYPE_CHECKING:
    from tlink.archive.source import Reading
    from tlink.document import Document
    from tlink.protocols.classifier import DocumentClassifier, Explanation
    from tlink.protocols.parser import DocumentParser


@click.command()
@input_options
@model_option
@click.option(
    "--examples",
    "count",
    type=click.IntRange(1, 100),
    default=3,
    show_default=True,
    help="How many to show for each pair.",
)
@engine_option
@server_option
@format_option()
def command(
    files: tuple[str, ...],
    reading: "Reading",
    model: str | None,
    count: int,
    engine: str | None,
    server: str | None,
    output_format: str,
) -> None:
    """Show the training examples that weighed most in each prediction.

    A document that has links has only those pairs explained.
    """
    from tlink.api import open_parser
    from tlink.batching.batches import each_document
    from tlink.formats.jsonl import to_record

    parser, failures = open_parser(engine, server), Failures()
    work = partial(_explain, parser, open_classifier(model, parser, server), count)
    for document, explanations in failures.skip(each_document(work, read_inputs(files, reading))):
        if output_format == "json":
            print_json({**to_record(document), "links": list(map(_link, explanations))})
        else:
            _print(document, explanations)
    failures.finish()


def _explain(
    parser: "DocumentParser", classifier: "DocumentClassifier", count: int, batch: list["Document"]
) -> list[tuple["Document", list["Explanation"]]]:
    from tlink.batching.parsing import parse_for

    parsed = parse_for(classifier, parser, batch)
    return list(zip(parsed, classifier.explain(parsed, count), strict=True))


def _link(explanation: "Explanation") -> dict[str, object]:
    names = ("event", "time", "relation", "confidence", "level")
    link = {name: getattr(explanation.link, name) for name in names}
    return link | {"runner_up": explanation.runner_up, "influences": explanation.influences}


def _print(document: "Document", explanations: list["Explanation"]) -> None:
    events, times = {e.id: e.text for e in document.events}, {t.id: t.text for t in document.times}
    lines = [document.id if explanations else f"{document.id}: no event and time share a sentence"]
    for explanation in explanations:
        link = explanation.link
        lines.append(
            f"  {events[link.event]} {link.relation} {times[link.time]}"
            f"  ({link.confidence:.2f}, rather than {explanation.runner_up})"
        )
        for each in explanation.influences:
            source = f"{each.document}: {each.sentence}" if each.sentence else each.document
            pair = f"{each.event} {each.relation} {each.time}"
            lines.append(f"    {each.contribution:+.2f}  {pair}  [{source}]")
    click.echo("\n".join(map(printable, lines)))
