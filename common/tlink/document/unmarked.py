"""A document as the parser would meet it in use."""

from dataclasses import replace

from tlink.document.model import Document


def unmarked(document: Document) -> Document:
    """Without its events, times and links, which would otherwise steer its splitting into words."""
    return replace(document, events=[], times=[], links=[], events_given=False, times_given=False)
