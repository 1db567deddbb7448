"""The chronology as a workbook: a plain sheet to read and print, and then every column."""

from tlink.formats.tables.new_workbook import NewSheet, workbook_bytes
from tlink.protocols.chronology import EntryReview
from tlink.views.exports.handout import NOT_READ, Handout, HandoutRow
from tlink.views.sheet import COLUMNS, rows

_PLAIN = {"No.": 7, "Date": 24, "Fact": 60, "Source": 30, "Status": 18}
_IF_ANY = {"Who": 26, "According to": 22, "Sources disagree": 40, "Quotation": 70}
# Not in the tables that are filed, since a reviewer's notes are private.
_REVIEW = {"Reviewed": 12, "Starred": 9, "Notes": 40}


def render(handout: Handout) -> bytes:
    """Writes the workbook. Its first sheet leaves out a column that no entry fills."""
    widths, lines = _PLAIN | _IF_ANY | _REVIEW, list(map(_cells, handout.rows))
    header = [name for name in widths if name in _PLAIN or any(line[name] for line in lines)]
    plain = ([line[name] or None for name in header] for line in lines)
    whole = rows(handout.timeline, (row.entry for row in handout.rows), mentions=handout.mentions)
    sheets = [
        NewSheet("Chronology", header, plain, [widths[name] for name in header], to_print=True),
        NewSheet("Entries", list(COLUMNS), whole, list(COLUMNS.values())),
    ]
    if unread := handout.timeline.left_out:
        sheets.append(NewSheet(NOT_READ, [NOT_READ], ([line] for line in unread), [120]))
    return workbook_bytes(*sheets, marked=True)


def _cells(row: HandoutRow) -> dict[str, object]:
    plain = (row.number, row.date, row.fact, "\n".join(row.sources), row.status)
    others = (row.who, row.according_to, row.conflict, row.quotation)
    review = row.entry.review or EntryReview()
    checked = (
        review.verdict and str(review.verdict),
        review.starred and "yes",
        "\n".join(review.notes),
    )
    return dict(zip(_PLAIN | _IF_ANY | _REVIEW, plain + others + checked, strict=True))
