"""The chronology as CSV, with every column."""

import io

from tlink.formats.tables.writing import write_csv
from tlink.views.exports.handout import Handout
from tlink.views.sheet import COLUMNS, rows


def render(handout: Handout) -> bytes:
    """Writes the CSV with a byte-order mark, without which Excel misreads accents."""
    table = rows(handout.timeline, handout.entries, mentions=handout.mentions)
    write_csv(text := io.StringIO(), list(COLUMNS), table, unread=handout.timeline.left_out)
    return text.getvalue().encode("utf-8-sig", "replace")
