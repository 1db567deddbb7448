"""Parses HTML of any size and state into a tree that lxml and trafilatura can walk."""

import re
from collections.abc import Mapping
from html import escape

from lxml import etree, html

from tlink.formats.xml import Element

# libxml2 drops all that lies deeper than 256, which tags that are never closed soon reach.
_DEEPEST_STYLE = 50
_DEEPEST = 200
_STYLE_TAGS = frozenset("a b big em font i small span strong tt u".split())
_EMPTY_TAGS = frozenset("area base br col embed hr img input link meta source track wbr".split())
_LONGEST_ATTRIBUTE = 10_000
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse_html(markup: str) -> Element:
    """The root. What follows `</html>` joins the body, as it does in a browser."""
    tidy = _parse(markup, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=_Tidier()))
    return _parse(tidy, html.HTMLParser(encoding="utf-8", huge_tree=True))


def _parse(markup: str, parser: etree.HTMLParser) -> Element:
    return etree.fromstring((markup or " ").encode(errors="replace"), parser)


class _Tidier:
    """A target for lxml's parser, which writes the page again with one root and bounded depth."""

    def __init__(self) -> None:
        self._pieces = ["<html>"]
        self._closings: list[str] = []
        self._depth = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        closing = ""
        if tag == "html" or (tag in _STYLE_TAGS and self._depth > _DEEPEST_STYLE):
            pass
        elif self._depth > _DEEPEST and tag not in ("script", "style", "p"):
            closing = "<br>"
            self._pieces.append(closing)
        else:
            pairs = (
                f' {key}="{escape(value)}"'
                for key, value in attributes.items()
                if len(value) < _LONGEST_ATTRIBUTE  # a picture may be written out in one
            )
            self._pieces.append(f"<{tag}{''.join(pairs)}>")
            if tag not in _EMPTY_TAGS and tag != "body":
                closing = f"</{tag}>"
                self._depth += 1
            elif tag in _EMPTY_TAGS:  # libxml2 does not know that all of these are empty
                self._pieces.append("" if tag == "br" else f"</{tag}>")
        self._closings.append(closing)

    def end(self, tag: str) -> None:
        closing = self._closings.pop()
        self._depth -= closing.startswith("</")
        self._pieces.append(closing)

    def data(self, text: str) -> None:
        is_raw = self._closings[-1:] in (["</script>"], ["</style>"])
        self._pieces.append(text if is_raw else escape(text, quote=False))

    def close(self) -> str:
        return _CONTROL_CHARACTERS.sub(" ", "".join(self._pieces))
