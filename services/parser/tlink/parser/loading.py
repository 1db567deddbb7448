"""Loads the parser that a user's options describe."""

from os import PathLike

from tlink.parser.parser import Parser, Tagger


def load_parser(
    engine: str | None = None, tagger: str | PathLike[str] | Tagger | None = None
) -> Parser:
    """A parser in this process. `tagger` is a trained tagger, or the folder of one."""
    if isinstance(tagger, str | PathLike):
        from tlink.parser.crf import load_tagger

        return Parser(engine, load_tagger(tagger))
    return Parser(engine, tagger)
