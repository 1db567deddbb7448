"""The page of `tlink audit --report`."""

from collections import Counter
from pathlib import Path

from markupsafe import Markup

from tlink.protocols.audit import Audit, CorpusSummary, Finding
from tlink.reports import audit_tables
from tlink.reports.figures import inline_svg, new_plot
from tlink.reports.page import inline_script, write_report

_FIRST_PAGE, _MOST_FINDINGS = 20, 20_000
_MOST_PLOTTED = 1_000


def write_audit_report(path: Path, audit: Audit) -> None:
    """One page, whose findings can be narrowed to a document."""
    documents = Counter(filter(None, map(_document_of, audit.findings)))
    write_report(
        path,
        "audit.html",
        audit=audit,
        tables=audit_tables,
        plot=_unmarked_sentences,
        first_page=_FIRST_PAGE,
        most=_MOST_FINDINGS,
        documents=sorted(documents.items()),
        document_of=_document_of,
        script=inline_script("audit.js"),
    )


def _document_of(finding: Finding) -> str:
    """The document of the place to look at. Any other places are only for comparing."""
    return "".join(f"{place.corpus}, {place.document}" for place in finding.places[:1])


def _unmarked_sentences(summary: CorpusSummary) -> Markup:
    """Inel & Aroyo's Figures 2 and 3."""
    counts = summary.unmarked_sentences
    every = slice(None, None, len(counts.words) // _MOST_PLOTTED + 1)
    ranks = range(1, len(counts.words) + 1)[every]
    figure, axes = new_plot("Sentences without an event, longest first", "Words", (8, 3.2))
    axes.fill_between(ranks, counts.words[every], step="mid", color="#dde1e6", label="Words")
    suspects = axes.twinx()
    suspects.plot(ranks, counts.verbs[every], "o", markersize=3, label="Verbs")
    suspects.plot(ranks, counts.event_lemmas[every], "x", markersize=4, label="Known event lemmas")
    suspects.set_ylabel("Verbs and known event lemmas")
    suspects.spines["right"].set_visible(True)
    suspects.grid(visible=False)
    for each in (axes, suspects):
        each.locator_params(integer=True)
        each.set_ylim(bottom=-0.02 * each.get_ylim()[1])
    figure.legend(loc="outside upper right", ncols=3)
    return inline_svg(figure, f"Where events may be missing: {summary.name}")
