"""Puts the front end and its data into one HTML file."""

from collections.abc import Sequence

import msgspec

from tlink.formats.outputs import MARK
from tlink.protocols.chronology import Entry
from tlink.reports.page import inline_script, render
from tlink.views.exports.handout import STATUS_WORDS
from tlink.views.merged import Timeline
from tlink.views.page.cited import keep_cited
from tlink.views.page.data import PageDocument, PageRow, page_documents, page_row

_SCRIPTS = (
    "dom dates search model view filter histogram list source detail controls sharing".split()
)
_REVIEW_SCRIPTS = "server dialogs actions history".split()


def render_page(
    timeline: Timeline,
    entries: Sequence[Entry] | None = None,
    *,
    is_cited_only: bool = False,
    note: str = "",
) -> str:
    """The page of these of the timeline's entries, or else of all. `note` says what chose them.

    With `is_cited_only` it holds no more of the documents than the entries cite.
    """
    chosen = timeline.entries if entries is None else entries
    documents = list(page_documents(timeline))
    rows = [page_row(entry, timeline, rank) for rank, entry in enumerate(chosen)]
    settings = notices(timeline)
    if is_cited_only:
        documents = keep_cited(documents, rows)
        settings = {"unread": ["(not named here)"] * len(timeline.left_out), "warnings": []}
        note = f"Only the cited sentences. {note}"
    folds = entries is None and not timeline.options.selects
    return fill_page(documents, rows, settings | {"note": note, "leadsWithKey": folds})


def notices(timeline: Timeline) -> dict[str, object]:
    """What went amiss."""
    return {"unread": timeline.left_out_to_share(), "warnings": timeline.chronology.warnings}


def fill_page(
    documents: list[PageDocument],
    rows: list[PageRow],
    settings: dict[str, object],
    *,
    is_served: bool = False,
) -> str:
    """Fills the page's template. One that `is_served` also has the controls for reviewing."""
    names = [*_SCRIPTS, *(_REVIEW_SCRIPTS if is_served else ()), "main"]
    data = {"documents": documents, "rows": rows, "statuses": STATUS_WORDS, "isServed": is_served}
    return render(
        "timeline/page.html",
        mark=MARK,
        subject=documents[0].name if len(documents) == 1 else f"{len(documents):,} documents",
        is_served=is_served,
        # With no "<" in it, no text can end the element that holds the data.
        data=msgspec.json.encode(data | settings).decode().replace("<", "\\u003c"),
        script=inline_script(*(f"timeline/{name}.js" for name in names)),
    )
