"""Opens the parser in this process or, given a server's address, as a client."""

from os import PathLike
from pathlib import Path

from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import InputError

Folder = str | PathLike[str]


def open_parser(
    engine: str | None = None, server: str | None = None, tagger: Folder | None = None
) -> DocumentParser:
    """`tagger` is the folder of a CRF tagger, to find events and times in the encoder's place."""
    if server:
        from tlink.client.connection import Connection
        from tlink.client.parser import ParserClient

        refuse_parser_options(engine, tagger)
        return ParserClient(Connection(server))

    from tlink.parser.parser import Parser

    if tagger is None:
        return Parser(engine)
    from tlink.parser.crf import load_tagger

    return Parser(engine, load_tagger(Path(tagger)))


def refuse_parser_options(engine: str | None, tagger: Folder | None) -> None:
    if engine or tagger:
        raise InputError(
            "a server uses its own engine and tagger: leave them out here, and set TLINK_ENGINE "
            "or TLINK_TAGGER where it runs"
        )
