"""`tlink evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tlink.cli.models import (
    exclude_option,
    model_option,
    open_classifier,
    open_model,
    read_labelled,
    stages,
    training_options,
)
from tlink.cli.options import engine_option, format_option, server_option, tagger_option
from tlink.cli.output import print_json, print_table, printable, warn
from tlink.cli.paths import OutputFile
from tlink.protocols.classifier import PRESETS, TrainingOptions

if TYPE_CHECKING:
    from tlink.batching.parsing import Progress
    from tlink.classifier.evaluation.relations import Outcome
    from tlink.classifier.evaluation.runs import Evaluation
    from tlink.document import Document
    from tlink.protocols.parser import DocumentParser


@click.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@model_option
@click.option(
    "--against",
    metavar="DIR",
    help="Compare with this model, or `bundled`. With --folds, a preset will do too.",
)
@click.option(
    "--report",
    type=OutputFile(".html", ".htm"),
    metavar="FILE.html",
    help="Write the scores, and the errors with their trees.",
)
@click.option(
    "--own-values", is_flag=True, help="Classify with tlink's time values, not the corpus's."
)
@click.option("--same-sentence", is_flag=True, help="Leave out the links that span sentences.")
@exclude_option
@click.option(
    "--folds",
    type=click.IntRange(2, 20),
    help="Cross-validate by document, training as the next four options say.",
)
@training_options
@engine_option
@tagger_option
@server_option
@format_option()
def command(
    corpora: tuple[str, ...],
    model: str | None,
    against: str | None,
    report: Path | None,
    own_values: bool,
    same_sentence: bool,
    exclude: Path | None,
    folds: int | None,
    options: TrainingOptions,
    engine: str | None,
    tagger: Path | None,
    server: str | None,
    output_format: str,
) -> None:
    """Score relations, events and times against a corpus's answers.

    Relations are scored given the corpus's own events and times; events and times are found in the
    raw text.
    """
    from tlink.api import open_parser
    from tlink.classifier.evaluation.runs import evaluate, within_sentences, without_values

    if folds and model:
        raise click.UsageError("--folds trains its own models: leave --model out, or use --base.")
    if not folds and options != TrainingOptions():
        raise click.UsageError("--preset, --base, --tree-kernel and --cost need --folds.")
    corpus, parser = read_labelled(corpora, exclude), open_parser(engine, server, tagger)
    documents, classifier = corpus.documents, None
    with stages() as progress:
        if same_sentence:
            documents = within_sentences(documents, parser, corpus, progress)
        if folds:
            linked = [without_values(d) if own_values else d for d in documents if d.links]
            evaluation, outcomes = _cross_validate(
                linked, parser, options, folds, against, server, progress
            )
        else:
            classifier = open_classifier(model, parser, server)
            rival = open_classifier(against, parser, server) if against else None
            evaluation, outcomes = evaluate(
                documents, parser, classifier, rival, own_values=own_values, progress=progress
            )
    if corpus.skipped:
        warn(corpus.summary())
    _show(evaluation, dict(corpus.skipped), output_format)
    if report:
        from tlink.reports.evaluation import write_evaluation

        write_evaluation(report, evaluation, outcomes, classifier)
        click.echo(f"Wrote {printable(str(report))}", err=True)


def _cross_validate(
    documents: list["Document"],
    parser: "DocumentParser",
    options: TrainingOptions,
    folds: int,
    against: str | None,
    server: str | None,
    progress: "Progress",
) -> tuple["Evaluation", list["Outcome"]]:
    from tlink.batching.parsing import parse_all
    from tlink.classifier.evaluation.folds import cross_validate
    from tlink.classifier.evaluation.runs import Run, run_model, summarise
    from tlink.classifier.presets import preset_for
    from tlink.classifier.training import gather

    parsed = parse_all(documents, parser, progress)

    def run(options: TrainingOptions) -> Run:
        base = open_model(options.base, server) if options.base else None
        examples = gather(documents, parser, preset_for(options), base, progress, parsed).examples
        known = base.info.sentences if base else ()
        return cross_validate(parsed, examples, options, folds, progress=progress, known=known)

    first, second = run(options), None
    if against in PRESETS:
        second = run(TrainingOptions(against))
    elif against:
        second = run_model(parsed, open_classifier(against, parser, server))
    return summarise(len(documents), first, second), first.outcomes


def _show(evaluation: "Evaluation", skipped: dict[str, int], output_format: str) -> None:
    from tlink.reports.score_tables import cautions, score_tables, verdict

    for caution in cautions(evaluation):
        warn(caution)
    if output_format == "json":
        print_json(evaluation.to_json() | {"skipped": skipped})
        return
    click.echo(f"{evaluation.model} on {evaluation.documents:,} documents")
    for table in score_tables(evaluation):
        click.echo(f"\n{table.title}")
        print_table(table.header, table.rows)
    if evaluation.against:
        click.echo(f"\n{verdict(evaluation.model, evaluation.against)}")
