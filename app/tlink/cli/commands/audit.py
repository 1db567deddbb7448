"""`tlink audit`."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tlink.cli.options import engine_option, format_option, server_option, tagger_option
from tlink.cli.output import print_json, print_table, printable
from tlink.cli.paths import EXISTING, OutputFile

if TYPE_CHECKING:
    from tlink.protocols.audit import Audit, Finding, Place

_CONTEXT = 36


@click.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, type=EXISTING)
@click.option(
    "--test",
    "tests",
    metavar="CORPUS",
    multiple=True,
    type=EXISTING,
    help="A test set, to audit too and to check against the others. May be repeated.",
)
@click.option(
    "--report",
    metavar="FILE.html",
    type=OutputFile(".html", ".htm"),
    help="Write a page with the tables, the plots and the findings in context.",
)
@click.option(
    "--top",
    type=click.IntRange(0),
    default=5,
    show_default=True,
    help="Findings of each kind to show in the terminal.",
)
@format_option()
@engine_option
@tagger_option
@server_option
def command(
    corpora: tuple[Path, ...],
    tests: tuple[Path, ...],
    report: Path | None,
    top: int,
    output_format: str,
    engine: str | None,
    tagger: Path | None,
    server: str | None,
) -> None:
    """Check how consistently and completely a corpus marks its events and times.

    \b
    tlink audit timebank/ aquaint/ --test platinum/ --report audit.html
    """
    from tlink.cli.auditing import load_corpus, open_auditor
    from tlink.protocols.audit import NamedCorpus

    named, skipped = [], Counter[str]()
    for name, paths, test in _named(corpora, tests):
        corpus = load_corpus(paths)
        named.append(NamedCorpus(name, corpus.documents, corpus.problems, test))
        skipped += corpus.skipped
    with open_auditor(server, engine, tagger) as auditor:
        audit = auditor.audit(named)
    if output_format == "json":
        print_json(_record(audit) | {"skipped": skipped})
    else:
        _print(audit, top)
    if report:
        from tlink.reports.audit import write_audit_report

        write_audit_report(report, audit)
        click.echo(printable(f"Wrote {report}"), err=True)


def _named(
    corpora: tuple[Path, ...], tests: tuple[Path, ...]
) -> Iterator[tuple[str, list[Path], bool]]:
    """Each corpus's name, its paths, and whether it is a test set.

    Each argument is a corpus, but the XML files of one folder, as from `*.tml`, are one.
    """
    groups = defaultdict(list)
    for test, paths in ((False, corpora), (True, tests)):
        for path in paths:
            is_xml = path.suffix.lower() in (".tml", ".xml")
            groups[path.absolute().parent if is_xml else path, is_xml, test].append(path)
    places = [(each[0] if len(each) == 1 else key[0]).resolve() for key, each in groups.items()]
    namesakes, uses = Counter(place.name for place in places), Counter[str]()
    for place, ((_, _, test), members) in zip(places, groups.items(), strict=True):
        name = place.name if namesakes[place.name] == 1 else f"{place.parent.name}/{place.name}"
        uses[name] += 1
        yield name if uses[name] == 1 else f"{name} ({uses[name]})", members, test


def _record(audit: "Audit") -> dict[str, object]:
    whole = audit.summaries[-1]
    return {
        "documents": whole.documents,
        "sentences": whole.sentences,
        "words": whole.words,
        "events": whole.events.count,
        "times": whole.times.count,
        "corpora": audit.summaries,
        "findings": [
            {
                "kind": finding.kind,
                "text": finding.text,
                "detail": finding.detail,
                "score": finding.score,
                "document": finding.places[0].document,
                "sentence": finding.places[0].sentence,
                "places": finding.places,
            }
            for finding in audit.findings
        ],
    }


def _print(audit: "Audit", top: int) -> None:
    from tlink.reports.audit_tables import by_kind, completeness, coverage, overview

    whole = audit.summaries[-1]
    print_table(*overview(audit))
    for name, mentions in (("events", whole.events), ("times", whole.times)):
        if mentions.count:
            click.echo(f"\nWords in {name}, by part of speech")
            print_table(*coverage(mentions, 4))
            click.echo(f"\nUnmarked uses of what is marked as {name} elsewhere")
            print_table(*completeness(mentions, 4))
    for title, findings in by_kind(audit).items():
        click.echo(f"\n{title}: {len(findings):,}")
        for finding in findings[:top]:
            _print_finding(finding)
    if not audit.findings:
        click.echo("\nNo findings.")
    elif any(len(findings) > top for findings in by_kind(audit).values()):
        click.echo("\nFor the rest, add --report audit.html or --format json.")


def _print_finding(finding: "Finding") -> None:
    score = "" if finding.score is None else f", score {finding.score:.2f}"
    click.echo(f"  {_short(finding.text)}: {printable(finding.detail)}{score}")
    for place in finding.places:
        click.echo(f"    {printable(place.document)}, sentence {place.sentence}: {_quoted(place)}")


def _quoted(place: "Place") -> str:
    before = f"…{place.before[-_CONTEXT:]}" if len(place.before) > _CONTEXT else place.before
    return printable(f"{before}[{_short(place.text)}]{_short(place.after)}")


def _short(text: str) -> str:
    return printable(f"{text[:_CONTEXT]}…" if len(text) > _CONTEXT else text)
