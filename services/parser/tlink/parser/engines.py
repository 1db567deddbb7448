"""Engines split a document into sentences and give them tags and trees."""

from collections.abc import Sequence
from typing import Protocol

from tlink.document import Document, Sentence
from tlink.parser.sentences import split_sentences
from tlink.runtime.errors import InputError


class Engine(Protocol):
    """What splits documents into sentences, and may parse them too."""

    @property
    def name(self) -> str:
        """What to put before the encoder's name in `Document.models`."""

    def sentences(self, documents: Sequence[Document]) -> list[list[Sentence]]:
        """Each document's sentences. The encoder parses those that come back without a tree."""


class BundledEngine:
    """Splits sentences. Their trees come from the encoder's pass for events and times."""

    name = ""

    def sentences(self, documents: Sequence[Document]) -> list[list[Sentence]]:
        return [document.sentences or split_sentences(document) for document in documents]


def open_engine(name: str | None) -> Engine:
    """The engine of this name. No name means the bundled one."""
    if name in (None, "", "bundled"):
        return BundledEngine()
    if name == "stanza":
        from tlink.parser.stanza_engine import StanzaEngine

        return StanzaEngine()
    raise InputError(f"there is no parser engine {name!r}: choose bundled or stanza")
