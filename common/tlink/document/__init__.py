"""The document that every service reads and writes."""

from tlink.document.model import Document, Event, Failure, Link, Relation, Sentence, Time

__all__ = ["Document", "Event", "Failure", "Link", "Relation", "Sentence", "Time"]
