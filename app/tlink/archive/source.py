"""A document with the place that it came from, and the options for reading one."""

import datetime
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tlink.document import Document
from tlink.document.model import DateOrder, DateSource


@dataclass(frozen=True, slots=True)
class ReadingOptions:
    """How to read files.

    `date` is only for documents that have none. `ignored` are files to pass over in folders.
    """

    date: datetime.date | None = None
    manifest: Path | None = None
    text_column: str | None = None
    date_column: str | None = None
    id_column: str | None = None
    date_order: DateOrder | None = None
    ignored: frozenset[Path] = frozenset()


@dataclass(slots=True)
class Remarks:
    """What reading has to say, by kind.

    `unread` has a line for each part that was passed over. `dates` are those that could not be
    used, and `own_outputs` are files that tlink wrote.
    """

    unread: list[str] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    own_outputs: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Source:
    """A document, with the file that it came from.

    `pages` are the offsets at which a PDF's pages begin.

    `unread` has a line for each part of the file that was left out, such as a picture.

    A source that has the chronology's `digest` of its annotations has none of them itself.
    """

    document: Document
    file: str
    date_source: DateSource | None = None
    pages: list[int] = field(default_factory=list)
    date_warnings: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    digest: Any = field(default=None, repr=False)

    @property
    def name(self) -> str:
        """The file, and the document's own id if the file holds several."""
        identifier = self.document.id
        if identifier.startswith(self.file):
            return identifier
        return self.file if identifier == Path(self.file).stem else f"{self.file}#{identifier}"
