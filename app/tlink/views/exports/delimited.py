"""The chronology as CSV, with every column."""

import io
from codecs import BOM_UTF8

from tlink.formats.tables.writing import write_csv
from tlink.views.exports.handout import Handout
from tlink.views.sheet import COLUMNS, rows


def render(handout: Handout) -> bytes:
    """Writes the CSV with a byte-order mark, without which Excel misreads accents."""
    table = rows(handout.timeline, handout.entries, mentions=handout.mentions)
    (content := io.BytesIO()).write(BOM_UTF8)
    with io.TextIOWrapper(content, "utf-8", "replace", newline="") as text:
        write_csv(text, list(COLUMNS), table, unread=handout.timeline.left_out)
        text.flush()
        return content.getvalue()
