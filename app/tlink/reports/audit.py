"""The page of `tlink audit --report`."""

from pathlib import Path

from markupsafe import Markup

from tlink.protocols.audit import Audit, CorpusSummary
from tlink.reports import audit_tables
from tlink.reports.figures import inline_svg, new_plot
from tlink.reports.page import write_report

_FIRST_PAGE, _MOST_FINDINGS = 20, 1_000
_MOST_PLOTTED = 1_000


def write_audit_report(path: Path, audit: Audit) -> None:
    write_report(
        path,
        "audit.html",
        audit=audit,
        tables=audit_tables,
        plot=_unmarked_sentences,
        first_page=_FIRST_PAGE,
        most=_MOST_FINDINGS,
    )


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
