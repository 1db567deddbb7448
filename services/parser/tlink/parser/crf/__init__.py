"""A conditional random field that finds events and times as a user's own corpus marks them."""

from tlink.parser.crf.tagger import CrfTagger, load_tagger

__all__ = ["CrfTagger", "load_tagger"]
