"""Text as users bring it: filings, case reports, judgments, histories, incidents and mail."""

from pathlib import Path

from tlink.archive.inputs import Archive
from tlink.archive.source import ReadingOptions, Source
from tlink.document import Document
from training.corpora import DATA

POOL = DATA / "chronologies" / "pool"


def pool_files(every: int = 1, first: int = 0) -> list[Path]:
    """One file in `every`, so that each genre keeps its share."""
    if not (paths := sorted(POOL.glob("*/*"))):
        raise SystemExit(f"there are no documents in {POOL}: set TLINK_CORPORA")
    return paths[first::every]


def documents_in(paths: list[Path]) -> list[Document]:
    """As tlink reads them. Each message of a thread is a document."""
    return [each.document for each in Archive(paths, ReadingOptions()) if isinstance(each, Source)]
