"""What the rounds of a campaign need of its pool, whichever question it asks."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Protocol

from tlink.active.strategies import Strategy
from tlink.document import Document, Failure
from tlink.protocols.items import Item

Labels = dict[str, str]
"""Answers by their item's id. The labels of a ticked answer have spaces between them."""

Annotate = Callable[[Iterable[Document | Failure], str], Iterable[Document | Failure]]
"""Annotates documents with the stored model of this name."""

Lines = Callable[[], Iterable[bytes]]
"""Reads a stored pool, which has a line for each document."""


class StoredPool(Protocol):
    """A campaign's pool, which its rounds select from, predict on and learn from."""

    def items(self, keys: Collection[str]) -> dict[str, Item]:
        """The items with these ids."""

    def sentences(self) -> Iterator[tuple[str, set[str]]]:
        """Each document's name, with the sentences that are asked about."""

    def select(
        self,
        is_open: Callable[[str, str], bool],
        size: int,
        strategy: Strategy,
        model: str,
        seed: int,
    ) -> list[str]:
        """The ids of the items most worth asking, of those whose document and id `is_open`."""

    def predict(self, keys: Collection[str], model: str) -> Labels:
        """What the model would answer to these items."""

    def documents(self, labels: Labels) -> list[Document]:
        """The answers as documents to train on."""
