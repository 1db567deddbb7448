"""What other services need of the parser."""

from collections.abc import Sequence
from typing import Protocol

from tlink.document import Document
from tlink.protocols.corrections import Corrections, Lesson


class DocumentParser(Protocol):
    """Parses documents, in process or on a server."""

    @property
    def model(self) -> str:
        """The name and hash of the parser's model, as in `Document.models["parser"]`."""

    def parse(
        self, documents: Sequence[Document], *, all_trees: bool = True, vectors: bool = False
    ) -> list[Document]:
        """New documents, in the same order, with sentences, trees, events and times.

        Given sentences, events, times, time values and links are kept. Without `all_trees`, a
        sentence with no time in it may be left without tags and a tree, which is faster and changes
        no event, time or pair. With `vectors`, sentences carry the encoder's vectors for the later
        stages. Raises `InputError` or `LimitError` if any document is unfit.
        """

    def adapted(self, corrections: Corrections, *, chances: bool = False) -> "DocumentParser":
        """The same parser, finding events and times as a trained model does. It is cheap to make.

        With `chances`, its sentences say how likely each word is to be in an event, and in a time.
        """

    def learn(self, documents: Sequence[Document], part: str) -> Lesson:
        """The correction that the documents' "events", or "times", teach where they are judged."""
