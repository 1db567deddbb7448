"""For work that cannot go on without every one of its documents."""

from collections.abc import Iterable, Iterator

from tlink.document.model import Document, Failure
from tlink.runtime.errors import InputError


def raising_failures(entries: Iterable[Document | Failure]) -> Iterator[Document]:
    """The documents, up to the first failure, which is raised."""
    for entry in entries:
        if isinstance(entry, Failure):
            raise InputError(entry.reason)
        yield entry
