"""`tlink tagger`."""

import time
from pathlib import Path

import click

from tlink.cli.models import stages
from tlink.cli.options import engine_option, format_option
from tlink.cli.output import print_json, print_table, printable, warn
from tlink.cli.paths import EXISTING, FILE, FOLDER, OutputFile, corpus_argument


@click.group()
def command() -> None:
    """Train a CRF that finds events and times as your corpus marks them."""


@command.command()
@corpus_argument
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=FOLDER,
    help="The folder to save it in.",
)
@click.option("--exclude", type=FILE, help="A file of names of documents to leave out.")
@format_option()
@engine_option
def train(
    paths: tuple[Path, ...], out: Path, exclude: Path | None, output_format: str, engine: str | None
) -> None:
    """Train a tagger, to use with `--tagger DIR`.

    \b
    tlink tagger train timebank/ aquaint/ --out news-tagger
    """
    from tlink.api import open_parser
    from tlink.cli.auditing import load_corpus
    from tlink.formats.corpus import read_exclusions
    from tlink.parser.crf.training import train_tagger

    started = time.perf_counter()
    corpus = load_corpus(paths, read_exclusions(exclude) if exclude else ())
    with stages() as progress:
        tagger = train_tagger(corpus.documents, open_parser(engine), progress)
    tagger.save(out)
    counts = {
        "documents": len(tagger.documents),
        "events": sum(len(document.events) for document in corpus.documents),
        "times": sum(len(document.times) for document in corpus.documents),
    }
    if unmarked := len(corpus.documents) - len(tagger.documents):
        warn(f"Skipped documents that are not annotated: {unmarked:,}")
    for kind in (kind for kind, count in counts.items() if not count):
        warn(f"the corpus marks no {kind}, so this tagger will find none")
    seconds = round(time.perf_counter() - started, 2)
    if output_format == "json":
        print_json({"name": tagger.name, **counts, "seconds": seconds, "skipped": corpus.skipped})
    else:
        learned = " ".join(f"{kind.title()}: {count:,}." for kind, count in counts.items())
        click.echo(f"Saved {tagger.name} in {out} after {seconds:.1f} s. {learned}")


@command.command()
@corpus_argument
@click.option(
    "--test",
    "tests",
    metavar="CORPUS",
    required=True,
    multiple=True,
    type=EXISTING,
    help="To score on.",
)
@click.option(
    "--scores",
    required=True,
    multiple=True,
    type=FILE,
    help="The crowd's scores of both corpora's events, as `tlink repair apply` takes them.",
)
@click.option(
    "--threshold",
    "thresholds",
    multiple=True,
    type=click.FloatRange(0, 1, min_open=True),
    help="A threshold to try. May be repeated.  [default: 0.05, 0.10 ... 1]",
)
@click.option(
    "--report",
    metavar="FILE.html",
    type=OutputFile(".html", ".htm"),
    help="Write a page with the plots and the table.",
)
@format_option()
@engine_option
def experiments(
    paths: tuple[Path, ...],
    tests: tuple[Path, ...],
    scores: tuple[Path, ...],
    thresholds: tuple[float, ...],
    report: Path | None,
    output_format: str,
    engine: str | None,
) -> None:
    """Train on the experts' events or the crowd's, and test on either.

    \b
    tlink tagger experiments timebank/ aquaint/ --test platinum/ --scores M1.csv.zip
    """
    from tlink.api import open_parser
    from tlink.cli.auditing import load_corpus, read_verdicts
    from tlink.parser.crf.experiments import run_experiments
    from tlink.protocols.scores import THRESHOLDS
    from tlink.protocols.tasks import Kind

    test = load_corpus(tests).documents
    training = load_corpus(paths, [document.id for document in test]).documents
    verdicts = read_verdicts(scores, Kind.EVENTS, [*training, *test])
    with stages() as progress:
        results = run_experiments(
            training, test, verdicts, open_parser(engine), thresholds or THRESHOLDS, progress
        )
    if output_format == "json":
        print_json(results)
    else:
        click.echo(f"Event F1, trained and tested on the experts: {results.expert_expert:.3f}")
        click.echo(
            f"Trained on the crowd at {results.train_threshold:g}, tested on the crowd at "
            f"{results.test_threshold:g}: {results.chosen:.3f}\n"
        )
        steps = enumerate(results.thresholds)
        print_table(
            ["Threshold", "Experts → crowd", "Crowd → experts", "Crowd → crowd"],
            [
                (step, results.expert_crowd[i], results.crowd_expert[i], results.crowd_crowd[i][i])
                for i, step in steps
            ],
        )
    if report:
        from tlink.reports.experiments import write_experiments_report

        write_experiments_report(report, results)
        click.echo(printable(f"Wrote {report}"), err=True)
